# mypy: disable-error-code="attr-defined, has-type, index, no-any-return, operator"
# mypy: disable-error-code="untyped-decorator, valid-type"
"""Kernel: the arrays that the three passes share, and the Document that is made from them.

The rules read the class of each character (words/characters.py) rather than the character itself,
so that they need to know only a few. Printable ASCII characters are their own classes. The three
passes are words.py, layout.py and sentences.py, and `Conventions` explains the lists of words.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import cython
import numpy as np
from cython.cimports.cpython.unicode import (
    PyUnicode_DATA,
    PyUnicode_FindChar,
    PyUnicode_KIND,
    PyUnicode_Substring,
)
from cython.cimports.libc.string import memcpy
from cython.cimports.tagger.columns import Column
from cython.cimports.tagger.hashing import Key, KeyTable
from cython.cimports.tagger.lattice.trellis import address
from cython.cimports.tagger.text.rules.tokens import (
    ABBREVIATED,
    CLITIC,
    DOTTED,
    ELISION,
    FUSED,
    LINKING,
    OPENER,
    PREFIX,
    SURE_TITLE,
    WHOLE,
    Character,
    Index,
    Span,
)
from numpy.typing import NDArray

from tagger.columns import column_of_spans
from tagger.document import MAX_TOKEN_LENGTH, Document
from tagger.errors import InputError
from tagger.text import flags as bits
from tagger.text.conventions import Conventions
from tagger.text.flags import Segmentation
from tagger.text.rules.abbreviations import AMBIGUOUS_TITLES
from tagger.text.rules.known import KnownWords
from tagger.words.characters import character_class
from tagger.words.spelling import respell

ASIDE = cython.declare(cython.int, bits.ASIDE)
CONTRACTED = cython.declare(cython.int, bits.CONTRACTED)
BEGINS_SENTENCE = cython.declare(cython.int, bits.BEGINS_SENTENCE)
ATTACHED = cython.declare(cython.int, bits.ATTACHED)

PADDING = cython.declare(Index, 4)  # It lets a rule look a little past either end.
LONGEST = cython.declare(Index, MAX_TOKEN_LENGTH)
MOST_ASIDES = cython.declare(Index, 16)  # A rule skips at most this many asides in a row.
LONGEST_ENTRY = cython.declare(Index, 36)  # characters in a word of a list

_respell_short = lru_cache(maxsize=4096)(respell)

# Each code point's class is filled in when it is first met, as all of them would take a second.
_known = cython.declare(cython.ushort[0x110000])


class WordLists:
    """Finds which lists of the conventions have a word, in any case, without making a string."""

    def __init__(self, conventions: Conventions, known: KnownWords) -> None:
        self.conventions, self.known = conventions, known
        self.table = KeyTable()
        memberships: list[int] = []
        self.memberships = memberships  # Each key of the table has a bit for each list.
        self.fused = {word.replace("|", ""): word.split("|") for word in conventions.fused}
        # Any word may be fused, so there is a quicker test first: by its two ends and its length.
        for word in filter(None, self.fused):
            first, last = ord(_class_of(word[0])), ord(_class_of(word[len(word) - 1]))
            self.fused_lengths[first % 32][last % 32] |= 1 << min(len(word), 30)
        abbreviations = conventions.abbreviations | conventions.own
        dotted = [word.split(".") for word in abbreviations if "." in word]
        lists = {
            CLITIC: conventions.clitics,
            ELISION: conventions.elisions,
            WHOLE: conventions.whole,
            PREFIX: conventions.prefixes,
            FUSED: self.fused,
            DOTTED: [".".join(parts[: n + 1]) for parts in dotted for n in range(1, len(parts))],
            OPENER: conventions.openers,
            LINKING: conventions.linking,
            ABBREVIATED: abbreviations.union(
                conventions.titles, conventions.doubtful, conventions.numbering
            ),
            SURE_TITLE: filter(str.islower, conventions.titles.difference(AMBIGUOUS_TITLES)),
        }
        for name, words in lists.items():
            for word in words:
                number: Index = self.table.add(_key(word if word.isascii() else respell(word)))
                if number == len(memberships):
                    memberships.append(0)
                memberships[number] |= name


@cython.cfunc
def _key(word: str) -> Key:
    key: Key = 0
    character: Character
    for character in cython.cast(str, word.lower()):
        key = _extended(key, character)
    return key


@cython.cfunc
@cython.inline
def _extended(key: Key, character: Character) -> Key:
    """Return a word's key with one more character. Some write a grave accent for an apostrophe."""
    code: Key = ord("'") if character == "`" else ord(character) + 32 * ("A" <= character <= "Z")
    return key * 1_000_003 + code


