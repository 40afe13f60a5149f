# mypy: disable-error-code="attr-defined, has-type, index, no-any-return, operator"
# mypy: disable-error-code="untyped-decorator, valid-type"
"""Kernel: a text's sketch and tokens, which each pass reads and marks, and what is made of them."""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython.cimports.cpython.mem import PyMem_Calloc, PyMem_Free
from cython.cimports.cpython.unicode import PyUnicode_DATA, PyUnicode_KIND, PyUnicode_Substring
from cython.cimports.libc.string import memcmp
from cython.cimports.tagger.lattice.trellis import address
from cython.cimports.tagger.text.tokens import Character, Index, Span
from numpy.typing import NDArray

from tagger.document import NO_RANGES, Document, Positions
from tagger.text import flags as bits
from tagger.text.characters import stand_in
from tagger.text.spelling import respell

ASIDE = cython.declare(cython.int, bits.ASIDE)
CONTRACTED = cython.declare(cython.int, bits.CONTRACTED)
FIRST = cython.declare(cython.int, bits.FIRST)
ATTACHED = cython.declare(cython.int, bits.ATTACHED)

PADDING = cython.declare(Index, 4)  # so that a rule may look a little past either end
MOST_ASIDES = cython.declare(Index, 16)  # in a row that a rule looks across
MOST_SLOTS = cython.declare(Index, 1 << 14)  # in the table of recent words

# The stand-in of every code point, filled on first sight: working out all would take a second.
_known = cython.declare(cython.ushort[0x110000])


class Tokens:
    """Each pass is a subclass that shares these arrays. `token` is always an index into them.

    A rule sees only the tokens from `floor` up to `limit`: the sentence or paragraph at hand.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.sketch_array = sketch(text)
        self.span_array = np.empty((len(text), 2), np.int64)
        self.flag_array = bytearray(len(text) + PADDING)
        self.sketch = cython.cast(cython.p_ushort, address(self.sketch_array))
        self.spans = cython.cast(cython.pointer[Span], address(self.span_array))
        self.flags = self.flag_array

    def share(self, other: Tokens) -> cython.void:
        self.text, self.count = other.text, other.count
        self.sketch, self.spans, self.flags = other.sketch, other.spans, other.flags

    def next_with(self, token: Index, flags: cython.int) -> Index:
        """The first token after this one that has any of these flags, or `count`."""
        token += 1
        while token < self.count and not self.flags[token] & flags:
            token += 1
        return token

    def initial(self, token: Index) -> Character:
        """A token's first stand-in, or ¶ if it is out of sight."""
        return self.sketch[self.spans[token].start] if self.floor <= token < self.limit else "¶"

    def final(self, token: Index) -> Character:
        """A token's last stand-in, or ¶ if it is out of sight."""
        return self.sketch[self.spans[token].end - 1] if self.floor <= token < self.limit else "¶"

    def length(self, token: Index) -> Index:
        span: Span = self.spans[token] if self.floor <= token < self.limit else Span(0, 0)
        return span.end - span.start

    def touches(self, token: Index) -> cython.bint:
        """Whether no space comes before a token."""
        return self.floor < token < self.limit and not self.is_spaced(token - 1)

    def is_spaced(self, token: Index) -> cython.bint:
        """Whether a space comes after a token."""
        return token + 1 >= self.count or self.spans[token].end < self.spans[token + 1].start

    def is_capital(self, token: Index) -> cython.bint:
        """Whether a token starts with a true capital, which no script without case has."""
        return self.length(token) > 0 and self.text[self.spans[token].start].isupper()

    def past_asides(self, token: Index) -> Index:
        """The first token from this one on that is not markup."""
        last: Index = min(self.limit, token + MOST_ASIDES)
        while token < last and self.flags[token] & ASIDE:
            token += 1
        return token

    def spelling(self, token: Index) -> str:
        """A token's plainest spelling, or nothing if it is out of sight."""
        if not self.length(token):
            return ""
        return self.spelling_between(self.spans[token].start, self.spans[token].end)

    def spelling_between(self, start: Index, end: Index) -> str:
        word: str = PyUnicode_Substring(self.text, start, end)
        character: Character
        for character in word:
            if character > "~":
                return respell(word)
        return word

    def finish(self) -> tuple[NDArray[np.uint16], Positions, Positions, NDArray[np.uint8]]:
        """Give abbreviations their stops, and return the sketch, spans, offsets and flags."""
        offset_array = np.empty(self.count + 1, np.int64)
        offsets: cython.p_longlong = _numbers(offset_array)
        sentences: Index = 0
        kept: Index = 0
        token: Index
        for token in range(self.count):
            span: Span = self.spans[token]
            flags: cython.int = self.flags[token]
            if flags & ATTACHED:
                self.spans[kept - 1].end = span.end
                continue
            if flags & FIRST:
                offsets[sentences] = kept
                sentences += 1
            elif span.start == self.spans[kept - 1].end and _contracts(self.text, span):
                flags |= CONTRACTED
            self.spans[kept], self.flags[kept] = span, flags
            kept += 1
        offsets[sentences] = kept
        return (
            self.sketch_array,
            self.span_array[:kept],
            offset_array[: sentences + 1].copy(),
            np.frombuffer(self.flag_array, np.uint8, kept),
        )


