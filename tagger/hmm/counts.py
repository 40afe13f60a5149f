"""Step 1: count. One pass over tagged sentences finds all that the HMM knows.

    transitions   count(tag before last, last tag, tag)
    emissions     count(word, tag)

A sentence is counted between boundaries, so its start and its end are transitions too:

    Dogs/N bark/V   gives   (None, None, N)  (None, N, V)  (N, V, None)

The counts of pairs of tags, and of single tags, are sums of those triples.
"""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tagger.document import Document
from tagger.labels import Label, check_tagset
from tagger.storage.part import Part, require, widths
from tagger.training_data import CorpusSizes, Sentences, as_scored, labels_of
from tagger.words.cache import openings
from tagger.words.vocabulary import Indices, Integers, WordCounts

BOUNDARY = None


class Counts:
    """The counts of a corpus. The counts of several corpora add up with `+`."""

    def __init__(self, sentences: Sentences = (), tagset: str | None = None) -> None:
        check_tagset(tagset)
        self.tagset = tagset
        self.transitions: Counter[tuple[Label | None, ...]] = Counter()
        self.emissions: Counter[tuple[str, Label]] = Counter()
        self.openings: Counter[tuple[str, Label]] = Counter()
        """The emissions that begin a sentence, where a capital letter says little."""
        self.sources = CorpusSizes()
        for document in self.sources.read(sentences):
            self.count(as_scored(document))

    def count(self, document: Document) -> None:
        """Add some sentences."""
        words, tags = document.words, labels_of(document)
        for start, stop in pairwise(document.offsets.tolist()):
            padded = [BOUNDARY, BOUNDARY, *tags[start:stop], BOUNDARY]
            self.transitions.update(zip(padded, padded[1:], padded[2:], strict=False))
        self.emissions.update(zip(words, tags, strict=True))
        self.openings.update((words[at], tags[at]) for at in openings(document))

    def __add__(self, other: "Counts") -> "Counts":
        total = Counts(tagset=self.tagset or other.tagset)
        for part in (self, other):
            total.transitions.update(part.transitions)
            total.emissions.update(part.emissions)
            total.openings.update(part.openings)
            total.sources += part.sources
        return total

    def __radd__(self, other: int) -> "Counts":  # so that sum() works
        return self if other == 0 else NotImplemented

    def tags(self) -> Counter[Label]:
        """count(tag)"""
        totals: Counter[Label] = Counter()
        for (_, tag, _), count in self.transitions.items():
            if tag is not BOUNDARY:
                totals[tag] += count
        return totals


class Tables(NamedTuple):
    """The same counts as arrays, which is how a model keeps them.

    Tags are numbered as states. The number after the last state is the boundary.
    """

    trigrams: Indices
    """(n, 3): each sequence of three states that occurs."""
    trigram_counts: Integers
    word_bounds: Integers
    """Word i was seen with the `word_states` from `word_bounds[i]` up to `word_bounds[i + 1]`."""
    word_states: Indices
    word_counts: Integers
    opening_counts: Integers
    """How many of each of `word_counts` opened a sentence. Files of formats 1 and 2 have none."""

    @classmethod
    def of(
        cls, counts: Counts, words: WordCounts, first: WordCounts, states: dict[Label, int]
    ) -> Self:
        """`first` counts those of the `words` that open a sentence."""
        size = max(states.values()) + 1
        numbers: dict[Label | None, int] = {BOUNDARY: size}
        numbers.update(states.items())
        listed = np.array([numbers[tag] for trigram in counts.transitions for tag in trigram])
        shape = (size + 1,) * 3
        codes = np.ravel_multi_index(listed.reshape(-1, 3).T, shape)
        codes, inverse = np.unique(codes, return_inverse=True)  # labels may share a state
        trigrams = np.column_stack(np.unravel_index(codes, shape)).astype(np.int32)
        totals = np.bincount(inverse, list(counts.transitions.values())).astype(np.int64)
        return cls(trigrams, totals, words.bounds, words.states, words.counts, words.spread(first))

    def tag_counts(self) -> NDArray[np.float64]:
        """(states,): count(tag)"""
        return np.bincount(self.word_states, self.word_counts).astype(np.float64)

    def bigram_counts(self) -> NDArray[np.float64]:
        """(states + 1, states + 1): count(last tag, tag)"""
        side = len(self.tag_counts()) + 1
        counts = np.zeros((side, side))
        np.add.at(counts, (self.trigrams[:, 1], self.trigrams[:, 2]), self.trigram_counts)
        return counts

    def saved(self) -> Part:
        arrays = self._asdict()
        arrays["word_widths"] = widths(arrays.pop("word_bounds"))
        return Part({}, arrays)

    @classmethod
    def load(cls, part: Part, words: int, size: int) -> Self:
        trigrams = part.array("trigrams", np.int32, None, 3, below=size + 1)
        states = part.array("word_states", np.int32, None, below=size)
        tables = cls(
            trigrams,
            part.array("trigram_counts", np.int64, len(trigrams), below=2**53),
            part.bounds("word_widths", words, len(states)),
            states,
            part.array("word_counts", np.int64, len(states), below=2**53),
            np.empty(0, np.int64),
        )
        if len(part.arrays.get("opening_counts", ())):
            first = part.array("opening_counts", np.int64, len(states), below=2**53)
            tables = tables._replace(opening_counts=first)
        require(tables.trigram_counts.all() and tables.word_counts.all(), "a count is zero")
        followed = np.bincount(trigrams[:, 1], tables.trigram_counts, size + 1)[:size]
        agree = np.array_equal(tables.tag_counts(), followed)
        require(agree and followed.all() and np.diff(tables.word_bounds).all(), "counts disagree")
        return tables


def word_counts(emissions: Counter[tuple[str, Label]], states: dict[Label, int]) -> WordCounts:
    """Emission counts as arrays."""
    words = [word for word, _ in emissions]
    return WordCounts.of(words, [states[tag] for _, tag in emissions], list(emissions.values()))