class Tokens:
    """Each pass is a subclass that shares these arrays. `token` is always an index into them.

    A rule sees only the tokens from `first` up to `limit`: the current sentence or paragraph.
    """

    def __init__(self, text: str, lists: WordLists) -> None:
        self.text = text
        self.lists, self.conventions, self.known = lists, lists.conventions, lists.known
        self.class_array = character_classes(text)
        self.span_array = np.empty((len(text), 2), np.int64)
        self.flag_array = bytearray(len(text) + PADDING)
        self.classes = cython.cast(cython.p_ushort, address(self.class_array))
        self.spans = cython.cast(cython.pointer[Span], address(self.span_array))
        self.flags = self.flag_array

    def share(self, other: Tokens) -> cython.void:
        self.text, self.count = other.text, other.count
        self.lists, self.conventions, self.known = other.lists, other.conventions, other.known
        self.classes, self.spans, self.flags = other.classes, other.spans, other.flags

    def next_with(self, token: Index, flags: cython.int) -> Index:
        """Return the first token after this one that has any of these flags, or `count`."""
        token += 1
        while token < self.count and not self.flags[token] & flags:
            token += 1
        return token

    def initial(self, token: Index) -> Character:
        """Return the class of a token's first character, or ¶ if it is outside the limits."""
        return self.classes[self.spans[token].start] if self.first <= token < self.limit else "¶"

    def final(self, token: Index) -> Character:
        """Return the class of a token's last character, or ¶ if it is outside the limits."""
        return self.classes[self.spans[token].end - 1] if self.first <= token < self.limit else "¶"

    def length(self, token: Index) -> Index:
        is_seen: cython.bint = self.first <= token < self.limit
        return self.spans[token].end - self.spans[token].start if is_seen else 0

    def touches(self, token: Index) -> cython.bint:
        """Whether no space comes before a token."""
        return self.first < token < self.limit and not self.is_spaced(token - 1)

    def is_spaced(self, token: Index) -> cython.bint:
        """Whether a space comes after a token."""
        return token + 1 >= self.count or self.spans[token].end < self.spans[token + 1].start

    def may_break(self, token: Index) -> cython.bint:
        """Whether a space comes before a token, or the stop of a script without spaces."""
        return cython.cast(Character, self.classes[self.spans[token].start - 1]) in " \n¶。"

    def check_lengths(self, first: Index, end: Index) -> int:
        """Refuse a run of tokens without a space that is too long for a stream to hold."""
        start: Index = self.spans[first].start
        if self.spans[end - 1].end - start <= LONGEST:
            return 0
        token: Index
        for token in range(first, end):
            if self.may_break(token):
                start = self.spans[token].start
            if self.spans[token].end - start > LONGEST:
                raise InputError(
                    f"the text that starts {self.text[start : start + 30]!r} goes on for over "
                    f"{LONGEST:,} characters without a space. Remove it or break it up."
                )
        return 0

    def is_capital(self, token: Index) -> cython.bint:
        """Whether a token starts with a true capital, which no script without case has."""
        return self.length(token) > 0 and self.text[self.spans[token].start].isupper()

    def past_asides(self, token: Index) -> Index:
        """Return the first token from this one on that is not markup."""
        last: Index = min(self.limit, token + MOST_ASIDES)
        while token < last and self.flags[token] & ASIDE:
            token += 1
        return token

    def lists_of(self, token: Index) -> int:
        """Return the lists that a token is in, as bits."""
        if not self.first <= token < self.limit:
            return 0
        return self.lists_between(self.spans[token].start, self.spans[token].end)

    def lists_between(self, start: Index, end: Index) -> int:
        if end - start > LONGEST_ENTRY:
            return 0
        key: Key = 0
        position: Index
        for position in range(start, end):
            character: Character = self.classes[position]
            if character > "~" or (character in "zZ0" and self.text[position] > "~"):
                key = _key(self.spelling_between(start, end))  # Its class hides the letter.
                break
            key = _extended(key, character)
        number: Index = self.lists.table.find(key)
        return self.lists.memberships[number] if number >= 0 else 0

    def spelling(self, token: Index) -> str:
        """Return a token's plainest spelling, or nothing if it is outside the limits."""
        if not self.length(token):
            return ""
        return self.spelling_between(self.spans[token].start, self.spans[token].end)

    def spelling_between(self, start: Index, end: Index) -> str:
        word: str = PyUnicode_Substring(self.text, start, end)
        character: Character
        for character in word:
            if character > "~":
                return _respell_short(word) if end - start <= LONGEST_ENTRY else respell(word)
        return word

    def finish(self) -> Segmentation:
        """Give abbreviations their stops, flag contractions, and return the result."""
        kept: Index = 0
        token: Index
        for token in range(self.count):
            span: Span = self.spans[token]
            flags: cython.int = self.flags[token]
            if flags & ATTACHED:
                self.spans[kept - 1].end = span.end
                continue
            if not flags & BEGINS_SENTENCE and span.start == self.spans[kept - 1].end:
                flags |= CONTRACTED * _contracts(self.text, span)
            self.spans[kept], self.flags[kept] = span, flags
            kept += 1
        return Segmentation(self.span_array[:kept], np.frombuffer(self.flag_array, np.uint8, kept))


