# mypy: disable-error-code="attr-defined, import-not-found, index, untyped-decorator, valid-type"
# mypy: disable-error-code="no-any-return, operator"
"""The loop that every writer shares: columns in, UTF-8 out."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import cython
import numpy as np
from cython.cimports.cpython.bytes import PyBytes_FromStringAndSize
from cython.cimports.cpython.list import PyList_GET_ITEM
from cython.cimports.cpython.mem import PyMem_Free, PyMem_Realloc
from cython.cimports.cpython.unicode import PyUnicode_AsUTF8AndSize
from cython.cimports.libc.math import fabs, fmin
from cython.cimports.libc.string import memchr, memcpy
from numpy.typing import NDArray

Integers = cython.typedef(cython.const[cython.longlong][::1])
Reals = cython.typedef(cython.const[cython.double][::1])
Index = cython.typedef(cython.Py_ssize_t)
Key = cython.typedef(cython.ulonglong)
# What a column last wrote for a string. Addresses stand for the two, which outlive the output.
Copy = cython.struct(column=cython.p_void, text=cython.p_void, length=Index, data=cython.char[104])

# Workers cannot know a sentence's number, so they leave these for it. No input holds a NUL.
NUMBER = "\0"
NEXT_NUMBER = "\0\0"

NOTHING = cython.declare(str, "")
LITERAL = cython.declare(cython.int, 0)
STRINGS = cython.declare(cython.int, 1)
INTEGERS = cython.declare(cython.int, 2)
REALS = cython.declare(cython.int, 3)
PAIRS = cython.declare(cython.int, 4)
REPEATED = cython.declare(cython.int, 5)


class Escape(NamedTuple):
    """How to write a string that holds one of some ASCII characters."""

    special: str
    rewrite: Callable[[str], str]


class Escaped(NamedTuple):
    """Strings that may need an escape."""

    items: list[str]
    escape: Escape


class Repeated(NamedTuple):
    """A string for each sentence, to be written in each of its rows."""

    items: list[str]


class Pairs(NamedTuple):
    """For each row, some (string, real) pairs, or `empty` if there are none."""

    items: list[tuple[tuple[str, float], ...]]
    escape: Escape
    opening: str
    middle: str
    between: str
    empty: str


Field = str | list[str] | Escaped | Repeated | Pairs | NDArray[np.int64] | NDArray[np.float64]
"""A literal, or a column with an item for each row. Reals get four decimal places."""


def render(
    offsets: NDArray[np.int64],
    row: Sequence[Field],
    before: Sequence[Field] = (),
    between: str = "",
    after: Sequence[Field] = (),
) -> bytes:
    """Write each sentence: `before`, a `row` for each word with `between` them, and `after`."""
    bounds: Integers = offsets
    sentences: Index = len(offsets) - 1
    if offsets[0] != 0 or (np.diff(offsets) < 0).any():
        raise ValueError("offsets must rise from 0")
    words: Index = bounds[sentences]
    first: _Column = _chain(row, words, sentences)
    later: _Column = _chain([between, *row], words, sentences) if between else first
    opening: _Column = _chain(before, sentences, sentences)
    closing: _Column = _chain(after, sentences, sentences)
    output: _Output = _Output()
    sentence: Index
    word: Index
    for sentence in range(sentences):
        output.row(opening, sentence, sentence)
        for word in range(bounds[sentence], bounds[sentence + 1]):
            output.row(first if word == bounds[sentence] else later, word, sentence)
        output.row(closing, sentence, sentence)
    return output.finished()


def number_sentences(written: bytes, first: int, prefix: str = "") -> tuple[bytes, int]:
    """Fill in the numbers that workers left open. Also return the next number."""
    output: _Output = _Output()
    number: Index = first - 1
    start: cython.p_const_char = written
    end: cython.p_const_char = start + len(written)
    while mark := cython.cast(cython.p_const_char, memchr(start, 0, end - start)):
        output.copy(start, mark - start)
        if mark + 1 < end and mark[1] == 0:
            number, start = number + 1, mark + 2
        else:
            output.string(prefix)
            output.digits(number, 1)
            start = mark + 1
    output.copy(start, end - start)
    return output.finished(), number + 1


@cython.final
@cython.cclass
class _Column:
    """One field, checked and unpacked, with the literal before it and a link to the next."""

    kind: cython.int
    literal: str
    items: list  # type: ignore[type-arg]
    rewrite: Any
    marks: Any
    special: cython.uchar[256]
    integers: Integers
    reals: Reals
    following: "_Column"

    def __init__(self, field: Any, rows: Any, sentences: Any, following: Any) -> None:
        self.kind, self.literal, self.following = STRINGS, "", following
        if isinstance(field, Repeated):
            self.kind, field, rows = REPEATED, field.items, sentences
        if isinstance(field, Pairs):
            self.kind, self.marks = PAIRS, field
        if isinstance(field, (Escaped, Pairs)):
            field, (special, self.rewrite) = field.items, field.escape
            for code in special.encode("ascii"):
                self.special[code] = 1
        if isinstance(field, str):
            self.kind, self.literal = LITERAL, field
        elif len(field) != rows:
            raise ValueError(f"a column has {len(field)} items for {rows} rows")
        elif isinstance(field, list):
            self.items = field
        elif field.dtype.kind == "i":
            self.kind, self.integers = INTEGERS, field
        else:
            self.kind, self.reals = REALS, field


def _chain(fields: Any, rows: Any, sentences: Any) -> Any:
    column: _Column = None  # type: ignore[assignment]
    for field in reversed(fields or [""]):
        if isinstance(field, str) and column is not None:
            column.literal = field + column.literal
        else:
            column = _Column(field, rows, sentences, column)
    return column


@cython.final
@cython.cclass
class _Output:
    """A growing buffer. Its methods return an int, which makes checking for errors free."""

    data: cython.p_char
    size: Index
    capacity: Index
    copies: Copy[1024]

    def __dealloc__(self) -> None:
        PyMem_Free(self.data)

    @cython.cfunc
    def finished(self) -> bytes:
        result: bytes = PyBytes_FromStringAndSize(self.data, self.size)
        return result

    @cython.cfunc
    @cython.exceptval(-1)
    def row(self, column: _Column, index: Index, sentence: Index) -> cython.int:
        while column is not None:
            if column.kind == STRINGS:
                self.cell(PyList_GET_ITEM(column.items, index), column)
            elif column.kind == REPEATED:
                self.cell(PyList_GET_ITEM(column.items, sentence), column)
            else:
                self.cell(cython.cast(cython.p_void, NOTHING), column)
                if column.kind == INTEGERS:
                    self.digits(column.integers[index], 1)
                elif column.kind == REALS:
                    self.real(column.reals[index])
                elif column.kind == PAIRS:
                    self.pairs(column.items[index], column)
            column = column.following
        return 0

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1)
    def cell(self, text: cython.p_void, column: _Column) -> cython.int:
        """Write a column's literal and a string. Most strings recur, and are then only copied."""
        owner: cython.p_void = cython.cast(cython.p_void, column)
        mixed: Key = cython.cast(Key, text) + 3 * cython.cast(Key, owner)
        mixed *= cython.cast(Key, 0x9E3779B97F4A7C15)
        last: cython.pointer[Copy] = self.copies + (mixed >> 54)
        if last.text == text and last.column == owner:
            target: cython.p_char = self.extend(last.length)
            memcpy(target, last.data, 32)  # fixed sizes, since a word's length cannot be guessed
            if last.length > 32:
                memcpy(target + 32, last.data + 32, 104 - 32)
            return 0
        start: Index = self.size
        self.string(column.literal)
        self.escaped(cython.cast(object, text), column)
        if self.size - start <= 104:
            last.column, last.text, last.length = owner, text, self.size - start
            memcpy(last.data, self.data + start, 104)
        return 0

    @cython.cfunc
    @cython.exceptval(-1)
    def pairs(self, pairs: Any, column: _Column) -> cython.int:
        marks = column.marks
        self.string(marks.opening if pairs else marks.empty)
        for position, (name, value) in enumerate(pairs):
            if position:
                self.string(marks.between)
            self.escaped(name, column)
            self.string(marks.middle)
            self.real(value)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1)
    def escaped(self, text: Any, column: _Column) -> cython.int:
        start: Index = self.size
        self.string(text)
        if column.rewrite is not None:
            found: cython.uchar = 0
            position: Index
            for position in range(start, self.size):
                found |= column.special[cython.cast(cython.uchar, self.data[position])]
            if found:
                self.size = start
                self.string(column.rewrite(text))
        return 0

    @cython.cfunc
    @cython.exceptval(-1)
    def real(self, value: cython.double) -> cython.int:
        scaled = cython.cast(cython.ulonglong, fmin(fabs(value), 1e14) * 10000 + 0.5)
        if value < 0 and scaled:
            self.copy(b"-", 1)
        self.digits(scaled // 10000, 1)
        self.copy(b".", 1)
        return self.digits(scaled % 10000, 4)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1)
    def digits(self, value: cython.ulonglong, width: cython.int) -> cython.int:
        count: cython.int = 1
        bound: cython.ulonglong = 10
        while count < 19 and (value >= bound or count < width):
            count += 1
            bound *= 10
        target: cython.p_char = self.extend(count)
        while count:
            count -= 1
            target[count] = ord("0") + value % 10
            value //= 10
        return 0

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1)
    def string(self, text: Any) -> cython.int:
        length: Index = 0
        source: cython.p_const_char = PyUnicode_AsUTF8AndSize(text, cython.address(length))
        return self.copy(source, length)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1)
    def copy(self, source: cython.p_const_char, length: Index) -> cython.int:
        target: cython.p_char = self.extend(length)
        if length == 1:  # most separators, which are not worth a call
            target[0] = source[0]
        else:
            memcpy(target, source, length)
        return 0

    @cython.cfunc
    @cython.inline
    def extend(self, length: Index) -> cython.p_char:
        """Make room for `length` more bytes and a `Copy` to spare, and return where they go."""
        if self.size + length + 104 >= self.capacity:
            capacity: Index = 2 * (self.size + length) + 4096
            grown: cython.p_void = PyMem_Realloc(self.data, capacity)
            if grown == cython.NULL:
                raise MemoryError
            self.data, self.capacity = cython.cast(cython.p_char, grown), capacity
        self.size += length
        return self.data + self.size - length
