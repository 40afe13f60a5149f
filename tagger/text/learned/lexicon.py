"""What the treebank shows of each word and token, by its key."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tagger.hashing import KeyTable
from tagger.storage.part import Part
from tagger.text.learned.gold import Gold
from tagger.text.learned.letters import keys_of

Keys = NDArray[np.uint64]

# How a word is written inside a sentence. 0 is for an unknown word.
ONLY_FIRST, SMALL, CAPITAL = 1, 2, 3
# A count is kept as how many of these it reaches.
LEVELS = (1, 2, 3, 5, 9, 17, 65)
ENTRY = np.dtype([(name, np.uint8) for name in ("tag", "casing", "word", "whole", "split")])
"""The commonest tag, the casing, and the level of three counts: as a word anywhere, as a token
of one word, and as a token of several."""
_MARKS = keys_of(list(".,!?;:。，।۔،։።()"))


def level(counts: NDArray[np.int64] | int) -> NDArray[np.int64]:
    """A count on the coarse scale that features use."""
    return np.searchsorted(LEVELS, counts, "right")


class Lexicon(NamedTuple):
    """An ENTRY for each key."""

    keys: Keys
    entries: NDArray[np.void]
    table: KeyTable

    def has_punctuation(self) -> bool:
        """Whether any common mark is a token of the treebank more than twice."""
        numbers = self.table.find_all(_MARKS)
        return bool((self.entries["whole"][numbers[numbers >= 0]] > 2).any())

    def saved(self) -> Part:
        entries = self.entries.view(np.uint8).reshape(-1, ENTRY.itemsize)
        return Part({}, {"lexicon_keys": self.keys, "lexicon_entries": entries})

    @classmethod
    def load(cls, part: Part) -> Self:
        keys = part.array("lexicon_keys", np.uint64, None)
        entries = part.array("lexicon_entries", np.uint8, len(keys), ENTRY.itemsize)
        return cls(keys, np.ascontiguousarray(entries).reshape(-1).view(ENTRY), KeyTable(keys))


class Census:
    """Counts by fold, so that a fold can be shown the lexicon of the others.

    A judge that met only known words in training would learn to trust the lexicon too far.
    """

    def __init__(self, folds: Sequence[Gold], analyses: Sequence[Keys]) -> None:
        """`analyses` has a key for each multiword token of each fold, which counts as split."""
        sightings = [_Sightings.of(*pair) for pair in zip(folds, analyses, strict=True)]
        self._keys = np.unique(np.concatenate([fold.keys for fold in sightings]))
        self._table = KeyTable(self._keys)
        numbers = [self._table.find_all(fold.keys) for fold in sightings]
        self._counts = np.array(
            [
                [np.bincount(found[kind], minlength=len(self._keys)) for kind in fold.kinds]
                for found, fold in zip(numbers, sightings, strict=True)
            ],
            np.int32,
        )
        self._totals = self._counts.sum(axis=0)
        tags = np.concatenate([fold.tags for fold in sightings])
        pairs, counts = np.unique(
            256 * np.concatenate(numbers, dtype=np.int64) + tags, return_counts=True
        )
        ranked = pairs[np.lexsort([-counts, pairs // 256])]
        self._tags = ranked[np.searchsorted(ranked // 256, np.arange(len(self._keys)))] % 256

    def lexicon(self, without: int | None = None) -> Lexicon:
        """The lexicon of all folds, or all but one."""
        counts = self._totals if without is None else self._totals - self._counts[without]
        word, _, split, small, capital = counts
        entries = np.zeros(len(self._keys), ENTRY)
        entries["word"], entries["whole"], entries["split"] = level(counts[:3])
        is_known = word + split > 0
        entries["tag"] = self._tags * is_known
        entries["casing"] = np.select(
            [capital > small, small > 0, is_known], [CAPITAL, SMALL, ONLY_FIRST]
        )
        return Lexicon(self._keys, entries, self._table)


class _Sightings(NamedTuple):
    keys: Keys
    tags: NDArray[np.uint8]
    kinds: NDArray[np.bool_]
    """(5, sightings): which count as a word, whole, split, small and with a capital."""

    @classmethod
    def of(cls, gold: Gold, analyses: Keys) -> Self:
        """The words, then the multiword tokens, then their analyses."""
        sizes = np.diff(gold.first_words)
        (multiwords,) = np.nonzero(sizes > 1)
        forms = gold.words + gold.forms(multiwords)
        keys = np.concatenate([keys_of(forms), analyses])
        tags = np.concatenate([gold.tags, *2 * [gold.tags[gold.first_words[multiwords + 1] - 1]]])

        kinds = np.zeros((5, len(keys)), bool)
        word, whole, split, small, capital = kinds
        word[: len(gold.words)] = split[len(gold.words) :] = True
        whole[gold.first_words[:-1][sizes == 1]] = True
        small[: len(forms)] = np.fromiter(map(str.islower, forms), bool, len(forms))
        capital[: len(forms)] = np.fromiter(map(str.istitle, forms), bool, len(forms))
        capital[gold.first_words[gold.offsets[:-1]]] = False
        capital[len(gold.words) + np.flatnonzero(np.isin(multiwords, gold.offsets))] = False
        return cls(keys, tags, kinds)
