"""What the network knows of a word besides its vector: its spelling, and its dictionary entry."""

from collections.abc import Sequence
from itertools import groupby
from typing import Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from tagger.storage.part import Part, require
from tagger.words.dictionary import Dictionary
from tagger.words.dictionary_features import dictionary_features

# Saved weights depend on these two.
LONGEST_SUFFIX = 5
LONGEST_PREFIX = 4
SPELLING_FEATURES = 2 + LONGEST_SUFFIX + LONGEST_PREFIX

LEAST_COUNT = 2  # A feature that was seen once would only memorize its word's tag.
MOST_FEATURES = 40_000  # Each takes time in every step of training.


class FeatureIndex:
    """Numbers the features that training saw, from 1. The number 0 stands for no feature."""

    def __init__(self, keys: NDArray[np.uint64], dictionary: Dictionary) -> None:
        """`keys` has the features' hashes in ascending order, and the first is 0."""
        self.keys, self.dictionary = keys, dictionary

    @classmethod
    def train(cls, words: Sequence[str], counts: NDArray[np.int64], dictionary: Dictionary) -> Self:
        """Keep the commonest features of a corpus. `counts` says how often each word occurs."""
        rows = _keys(words, dictionary)
        keys, places = np.unique(rows.ravel(), return_inverse=True)
        totals = np.bincount(places, counts.repeat(rows.shape[1]))
        commonest = np.argsort(-totals, stable=True)[:MOST_FEATURES]
        kept = keys[commonest[totals[commonest] >= LEAST_COUNT]]
        return cls(np.union1d(kept, np.zeros(1, np.uint64)), dictionary)

    def __len__(self) -> int:
        return len(self.keys)

    def numbers(self, words: Sequence[str]) -> NDArray[np.int32]:
        """Return (word, feature): the number of each feature, or 0 if it was not kept."""
        rows = _keys(words, self.dictionary)
        places = self.keys.searchsorted(rows) % len(self.keys)
        return np.where(self.keys[places] == rows, places, 0).astype(np.int32)

    def saved(self) -> Part:
        return Part({}, {"feature_keys": self.keys})

    @classmethod
    def load(cls, part: Part, dictionary: Dictionary) -> Self:
        keys = part.array("feature_keys", np.uint64, None)
        require(keys[0] == 0 and (keys[1:] > keys[:-1]).all(), "feature_keys is out of order")
        return cls(keys, dictionary)


def _keys(words: Sequence[str], dictionary: Dictionary) -> NDArray[np.uint64]:
    """(word, feature): a hash of each feature, and 0 in the places that a word does not need."""
    keys = np.zeros((len(words), SPELLING_FEATURES), np.uint64)
    for row, word in zip(keys, words, strict=True):
        features = _spelling_features(word)
        row[: len(features)] = [crc32(feature.encode(errors="replace")) for feature in features]
    if not dictionary:
        return keys
    return np.column_stack([keys, *dictionary_features(dictionary, list(words))])


def _spelling_features(word: str) -> list[str]:
    lower = word.lower()
    size = len(lower)
    shape = "".join(kind for kind, _ in groupby(map(_kind, word)))
    return [
        f"word {lower}",
        f"shape {shape[:5]}",
        *(f"suffix {lower[-count:]}" for count in range(1, min(size, LONGEST_SUFFIX) + 1)),
        *(f"prefix {lower[:count]}" for count in range(1, min(size - 1, LONGEST_PREFIX) + 1)),
    ]


def _kind(character: str) -> str:
    if character.isalpha():
        return "X" if character.isupper() else "x"
    return "d" if character.isdigit() else character
