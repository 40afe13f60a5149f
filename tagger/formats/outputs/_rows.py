# mypy: disable-error-code="attr-defined, import-not-found, index, untyped-decorator, valid-type"
# mypy: disable-error-code="assignment, no-any-return, operator"
"""Kernel: the loop that every writer shares, which turns columns into rows of UTF-8.

A writer describes a row as a list of fields, and `render` repeats that row for each word. A string
of a Column is escaped and encoded once, and from then on its bytes are only copied.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import cython
import numpy as np
from cython.cimports.cpython.bytes import PyBytes_FromStringAndSize
from cython.cimports.cpython.mem import PyMem_Free, PyMem_Realloc
from cython.cimports.cpython.unicode import PyUnicode_AsUTF8AndSize
from cython.cimports.libc.math import fabs, fmin
from cython.cimports.libc.string import memchr, memcpy, memset
from numpy.typing import NDArray

from tagger import columns

Codes = cython.typedef(cython.const[cython.int][::1])
Integers = cython.typedef(cython.const[cython.longlong][::1])
Reals = cython.typedef(cython.const[cython.double][::1])
Index = cython.typedef(cython.Py_ssize_t)
Span = cython.struct(start=cython.int, length=cython.int)

# A writer leaves these in its output for `fill_in`. They are safe because no input holds a NUL.
LABEL = "\0="
NEXT_LABEL = "\0+"
FILLED_BYTES = 1 << 22  # `fill_in` yields about this much at a time.

LITERAL = cython.declare(cython.int, 0)
CODED = cython.declare(cython.int, 1)
STRINGS = cython.declare(cython.int, 2)
INTEGERS = cython.declare(cython.int, 3)
REALS = cython.declare(cython.int, 4)
PAIRS = cython.declare(cython.int, 5)
WORDS = cython.declare(cython.int, 6)


@cython.final
@cython.cclass
class Escape:
    """How one format writes strings, with the bytes that it has made for the entries of a table.

    `rewrite` is called for a string that holds a `special` character, or any from U+0300 on, which
    is where the combining accents begin.
    """

    rewrite = cython.declare(object, visibility="readonly")
    is_special: cython.uchar[0x300]
    table: Any
    encoded: _Buffer
    spans: _Buffer  # Each code has a Span of `encoded`, whose start is 0 until it is made.

    def __init__(self, special: str, rewrite: Callable[[str], str]) -> None:
        self.rewrite = rewrite
        for character in special:
            self.is_special[ord(character.encode("ascii"))] = 1

    @cython.cfunc
    def applied(self, text: str) -> str:
        character: cython.Py_UCS4
        for character in text:
            if ord(character) >= 0x300 or self.is_special[ord(character)]:
                return self.rewrite(text)
        return text

    @cython.cfunc
    def encode(self, table: Any, codes: Codes) -> cython.void:
        """Make the bytes of each of these entries, unless that has been done."""
        if table is not self.table:
            self.table, self.encoded, self.spans = table, _Buffer(), _Buffer()
            self.encoded.extend(1)
        strings: list[str] = table.strings
        missing: Index = len(strings) * cython.sizeof(Span) - self.spans.size
        memset(self.spans.extend(missing), 0, missing)
        spans: cython.pointer[Span] = cython.cast(cython.pointer[Span], self.spans.data)
        at: Index
        for at in range(codes.shape[0]):
            span: cython.pointer[Span] = spans + codes[at]
            if not span.start:
                start: Index = self.encoded.size
                self.encoded.string(self.applied(strings[codes[at]]))
                span.start, span.length = start, self.encoded.size - start


class Escaped(NamedTuple):
    """A string for each row, which may need an escape."""

    items: columns.Column | list[str]
    escape: Escape


class Chosen(NamedTuple):
    """For each row, the string `options[choices[row]]`."""

    options: Sequence[str]
    choices: NDArray[np.integer] | NDArray[np.bool]


class Repeated(NamedTuple):
    """A field with an item for each sentence, to be written in each of that sentence's rows."""

    field: Any


class EachWord(NamedTuple):
    """Fields that are written for each word of a sentence, as a part of `before` or `after`."""

    fields: Sequence[Any]
    between: str = ""


class Pairs(NamedTuple):
    """For each row, some (string, real) pairs after `opening`, or `empty` if there are none."""

    items: list[tuple[tuple[str, float], ...]]
    escape: Escape
    opening: str
    middle: str
    between: str
    empty: str


Field = str | list[str] | NDArray[Any] | Escaped | Chosen | Repeated | EachWord | Pairs
"""A literal, or something with an item for each row. Reals get four decimal places."""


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
    first: _Field = _linked([*before, EachWord(row, between), *after], sentences, offsets)
    output: _Buffer = _Buffer()
    sentence: Index
    for sentence in range(sentences):
        _write_row(output, first, sentence, sentence, cython.address(bounds[0]))
    return output.take()


def fill_in(written: bytes, labels: Iterator[bytes]) -> Iterator[bytes]:
    """Put the current label in the place of each LABEL, and take the next one at each NEXT_LABEL.

    A label is something that a worker cannot know, such as a sentence's number, or something too
    large to repeat in memory, such as a record's other fields.
    """
    output: _Buffer = _Buffer()
    label: bytes = b""
    start: cython.p_const_char = written
    end: cython.p_const_char = start + len(written)
    most: Index = FILLED_BYTES
    while mark := cython.cast(cython.p_const_char, memchr(start, 0, end - start)):
        output.copy(start, mark - start)
        if mark[1] == ord("+"):
            label = next(labels)
        else:
            output.copy(label, len(label))
        start = min(mark + 2, end)
        if output.size > most:
            yield output.take()
    output.copy(start, end - start)
    yield output.take()


