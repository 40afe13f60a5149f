# mypy: disable-error-code="attr-defined, has-type, index, operator, valid-type"
"""Kernel: a bounded cache with a *record* for each combination of a form, its tags and its FEATS.

A record is whatever the caller works out once for that combination. The cache has no lock. Another
thread can run only while a record is being made, and the cache is consistent at that point.
"""

from collections.abc import Callable
from typing import Any

import cython
from cython.cimports.tagger.columns import Column, Table, new_column
from cython.cimports.tagger.hashing import Key, KeyTable

from tagger.document import EMPTY

MOST_RECORDS = 100_000  # They take about 15 MB.


class Records:
    """The records, by a hash of their codes. The codes are valid only within one `table`."""

    def __init__(self, table: Table) -> None:
        self.table, self.numbers, self.items = table, KeyTable(), []  # type: ignore[var-annotated]


class RecordCache:
    """A cache that is emptied when it is full, and when the words come with another table."""

    def look_up(self, columns: list[Any], make_record: Callable[..., Any]) -> tuple[Any, Any]:
        """Return a list of records, and a column whose items are each word's place in that list.

        A new record is `make_record(table, *strings)`, with the word's string in each of the
        `columns`. The first of those has the forms, and a later one may be None.
        """
        column: Column = columns[0]
        table: Table = column.table
        length: cython.Py_ssize_t = column.length
        records: Records = self.records
        if records is None or records.table is not table or len(records.items) > MOST_RECORDS:
            self.records = records = Records(table)

        # Each step is a short loop over all the words, so that their waits for memory overlap.
        memory = bytearray(length * cython.sizeof(Key))
        keys = cython.cast(cython.pointer[Key], cython.cast(cython.p_char, memory))
        at: cython.Py_ssize_t
        for column in columns:
            if column is not None and column.length != length:
                raise ValueError(f"a column has {column.length} entries for {length} words")
            for at in range(length):
                code: Key = 0 if column is None else column.items[at] + 1
                keys[at] = keys[at] * cython.cast(Key, 0xD6E8FEB86659FD93) + code
        places: Column = new_column(table, length)
        records.numbers.find_many(keys, length, places.items)
        for at in range(length):
            if places.items[at] < 0:  # The word was new at first, but may have been met since.
                places.items[at] = records.numbers.find(keys[at])
            if places.items[at] < 0:
                strings = [EMPTY if column is None else column.string(at) for column in columns]
                record = make_record(table, *strings)
                places.items[at] = records.numbers.add(keys[at])
                if places.items[at] == len(records.items):  # No other thread came first.
                    records.items.append(record)
        return records.items, places

    def column(
        self, columns: list[Any], make_record: Callable[..., Any], decide: Callable[[Any, int], str]
    ) -> Column:
        """Return a column, where most records are the code of a string.

        For any other record, `decide(record, position)` gives the string.
        """
        records: list[Any]
        result: Column
        records, result = self.look_up(columns, make_record)
        at: cython.Py_ssize_t
        for at in range(result.length):
            record = records[result.items[at]]
            is_code: cython.bint = type(record) is int
            result.items[at] = record if is_code else result.table.code(decide(record, at))
        return result
