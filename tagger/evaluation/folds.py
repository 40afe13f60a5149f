"""A corpus in memory, from which any of its sentences can be taken to train on or to hold out."""

from collections.abc import Collection, Iterable, Sequence
from itertools import chain, compress
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tagger.document import EMPTY, TAGSETS
from tagger.errors import InputError
from tagger.evaluation.gold import GoldSentence
from tagger.sentences import PLAIN_TAGS, CorpusStream, excerpts_of
from tagger.sentences.excerpt import Excerpt


class Place(NamedTuple):
    """Where a word is. Sentences, positions and lines count from 1."""

    sentence: int
    position: int
    file: str | None
    line: int | None


class Pool:
    """Words and labels in flat columns. It drops the text, so that no fold learns a tokenizer."""

    def __init__(self, corpus: Iterable[GoldSentence]) -> None:
        excerpts = list(excerpts_of(corpus))
        self.words = list(chain.from_iterable(excerpt.words for excerpt in excerpts))
        self.headings = list(chain.from_iterable(excerpt.headings for excerpt in excerpts))
        self.lengths = np.concatenate([[0], *(np.diff(each.offsets) for each in excerpts)])[1:]
        self.offsets = np.concatenate([[0], self.lengths.cumsum()])
        lines = (
            each.lines if each.lines is not None else [0] * len(each.words) for each in excerpts
        )
        self._lines = np.fromiter(chain.from_iterable(lines), np.int64)
        # A list of the user's may hold empty sentences, which count in its numbering.
        listed = corpus if isinstance(corpus, Sequence) else self.headings
        self._numbers = [number for number, sentence in enumerate(listed, 1) if len(sentence)]
        self.columns: dict[str, list[str]] = {}
        for name in (*TAGSETS, PLAIN_TAGS, "feats", "lemma"):
            if any(name in excerpt.columns for excerpt in excerpts):
                parts = (each.columns.get(name) or [EMPTY] * len(each.words) for each in excerpts)
                self.columns[name] = list(chain.from_iterable(parts))
        if PLAIN_TAGS in self.columns and self.columns.keys() & TAGSETS:
            raise InputError(
                "only a part of the corpus says whether its tags are XPOS or UPOS. "
                "Give all of it in one format."
            )

    def __len__(self) -> int:
        return len(self.headings)

    def place(self, word: int) -> Place:
        index = self._sentence_index(word)
        heading, position = self.headings[index], word - int(self.offsets[index])
        line = int(self._lines[word]) or heading.line
        return Place(self._numbers[index], position + 1, heading.file, line)

    def sentence_of(self, word: int) -> list[str]:
        index = self._sentence_index(word)
        return self.words[self.offsets[index] : self.offsets[index + 1]]

    def neighbours(self, column: list[str]) -> tuple[list[str], list[str]]:
        """The value before each word's, and the one after. Past a sentence's edge it is ""."""
        before, after = ["", *column[:-1]], [*column[1:], ""]
        for start in self.offsets[1:-1].tolist():
            before[start] = after[start - 1] = ""
        return before, after

    def words_in(self, sentences: ArrayLike) -> NDArray[np.bool_]:
        """(words,): whether each word is in one of the sentences with these indices."""
        return np.repeat(np.isin(range(len(self)), sentences), self.lengths)

    def part(self, sentences: NDArray[np.intp], columns: Collection[str] = ()) -> CorpusStream:
        """The sentences with these indices, which must rise, and these columns or else all."""
        taken = self.words_in(sentences).tolist()
        excerpt = Excerpt(
            list(compress(self.words, taken)),
            np.concatenate([[0], self.lengths[sentences].cumsum()]),
            {name: list(compress(self.columns[name], taken)) for name in columns or self.columns},
            [self.headings[index] for index in sentences],
        )
        return CorpusStream("a fold", None, lambda: [excerpt])

    def _sentence_index(self, word: int) -> int:
        return int(self.offsets.searchsorted(word, side="right")) - 1