@cython.cfunc
def _contracts(text: str, span: Span) -> cython.bint:
    """Whether a token was one written word with the token that it touches."""
    last: Character = text[span.start - 1]
    first: Character = text[span.start]
    if first in "'’" and span.end - span.start > 1:
        first = text[span.start + 1]
        return first.isalpha() and (last.isalnum() or last == ".")
    is_letter: cython.bint = first >= "A" and (first.islower() or first.isupper())
    return is_letter and (last.islower() or last.isupper())


def character_classes(text: str) -> NDArray[np.uint16]:
    """Replace each character by its class (characters.py). A few ¶ follow.

    Accents and invisible characters inside a word count as letters; elsewhere invisible ones count
    as spaces.
    """
    length: Index = len(text)
    result = np.empty(length + 2 * PADDING, np.uint16)
    classes: cython.p_ushort = cython.cast(cython.p_ushort, address(result)) + PADDING
    position: Index
    for position in range(PADDING):
        classes[-1 - position] = classes[length + position] = ord("¶")
    # The text is copied first, in loops so simple that the compiler can vectorize them.
    data: cython.p_void = PyUnicode_DATA(text)
    if PyUnicode_KIND(text) == 1:
        for position in range(length):
            classes[position] = cython.cast(cython.p_uchar, data)[position]
    elif PyUnicode_KIND(text) == 2:
        memcpy(classes, data, 2 * length)
    else:
        for position in range(length):
            classes[position] = min(cython.cast(cython.p_uint, data)[position], 0xFFFF)
    for position in range(length):
        if not ord(" ") <= classes[position] <= ord("~"):
            classes[position] = _in_context(text, position, classes[position - 1])
    return result[PADDING:]


@cython.cfunc
def _in_context(text: str, position: Index, before: Character) -> Character:
    """Return a character's class. For CR, an accent or an invisible one, its neighbours decide."""
    kind: Character = _class_of(text[position])
    if kind not in "↵\u0301\u200d\u2060":
        return kind
    following: Character = text[position + 1] if position + 1 < len(text) else " "
    if kind == "↵":
        return " " if following == "\n" else "\n"
    in_word: cython.bint = before.isalpha() and before != "字"
    if kind == "\u0301":
        return ("Z" if before.isupper() else "z") if in_word else kind
    if in_word and following.isalpha():
        return "z"
    if kind == "\u200d" and before in "☺§•\u0301" and _class_of(following) in "☺§•":
        return kind
    return " "


@cython.cfunc
@cython.inline
def _class_of(character: Character) -> Character:
    code: cython.uint = ord(character)
    if not _known[code]:
        _known[code] = ord(character_class(character))
    return _known[code]


def document_of(text: str, tokens: Segmentation, multiwords: Sequence[Any] = ()) -> Document:
    """Return the Document of a text's tokens.

    `multiwords` has the number and the `Expansion` of each token that is to become several words.
    """
    spans: cython.pointer[Span] = cython.cast(cython.pointer[Span], address(tokens.spans))
    flags: cython.p_uchar = cython.cast(cython.p_uchar, address(tokens.flags))
    count: Index = len(tokens.flags)
    size: Index = count + sum([len(words.forms) - 1 for _, words in multiwords])
    start_array, end_array = np.empty(size, np.int64), np.empty(size, np.int64)
    starts: cython.p_longlong = _numbers(start_array)
    ends: cython.p_longlong = _numbers(end_array)
    offsets, asides, parts = [], [], []
    bounds: list[int] = []
    waiting: list[Any] = [(-1, None), *reversed(multiwords)]
    next_multiword: Index = waiting[len(waiting) - 1][0]
    word: Index = 0
    token: Index
    for token in range(count):
        if flags[token] & BEGINS_SENTENCE:
            offsets.append(word)
        if flags[token] & ASIDE:
            asides.append(word)
        if token == next_multiword:
            words = waiting.pop()[1]
            next_multiword = waiting[len(waiting) - 1][0]
            bounds += word, word + len(words.forms)
            for form, (start, end) in zip(words.forms, words.spans):  # noqa: B905
                starts[word], ends[word] = spans[token].start + start, spans[token].start + end
                parts.append((word, form))
                word += 1
            continue
        if flags[token] & CONTRACTED:
            if flags[token - 1] & CONTRACTED:
                bounds[len(bounds) - 1] = word + 1
            else:
                bounds += word - 1, word + 1
        starts[word], ends[word] = spans[token].start, spans[token].end
        word += 1
    forms: Column = column_of_spans(text, start_array, end_array)
    for word, form in parts:
        forms.items[word] = forms.table.code(form)
    document = Document(forms, [*offsets, size], start_array, end_array, text)
    document.asides = asides
    if bounds:
        document.ranges = np.array(bounds, np.int64).reshape(-1, 2)
    return document


@cython.cfunc
def _numbers(array: Any) -> cython.p_longlong:
    return cython.cast(cython.p_longlong, address(array))


def marks_before_space(text: str, mark: Character) -> list[int]:
    """Return where a mark stands between a letter and white space."""
    found = []
    place: Index = 0
    while (place := PyUnicode_FindChar(text, mark, place + 1, len(text) - 1, 1)) > 0:
        if text[place + 1].isspace() and text[place - 1].isalpha():
            found.append(place)
    return found
