"""Timing the peers. One that is not installed has no figure."""

import functools
from collections.abc import Callable, Iterable

from experiments.benchmarks.inputs import first, size, training
from experiments.benchmarks.timing import scaled, seconds
from experiments.peers import TRAINERS, Peer, Words, spacy_sm
from tagger.sentences import Corpus

Figures = dict[str, float | None]

# A slow peer is timed on only the start of a long input.
MOST_TOKENS = {"NLTK TnT": 60_000, "NLTK perceptron": 30_000, "NLTK HMM": 4000, "CRFsuite": 50_000}
SPACY_CHARACTERS = 100_000


def rates(
    names: Iterable[str], sentences: Words, corpus: str = "treebank", singly: bool = False
) -> Figures:
    """Tokens per second of peers trained on `corpus`, in one call or in one for each sentence."""

    def measure(name: str) -> float:
        predict = trained(name, corpus)[0].predict
        part = first(sentences, MOST_TOKENS.get(name, size(sentences)))
        return size(part) / seconds(
            lambda _: [predict([words]) for words in part] if singly else predict(part)
        )

    return {name: unless_missing(functools.partial(measure, name)) for name in names}


@functools.cache
def spacy_on_raw_text(text: str) -> Figures:
    """Tokens per second, on paragraphs from all through the text."""

    def measure() -> float:
        paragraphs = text.split("\n\n")[:: len(text) // scaled(SPACY_CHARACTERS) + 1]
        paragraphs = [" ".join(paragraph.split()) for paragraph in paragraphs]
        tokens = sum(len(spacy_sm().make_doc(paragraph)) for paragraph in paragraphs)
        return tokens / seconds(lambda _: list(spacy_sm().pipe(paragraphs)))

    return {"spaCy sm": unless_missing(measure)}


@functools.cache
def trained(name: str, corpus: str) -> tuple[Peer, float]:
    """A peer, and the seconds that its training took."""
    sentences, results = training(corpus), []
    TRAINERS[name](Corpus(sentences[:5]))  # its imports are not timed
    elapsed = seconds(lambda _: results.append(TRAINERS[name](sentences)))
    return results[-1], elapsed


def unless_missing(measure: Callable[[], float]) -> float | None:
    try:
        return measure()
    except ImportError:
        return None
