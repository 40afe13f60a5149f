# mypy: disable-error-code="attr-defined, no-any-return, operator, untyped-decorator, valid-type"
"""The first pass: cut text into tokens, never looking across white space.

A full stop after a word is always cut off here. Whether it belongs to the word depends on what
follows, so the second pass (sentences.py) gives it back.
"""

import re
from functools import cache
from pathlib import Path

import cython
import numpy as np
from numpy.typing import NDArray

from tagger.text.conventions import Conventions
from tagger.text.spelling import normalize

Index = cython.typedef(cython.Py_ssize_t)
Character = cython.typedef(cython.Py_UCS4)

FINGERPRINTS = cython.declare(Index, 1 << 14)
LONGEST_AFFIX = cython.declare(Index, 12)  # characters in a clitic, elision, prefix or unit
MOST_CLITICS = cython.declare(Index, 3)  # on one word

# A table, because branching on each kind of letter is what a scan would spend its time on.
_alphanumeric = cython.declare(cython.uchar[0x10000])
for code in range(128):
    _alphanumeric[code] = chr(code).isalnum()


@cache
def _patterns() -> re.Pattern[str]:
    """Compiled on first need, which most short texts never have."""
    source = Path(__file__).with_name("patterns.txt").read_text(encoding="utf-8")
    return re.compile(source, re.VERBOSE | re.ASCII)


