# mypy: disable-error-code="attr-defined, name-defined, untyped-decorator, valid-type"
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

from tagger.text.characters import normalize
from tagger.text.conventions import Conventions

Index = cython.typedef(cython.Py_ssize_t)
Character = cython.typedef(cython.Py_UCS4)

FINGERPRINTS = cython.declare(Index, 1 << 14)
LONGEST_AFFIX = cython.declare(Index, 12)  # characters in a clitic, elision, prefix or unit


@cache
def _patterns() -> re.Pattern[str]:
    """Compiled on first need, which most short texts never have."""
    source = Path(__file__).with_name("patterns.txt").read_text(encoding="utf-8")
    return re.compile(source, re.VERBOSE | re.ASCII)


@cython.final
@cython.cclass
class WordRules:
    """The conventions that cut words, in the form that `_Scanner` reads fastest."""

    clitics: frozenset
    elisions: frozenset
    whole: frozenset
    prefixes: frozenset
    units: frozenset
    fused: dict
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
            if word:
                self.fused[word] = [len(part) for part in entry.split("|") if part]
                self.maybe_fused[_fingerprint(word, 0, len(word))] = True

    def cut(self, text: str, sketch: str) -> NDArray[np.int64]:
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
    sketch: str
    spans: cython.int64_t[:, ::1]
    count: Index

    @cython.cfunc
    def run(self) -> cython.void:
        position: Index = 0
        length: Index = len(self.text)
        while position < length:
            character: Character = self.sketch[position]
            if _is_space(character):
                position += 1
            elif _is_alphanumeric(character):
                position = self.word(position)
            else:
                position = self.symbol(position)

    @cython.cfunc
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
    @cython.exceptval(check=False)
    def run_end(self, position: Index) -> Index:
        """The end of a run of letters and digits."""
        while _is_alphanumeric(self.sketch[position]):
            position += 1
        return position

    @cython.cfunc
    def pattern_end(self, start: Index) -> Index:
        """The end of the URL, emoticon or the like that starts here, or 0."""
        match = _patterns().match(self.sketch, start)
        return match.end() if match else 0

    @cython.cfunc
    def word(self, start: Index) -> Index:
        end: Index = self.run_end(start)
        mark: Character = self.sketch[end]
        after: Character = self.sketch[end + 1]
        ordinary: cython.bint = _is_space(mark) or (
            mark in '.,;:!?")' and (_is_space(after) or after == '"')
        )
        if ordinary and self.sketch[start] > "9":
            return self.simple_word(start, end)
        if not ordinary and mark not in "'," and (special := self.pattern_end(start)):
            return self.emit(start, special)

        while joined := self.joined_end(start, end):
            end = joined
        mark = self.sketch[end]
        if mark == "%" and not self.rules.splits_percent and self.sketch[end - 1].isdigit():
            return self.emit(start, end + 1)
        if mark in "'/" and not _is_alphanumeric(self.sketch[end + 1]):
            key = self.key(start, end + 1)
            if key in self.rules.whole or key in self.rules.elisions:
                return self.emit(start, end + 1)
        self.complex_word(start, end)
        return end

    @cython.cfunc
    def joined_end(self, start: Index, end: Index) -> Index:
        """How far a word runs on past the mark at `end`, or 0 if the mark ends it."""
        sketch = self.sketch
        mark: Character = sketch[end]
        before: Character = sketch[end - 1]
        after: Character = sketch[end + 1]
        if mark == "\u0301":
            return self.run_end(end + 1)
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
            starts_word: cython.bint = after.isupper() and sketch[end + 2].islower()
            after_word: cython.bint = end - start > 2 and before.islower() and after.isupper()
            joins = in_number or not (starts_word or after_word or after.isdigit())
        return further if joins else 0

    @cython.cfunc
    def is_whole(self, start: Index, end: Index) -> cython.bint:
        return end - start <= 3 * LONGEST_AFFIX and self.key(start, end) in self.rules.whole

    @cython.cfunc
    def is_affix(self, start: Index, end: Index, affixes: frozenset) -> cython.bint:
        return bool(affixes) and end - start <= LONGEST_AFFIX and self.key(start, end) in affixes

    @cython.cfunc
    def complex_word(self, start: Index, end: Index) -> cython.void:
        """Cut the elisions, clitics and hyphens out of a word with marks or digits."""
        if self.is_whole(start, end):
            self.emit(start, end)
            return
        while elided := self.elision_end(start, end):
            start = self.emit(start, elided)
        stem: Index = end
        while clitic := self.clitic_start(start, stem):
            stem = clitic
        self.hyphenated(start, stem)
        # The clitics are found from the right, so they are written from the right.
        first: Index = self.count
        while end > stem:
            clitic = self.clitic_start(start, end)
            self.emit(clitic, end)
            end = clitic
        self.reverse_from(first)

    @cython.cfunc
    def reverse_from(self, first: Index) -> cython.void:
        last: Index = self.count - 1
        side: Index
        while first < last:
            for side in range(2):
                self.spans[first, side], self.spans[last, side] = (
                    self.spans[last, side],
                    self.spans[first, side],
                )
            first, last = first + 1, last - 1

    @cython.cfunc
    def elision_end(self, start: Index, end: Index) -> Index:
        mark: Index = self.run_end(start)
        if mark < end and self.sketch[mark] == "'":
            return mark + 1 if self.is_affix(start, mark + 1, self.rules.elisions) else 0
        return 0

    @cython.cfunc
    def clitic_start(self, start: Index, end: Index) -> Index:
        """Where the longest clitic at the end of a word starts, or 0."""
        mark: Index
        for mark in range(max(start + 1, end - LONGEST_AFFIX), end):
            if self.sketch[mark] in "'`-":
                clitic = self.key(mark, end).replace("`", "'")
                if clitic in self.rules.clitics:
                    return mark
                if (
                    mark - 1 > start
                    and self.sketch[mark - 1].lower() + clitic in self.rules.clitics
                ):
                    return mark - 1
        return 0

    @cython.cfunc
    def hyphenated(self, start: Index, end: Index) -> cython.void:
        position: Index
        part: Index = start
        if self.rules.splits_hyphens:
            for position in range(start + 1, end - 1):
                if self.sketch[position] == "-":
                    if not self.is_affix(part, position, self.rules.prefixes):
                        self.measure(start, position)
                        start = self.emit(position, position + 1)
                    part = position + 1
        self.measure(start, end)

    @cython.cfunc
    def measure(self, start: Index, end: Index) -> cython.void:
        """Cut the unit from a number, if this is one."""
        unit: Index = start
        while unit < end and self.sketch[unit] in "0123456789.,:":
            unit += 1
        if start < unit < end and self.is_affix(unit, end, self.rules.units):
            start = self.emit(start, unit)
        self.simple_word(start, end)

    @cython.cfunc
    @cython.inline
    def simple_word(self, start: Index, end: Index) -> Index:
        if self.rules.maybe_fused[_fingerprint(self.sketch, start, end)]:
            lengths = self.rules.fused.get(self.key(start, end))
            if lengths and sum(lengths) == end - start:
                for length in lengths:
                    start = self.emit(start, start + length)
                return end
        return self.emit(start, end)

    @cython.cfunc
    def symbol(self, start: Index) -> Index:
        sketch = self.sketch
        character: Character = sketch[start]
        after: Character = sketch[start + 1]
        end: Index = start + 1
        if _is_space(after):
            return self.emit(start, end)
        if character in ":;=<>#@^&+-!" and (special := self.pattern_end(start)):
            return self.emit(start, special)
        opens: cython.bint = start == 0 or sketch[start - 1] in " \n¶($=§"
        if character == "'" and _is_alphanumeric(after):
            return self.apostrophe(start)
        if character == "." and after.isdigit() and opens:
            return self.emit(start, self.run_end(end))
        if character in ".!?…":
            while sketch[end] in ".!?…":
                end += 1
        elif character == "⚐":
            end += after == "⚐"
        elif character in "-–—*=_+~#<>$/\\^|'`。" or (
            character == "字" and not self.rules.splits_ideographs
        ):
            while sketch[end] == character:
                end += 1
        while sketch[end] in "\u0301\u200d":
            end += 2 if sketch[end] == "\u200d" else 1
        return self.emit(start, end)

    @cython.cfunc
    def apostrophe(self, start: Index) -> Index:
        """An apostrophe before a word is a quotation mark, unless the two make a known word."""
        end: Index = self.run_end(start + 1)
        if self.sketch[end] == "'" and not _is_alphanumeric(self.sketch[end + 1]):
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
    return "a" <= character <= "z" or "A" <= character <= "Z" or "0" <= character <= "9"


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _fingerprint(word: str, start: Index, end: Index) -> Index:
    """A hash that ignores case. It spares most words a look-up, which would double their cost."""
    first: Index = ord(word[start]) & 31
    middle: Index = ord(word[(start + end) // 2]) & 31
    last: Index = ord(word[end - 1]) & 31
    return ((first << 9) ^ (middle << 5) ^ last ^ (end - start) * 1237) & (FINGERPRINTS - 1)
