"""The words that a model was trained on, as hashes, and the class of each."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tagger.lattice.checks import Indices, Offsets
from tagger.models import _features
from tagger.models.counts import Label
from tagger.models.states import States
from tagger.storage.container import Contents, require
from tagger.text import normalize

Keys = NDArray[np.uint64]


class WordCounts(NamedTuple):
    """How often each word had each state, in an order that does not depend on the corpus's."""

    words: list[str]
    keys: Keys
    """(words,): each word's "form" feature, rising."""
    bounds: Offsets
    """(words + 1,): word i has the cells from `bounds[i]` up to `bounds[i + 1]`."""
    states: Indices
    """(cells,): rising within a word."""
    counts: NDArray[np.int64]
    """(cells,)"""

    @classmethod
    def of(cls, emissions: Mapping[tuple[str, Label], int], numbers: Mapping[Label, int]) -> Self:
        """Gather counts of (word, label), given the state of each label."""
        words = [normalize(word) for word, _ in emissions]
        keys, first, places = np.unique(
            _features.form_keys(words), return_index=True, return_inverse=True
        )
        size = max(numbers.values()) + 1
        states = np.array([numbers[label] for _, label in emissions], dtype=np.int64)
        cells, inverse = np.unique(places * size + states, return_inverse=True)
        counts = np.bincount(inverse, list(emissions.values()), len(cells)).astype(np.int64)
        bounds = np.searchsorted(cells // size, np.arange(len(keys) + 1)).astype(np.int64)
        words = [words[place] for place in first.tolist()]
        return cls(words, keys, bounds, (cells % size).astype(np.int32), counts)

    def owners(self) -> NDArray[np.int64]:
        """(cells,): the word of each cell."""
        return np.repeat(np.arange(len(self.keys)), np.diff(self.bounds))

    def totals(self) -> NDArray[np.int64]:
        """(words,): how often each word occurs."""
        return np.add.reduceat(self.counts, self.bounds[:-1])

    def classes(self, states: States, shares: tuple[float, ...], frequent: int) -> Indices:
        """Class each word by its usual tag, and by the runners-up that reach `shares`."""
        _, tags = np.unique(states.column(None), return_inverse=True)
        size = int(tags.max()) + 1
        cells, inverse = np.unique(self.owners() * size + tags[self.states], return_inverse=True)
        counts, totals = np.bincount(inverse, self.counts), self.totals()
        ranked = np.lexsort((-counts, cells // size))
        bounds = np.searchsorted(cells // size, np.arange(len(totals) + 1))
        codes = np.zeros(len(totals), np.int64)
        for rank, share in enumerate((0.0, *shares)):
            cell = ranked[np.minimum(bounds[:-1] + rank, len(ranked) - 1)]
            counted = (bounds[:-1] + rank < bounds[1:]) & (counts[cell] >= share * totals)
            codes = codes * (size + 1) + counted * (cells[cell] % size + 1)
        as_verb = np.add.reduceat(
            self.counts * np.array(states.verbs)[self.states], self.bounds[:-1]
        )
        flags = _features.VERB * (2 * as_verb > totals) + _features.FREQUENT * (totals >= frequent)
        numbers = np.unique(codes, return_inverse=True)[1] + 1
        return np.asarray(numbers << 2 | flags, dtype=np.int32)


class Vocabulary:
    """The known words, and the extraction of features that relies on them."""

    def __init__(self, keys: Keys, classes: Indices) -> None:
        self.keys, self.classes = keys, classes
        self.describer = _features.Describer(keys, classes)

    @classmethod
    def from_contents(cls, contents: Contents) -> Self:
        require(contents.header["features"] == _features.VERSION, "unknown feature version")
        keys = contents.array("word_keys", np.uint64, None)
        require(len(keys) and (keys[1:] > keys[:-1]).all(), "word_keys is out of order")
        return cls(keys, contents.array("word_classes", np.int32, len(keys), below=2**31))

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {"word_keys": self.keys, "word_classes": self.classes}


def checked_bounds(contents: Contents, name: str, rows: int, cells: int) -> Offsets:
    """Turn a stored array of row lengths into bounds."""
    bounds = np.zeros(rows + 1, np.int64)
    np.cumsum(contents.array(name, np.uint16, rows), out=bounds[1:])
    require(bounds[-1] == cells, f"{name} does not add up")
    return bounds