@cython.final
@cython.cclass
class _Field:
    """One field, checked and unpacked, with the literal before it and a link to the next field."""

    kind: cython.int
    is_repeated: cython.bint
    literal: _Buffer
    following: _Field
    items: Any
    escape: Escape
    encoded: _Buffer
    spans: _Buffer
    codes: Codes
    integers: Integers
    reals: Reals
    pairs: Any
    inner: _Field
    between: str

    def __init__(self, field: Any, rows: Any, offsets: Any) -> None:
        if isinstance(field, Repeated):
            self.is_repeated, field, rows = True, field.field, len(offsets) - 1
        if isinstance(field, EachWord):
            self.kind, self.between = WORDS, field.between
            self.inner = _linked(field.fields, offsets[len(offsets) - 1], offsets)
            return
        if isinstance(field, Chosen):
            options = columns.column_of(field.options, columns.Table())
            field = Escaped(options[field.choices.astype(np.intp)], Escape("", str))
        if isinstance(field, Pairs):
            self.pairs = field
        if isinstance(field, (Escaped, Pairs)):
            field, self.escape = field.items, field.escape
        if len(field) != rows:
            raise ValueError(f"a column has {len(field)} items for {rows} rows")
        if isinstance(field, columns.Column):
            self.kind, self.codes = CODED, field.codes
            self.escape.encode(field.table, self.codes)
            self.encoded, self.spans = self.escape.encoded, self.escape.spans
        elif isinstance(field, list):
            self.kind, self.items = STRINGS if self.pairs is None else PAIRS, field
        elif field.dtype.kind == "i":
            self.kind, self.integers = INTEGERS, field
        else:
            self.kind, self.reals = REALS, field


def _linked(fields: Any, rows: Any, offsets: Any) -> Any:
    """Link fields into a list, in which each literal is a part of the field after it."""
    first: _Field = None
    field: _Field
    literal = ""
    for given in reversed(fields):
        if not isinstance(given, str):
            field = _Field(given, rows, offsets)
            field.following, first, literal = first, field, ""
        else:
            first, literal = first or _Field.__new__(_Field), given + literal
        first.literal = _Buffer()
        first.literal.string(literal)
    return first


@cython.cfunc
@cython.exceptval(-1)
def _write_row(
    output: _Buffer, field: _Field, row: Index, sentence: Index, offsets: cython.p_const_longlong
) -> cython.int:
    word: Index
    while field is not None:
        output.copy_blocks(field.literal.data, field.literal.size)
        at: Index = sentence if field.is_repeated else row
        if field.kind == CODED:
            span: Span = cython.cast(cython.pointer[Span], field.spans.data)[field.codes[at]]
            output.copy_blocks(field.encoded.data + span.start, span.length)
        elif field.kind == INTEGERS:
            output.digits(field.integers[at], 1)
        elif field.kind == STRINGS:
            text = cython.cast(list, field.items)[at]
            output.string(text if field.escape is None else field.escape.applied(text))
        elif field.kind == REALS:
            output.real(field.reals[at])
        elif field.kind == PAIRS:
            _write_pairs(output, field.items[at], field)
        elif field.kind == WORDS:
            for word in range(offsets[sentence], offsets[sentence + 1]):
                if field.between and word > offsets[sentence]:
                    output.string(field.between)
                _write_row(output, field.inner, word, sentence, offsets)
        field = field.following
    return 0


@cython.cfunc
def _write_pairs(output: _Buffer, pairs: Any, field: _Field) -> cython.void:
    output.string(field.pairs.opening if pairs else field.pairs.empty)
    for position, (name, value) in enumerate(pairs):
        if position:
            output.string(field.pairs.between)
        output.string(field.escape.applied(name))
        output.string(field.pairs.middle)
        output.real(value)


@cython.final
@cython.cclass
class _Buffer:
    """Bytes that can grow. The methods return an int, which makes checking for errors free."""

    data: cython.p_char
    size: Index
    capacity: Index

    def __dealloc__(self) -> None:
        PyMem_Free(self.data)

    @cython.cfunc
    def take(self) -> bytes:
        """Return the bytes, and become empty."""
        result: bytes = PyBytes_FromStringAndSize(self.data, self.size)
        self.size = 0
        return result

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
        if length:
            memcpy(target, source, length)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1)
    def copy_blocks(self, source: cython.p_const_char, length: Index) -> cython.int:
        """Copy from another buffer, 16 bytes at a time, which needs no call and few branches."""
        target: cython.p_char = self.extend(length)
        memcpy(target, source, 16)
        at: Index
        for at in range(16, length, 16):
            memcpy(target + at, source + at, 16)
        return 0

    @cython.cfunc
    @cython.inline
    def extend(self, length: Index) -> cython.p_char:
        """Make room for `length` more bytes and 16 to spare, and return where they go."""
        if self.size + length + 16 >= self.capacity:
            capacity: Index = 2 * (self.size + length + 16)
            grown: cython.p_void = PyMem_Realloc(self.data, capacity)
            if grown == cython.NULL:
                raise MemoryError
            self.data, self.capacity = cython.cast(cython.p_char, grown), capacity
        self.size += length
        return self.data + self.size - length
