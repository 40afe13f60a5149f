# mypy: disable-error-code="attr-defined, has-type, index, no-any-return, operator"
# mypy: disable-error-code="type-arg, untyped-decorator, valid-type"
"""Kernel: a bounded cache of what a scorer works out once for each word type.

What a scorer keeps for one word is its *record*. When the records outgrow CACHE_BYTES, the cache
starts again with an empty `Store`.

The cache has no lock, so a forked process cannot hang on one. Other threads can run only while a
word's spelling is being worked out, and at that point the cache is consistent.
"""

from typing import Any

import cython
from cython.cimports.cpython.bytes import PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cython.cimports.cpython.mem import PyMem_Free, PyMem_Realloc
from cython.cimports.libc.string import memset
from cython.cimports.tagger.columns import Column, Table
from cython.cimports.tagger.lattice.trellis import address, allocate
from cython.cimports.tagger.words.features import FeatureExtractor, WordFeatures

Index = cython.typedef(cython.Py_ssize_t)

CACHE_BYTES = 12 << 20
BLOCK_BYTES = cython.declare(Index, 1 << 16)


class Store:
    """The records of the words of one table. They never move, and live as long as the store."""

    def __init__(self, table: Table) -> None:
        self.table, self.limits, self.blocks = table, [], []  # type: ignore[var-annotated]

    def __dealloc__(self) -> None:
        PyMem_Free(self.records)
        PyMem_Free(self.limited_records)

    def make_room(self, for_limits: cython.bint) -> int:
        """Lengthen the arrays, so that they have a place for every word that is in the table."""
        needed: Index = 2 * len(self.table.strings)
        if self.capacity < needed:
            self.records = _grown(self.records, self.capacity, needed + needed // 2)
            self.capacity = needed + needed // 2
        if for_limits and len(self.limits) < self.capacity:
            self.limited_records = _grown(self.limited_records, len(self.limits), self.capacity)
            self.limits += [None] * (self.capacity - len(self.limits))
        return 0

    def allocate(self, size: Index) -> cython.p_void:
        """Return room for a record of `size` bytes."""
        size += -size & 7
        if size > self.left:
            block = PyBytes_FromStringAndSize(cython.NULL, size + BLOCK_BYTES)
            self.blocks.append(block)
            self.free, self.left = PyBytes_AS_STRING(block), size + BLOCK_BYTES
        self.free, self.left, self.used = self.free + size, self.left - size, self.used + size
        return self.free - size


class Found:
    """The record of each word of some sentences, and the store that holds those records."""

    def __dealloc__(self) -> None:
        PyMem_Free(self.records)


class TypeCache:
    """A scorer's kernel derives from this, and says in `record` what to keep of a word."""

    def __init__(self, extractor: FeatureExtractor, by_opening: bool) -> None:
        """With `by_opening`, a word has a separate record for when it opens a sentence."""
        self.extractor, self.by_opening = extractor, by_opening

    def record(
        self, word: cython.pointer[WordFeatures], allowed: Any, store: Store
    ) -> cython.p_void:
        """Work out a new record, in `store`. `allowed` is None, or the states to score."""
        raise NotImplementedError

    def look_up(
        self, forms: Column, offsets: cython.p_const_longlong, sentences: Index, limits: Any
    ) -> Found:
        """Find each word's record. `limits` is None, or has each word's allowed states or None."""
        store: Store = self.store
        if store is None or store.table is not forms.table or store.used > CACHE_BYTES:
            self.store = store = Store(forms.table)
        store.make_room(limits is not None)

        # A record's index is twice its word's code, plus 1 if the word opens a sentence.
        room = allocate(2 * forms.length * cython.sizeof(cython.int))
        indices: cython.p_int = cython.cast(cython.p_int, address(room))
        at: Index
        for at in range(forms.length):
            indices[at] = 2 * forms.items[at]
        sentence: Index
        for sentence in range(sentences if self.by_opening else 0):
            start: Index = offsets[sentence]
            for at in range(start, _after_opening(forms, start, offsets[sentence + 1])):
                indices[at] += 1

        # Each step is a short loop over all the words, so that their waits for memory overlap.
        found: Found = Found.__new__(Found)
        found.records, found.store = _grown(cython.NULL, 0, forms.length), store
        for at in range(forms.length):
            found.records[at] = store.records[indices[at]]
        allowed: list | None = limits
        for at in range(0 if allowed is None else forms.length):
            if allowed[at] is not None:
                found.records[at] = self.limited_record(indices[at], allowed[at], store)
        missing: cython.p_int = indices + forms.length
        count: Index = 0
        for at in range(forms.length):
            missing[count] = at
            count += not found.records[at]
        for at in range(count):
            index: Index = indices[missing[at]]
            if not store.records[index]:  # unless the word came earlier in these sentences
                record: cython.p_void = self.new_record(index, None, store)
                store.records[index] = record
            found.records[missing[at]] = store.records[index]
        return found

    def limited_record(self, index: Index, allowed: Any, store: Store) -> cython.p_void:
        """Return the record of a word whose candidates are just the `allowed` states."""
        if allowed is not store.limits[index] and allowed != store.limits[index]:
            record: cython.p_void = self.new_record(index, allowed, store)
            store.limited_records[index], store.limits[index] = record, allowed
        return store.limited_records[index]

    def new_record(self, index: Index, allowed: Any, store: Store) -> cython.p_void:
        word = cython.declare(WordFeatures)
        spelling: str = self.extractor.spelling(store.table.strings[index // 2])
        self.extractor.extract(spelling, index % 2, cython.address(word))
        allowed = allowed or self.extractor.only_states(spelling, cython.address(word))
        return self.record(cython.address(word), allowed, store)


def openings(document: Any) -> list[int]:
    """Return the positions of each sentence's first word, and of the punctuation before it."""
    offsets: list[int] = document.offsets.tolist()
    found: list[int] = []
    sentence: Index
    for sentence in range(len(offsets) - 1):
        first: Index = offsets[sentence]
        found.extend(range(first, _after_opening(document.forms, first, offsets[sentence + 1])))
    return found


@cython.cfunc
@cython.inline
def _after_opening(forms: Column, at: Index, stop: Index) -> Index:
    while at < stop:
        word: str = forms.string(at)
        at += 1
        if not word or word[0].isalnum():
            break
    return at


@cython.cfunc
def _grown(pointers: cython.pp_void, old: Index, new: Index) -> cython.pp_void:
    """Lengthen an array from `old` to `new` pointers. The added ones are null."""
    moved: cython.p_void = PyMem_Realloc(pointers, (new + 1) * cython.sizeof(cython.p_void))
    if not moved:
        raise MemoryError
    memset(cython.cast(cython.pp_void, moved) + old, 0, (new - old) * cython.sizeof(cython.p_void))
    return cython.cast(cython.pp_void, moved)
