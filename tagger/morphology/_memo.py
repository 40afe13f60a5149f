# mypy: disable-error-code="no-any-return, untyped-decorator"
"""Kernel: a bounded cache of what is worked out once for each word with its labels."""

from collections.abc import Callable
from typing import Any

import cython
from cython.cimports.cpython.list import PyList_GET_ITEM
from cython.cimports.tagger.hashing import Key, KeyTable, prefetch

CACHE_BYTES = 16 << 20
AHEAD = cython.declare(cython.Py_ssize_t, 16)  # words, for whose records memory is asked


@cython.final
@cython.cclass
class Memo:
    """It has no lock. Other threads run only in `work_out`, and then the cache is whole."""

    numbers: KeyTable
    records: list[Any]
    record_bytes: cython.Py_ssize_t
    room: cython.Py_ssize_t

    def __init__(self, record_bytes: int) -> None:
        """A record takes about `record_bytes`, and may hold a copy of its word besides."""
        self.record_bytes = record_bytes
        self.clear()

    @cython.cfunc
    def clear(self) -> cython.void:
        self.numbers, self.records, self.room = KeyTable(), [], CACHE_BYTES

    def look_up(
        self, words: list[Any], columns: list[list[Any]], work_out: Callable[..., Any]
    ) -> list[Any]:
        """Each word's record, which is `work_out(word, *its labels)`."""
        column: list[Any]
        for column in columns:
            if len(column) != len(words):
                raise ValueError(f"a column has {len(column)} entries for {len(words)} words")
        numbers, records = self.numbers, self.records
        found: list[Any] = [None] * len(words)
        room = bytearray(len(words) * (cython.sizeof(Key) + cython.sizeof(cython.int)))
        keys: cython.pointer[Key] = cython.cast(
            cython.pointer[Key], cython.cast(cython.p_char, room)
        )
        # Short loops, so that the processor waits for many words' memory at once.
        at: cython.Py_ssize_t
        for column in [words, *columns]:
            for at in range(len(found)):
                keys[at] = keys[at] * cython.cast(Key, 0xD6E8FEB86659FD93) + hash(column[at])
        hits: cython.p_int = cython.cast(cython.p_int, keys + len(found))
        numbers.find_many(keys, len(found), hits)
        for at in range(len(found)):
            if at + AHEAD < len(found) and hits[at + AHEAD] >= 0:
                prefetch(PyList_GET_ITEM(records, hits[at + AHEAD]))
            # A word that was new when the call began may have been met since.
            number: cython.int = hits[at] if hits[at] >= 0 else numbers.find(keys[at])
            if number >= 0:
                found[at] = records[number]
                continue
            word = str(words[at])
            found[at] = work_out(word, *[str(column[at]) for column in columns])
            self.room -= self.record_bytes + len(word)
            if numbers.add(keys[at]) == len(records):  # no other thread came first
                records.append(found[at])
        if self.room < 0:
            self.clear()
        return found
