"""Our methods and their peers on gold tokens: trained on train splits, scored on test splits.

Run: python -m experiments.treebanks
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean

import corpora
import tagger
from experiments import peers
from experiments.accuracy import (
    METHODS,
    OUT,
    measure,
    new_figure,
    penn_sample,
    publish_table,
    save_figure,
)
from tagger.progress import progress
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
# These cost the square of the number of tags for each word, which is hours on Czech.
MOST_TAGS = {"CRFsuite": 150, "NLTK HMM": 60}


def treebanks() -> Iterator[tuple[str, Corpus, Corpus]]:
    """Yield each row's name, train split and test split."""
    yield "Penn sample, XPOS", penn_sample("train"), penn_sample("test")
    for title, train, test, tagset in UNIVERSAL_DEPENDENCIES:
        yield (
            f"{title}, {tagset.upper()}",
            tagger.read_corpus(corpora.fetch(train), tagset=tagset, split="train"),
            tagger.read_corpus(corpora.fetch(test), tagset=tagset, split="test"),
        )


def run(
    splits: Iterable[tuple[str, Corpus, Corpus]],
    out: Path = OUT,
    others: Sequence[str] = tuple(peers.TRAINERS),
) -> None:
    scores, rows = {}, []
    for name, train, test in progress(splits, "Scoring", "treebank"):
        scores[name] = {method: measure(train, test, method=method) for method in METHODS}
        overall, _, unknown = zip(*(score.cells() for score in scores[name].values()), strict=True)
        theirs = [_trained_peer_cell(peer, train, test) for peer in others]
        rows.append([name, *overall, *theirs, *unknown])
    ours = [method.upper() for method in METHODS]
    header = ["Accuracy, %", *ours, *others, *(f"{name}, unknown words" for name in ours)]
    publish_table(out / "treebanks.md", header, rows)

    figure = new_figure(8)
    axes = figure.subplots()
    for method, marker in zip(METHODS, "oD", strict=True):
        shares = [100 * row[method].overall for row in scores.values()]
        axes.plot(shares, list(scores), marker, label=method.upper())
    axes.invert_yaxis()
    axes.set(xlabel="Accuracy on the test split (%)")
    save_figure(figure, out / "treebanks.png")


def compare_ready_made(tests: dict[str, Corpus], out: Path = OUT) -> None:
    """XPOS accuracy of the English models that need no training."""
    systems = {"Bundled model": lambda: peers.Peer(tagger.load().predict), **peers.READY_MADE}
    rows = (
        [name, *(_cell(make, test) for test in tests.values())] for name, make in systems.items()
    )
    publish_table(out / "ready_made.md", ["XPOS accuracy, %", *tests], rows)


def _trained_peer_cell(name: str, train: Corpus, test: Corpus) -> str:
    tags = {tag for sentence in train for _, tag in sentence}
    if len(tags) > MOST_TAGS.get(name, len(tags)):
        return "not run"
    return _cell(partial(peers.TRAINERS[name], train), test)


def _cell(make: Callable[[], peers.Peer], test: Corpus) -> str:
    try:
        predicted = make().tags(peers.words_of(test))
    except (ImportError, tagger.CorpusNotFoundError):
        return "missing"
    share = fmean(
        gold == tag
        for sentence, tags in zip(test, predicted, strict=True)
        for (_, gold), tag in zip(sentence, tags, strict=True)
    )
    return f"{100 * share:.2f}"


if __name__ == "__main__":
    run(treebanks())
    compare_ready_made(
        {
            title: tagger.read_corpus(corpora.fetch(name), tagset="xpos", split="test")
            for title, name in (("EWT test", "en_ewt"), ("GUM dev", "en_gum"))
        }
    )
