"""A corpus in memory, from which any of its sentences can be taken to train on or to hold out."""

from collections.abc import Iterable
from itertools import chain, compress

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tagger.document import EMPTY, TAGSETS
from tagger.errors import InputError
from tagger.evaluation.gold import GoldSentence
from tagger.sentences import PLAIN_TAGS, CorpusStream, excerpts_of
from tagger.sentences.excerpt import Excerpt


class Pool:
    """Words and labels in flat columns. It drops the text, so that no fold learns a tokenizer."""

    def __init__(self, corpus: Iterable[GoldSentence]) -> None:
        excerpts = list(excerpts_of(corpus))
        self.words = list(chain.from_iterable(excerpt.words for excerpt in excerpts))
        self.headings = list(chain.from_iterable(excerpt.headings for excerpt in excerpts))
        self.lengths = np.concatenate([[0], *(np.diff(each.offsets) for each in excerpts)])[1:]
        self.offsets = np.concatenate([[0], self.lengths.cumsum()])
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

    def words_in(self, sentences: ArrayLike) -> NDArray[np.bool_]:
        """(words,): whether each word is in one of the sentences with these indices."""
        return np.repeat(np.isin(range(len(self)), sentences), self.lengths)

    def part(self, sentences: NDArray[np.intp]) -> CorpusStream:
        """The sentences with these indices, which must rise, as a corpus in one piece."""
        taken = self.words_in(sentences).tolist()
        excerpt = Excerpt(
            list(compress(self.words, taken)),
            np.concatenate([[0], self.lengths[sentences].cumsum()]),
            {name: list(compress(column, taken)) for name, column in self.columns.items()},
            [self.headings[index] for index in sentences],
        )
        return CorpusStream("a fold", None, lambda: [excerpt])
