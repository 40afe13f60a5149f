# mypy: disable-error-code="attr-defined, has-type, index, misc, no-any-return, operator"
# mypy: disable-error-code="untyped-decorator, valid-type"
"""Kernel: columns of strings, stored as numbers and a table, as in Arrow's dictionary encoding.

Each different string gets a number in a table, which is its code. A word is looked up in the table
once. After that, every part of a model finds what it knows of the word by the code alone.

No table needs a lock, because no other thread can run while a string is being added.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import cython
import numpy as np
from cython.cimports.cpython.bytes import PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cython.cimports.cpython.list import PyList_New, PyList_SET_ITEM
from cython.cimports.cpython.ref import Py_INCREF
from cython.cimports.cpython.unicode import (
    PyUnicode_DATA,
    PyUnicode_GET_LENGTH,
    PyUnicode_KIND,
    PyUnicode_READ,
    PyUnicode_Substring,
)
from cython.cimports.libc.string import memcpy
from cython.cimports.tagger.hashing import Key, KeyTable

from tagger.errors import InputError

Index = cython.typedef(cython.Py_ssize_t)
Integers = cython.typedef(cython.const[cython.longlong][::1])

TABLE_BYTES = 12 << 20  # The shared table is replaced when it grows past this size.
ENTRY_BYTES = cython.declare(Index, 100)  # An entry takes about this much beyond its characters.
UNKNOWN = cython.declare(cython.int, 0)
ABSENT = cython.declare(cython.int, 1)
PRESENT = cython.declare(cython.int, 2)


class Table:
    """Different strings, numbered from 0 in the order in which they were added."""

    def __init__(self) -> None:
        self.strings: list[str] = []
        self.numbers = KeyTable()

    def __len__(self) -> int:
        return len(self.strings)

    def code(self, text: str) -> int:
        """Return a string's code, and add the string if it is new."""
        return self.add(_key_of(text), text)

    def add(self, key: Key, text: str) -> int:
        code: cython.int = self.numbers.add(key)
        if code == len(self.strings):
            self.strings.append(text)
            self.used += ENTRY_BYTES + len(text) * PyUnicode_KIND(text)
        return code


_shared = cython.declare(Table, Table())


def shared_table() -> Table:
    """Return the table that new columns use.

    A full table is replaced by an empty one, which keeps memory bounded. Older columns keep theirs.
    """
    global _shared
    if _shared.used > TABLE_BYTES:
        _shared = Table()
    return _shared


class Column:
    """A read-only sequence of strings, in which item i is `table.strings[codes[i]]`."""

    def __init__(self, codes: Any, table: Table) -> None:
        copied = np.array(codes, np.int32).ravel()
        if len(copied) and not 0 <= copied.min() <= copied.max() < len(table):
            raise ValueError("a code is not in the table")
        self.table, self.length, self.memory = table, len(copied), copied.tobytes()
        self.items = cython.cast(cython.p_int, PyBytes_AS_STRING(self.memory))

    @property
    def codes(self) -> Any:
        """The codes, as a read-only array of int32."""
        return np.frombuffer(self.memory, np.int32)

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, position: Any) -> Any:
        """Return the string at a position, or a Column for a slice or an array of positions."""
        if isinstance(position, (slice, list, np.ndarray)):
            return Column(self.codes[position], self.table)
        return self.string(range(self.length)[position])

    def __iter__(self) -> Iterator[str]:
        return iter(self.tolist())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, (Column, list)) and self.tolist() == list(other)

    def __reduce__(self) -> tuple[Any, ...]:
        return column_of, (self.tolist(),)

    def __repr__(self) -> str:
        return f"Column({self.tolist()!r})"

    def string(self, position: Index) -> str:
        return self.table.strings[self.items[position]]

    def copy(self) -> Column:
        """Return a copy, whose items a kernel may change before it hands the copy on."""
        copied: Column = new_column(self.table, self.length)
        memcpy(copied.items, self.items, self.length * cython.sizeof(cython.int))
        return copied

    def tolist(self) -> list[str]:
        """Return the strings. The list is made only once, so it must not be changed."""
        if self.listed is None:
            strings: list[str] = PyList_New(self.length)
            at: Index
            for at in range(self.length):
                text: str = self.table.strings[self.items[at]]
                Py_INCREF(text)
                PyList_SET_ITEM(strings, at, text)
            self.listed = strings
        return self.listed

    def equals(self, text: str) -> Any:
        """Return an array that says whether each item is this string."""
        return self.codes == self.table.code(text)

    def with_values(self, positions: Any, values: Iterable[str]) -> Column:
        """Return a copy that has these values at these positions."""
        codes = self.codes.copy()
        codes[positions] = column_of(values, self.table).codes
        return Column(codes, self.table)