@cython.cfunc
@cython.exceptval(check=False)
def _contracts(text: str, span: Span) -> cython.bint:
    """Whether a token was one written word with the token that it touches."""
    last: Character = text[span.start - 1]
    first: Character = text[span.start]
    if first in "'’" and span.end - span.start > 1:
        first = text[span.start + 1]
        return first.isalpha() and (last.isalnum() or last == ".")
    return (first.islower() or first.isupper()) and (last.islower() or last.isupper())


def sketch(text: str) -> NDArray[np.uint16]:
    """Replace each character by the stand-in for its kind (characters.py). A few ¶ follow.

    Accents and invisible characters inside a word count as letters; elsewhere invisible ones count
    as spaces.
    """
    length: Index = len(text)
    result = np.empty(length + 2 * PADDING, np.uint16)
    drawn: cython.p_ushort = cython.cast(cython.p_ushort, address(result)) + PADDING
    position: Index
    for position in range(PADDING):
        drawn[-1 - position] = drawn[length + position] = ord("¶")
    for position in range(length):
        kind: Character = text[position]
        if not " " <= kind <= "~":
            kind = _in_context(text, position, drawn[position - 1])
        drawn[position] = kind
    return result[PADDING:]


@cython.cfunc
def _in_context(text: str, position: Index, before: Character) -> Character:
    """The stand-in of a character. For a return, a mark or an invisible one, neighbours decide."""
    kind: Character = _stand_in(text[position])
    following: Character = text[position + 1] if position + 1 < len(text) else " "
    if kind == "↵":
        return " " if following == "\n" else "\n"
    if kind not in "\u0301\u200d\u2060":
        return kind
    in_word: cython.bint = before.isalpha() and before != "字"
    if kind == "\u0301":
        return ("Z" if before.isupper() else "z") if in_word else kind
    if in_word and following.isalpha():
        return "z"
    if kind == "\u200d" and before in "☺§•\u0301" and _stand_in(following) in "☺§•":
        return kind
    return " "


@cython.cfunc
@cython.inline
def _stand_in(character: Character) -> Character:
    code: cython.uint = ord(character)
    if not _known[code]:
        _known[code] = ord(stand_in(character))
    return _known[code]


def document_of(text: str, spans: Any, offsets: Positions, flags: Any) -> Document:
    """The Document of these (tokens, 2) spans of a text, whose flags give its ranges and asides."""
    spans, flags = np.ascontiguousarray(spans, np.int64), np.ascontiguousarray(flags, np.uint8)
    count: Index = len(flags)
    if spans.shape != (count, 2):
        raise ValueError(f"{count} flags need spans of shape ({count}, 2), not {spans.shape}")
    words = _words(text, cython.cast(cython.pointer[Span], address(spans)), count)
    marked: cython.p_uchar = cython.cast(cython.p_uchar, address(flags))
    bounds: list[int] = []
    asides: list[int] = []
    token: Index
    for token in range(count):
        if marked[token] & ASIDE:
            asides.append(token)
        if token and marked[token] & CONTRACTED:
            if not marked[token - 1] & CONTRACTED:
                bounds.append(token - 1)
            if token + 1 == count or not marked[token + 1] & CONTRACTED:
                bounds.append(token + 1)
    ranges = np.array(bounds, np.int64).reshape(-1, 2) if bounds else NO_RANGES
    starts, ends = spans.T.copy()
    return Document(words, offsets, starts, ends, text, ranges, asides)


@cython.cfunc
def _words(text: str, spans: cython.pointer[Span], count: Index) -> list[str]:
    """The text of each span. A word that recurs is mostly the same object, which is hashed once."""
    slots: Index = MOST_SLOTS if count > MOST_SLOTS // 16 else 1
    recent: cython.p_int = cython.cast(cython.p_int, PyMem_Calloc(slots, cython.sizeof(cython.int)))
    if not recent:
        raise MemoryError
    width: Index = PyUnicode_KIND(text)
    data: cython.p_uchar = cython.cast(cython.p_uchar, PyUnicode_DATA(text))
    words: list[Any] = [None] * count
    token: Index
    try:
        for token in range(count):
            span: Span = spans[token]
            if not 0 <= span.start < span.end <= len(text):
                raise ValueError(f"the span of token {token} is empty or outside the text")
            size: Index = (span.end - span.start) * width
            here: cython.p_uchar = data + span.start * width
            middle: Index = (span.end - span.start) // 2 * width
            slot: Index = here[0] * 1543 + here[middle] * 97 + here[size - width] * 389 + size * 31
            slot &= slots - 1
            earlier: Index = recent[slot]
            if (
                earlier < token
                and spans[earlier].end - spans[earlier].start == span.end - span.start
                and memcmp(here, data + spans[earlier].start * width, size) == 0
            ):
                words[token] = words[earlier]
            else:
                words[token] = PyUnicode_Substring(text, span.start, span.end)
            recent[slot] = token
    finally:
        PyMem_Free(recent)
    return words


@cython.cfunc
def _numbers(array: Any) -> cython.p_longlong:
    return cython.cast(cython.p_longlong, address(array))
