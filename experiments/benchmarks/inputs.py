"""The texts and models that the benchmarks use."""

import functools
from collections.abc import Sequence
from itertools import accumulate, takewhile
from pathlib import Path

import corpora
import tagger
from experiments.accuracy import OUT, penn_sample
from tagger.models.loading import BUNDLED
from tagger.sentences import Corpus

WORK = OUT / "benchmarks"
Words = Sequence[Sequence[str]]


def size(sentences: Sequence[Sequence[object]]) -> int:
    return sum(map(len, sentences))


def first(sentences: Words, tokens: int) -> Words:
    """The opening sentences, with about that many tokens."""
    ends = takewhile(lambda end: end <= tokens, accumulate(map(len, sentences)))
    return sentences[: max(1, len(list(ends)))]


def words_of(corpus: Corpus) -> list[list[str]]:
    return [[word for word, _ in sentence] for sentence in corpus]


@functools.cache
def training(name: str) -> Corpus:
    """The train split of "treebank", or of a UD treebank with its XPOS tags."""
    if name == "treebank":
        return penn_sample("train")
    return tagger.read_corpus(corpora.fetch(name), split="train", tagset="xpos")


@functools.cache
def brown() -> Corpus:
    corpora.fetch("brown")
    return tagger.read_corpus("brown")


@functools.cache
def czech() -> Words:
    return words_of(tagger.read_corpus(corpora.fetch("cs_cltt"), split="test"))


@functools.cache
def gutenberg() -> str:
    """All 18 books of NLTK's selection: the most running text at hand."""
    from nltk.corpus import gutenberg as books

    corpora.fetch("gutenberg")
    return "\n\n".join(books.raw(name) for name in books.fileids())


@functools.cache
def model_file(method: str, corpus: str = "treebank") -> Path:
    """A model trained by "hmm" or "crf", or the "bundled" one."""
    if method == "bundled":
        return BUNDLED
    path = WORK / f"{corpus}-{method}.tagger"
    tagger.train(training(corpus), method=method).save(path)
    return path