def new_column(table: Table, length: Index) -> Column:
    """Return a column whose items the caller must fill in."""
    column: Column = Column.__new__(Column)
    column.table, column.length = table, length
    column.memory = PyBytes_FromStringAndSize(cython.NULL, length * cython.sizeof(cython.int))
    column.items = cython.cast(cython.p_int, PyBytes_AS_STRING(column.memory))
    return column


def column_of(values: Any, table: Table | None = None) -> Column:
    """Return strings as a Column of `table`. By default, that is their own or the shared table."""
    if isinstance(values, Column) and (table is None or values.table is table):
        return values
    table = shared_table() if table is None else table
    strings: list[Any] = values if type(values) is list else list(values)
    column: Column = new_column(table, len(strings))
    room = PyBytes_FromStringAndSize(cython.NULL, len(strings) * cython.sizeof(Key))
    keys: cython.pointer[Key] = cython.cast(cython.pointer[Key], PyBytes_AS_STRING(room))
    # Each step is a short loop over all the strings, so that their waits for memory overlap.
    at: Index
    for at in range(len(strings)):
        if type(strings[at]) is not str:
            return column_of(_plain_strings(strings), table)
        keys[at] = _key_of(strings[at])
    table.numbers.find_many(keys, len(strings), column.items)
    for at in range(len(strings)):
        if column.items[at] < 0:
            column.items[at] = table.add(keys[at], strings[at])
    return column


def column_of_spans(text: str, starts: Integers, ends: Integers) -> Column:
    """Return the Column of `text[starts[i]:ends[i]]`. Only a new word is made into a string."""
    table: Table = shared_table()
    count: Index = min(starts.shape[0], ends.shape[0])
    column: Column = new_column(table, count)
    room = PyBytes_FromStringAndSize(cython.NULL, count * cython.sizeof(Key))
    keys: cython.pointer[Key] = cython.cast(cython.pointer[Key], PyBytes_AS_STRING(room))
    data: cython.p_void = PyUnicode_DATA(text)
    kind: cython.int = PyUnicode_KIND(text)
    at: Index
    for at in range(count):
        if not 0 <= starts[at] <= ends[at] <= len(text):
            raise ValueError(f"the span of word {at} is outside the text")
        keys[at] = _key(data, kind, starts[at], ends[at])
    table.numbers.find_many(keys, count, column.items)
    for at in range(count):
        if column.items[at] < 0:
            column.items[at] = table.add(keys[at], PyUnicode_Substring(text, starts[at], ends[at]))
    return column


@cython.final
@cython.cclass
class Choices:
    """A fixed list of strings, such as a model's tags, from which columns are made by index."""

    strings: list[str]
    coded: Column

    def __init__(self, strings: Iterable[str]) -> None:
        self.strings = list(strings)

    def column(self, indices: cython.const[cython.int][::1], table: Table) -> Column:
        """Return the Column of `strings[index]` for each of some int32 indices."""
        coded: Column = self.coded
        if coded is None or coded.table is not table:
            self.coded = coded = column_of(self.strings, table)
        column: Column = new_column(table, indices.shape[0])
        at: Index
        for at in range(column.length):
            if not 0 <= indices[at] < coded.length:
                raise IndexError(f"there is no choice {indices[at]}")
            column.items[at] = coded.items[indices[at]]
        return column


