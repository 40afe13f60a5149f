# mypy: disable-error-code="attr-defined, has-type, index, no-any-return, operator"
# mypy: disable-error-code="type-arg, untyped-decorator, valid-type"
"""Kernel: a bounded cache of what a scorer works out once for each word type.

It has no lock, so a fork cannot hang on one. Other threads run only while a word is being spelt,
and at that point the cache is whole.
"""

from typing import Any

import cython
from cython.cimports.cpython.bytes import PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cython.cimports.cpython.mem import PyMem_Free, PyMem_Realloc
from cython.cimports.tagger.hashing import Key, KeyTable, fingerprint, mix
from cython.cimports.tagger.lattice.trellis import address, allocate
from cython.cimports.tagger.words.features import Describer, Word

Index = cython.typedef(cython.Py_ssize_t)

CACHE_BYTES = 13 << 20
BLOCK_BYTES = cython.declare(Index, 1 << 16)
TABLE_BYTES = cython.declare(Index, 48)  # about what it takes to find one record
OPENS = cython.declare(Key, 1)  # the bit of a key that says that its word opens a sentence


class Store:
    """Records by key. A record never moves, and lives as long as its store."""

    def __init__(self) -> None:
        self.numbers, self.blocks = KeyTable(), []  # type: ignore[var-annotated]

    def __dealloc__(self) -> None:
        PyMem_Free(self.records)

    def allocate(self, size: Index) -> cython.p_void:
        size += -size & 7
        if size > self.left:
            block = PyBytes_FromStringAndSize(cython.NULL, size + BLOCK_BYTES)
            self.blocks.append(block)
            self.free, self.left = PyBytes_AS_STRING(block), size + BLOCK_BYTES
        self.free, self.left, self.used = self.free + size, self.left - size, self.used + size
        return self.free - size

    def keep(self, key: Key, record: cython.p_void) -> int:
        if self.numbers.count == self.capacity:
            self.records = _resized(self.records, 2 * self.capacity + 1024)
            self.capacity = 2 * self.capacity + 1024
        number: cython.int = self.numbers.add(key)
        self.records[number] = record
        self.used += TABLE_BYTES
        return number


class Found:
    """The record of each word of some sentences, and the store that holds them."""

    def __dealloc__(self) -> None:
        PyMem_Free(self.records)


class TypeCache:
    """A scorer's kernel derives from this, and says in `record` what to keep of a word."""

    def __init__(self, describer: Describer, by_opening: bool) -> None:
        """With `by_opening`, a word that opens a sentence is a type of its own."""
        self.describer, self.by_opening, self.store = describer, by_opening, Store()

    def record(self, word: cython.pointer[Word], allowed: Any, store: Store) -> cython.p_void:
        """Work out a new type's record, in `store`. `allowed` is None, or its only states."""
        raise NotImplementedError

    def look_up(self, words: list, offsets: list, allowed: Any) -> Found:
        """`allowed` is None, or has the states of the words at some positions."""
        store: Store = self.store
        found: Found = Found.__new__(Found)
        found.records, found.store = _resized(cython.NULL, len(words)), store
        # Each step is a short loop over all the words, so that their waits for memory overlap.
        room = allocate(len(words) * (cython.sizeof(Key) + cython.sizeof(cython.int)))
        keys: cython.pointer[Key] = cython.cast(cython.pointer[Key], address(room))
        numbers: cython.p_int = cython.cast(cython.p_int, keys + len(words))
        at: Index
        for at in range(len(words)):
            keys[at] = fingerprint(words[at]) & ~OPENS
        sentence: Index
        for sentence in range(len(offsets) - 1 if self.by_opening else 0):
            start: Index = offsets[sentence]
            for at in range(start, _after_opening(words, start, offsets[sentence + 1])):
                keys[at] |= OPENS
        for at, states in (allowed or {}).items():
            if 0 <= at < len(words):
                keys[at] ^= mix(keys[at], cython.cast(Index, hash(states))) & ~OPENS
        store.numbers.find_many(keys, len(words), numbers)
        for at in range(len(words)):
            if numbers[at] < 0:
                numbers[at] = store.numbers.find(keys[at])  # it may have been met since
            if numbers[at] < 0:
                states = None if allowed is None else allowed.get(at)
                numbers[at] = self.add(keys[at], words[at], keys[at] & OPENS, states, store)
        for at in range(len(words)):
            found.records[at] = store.records[numbers[at]]
        if store.used > CACHE_BYTES:
            self.store = Store()
        return found

    def add(self, key: Key, text: str, opens: cython.bint, allowed: Any, store: Store) -> int:
        """Keep a new word type, and return its number."""
        word = cython.declare(Word)
        spelling: str = self.describer.spelling(text)
        self.describer.describe(spelling, opens, cython.address(word))
        allowed = allowed or self.describer.only_states(spelling, cython.address(word))
        return store.keep(key, self.record(cython.address(word), allowed, store))


def openings(words: list[str], offsets: list[int]) -> list[int]:
    """The positions of each sentence's first word, and of the marks before it."""
    found: list[int] = []
    sentence: Index
    for sentence in range(len(offsets) - 1):
        first: Index = offsets[sentence]
        found.extend(range(first, _after_opening(words, first, offsets[sentence + 1])))
    return found


@cython.cfunc
@cython.inline
def _after_opening(words: list[str], at: Index, stop: Index) -> Index:
    while at < stop:
        word: str = words[at]
        at += 1
        if not word or word[0].isalnum():
            break
    return at


@cython.cfunc
def _resized(pointers: cython.pp_void, count: Index) -> cython.pp_void:
    moved: cython.p_void = PyMem_Realloc(pointers, (count + 1) * cython.sizeof(cython.p_void))
    if not moved:
        raise MemoryError
    return cython.cast(cython.pp_void, moved)
