"""How often the treebank has each word and token, and with which tag and casing."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, compress
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tagger.document import Document
from tagger.hashing import KeyTable
from tagger.storage.part import Part, require
from tagger.text.learned.corpus import multiwords_of, token_bounds
from tagger.text.learned.letters import keys_of

Keys = NDArray[np.uint64]

ONLY_FIRST, SMALL, CAPITAL = 1, 2, 3
"""A word's *casing* is how it is written inside a sentence: mostly SMALL, mostly with a CAPITAL, or
ONLY_FIRST if it was seen there in neither way. An unknown word has 0."""
LEVELS = (1, 2, 3, 5, 9, 17, 65)
"""A count is kept as its level, which is how many of these numbers it reaches."""
MOST_TAGS = 255  # A byte holds a tag's number, and an unknown word has 0.
FEWEST_MARKS = 3  # A treebank has punctuation if one of these marks is a token so often.

_MARKS = keys_of(list(".,!?;:。，।۔،։።()"))


def level(counts: ArrayLike) -> NDArray[np.int64]:
    """Return counts on the coarse scale that features use."""
    return np.asarray(np.searchsorted(LEVELS, counts, "right"))


class TokenCounts:
    """A row of five bytes for each word or token, which is found by its key (letters.py).

    They are the commonest tag, the casing, and the levels of three counts: as a `word` anywhere,
    as a `whole` token, and as a token that is `split` into several words.
    """

    def __init__(self, table: KeyTable, rows: NDArray[np.uint8]) -> None:
        require(table.count == len(rows), "lexicon_keys has a key twice")
        self.table, self.rows = table, np.ascontiguousarray(rows, np.uint8)
        marks = table.find_all(_MARKS)
        whole_levels = self.rows[marks[marks >= 0], 3]
        self.has_punctuation = bool((whole_levels >= level(FEWEST_MARKS)).any())

    @classmethod
    def empty(cls) -> Self:
        """Return the counts of no text."""
        return cls(KeyTable(), np.zeros((0, 5), np.uint8))

    def knows(self, token: str) -> bool:
        """Return whether the token has been counted."""
        return bool(self.table.find_all(keys_of([token]))[0] >= 0)

    def saved(self) -> Part:
        """Return the plain data that `load` takes."""
        return Part({}, {"lexicon_keys": self.table.keys(), "lexicon_entries": self.rows})

    @classmethod
    def load(cls, part: Part) -> Self:
        """Check and rebuild what `saved` returned."""
        keys = part.array("lexicon_keys", np.uint64, None)
        return cls(KeyTable(keys), part.array("lexicon_entries", np.uint8, len(keys), 5))


def count_folds(
    folds: Sequence[Document], splits: Sequence[Keys], start: TokenCounts
) -> list[TokenCounts]:
    """Return for each fold the counts of the other folds, and last the counts of all.

    Each includes `start`, whose counts are known only by their levels.

    A classifier that met only known words in training would learn to trust the counts too far.
    `splits` has a key for the way in which each multiword token of each fold is split.
    """
    tag_numbers = _tag_numbers(folds, start)
    seen = [_occurrences(*pair, tag_numbers) for pair in zip(folds, splits, strict=True)]
    keys, tags, kinds = zip(*seen, strict=True)
    table = KeyTable(np.concatenate([start.table.keys(), *keys]))
    numbers = [table.find_all(each).astype(np.int64) for each in keys]
    by_fold = [
        np.array([np.bincount(found[kind], minlength=table.count) for kind in each], np.int32)
        for found, each in zip(numbers, kinds, strict=True)
    ]
    # Each pair of a key and a tag is made one number, and the pairs are sorted from rare to common.
    pairs, counts = np.unique(256 * np.hstack(numbers) + np.hstack(tags), return_counts=True)
    pairs = pairs[np.lexsort([-pairs, counts])]
    commonest = np.zeros(table.count, np.int64)
    commonest[pairs // 256] = pairs % 256  # Of several tags for one key, the last is kept.

    # The keys of `start` come first in the table. Each adds the least count that its level allows.
    totals, earlier = np.sum(by_fold, axis=0), slice(start.table.count)
    commonest[earlier], casing = start.rows[:, 0], start.rows[:, 1]
    least = np.take([0, *LEVELS], start.rows[:, 2:].T, mode="clip")
    totals[:, earlier] += [*least, least[0] * (casing == SMALL), least[0] * (casing == CAPITAL)]

    results = []
    for left_out in [*by_fold, 0]:
        word, whole, split, small, capital = totals - left_out
        is_known = word + split > 0
        casing = np.select([capital > small, small > 0, is_known], [CAPITAL, SMALL, ONLY_FIRST])
        rows = np.column_stack([commonest * is_known, casing, *level([word, whole, split])])
        results.append(TokenCounts(table, rows))
    return results


def _tag_numbers(folds: Sequence[Document], start: TokenCounts) -> dict[str, int]:
    """Give each tag the number that `start` has for most of its words, or else a new one."""
    tags = list(chain.from_iterable(fold.coded["tag"] for fold in folds))
    rows = start.table.find_all(keys_of([word for fold in folds for word in fold.words]))
    votes = Counter(
        zip(compress(tags, rows >= 0), start.rows[rows[rows >= 0], 0].tolist(), strict=True)
    )
    ranked = enumerate(Counter(tags).most_common(), 1 + int(start.rows[:, 0].max(initial=0)))
    numbers = {tag: min(rank, MOST_TAGS) for rank, (tag, _) in ranked}
    return numbers | dict(pair for pair, _ in reversed(votes.most_common()))


def _occurrences(
    fold: Document, splits: Keys, tag_numbers: dict[str, int]
) -> tuple[Keys, NDArray[np.int64], NDArray[np.bool_]]:
    """Return the keys and tags of the words, then the multiword tokens, then their splits.

    The last array says which count as a word, as whole, as split, as small and as capitalised.
    """
    forms = fold.words + [form for form, _ in multiwords_of(fold)]
    keys = np.concatenate([keys_of(forms), splits])
    tags = np.array([tag_numbers[tag] for tag in fold.coded["tag"]])
    bounds, last_tags = token_bounds(fold), tags[fold.ranges[:, 1] - 1]

    kinds = np.zeros((5, len(keys)), bool)
    word, whole, split, small, capital = kinds
    word[: len(tags)] = split[len(tags) :] = True
    whole[bounds[:-1][np.diff(bounds) == 1]] = True
    small[: len(forms)] = list(map(str.islower, forms))
    capital[: len(forms)] = list(map(str.istitle, forms))
    # A capital says nothing at the start of a sentence, in a word or in a multiword token.
    capital[fold.offsets[:-1]] = False
    capital[len(tags) + np.flatnonzero(np.isin(fold.ranges[:, 0], fold.offsets))] = False
    return keys, np.hstack([tags, last_tags, last_tags]), kinds
