# mypy: disable-error-code="attr-defined, import-not-found, index, untyped-decorator, valid-type"
# mypy: disable-error-code="assignment, no-any-return, operator, union-attr"
"""Kernel: the loop that every writer shares, which turns columns into rows of UTF-8.

A writer describes a row as a list of fields, and `render` repeats that row for each word. A string
of a Column is escaped and encoded once, and from then on its bytes are only copied.

A *field* is a literal string, or something with an item for each row, such as an array. A *label*
is text that the main process fills in later, such as a sentence's number.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import cython
import numpy as np
from cython.cimports.cpython.bytes import PyBytes_FromStringAndSize
from cython.cimports.cpython.mem import PyMem_Calloc, PyMem_Free, PyMem_Realloc
from cython.cimports.cpython.unicode import PyUnicode_AsUTF8AndSize
from cython.cimports.libc.math import fabs, fmin
from cython.cimports.libc.string import memchr, memcpy, memset
from numpy.typing import NDArray

from tagger import columns

Codes = cython.typedef(cython.const[cython.int][::1])
Integers = cython.typedef(cython.const[cython.longlong][::1])
Index = cython.typedef(cython.Py_ssize_t)
ByteSpan = cython.struct(start=cython.int, length=cython.int)
# A step writes a literal, and then the row's item from the array that its kind names.
FieldStep = cython.struct(
    literal=ByteSpan,
    kind=cython.int,
    is_repeated=cython.bint,
    codes=cython.p_int,
    spans=cython.pointer[ByteSpan],
    encoded=cython.p_char,
    integers=cython.p_longlong,
    reals=cython.p_double,
)

# A writer leaves these in its output for `fill_in`. They are safe because no input holds a NUL.
LABEL = "\0="
NEXT_LABEL = "\0+"
FILLED_BYTES = 1 << 22  # `fill_in` yields about this much at a time.

# `render` keeps its buffer for the next call, because fresh memory is slow to write.
_spare = cython.declare(list, [])

LITERAL = cython.declare(cython.int, 0)
CODED = cython.declare(cython.int, 1)
STRINGS = cython.declare(cython.int, 2)
INTEGERS = cython.declare(cython.int, 3)
REALS = cython.declare(cython.int, 4)
PAIRS = cython.declare(cython.int, 5)
WORDS = cython.declare(cython.int, 6)
SLICES = cython.declare(cython.int, 7)


@cython.final
@cython.cclass
class Escape:
    """How one format writes strings, with the bytes that it has made for the entries of a table.

    `rewrite` is called for a string that holds a `special` character, or any from U+0300 on, which
    is where the combining accents begin.
    """

    rewrite = cython.declare(object, visibility="readonly")
    is_special: cython.uchar[0x300]
    encoding: _Encoding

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
    def encoding_of(self, table: Any) -> _Encoding:
        if self.encoding is None or self.encoding.strings is not table.strings:
            self.encoding = _Encoding(table.strings)
        return self.encoding


class Escaped(NamedTuple):
    """A string for each row, which may need an escape."""

    items: columns.Column | list[str]
    escape: Escape


class Chosen(NamedTuple):
    """For each row, the string `options[choices[row]]`."""

    options: Sequence[str]
    choices: NDArray[np.integer] | NDArray[np.bool]


class Slices(NamedTuple):
    """For each row, the part of a text between the two positions of `spans[row]`."""

    spans: NDArray[np.int64]
    text: str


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


Field = str | list[str] | NDArray[Any] | Escaped | Chosen | Slices | Repeated | EachWord | Pairs
"""A literal, or something with an item for each row. Reals get four decimal places."""


def render(
    offsets: NDArray[np.int64],
    row: Sequence[Field],
    before: Sequence[Field] = (),
    between: str = "",
    after: Sequence[Field] = (),
) -> bytes:
    """Write each sentence: `before`, a `row` for each word with `between` them, and `after`."""
    if offsets[0] != 0 or (np.diff(offsets) < 0).any():
        raise ValueError("offsets must rise from 0")
    sentences: Index = len(offsets) - 1
    template: _RowFormat = _RowFormat([*before, EachWord(row, between), *after], sentences, offsets)
    template.find_bytes()
    output: _Buffer = _spare.pop() if _spare else _Buffer()
    sentence: Index
    for sentence in range(sentences):
        template.write(output, sentence, sentence)
    written: bytes = output.take()
    _spare.append(output)
    return written


def fill_in(written: bytes, labels: Iterator[bytes]) -> Iterator[bytes]:
    """Put the current label in the place of each LABEL, and take the next one at each NEXT_LABEL.

    A label is something that a worker cannot know, such as a sentence's number, or something too
    large to repeat in memory, such as a record's other fields.
    """
    if b"\0" not in written:
        yield written
        return
    output: _Buffer = _Buffer()
    output.reserve(len(written))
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
class _Encoding:
    """The bytes of those strings of a list that have been needed so far. The list may grow."""

    strings: list[str]
    encoded: _Buffer
    spans: _Buffer  # Each string has a ByteSpan of `encoded`, whose start is 0 until it is made.
    longest: Index

    def __init__(self, strings: list[str]) -> None:
        self.strings, self.encoded, self.spans = strings, _Buffer(), _Buffer()
        self.encoded.string(" ")

    @cython.cfunc
    def add(self, codes: Codes, escape: Escape | None) -> cython.void:
        """Make the bytes of the strings at these indexes, unless that has been done."""
        missing: Index = len(self.strings) * cython.sizeof(ByteSpan) - self.spans.size
        memset(self.spans.reserve(missing), 0, missing)
        self.spans.size += missing
        spans: cython.pointer[ByteSpan] = cython.cast(cython.pointer[ByteSpan], self.spans.data)
        at: Index
        for at in range(codes.shape[0]):
            span: cython.pointer[ByteSpan] = spans + codes[at]
            if not span.start:
                start, text = self.encoded.size, self.strings[codes[at]]
                self.encoded.string(text if escape is None else escape.applied(text))
                span.start, span.length = start, self.encoded.size - start
                self.longest = max(self.longest, span.length)


@cython.final
@cython.cclass
class _RowFormat:
    """The fields of a row, checked and unpacked into steps that hold only pointers."""

    steps: cython.pointer[FieldStep]
    count: Index
    fields: list[Any]  # Each step has its field here, which keeps what it points to alive.
    literals: _Buffer
    offsets: Integers
    room: Index  # A row's literals, numbers and coded strings take at most this many bytes.

    def __init__(self, fields: Any, rows: Any, offsets: Any) -> None:
        self.fields, self.literals, self.offsets = [], _Buffer(), offsets
        self.steps = cython.cast(
            cython.pointer[FieldStep], PyMem_Calloc(len(fields) + 1, cython.sizeof(FieldStep))
        )
        if self.steps == cython.NULL:
            raise MemoryError
        self.literals.string("")
        for field in fields:
            step: cython.pointer[FieldStep] = self.steps + len(self.fields)
            if isinstance(field, str):
                self.literals.string(field)
                step.literal.length = self.literals.size - step.literal.start
            else:
                self.fields.append(_unpacked(field, rows, offsets, step))
                step[1].literal.start = self.literals.size
        self.count = len(self.fields) + (self.steps[len(self.fields)].literal.length > 0)

    def __dealloc__(self) -> None:
        PyMem_Free(self.steps)

    @cython.cfunc
    def find_bytes(self) -> cython.void:
        """Point to the encoded strings. They may move until the last field has been unpacked."""
        self.room = self.literals.size + 20 * self.count
        for at, field in enumerate(self.fields):
            step: cython.pointer[FieldStep] = self.steps + cython.cast(Index, at)
            if step.kind == CODED:
                encoding: _Encoding = field[0]
                step.spans = cython.cast(cython.pointer[ByteSpan], encoding.spans.data)
                step.encoded = encoding.encoded.data
                self.room += encoding.longest
            elif step.kind == WORDS:
                cython.cast(_RowFormat, field[0]).find_bytes()

    @cython.cfunc
    @cython.exceptval(-1)
    def write(self, output: _Buffer, row: Index, sentence: Index) -> cython.int:
        target: cython.p_char = output.reserve(self.room)
        literals: cython.p_char = self.literals.data
        number: Index
        for number in range(self.count):
            step: cython.pointer[FieldStep] = self.steps + number
            at: Index = sentence if step.is_repeated else row
            target = _copy_span(target, literals, step.literal)
            if step.kind == CODED:
                target = _copy_span(target, step.encoded, step.spans[step.codes[at]])
            elif step.kind == INTEGERS:
                target = _write_digits(target, step.integers[at], 1)
            elif step.kind == REALS:
                target = _write_real(target, step.reals[at])
            elif step.kind == SLICES:
                start: Index = step.integers[2 * at]
                output.size = target - output.data
                output.copy(step.encoded + start, step.integers[2 * at + 1] - start)
                target = output.reserve(self.room)
            elif step.kind != LITERAL:
                output.size = target - output.data
                self.write_objects(output, step.kind, self.fields[number], at)
                target = output.reserve(self.room)
        output.size = target - output.data
        return 0

    @cython.cfunc
    @cython.exceptval(-1)
    def write_objects(
        self, output: _Buffer, kind: cython.int, field: tuple[Any, ...], at: Index
    ) -> cython.int:
        """Write a field whose size is not known beforehand."""
        if kind == WORDS:
            inner: _RowFormat = field[0]
            between: str = field[1]
            word: Index
            for word in range(self.offsets[at], self.offsets[at + 1]):
                if between and word > self.offsets[at]:
                    output.string(between)
                inner.write(output, word, at)
            return 0
        item, escape = cython.cast(list, field[0])[at], cython.cast(Escape, field[1])
        if kind == STRINGS:
            return output.string(item if escape is None else escape.applied(item))
        opening, middle, separator, empty = field[2:]
        output.string(opening if item else empty)
        for position, (name, value) in enumerate(item):
            output.string(separator if position else "")
            output.string(escape.applied(name))
            output.string(middle)
            output.size = _write_real(output.reserve(20), value) - output.data
        return 0


@cython.cfunc
def _unpacked(field: Any, rows: Any, offsets: Any, step: cython.pointer[FieldStep]) -> Any:
    """Fill in the step for a field, and return a tuple of the objects that it needs."""
    if isinstance(field, Repeated):
        step.is_repeated, field, rows = True, field.field, len(offsets) - 1
    if isinstance(field, EachWord):
        step.kind = WORDS
        return _RowFormat(field.fields, offsets[len(offsets) - 1], offsets), field.between
    items = (
        field.choices
        if isinstance(field, Chosen)
        else field[0]
        if isinstance(field, tuple)
        else field
    )
    if len(items) != rows:
        raise ValueError(f"a column has {len(items)} items for {rows} rows")
    if isinstance(items, list):
        step.kind = PAIRS if isinstance(field, Pairs) else STRINGS
        return (items, None) if items is field else tuple(field)
    if isinstance(field, Slices):
        return _unpacked_slices(field, step)
    encoding: _Encoding = None
    if isinstance(field, Chosen):
        if rows and not 0 <= items.min() <= items.max() < len(field.options):
            raise ValueError("a choice is not among the options")
        items, encoding = np.ascontiguousarray(items, np.int32), _Encoding(list(field.options))
        encoding.add(items, None)
    elif isinstance(field, Escaped):
        items, encoding = items.codes, cython.cast(Escape, field.escape).encoding_of(items.table)
        encoding.add(items, field.escape)
    else:
        items = np.ascontiguousarray(items, np.int64 if items.dtype.kind == "i" else np.float64)
    step.kind = CODED if encoding is not None else INTEGERS if items.dtype.kind == "i" else REALS
    address: cython.p_void = cython.cast(
        cython.p_void, cython.cast(cython.size_t, items.__array_interface__["data"][0])
    )
    step.codes, step.integers = (
        cython.cast(cython.p_int, address),
        cython.cast(cython.p_longlong, address),
    )
    step.reals = cython.cast(cython.p_double, address)
    return encoding, items


@cython.cfunc
def _unpacked_slices(field: Any, step: cython.pointer[FieldStep]) -> Any:
    """Point to the text in UTF-8, and to the spans counted in bytes."""
    encoded: bytes = field.text.encode()
    spans = np.ascontiguousarray(field.spans, np.int64).reshape(-1, 2).clip(0, len(field.text))
    if (spans[:, 0] > spans[:, 1]).any():
        raise ValueError("a span ends before it begins")
    if len(encoded) > len(field.text):
        begins_character = np.frombuffer(encoded + b" ", np.uint8) & 0xC0 != 0x80
        spans = np.flatnonzero(begins_character).astype(np.int64, copy=False)[spans]
    step.kind, step.encoded = SLICES, encoded
    step.integers = cython.cast(cython.p_longlong, cython.cast(cython.size_t, spans.ctypes.data))
    return encoded, spans


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _copy_span(target: cython.p_char, source: cython.p_const_char, span: ByteSpan) -> cython.p_char:
    """Copy from a buffer 16 bytes at a time, which needs no call, and return the new end."""
    memcpy(target, source + span.start, 16)
    at: Index = 16
    while at < span.length:
        memcpy(target + at, source + span.start + at, 16)
        at += 16
    return target + span.length


@cython.cfunc
@cython.exceptval(check=False)
def _write_real(target: cython.p_char, value: cython.double) -> cython.p_char:
    scaled: cython.ulonglong = cython.cast(cython.ulonglong, fmin(fabs(value), 1e13) * 10000 + 0.5)
    if value < 0 and scaled > 0:
        target[0] = ord("-")
        target += 1
    target = _write_digits(target, scaled // 10000, 1)
    target[0] = ord(".")
    return _write_digits(target + 1, scaled % 10000, 4)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _write_digits(target: cython.p_char, value: cython.ulonglong, width: Index) -> cython.p_char:
    """Write a number with at least `width` digits, and return the new end."""
    count: Index = 1
    bound: cython.ulonglong = 10
    while count < 19 and (value >= bound or count < width):
        count += 1
        bound *= 10
    at: Index
    for at in range(count - 1, -1, -1):
        target[at] = ord("0") + value % 10
        value //= 10
    return target + count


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
        memcpy(self.reserve(length), source, length)
        self.size += length
        return 0

    @cython.cfunc
    @cython.inline
    def reserve(self, length: Index) -> cython.p_char:
        """Make room for `length` more bytes and 16 to spare, and return where they go."""
        if self.size + length + 16 >= self.capacity:
            capacity: Index = (self.size + length + 16) * 3 // 2
            grown: cython.p_void = PyMem_Realloc(self.data, capacity)
            if grown == cython.NULL:
                raise MemoryError
            self.data, self.capacity = cython.cast(cython.p_char, grown), capacity
        return self.data + self.size