@cython.final
@cython.cclass
class WordRules:
    """The conventions that cut words, in the form that `_Scanner` reads fastest."""

    clitics: frozenset[str]
    elisions: frozenset[str]
    whole: frozenset[str]
    prefixes: frozenset[str]
    units: frozenset[str]
    fused: dict[str, list[int]]
    maybe_fused: bytearray
    splits_hyphens: cython.bint
    splits_slashes: cython.bint
    splits_percent: cython.bint
    splits_ideographs: cython.bint

    def __init__(self, conventions: Conventions) -> None:
        self.clitics = conventions.clitics
        self.elisions = conventions.elisions
        self.whole = conventions.whole
        self.prefixes = conventions.prefixes
        self.units = conventions.units
        self.splits_hyphens = conventions.splits_hyphens
        self.splits_slashes = conventions.splits_slashes
        self.splits_percent = conventions.splits_percent
        self.splits_ideographs = bool(conventions.compounds)
        self.fused = {}
        self.maybe_fused = bytearray(FINGERPRINTS)
        for entry in conventions.fused:
            word = entry.replace("|", "")
            if size := len(word):
                self.fused[word] = [len(part) for part in entry.split("|") if part]
                self.maybe_fused[_fingerprint(word[0], word[size // 2], word[size - 1], size)] = 1

    def cut(self, text: str, sketch: NDArray[np.uint16]) -> NDArray[np.int64]:
        """(tokens, 2): the start and end of each token."""
        spans = np.empty((len(text), 2), np.int64)
        scanner: _Scanner = _Scanner.__new__(_Scanner)
        scanner.rules, scanner.text, scanner.sketch, scanner.spans = self, text, sketch, spans
        scanner.run()
        return spans[: scanner.count]


@cython.final
@cython.cclass
class _Scanner:
    """One pass over one text. Methods that take only a start return where the next token may be."""

    rules: WordRules
    text: str
    sketch: cython.ushort[::1]
    sketch_text: str  # the same, made when a pattern first needs it
    spans: cython.longlong[:, ::1]
    count: Index

    @cython.cfunc
    def run(self) -> cython.void:
        position: Index = 0
        length: Index = len(self.text)
        while position < length:
            character: Character = self.at(position)
            if _is_space(character):
                position += 1
            elif _is_alphanumeric(character):
                position = self.word(position)
            else:
                position = self.symbol(position)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def at(self, position: Index) -> Character:
        return self.sketch[position]

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def emit(self, start: Index, end: Index) -> Index:
        self.spans[self.count, 0] = start
        self.spans[self.count, 1] = end
        self.count += 1
        return end

    @cython.cfunc
    def key(self, start: Index, end: Index) -> str:
        return normalize(self.text[start:end]).lower()

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def run_end(self, position: Index) -> Index:
        """The end of a run of letters and digits."""
        while _is_alphanumeric(self.at(position)):
            position += 1
        return position

    @cython.cfunc
    def pattern_end(self, start: Index) -> Index:
        """The end of the URL, emoticon or the like that starts here, or 0."""
        if self.sketch_text is None:
            self.sketch_text = str(self.sketch, "utf-16")
        match = _patterns().match(self.sketch_text, start)
        return match.end() if match else 0

    @cython.cfunc
    @cython.inline
    def word(self, start: Index) -> Index:
        end: Index = self.run_end(start)
        mark: Character = self.at(end)
        is_over: cython.bint = _is_space(mark) or (
            mark in '.,;:!?")' and self.at(end + 1) in ' \n¶"'
        )
        if is_over and self.at(start) > "9":
            return self.simple_word(start, end)
        return self.marked_word(start, end)

    @cython.cfunc
    def marked_word(self, start: Index, end: Index) -> Index:
        """A number, or a word that may run on past the mark at `end`."""
        if self.may_be_special(start, end) and (special := self.pattern_end(start)):
            return self.emit(start, special)
        while joined := self.joined_end(start, end):
            end = joined
        mark: Character = self.at(end)
        if mark == "%" and not self.rules.splits_percent and self.at(end - 1).isdigit():
            return self.emit(start, end + 1)
        if mark == "-" and _is_space(self.at(end + 1)) and self.keeps_hyphen(start, end):
            return self.emit(start, end + 1)
        if mark in "'/" and not _is_alphanumeric(self.at(end + 1)):
            key = self.key(start, end + 1)
            if key in self.rules.whole or key in self.rules.elisions:
                return self.emit(start, end + 1)
        self.complex_word(start, end)
        return end

    @cython.cfunc
    def may_be_special(self, start: Index, end: Index) -> cython.bint:
        """False for most words and numbers, which spares them the patterns."""
        if self.at(start) <= "9":
            return self.at(end) not in " \n¶,:"
        if self.at(end) in "'-":
            end = self.run_end(end + 1)
        if self.at(end) in "-.":
            return self.at(end + 1) not in " \n¶\"'-" and self.at(end - 1) != "-"
        return self.at(end) not in ' \n¶,;!?")'

    @cython.cfunc
    def joined_end(self, start: Index, end: Index) -> Index:
        """How far a word runs on past the mark at `end`, or 0 if the mark ends it."""
        mark: Character = self.at(end)
        before: Character = self.at(end - 1)
        after: Character = self.at(end + 1)
        if mark == "\u0301":
            return self.run_end(end + 1)
        if mark == "." and after == "-" and not self.rules.splits_hyphens:  # U.S.-based
            return self.run_end(end + 2) if before.isupper() and self.at(end + 2).isalpha() else 0
        if not _is_alphanumeric(after):
            return 0
        further: Index = self.run_end(end + 1)
        in_number: cython.bint = before.isdigit() and after.isdigit()
        joins: cython.bint = mark in "'`-_·"
        if mark in ",:":
            joins = in_number
        elif mark == "&":
            joins = before.isupper() and after.isupper()
        elif mark == "/":
            joins = in_number or not self.rules.splits_slashes or self.is_whole(start, further)
        elif mark == ".":
            # A capitalised word or a number after a stop is only missing its space.
            starts_word: cython.bint = after.isupper() and self.at(end + 2).islower()
            after_word: cython.bint = end - start > 2 and before.islower() and after.isupper()
            joins = in_number or not (starts_word or after_word or after.isdigit())
        return further if joins else 0

    @cython.cfunc
    def keeps_hyphen(self, start: Index, end: Index) -> cython.bint:
        """Whether a word keeps a hyphen that dangles: pre- and post-war."""
        if self.rules.splits_hyphens:
            return self.is_affix(start, end, self.rules.prefixes)
        return self.at(end - 1).islower()

    @cython.cfunc
    def is_whole(self, start: Index, end: Index) -> cython.bint:
        return end - start <= 3 * LONGEST_AFFIX and self.key(start, end) in self.rules.whole

    @cython.cfunc
    def is_affix(self, start: Index, end: Index, affixes: frozenset[str]) -> cython.bint:
        return bool(affixes) and end - start <= LONGEST_AFFIX and self.key(start, end) in affixes

    @cython.cfunc
    def complex_word(self, start: Index, end: Index) -> cython.void:
        """Cut the elisions, clitics and hyphens out of a word with marks or digits."""
        if self.is_whole(start, end):
            self.emit(start, end)
            return
        while elided := self.elision_end(start, end):
            start = self.emit(start, elided)
        self.with_clitics(start, end, MOST_CLITICS)

    @cython.cfunc
    def with_clitics(self, start: Index, end: Index, most: Index) -> cython.void:
        clitic: Index = self.clitic_start(start, end) if most else 0
        if clitic:
            self.with_clitics(start, clitic, most - 1)
            self.emit(clitic, end)
        else:
            self.hyphenated(start, end)

    @cython.cfunc
    def elision_end(self, start: Index, end: Index) -> Index:
        mark: Index = self.run_end(start)
        if mark < end and self.at(mark) == "'":
            return mark + 1 if self.is_affix(start, mark + 1, self.rules.elisions) else 0
        return 0

    @cython.cfunc
    def clitic_start(self, start: Index, end: Index) -> Index:
        """Where the longest clitic at the end of a word starts, or 0."""
        mark: Index
        for mark in range(max(start + 1, end - LONGEST_AFFIX), end):
            if self.at(mark) in "'`-":
                clitic = self.key(mark, end).replace("`", "'")
                if clitic in self.rules.clitics:
                    return mark
                if mark - 1 > start and self.at(mark - 1).lower() + clitic in self.rules.clitics:
                    return mark - 1
        return 0

    @cython.cfunc
    def hyphenated(self, start: Index, end: Index) -> cython.void:
        position: Index
        prefix: Index = start  # only the first parts of a word can be prefixes: once-a-day
        if self.rules.splits_hyphens:
            for position in range(start + 1, end - 1):
                if self.at(position) != "-":
                    continue
                if self.is_affix(prefix, position, self.rules.prefixes):
                    prefix = position + 1
                else:
                    self.measure(start, position)
                    start = self.emit(position, position + 1)
        self.measure(start, end)

    @cython.cfunc
    def measure(self, start: Index, end: Index) -> cython.void:
        """Cut the unit from a number, if this is one."""
        unit: Index = start
        while unit < end and self.at(unit) in "0123456789.,:":
            unit += 1
        if start < unit < end and self.is_affix(unit, end, self.rules.units):
            start = self.emit(start, unit)
        self.simple_word(start, end)

    @cython.cfunc
    @cython.inline
    def simple_word(self, start: Index, end: Index) -> Index:
        size: Index = end - start
        middle: Character = self.at(start + size // 2)
        if self.rules.maybe_fused[_fingerprint(self.at(start), middle, self.at(end - 1), size)]:
            return self.fused_word(start, end)
        return self.emit(start, end)

    @cython.cfunc
    def fused_word(self, start: Index, end: Index) -> Index:
        sizes = self.rules.fused.get(self.key(start, end), ())
        for size in sizes if sum(sizes) == end - start else [end - start]:
            start = self.emit(start, start + size)
        return end

    @cython.cfunc
    def symbol(self, start: Index) -> Index:
        character: Character = self.at(start)
        after: Character = self.at(start + 1)
        end: Index = start + 1
        if _is_space(after):
            return self.emit(start, end)
        is_dash: cython.bint = character == "-" == after and self.at(start + 2) != ">"
        if character in ":;=<>#@^&+-" and not is_dash and (special := self.pattern_end(start)):
            return self.emit(start, special)
        if character == "'" and _is_alphanumeric(after):
            return self.apostrophe(start)
        if character == "." and after.isdigit() and not (start and self.at(start - 1).isalnum()):
            return self.emit(start, self.run_end(end))
        if character == "." and after in "!?":  # the stop may be an abbreviation's
            return self.emit(start, end)
        if character in ".!?…":
            while self.at(end) in ".!?…":
                end += 1
        elif character == "⚐":
            end += after == "⚐"
        elif character in "-–—*=_+~#<>$/\\^|'`。" or (
            character == "字" and not self.rules.splits_ideographs
        ):
            while self.at(end) == character or self.at(end) == "\u0301":
                end += 1
        while self.at(end) in "\u0301\u200d":
            end += 2 if self.at(end) == "\u200d" else 1
        return self.emit(start, end)

    @cython.cfunc
    def apostrophe(self, start: Index) -> Index:
        """An apostrophe before a word is a quotation mark, unless the two make a known word."""
        end: Index = self.run_end(start + 1)
        if self.at(end) == "'" and not _is_alphanumeric(self.at(end + 1)):
            return self.emit(start, end + 1 if self.is_whole(start, end + 1) else start + 1)
        key = self.key(start, end)
        is_year: cython.bint = key[1:3].isdigit() and len(key) > 2 and key[3:] in ("", "s")
        if (
            is_year
            or key in self.rules.whole
            or key in self.rules.clitics
            or key in self.rules.fused
        ):
            return self.simple_word(start, end)
        return self.emit(start, start + 1)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_space(character: Character) -> cython.bint:
    return character in " \n¶"


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_alphanumeric(character: Character) -> cython.bint:
    return _alphanumeric[ord(character)]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _fingerprint(first: Character, middle: Character, last: Character, length: Index) -> Index:
    """A hash that ignores case, and costs far less than making a string to look up."""
    letters: Index = (ord(first) & 31) << 9 ^ (ord(middle) & 31) << 5 ^ ord(last) & 31
    return (letters + 1237 * length) & (FINGERPRINTS - 1)


def words_at(text: str, spans: cython.longlong[:, ::1]) -> list[str]:
    """The text of each span. A word that recurs is mostly the same object, which is hashed once."""
    slots: Index = FINGERPRINTS if spans.shape[0] > FINGERPRINTS // 8 else 1
    recent: list[str] = [""] * slots
    words: list[str] = []
    token: Index
    for token in range(spans.shape[0]):
        start: Index = spans[token, 0]
        end: Index = spans[token, 1]
        size: Index = end - start
        slot: Index = _fingerprint(text[start], text[start + size // 2], text[end - 1], size)
        word: str = recent[slot & (slots - 1)]
        if len(word) != size or not text.startswith(word, start, end):
            word = recent[slot & (slots - 1)] = text[start:end]
        words.append(word)
    return words


def contractions(
    text: str, spans: cython.longlong[:, ::1], offsets: cython.longlong[::1]
) -> NDArray[np.int64]:
    """(contractions, 2): the first token of each, as in do|n't, and the token after its last."""
    found = np.empty((spans.shape[0] // 2, 2), np.int64)
    ranges: cython.longlong[:, ::1] = found
    count: Index = 0
    sentence: Index
    token: Index
    for sentence in range(offsets.shape[0] - 1):
        for token in range(offsets[sentence] + 1, offsets[sentence + 1]):
            start: Index = spans[token, 0]
            if start == spans[token - 1, 1] and _contracts(text, start, spans[token, 1]):
                if not count or ranges[count - 1, 1] != token:
                    ranges[count, 0] = token - 1
                    count += 1
                ranges[count - 1, 1] = token + 1
    return found[:count].copy()


@cython.cfunc
def _contracts(text: str, start: Index, end: Index) -> cython.bint:
    """Whether a token was one written word with the token that it touches."""
    last: Character = text[start - 1]
    first: Character = text[start]
    if first in "'’" and end - start > 1:
        first = text[start + 1]
        return first.isalpha() and (last.isalnum() or last == ".")
    return (last.islower() or last.isupper()) and (first.islower() or first.isupper())
