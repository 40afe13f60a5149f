"""What order, smoothing, the unknown-word model and alpha each do for the HMM, on dev data.

Run: python -m experiments.ablation
"""

from collections.abc import Sequence
from itertools import product
from pathlib import Path

from experiments.accuracy import (
    OUT,
    SCORE_HEADINGS,
    measure,
    new_figure,
    penn_sample,
    publish_table,
    save_figure,
)
from tagger.sentences import Corpus

VARIANTS = tuple(product(("laplace", "backoff"), ("uniform", "model")))
ALPHAS = (0.0001, 0.001, 0.01, 0.1, 1.0, 10.0)


def compare_parts(train: Corpus, dev: Corpus, out: Path = OUT) -> None:
    """Every combination of the three choices, with alpha at its default."""
    rows = [
        [
            f"order {order}, {smoothing}, unknown {unknown}",
            *measure(train, dev, order=order, smoothing=smoothing, unknown=unknown).cells(),
        ]
        for order in (1, 2)
        for smoothing, unknown in VARIANTS
    ]
    publish_table(out / "ablation.md", ["HMM", *SCORE_HEADINGS], rows)


def sweep_alpha(
    train: Corpus, dev: Corpus, alphas: Sequence[float] = ALPHAS, out: Path = OUT
) -> None:
    """Overall accuracy against alpha, for the HMM of order 1."""
    curves = {
        f"{smoothing}, unknown {unknown}": [
            measure(train, dev, order=1, smoothing=smoothing, unknown=unknown, alpha=alpha).overall
            for alpha in alphas
        ]
        for smoothing, unknown in VARIANTS
    }
    rows = ([name, *(f"{100 * share:.2f}" for share in curve)] for name, curve in curves.items())
    publish_table(out / "alpha.md", ["Overall % at alpha", *(f"{a:g}" for a in alphas)], rows)

    figure = new_figure(7)
    axes = figure.subplots()
    for name, curve in curves.items():
        axes.semilogx(alphas, [100 * share for share in curve], marker="o", label=name)
    axes.set(xlabel="Alpha", ylabel="Accuracy (%)", title=f"HMM of order 1 on {dev.name}")
    save_figure(figure, out / "alpha.png")


if __name__ == "__main__":
    splits = penn_sample("train"), penn_sample("dev")
    compare_parts(*splits)
    sweep_alpha(*splits)
