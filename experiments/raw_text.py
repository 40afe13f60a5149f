"""From raw text to CoNLL-U with the CRF, beside the figures that UDPipe's authors publish.

Run: python -m experiments.raw_text [TREEBANK]...
"""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from statistics import fmean

import click

import corpora
import tagger
from experiments.accuracy import OUT, publish_table
from tagger.progress import progress
from tagger.sentences import Corpus

Scores = tuple[float | None, ...]  # F1 in percent, in the order of HEADINGS

HEADINGS = ("Words", "Sentences", "UPOS", "FEATS", "Lemmas")
OURS = "CRF"
# Each treebank, and the split to train on. The last three are fetched without their train split.
TREEBANKS = {
    "French Sequoia": ("fr_sequoia", "train"),
    "Czech CLTT": ("cs_cltt", "train"),
    "Turkish IMST": ("tr_imst", "train"),
    "Vietnamese VTB": ("vi_vtb", "train"),
    "Afrikaans AfriBooms": ("af_afribooms", "train"),
    "Welsh CCG": ("cy_ccg", "train"),
    "Thai TUD": ("th_tud", "train"),
    "Chinese GSDSimp, trained on dev": ("zh_gsdsimp", "dev"),
    "Hebrew HTB, trained on dev": ("he_htb", "dev"),
    "German GSD, trained on dev": ("de_gsd", "dev"),
}
NAMES = [name for name, _ in TREEBANKS.values()]
# Not measured here. They are for earlier releases of the treebanks, so the data differs a little.
PUBLISHED: dict[str, dict[str, Scores]] = {
    "UDPipe 1, published for UD 2.5": {
        "French Sequoia": (99.1, 87.5, 96.1, 95.0, 96.9),
        "Czech CLTT": (99.7, 97.4, 97.3, 87.4, 96.1),
        "Turkish IMST": (98.3, 97.0, 91.6, 88.5, 90.0),
        "Vietnamese VTB": (85.4, 93.5, 76.4, None, None),
        "Afrikaans AfriBooms": (99.6, 98.2, 95.0, 94.6, 96.5),
    },
    "UDPipe 2, published for UD 2.15": {
        "French Sequoia": (99.12, 88.77, 98.38, 97.41, 98.24),
        "Czech CLTT": (99.32, 96.92, 98.79, 94.10, 98.54),
        "Turkish IMST": (97.31, 97.38, 92.73, 89.44, 93.55),
        "Vietnamese VTB": (86.06, 93.73, 78.47, None, None),
        "Afrikaans AfriBooms": (99.94, 99.65, 98.68, 98.30, 98.38),
        "Welsh CCG": (99.56, 97.79, 95.63, 89.87, 94.69),
    },
}


def treebanks(names: Collection[str]) -> Iterator[tuple[str, Corpus, Corpus]]:
    """Yield each treebank's name, the sentences to train on, and its test split."""
    for title, (name, split) in TREEBANKS.items():
        if name in names:
            folder = corpora.fetch(name)
            train, test = (tagger.read_corpus(folder, split=part) for part in (split, "test"))
            yield title, train, test


def measure(train: Corpus, test: Corpus) -> Scores:
    """Score as the scorer of Universal Dependencies does."""
    raw = tagger.evaluate(tagger.train(train, method="crf"), test, tagset="upos", raw=True).raw
    assert raw is not None
    parts = raw.words, raw.sentences, raw.tags, raw.feats, raw.lemmas
    return tuple(None if part is None else 100 * part.f1 for part in parts)


def run(splits: Iterable[tuple[str, Corpus, Corpus]], out: Path = OUT) -> None:
    watched = progress(splits, "Scoring", "treebank")
    ours = {name: measure(train, test) for name, train, test in watched}
    systems = {OURS: ours, **PUBLISHED}
    rows = [
        [name, system, *_cells(scores[name])]
        for name in ours
        for system, scores in systems.items()
        if name in scores
    ]
    shared = [name for name in ours if all(name in scores for scores in systems.values())]
    if len(shared) > 1:
        for system in systems:
            means = _means(systems, system, shared)
            rows.append([f"Mean of the {len(shared)} that all have", system, *_cells(means)])
    publish_table(out / "raw_text.md", ["Treebank", "F1, %", *HEADINGS], rows, labels=2)


def _means(systems: dict[str, dict[str, Scores]], system: str, names: list[str]) -> Scores:
    """Each mean is over the treebanks for which every system has that figure."""
    means = []
    for column in range(len(HEADINGS)):
        figures = [
            figure
            for name in names
            if all(scores[name][column] is not None for scores in systems.values())
            if (figure := systems[system][name][column]) is not None
        ]
        means.append(fmean(figures) if figures else None)
    return tuple(means)


def _cells(scores: Scores) -> list[str]:
    return ["" if score is None else f"{score:.2f}" for score in scores]


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
def main(names: tuple[str, ...]) -> None:
    """Score these treebanks, or all of them."""
    run(treebanks(names or NAMES))


if __name__ == "__main__":
    main()
