# mypy: disable-error-code="no-any-return, untyped-decorator"
"""Kernel: a bounded cache of what is worked out once for each word with its labels."""

from collections.abc import Callable
from typing import Any

import cython
from cython.cimports.tagger.hashing import Key, KeyTable, mix

CACHE_BYTES = 12 << 20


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
        for column in columns:
            if len(column) != len(words):
                raise ValueError(f"a column has {len(column)} entries for {len(words)} words")
        found = words.copy()
        at: cython.Py_ssize_t
        for at in range(len(found)):
            key: Key = mix(0, hash(found[at]))
            for column in columns:
                key = mix(key, hash(column[at]))
            number: cython.int = self.numbers.find(key)
            if number >= 0:
                found[at] = self.records[number]
                continue
            word = str(found[at])
            found[at] = work_out(word, *[str(column[at]) for column in columns])
            self.room -= self.record_bytes + len(word)
            if self.room < 0:
                self.clear()
            elif self.numbers.add(key) == len(self.records):  # no other thread came first
                self.records.append(found[at])
        return found
