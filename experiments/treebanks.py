"""The HMM and the CRF on each treebank: trained on its train split, scored on its test split.

Run: python -m experiments.treebanks
"""

from collections.abc import Iterable, Iterator
from pathlib import Path

import corpora
import tagger
from experiments.accuracy import (
    METHODS,
    OUT,
    measure,
    new_figure,
    penn_sample,
    publish_table,
    save_figure,
)
from tagger.sentences import Corpus

# Each row's name, the treebanks to train and to score on, and the tag set. Of GUM there is only
# the dev split, which stands in for a test split.
UNIVERSAL_DEPENDENCIES = (
    ("English EWT", "en_ewt", "en_ewt", "xpos"),
    ("English EWT", "en_ewt", "en_ewt", "upos"),
    ("English GUM dev, trained on EWT", "en_ewt", "en_gum", "xpos"),
    ("French Sequoia", "fr_sequoia", "fr_sequoia", "upos"),
    ("Turkish IMST", "tr_imst", "tr_imst", "upos"),
    ("Vietnamese VTB", "vi_vtb", "vi_vtb", "upos"),
    ("Afrikaans AfriBooms", "af_afribooms", "af_afribooms", "xpos"),
    ("Czech CLTT", "cs_cltt", "cs_cltt", "xpos"),
)


def treebanks() -> Iterator[tuple[str, Corpus, Corpus]]:
    """Yield each row's name, train split and test split."""
    yield "Penn sample, XPOS", penn_sample("train"), penn_sample("test")
    for title, train, test, tagset in UNIVERSAL_DEPENDENCIES:
        yield (
            f"{title}, {tagset.upper()}",
            tagger.read_corpus(corpora.fetch(train), tagset=tagset, split="train"),
            tagger.read_corpus(corpora.fetch(test), tagset=tagset, split="test"),
        )


def run(splits: Iterable[tuple[str, Corpus, Corpus]], out: Path = OUT) -> None:
    scores = {
        name: {method: measure(train, test, method=method) for method in METHODS}
        for name, train, test in splits
    }
    header = [f"{method.upper()} {kind} %" for kind in ("overall", "unknown") for method in METHODS]
    rows = []
    for name, row in scores.items():
        overall, _, unknown = zip(*(score.cells() for score in row.values()), strict=True)
        rows.append([name, *overall, *unknown])
    publish_table(out / "treebanks.md", ["Treebank", *header], rows)

    figure = new_figure(8)
    axes = figure.subplots()
    for method, marker in zip(METHODS, "oD", strict=True):
        shares = [100 * row[method].overall for row in scores.values()]
        axes.plot(shares, list(scores), marker, label=method.upper())
    axes.invert_yaxis()
    axes.set(xlabel="Accuracy on the test split (%)")
    save_figure(figure, out / "treebanks.png")


if __name__ == "__main__":
    run(treebanks())
