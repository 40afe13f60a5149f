"""How accuracy grows with the training data, for the HMM and the CRF, on dev data.

Run: python -m experiments.learning_curve
"""

from collections.abc import Sequence
from pathlib import Path

from experiments.accuracy import (
    METHODS,
    OUT,
    SCORE_HEADINGS,
    measure,
    new_figure,
    penn_sample,
    publish_table,
    save_figure,
)
from tagger.sentences import Corpus

DIVISORS = (64, 32, 16, 8, 4, 2, 1)


def run(train: Corpus, dev: Corpus, divisors: Sequence[int] = DIVISORS, out: Path = OUT) -> None:
    """Train on the start of the corpus, as someone who labels a document at a time would."""
    parts = [Corpus(train[: len(train) // divisor]) for divisor in divisors]
    sizes = [sum(map(len, part)) for part in parts]
    curves = {name: [measure(part, dev, method=name) for part in parts] for name in METHODS}
    rows = (
        [method.upper(), f"{size:,}", *scores.cells()]
        for method, curve in curves.items()
        for size, scores in zip(sizes, curve, strict=True)
    )
    publish_table(out / "learning_curve.md", ["Method", "Training tokens", *SCORE_HEADINGS], rows)

    figure = new_figure(10)
    panels = {"overall": "All words", "unknown": "Unknown words"}
    for axes, (kind, title) in zip(figure.subplots(1, 2), panels.items(), strict=True):
        for method, curve in curves.items():
            shares = [100 * getattr(scores, kind) for scores in curve]
            axes.semilogx(sizes, shares, marker="o", label=method.upper())
        axes.set(xlabel="Training tokens", ylabel="Accuracy (%)", title=f"{title} of {dev.name}")
    save_figure(figure, out / "learning_curve.png")


if __name__ == "__main__":
    run(penn_sample("train"), penn_sample("dev"))