@cython.final
@cython.cclass
class Memo:
    """Calls a function once for each different string, and keeps the results by code."""

    function: Any
    table: Table
    results: list[Any]
    states: bytearray  # by code: whether the result is UNKNOWN, ABSENT (None) or PRESENT

    def __init__(self, function: Callable[[str], Any]) -> None:
        self.function = function

    def values(self, column: Column, given: list[Any] | None = None) -> list[Any]:
        """Return the function's result for each item, or what `given` has there if not None."""
        results: list[Any] = self.filled(column)[1]
        found: list[Any] = [None] * column.length if given is None else given.copy()
        at: Index
        for at in range(min(column.length, len(found))):
            if found[at] is None:
                found[at] = results[column.items[at]]
        return found

    def positions(self, column: Column) -> list[int]:
        """Return the positions of the items whose result is not None. Others cost little."""
        states: bytearray = self.filled(column)[0]
        return [at for at in range(column.length) if states[column.items[at]] == PRESENT]

    def column(self, column: Column, otherwise: Column | None = None) -> Column:
        """Return the results as a Column. Where one is None, the item of `otherwise` stands.

        By default, `otherwise` is the column itself.
        """
        kept: Column = column if otherwise is None else column_of(otherwise, column.table)
        states: bytearray
        results: list[Any]
        states, results = self.filled(column)
        changed: Column = kept
        at: Index
        for at in range(min(column.length, kept.length)):
            if states[column.items[at]] == PRESENT:
                changed = kept.copy() if changed is kept else changed
                changed.items[at] = column.table.code(results[column.items[at]])
        return changed

    @cython.cfunc
    def filled(self, column: Column) -> tuple[bytearray, list[Any]]:
        """Return the states and the results, with those of a column's items worked out."""
        if self.table is not column.table:
            self.states, self.results, self.table = bytearray(), [], column.table
        # While the function runs, another thread may replace the attributes, so these are kept.
        states: bytearray = self.states
        results: list[Any] = self.results
        lacking: Index = len(column.table.strings) - len(results)
        if lacking:
            states += bytes(lacking)
            results += [None] * lacking
        at: Index
        for at in range(column.length):
            code: Index = column.items[at]
            if states[code] == UNKNOWN:
                results[code] = self.function(column.table.strings[code])
                states[code] = ABSENT if results[code] is None else PRESENT
        return states, results


@cython.cfunc
def _plain_strings(values: list[Any]) -> list[str]:
    """Turn NumPy's strings and other subclasses into plain ones, and refuse anything else."""
    for at, value in enumerate(values):
        if not isinstance(value, str):
            raise InputError(
                f"expected each word to be a string, not {value!r:.40}, among "
                f"{values[max(at - 4, 0) : at + 1]!r:.80}. Give a list of words."
            )
    return ["".join(value) if type(value) is not str else value for value in values]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _key_of(text: str) -> Key:
    return _key(PyUnicode_DATA(text), PyUnicode_KIND(text), 0, PyUnicode_GET_LENGTH(text))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _key(data: cython.p_void, kind: cython.int, start: Index, end: Index) -> Key:
    """Hash some characters of a string that has `kind` bytes for each.

    The result does not depend on `kind`, so a word has the same key in every text. It is never
    saved. Each step reads four characters, and the last reads overlap to stay inside the word.
    """
    length: Index = end - start
    key: Key = _stirred(length + 1)
    if not length:
        return key
    if length < 4:
        first: Key = PyUnicode_READ(kind, data, start)
        middle: Key = PyUnicode_READ(kind, data, start + length // 2)
        last: Key = PyUnicode_READ(kind, data, end - 1)
        return _stirred(key ^ first ^ middle << 21 ^ last << 42)
    at: Index
    for at in range(start, end - 4, 4):
        key = _stirred(key ^ _four(data, kind, at))
    return _stirred(key ^ _four(data, kind, end - 4))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _four(data: cython.p_void, kind: cython.int, at: Index) -> Key:
    """Return four characters as one number, with 16 bits for each."""
    packed: Key = 0
    narrow: cython.uint = 0
    if kind == 1:
        memcpy(cython.address(narrow), cython.cast(cython.p_char, data) + at, 4)
        packed = narrow
        packed = (packed | packed << 16) & cython.cast(Key, 0x0000FFFF0000FFFF)
        return (packed | packed << 8) & cython.cast(Key, 0x00FF00FF00FF00FF)
    if kind == 2:
        memcpy(cython.address(packed), cython.cast(cython.p_ushort, data) + at, 8)
        return packed
    high: Key = 0  # This holds the further bits of characters such as emoji, and is usually 0.
    step: Index
    for step in range(4):
        character: Key = cython.cast(cython.p_uint, data)[at + step]
        packed |= (character & 0xFFFF) << 16 * step
        high |= (character >> 16) << 16 * step
    return packed ^ _stirred(high)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _stirred(key: Key) -> Key:
    """Spread each bit over the whole key. No two keys give the same result, and 0 gives 0."""
    key *= cython.cast(Key, 0x9E3779B97F4A7C15)
    return key ^ (key >> 29)
