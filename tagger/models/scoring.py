"""From a batch of words to a trellis, through a bounded cache of word types."""

import threading
from collections.abc import Callable, Mapping
from typing import Any, Protocol

from numpy.typing import NDArray

from tagger.document import Document
from tagger.lattice import Trellis
from tagger.lattice.checks import Indices, Offsets
from tagger.models._words import WordTypes, directed
from tagger.models.vocabulary import Vocabulary
from tagger.text import normalize

Allowed = tuple[int, ...]
"""The states that a word may take, rising."""

# A small treebank lacks many marks. Those it lacks are tagged as the first of their kind.
MARKS = (("(", "[", "{"), (")", "]", "}"), ("$", *"€£¥₹₩₽₺₪¢"), ("``", "«", "‹"), ("''", "»", "›"))
CACHE_BYTES = 13 << 20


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
        find = vocabulary.describer.find
        self._stand_ins = {
            mark: first for first, *rest in MARKS for mark in rest if find(mark) < 0 <= find(first)
        }
        self._lock = threading.Lock()
        self._cache: tuple[TypeTable, WordTypes] | None = None

    def trellis(self, batch: Document, allowed: dict[int, Allowed] | None = None) -> Trellis:
        """`allowed` restricts the words at some positions, in place of the lexicon."""
        words = directed(batch)
        with self._lock:
            # The cache is put back only when it is whole again, so an interruption cannot spoil it.
            cache, self._cache = self._cache, None
            table, types = cache = cache or self._empty_cache()
            numbers, new, opens = types.number(words, batch.offsets, allowed)
            if new:
                spellings = list(map(normalize, map(words.__getitem__, new)))
                limits = list(map(self._lexicon.get, spellings))
                if allowed:
                    limits = list(map(allowed.get, new, limits))
                spellings = list(map(self._stand_ins.get, spellings, spellings))
                table.add(*self._describe(spellings, opens), limits)
            if not new or table.bytes_used() + types.bytes_used() < CACHE_BYTES:
                self._cache = cache
        return table.trellis(numbers, batch.offsets)

    def _empty_cache(self) -> tuple[TypeTable, WordTypes]:
        table = self._new_table()
        return table, WordTypes(table.by_opening)
