"""From a batch of words to a trellis, through a bounded cache of word types."""

import threading
from collections.abc import Callable, Mapping
from typing import Any, Protocol

from numpy.typing import NDArray

from tagger.lattice import Trellis
from tagger.lattice.checks import Indices, Offsets
from tagger.models._words import WordTypes, directed
from tagger.models.vocabulary import Vocabulary
from tagger.text import normalize
from tagger.tokens import Batch

Allowed = tuple[int, ...]
"""The states that a word may take, rising."""

CACHE_BYTES = 40 << 20


class TypeTable(Protocol):
    """What a model works out once for each word type, and how that becomes a trellis."""

    by_opening: bool
    """Whether a word scores differently when it opens a sentence."""

    def add(self, features: NDArray[Any], facts: Indices, allowed: list[Allowed | None]) -> None:
        """Append word types, as `Describer.describe` gives them."""

    def bytes_used(self) -> int: ...

    def trellis(self, types: Indices, offsets: Offsets) -> Trellis:
        """Score sentences of type numbers. Another thread may `add` meanwhile."""


class Scorer:
    """Scores batches for any number of threads. What is cached never changes a result."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        new_table: Callable[[], TypeTable],
        lexicon: Mapping[str, Allowed],
    ) -> None:
        self._describe = vocabulary.describer.describe
        self._new_table, self._lexicon = new_table, lexicon
        self._lock = threading.Lock()
        self._cache: tuple[TypeTable, WordTypes, int] | None = None

    def trellis(self, batch: Batch, allowed: Mapping[int, Allowed] | None = None) -> Trellis:
        """`allowed` restricts the words at some positions, in place of the lexicon."""
        words: list[Any] = directed(batch)
        keys = words
        if allowed:
            keys = words.copy()
            for position, states in allowed.items():
                keys[position] = (words[position], states)

        with self._lock:
            # The cache is put back only when it is whole again, so an interruption cannot spoil it.
            cache, self._cache = self._cache, None
            table, types, spelling_bytes = cache or self._empty_cache()
            numbers, new, opens = types.number(words, keys, batch.offsets)
            if new:
                spellings = list(map(normalize, (_word(key) for key in new) if allowed else new))
                limits = list(map(self._lexicon.get, spellings))
                if allowed:
                    limits = [
                        k[1] if type(k) is tuple else x for k, x in zip(new, limits, strict=True)
                    ]
                table.add(*self._describe(spellings, opens), limits)
                spelling_bytes += 2 * sum(map(len, spellings)) + 150 * len(new)
            if not new or spelling_bytes + table.bytes_used() < CACHE_BYTES:
                self._cache = table, types, spelling_bytes
        return table.trellis(numbers, batch.offsets)

    def _empty_cache(self) -> tuple[TypeTable, WordTypes, int]:
        table = self._new_table()
        return table, WordTypes(table.by_opening), 0


def _word(key: str | tuple[str, Allowed]) -> str:
    return key if isinstance(key, str) else key[0]
