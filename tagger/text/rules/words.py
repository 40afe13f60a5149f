# mypy: disable-error-code="attr-defined, misc, no-any-return, operator"
# mypy: disable-error-code="untyped-decorator, valid-type"
"""Kernel: the first pass, which cuts text into tokens.

A full stop after a word is always cut off here. Whether it belongs to the word depends on what
follows, so the last pass (sentences.py) gives it back.

A *mark* is a punctuation mark. `Conventions` explains clitics, elisions and fused words. The
scanner reads character classes (words/characters.py), so `☺` is any emoji and `字` any ideograph.
"""

from itertools import pairwise
from typing import Any

import cython
from cython.cimports.tagger.text.rules.tokens import (
    CLITIC,
    DOTTED,
    ELISION,
    FUSED,
    PREFIX,
    WHOLE,
    Character,
    Index,
    Tokens,
    WordLists,
)

from tagger.text import flags
from tagger.text.rules.markup import CLOSING, Markup, tag_end
from tagger.text.rules.patterns import special_end

BEGINS_BLOCK = cython.declare(cython.int, flags.BEGINS_BLOCK)
NEW_LINE = cython.declare(cython.int, flags.NEW_LINE)

LONGEST_AFFIX = cython.declare(Index, 12)  # characters in a clitic or a unit
MOST_CLITICS = cython.declare(Index, 3)  # on one word
LONGEST_NAME = cython.declare(Index, 64)  # characters before the @ of an address
LONGEST_QUOTATION = cython.declare(Index, 40)  # tokens that are searched for an opening mark
FIRST_NON_LATIN = cython.declare(Character, "\u0370")  # Greek begins here.

_VOWELS = "aeiouyhàâäéèêëìíîïòóôöùúûüœæ"

# This is a table because a scan would otherwise spend its time on mispredicted branches.
_alphanumeric = cython.declare(cython.uchar[0x10000])
for code in [*range(128), ord("²")]:
    _alphanumeric[code] = chr(code).isalnum()


def cut_words(text: str, lists: WordLists, by_line: bool) -> Tokens:
    """Return the tokens of a text, with its markup, line breaks and paragraphs flagged."""
    scanner: _Scanner = _Scanner(text, lists)
    scanner.splits_hyphens = lists.conventions.splits_hyphens
    scanner.run(1 if by_line else 2)
    return scanner


@cython.final
@cython.cclass
class _Scanner(Tokens):
    """One pass over one text. Methods that take only a start return where the next token may be."""

    splits_hyphens: cython.bint
    class_text: str  # The classes are made a string when a pattern first needs them.
    markup: Any

    @cython.cfunc
    def run(self, paragraph_breaks: Index) -> cython.void:
        position: Index = 0
        self.limit = len(self.text)
        breaks: Index = paragraph_breaks
        while position < self.limit:
            character: Character = self.at(position)
            if _is_space(character):
                breaks += (character == "\n") + 2 * (character == "¶")
                position += 1
                continue
            if breaks >= paragraph_breaks:
                self.flags[self.count] |= BEGINS_BLOCK
                self.first = self.count
            elif breaks:
                self.flags[self.count] |= NEW_LINE
            breaks = 0
            position = self.word(position) if _is_alphanumeric(character) else self.symbol(position)
            position += self.at(position) == " "  # This saves an unpredictable branch.

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def at(self, position: Index) -> Character:
        return self.classes[position]

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def emit(self, start: Index, end: Index) -> Index:
        self.spans[self.count].start, self.spans[self.count].end = start, end
        self.count += 1
        return end

    @cython.cfunc
    def emit_as(self, start: Index, end: Index, kind: cython.int) -> Index:
        self.flags[self.count] |= kind
        return self.emit(start, end)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def run_end(self, position: Index) -> Index:
        """Return the end of a run of letters and digits."""
        while _is_alphanumeric(self.at(position)):
            position += 1
        return position

    @cython.cfunc
    def pattern_end(self, start: Index) -> Index:
        """Return the end of the URL, emoticon or the like that starts here, or 0."""
        if self.class_text is None:
            self.class_text = str(self.class_array, "utf-16")
        return special_end(self.class_text, start)

    @cython.cfunc
    @cython.inline
    def word(self, start: Index) -> Index:
        end: Index = self.run_end(start)
        mark: Character = self.at(end)
        after: Character = self.at(end + 1)
        is_over: cython.bint = mark in ' \n¶;!?")' or (mark in ".,:" and after in ' \n¶")')
        if is_over and self.at(start) > "9" and self.at(end - 1) != "²":
            return self.simple_word(start, end)
        return self.marked_word(start, end)

    @cython.cfunc
    def marked_word(self, start: Index, end: Index) -> Index:
        """Cut a number, or a word that may run on past the mark at `end`."""
        if self.at(end) == "-" and self.is_prefixed_address(end):
            return self.emit(self.emit(start, end), end + 1)
        if self.may_be_special(start, end) and (special := self.pattern_end(start)):
            return self.emit_as(start, special, flags.PROTECTED)
        while joined := self.joined_end(start, end):
            end = joined
        mark: Character = self.at(end)
        if mark == "%" and self.at(end - 1).isdigit() and not self.conventions.splits_percent:
            return self.emit(start, end + 1)
        if mark == "-" and _is_space(self.at(end + 1)) and self.keeps_hyphen(start, end):
            return self.emit(start, end + 1)
        if mark in "'/" and not _is_alphanumeric(self.at(end + 1)):
            if self.lists_between(start, end + 1) & (WHOLE | ELISION):
                return self.emit(start, end + 1)
            end += mark == "'" and self.keeps_apostrophe(start, end)
        return self.complex_word(start, end)

    @cython.cfunc
    def is_prefixed_address(self, hyphen: Index) -> cython.bint:
        """Whether a hyphen joins a word of another script to a URL or the like, as in Hebrew."""
        before: Character = self.text[hyphen - 1]
        if before < FIRST_NON_LATIN or not self.at(hyphen + 1).isalpha():
            return False
        start: Index = hyphen + 1
        if not (self.text[start].isascii() and self.may_be_special(start, self.run_end(start))):
            return False
        return self.pattern_end(start) > 0

    @cython.cfunc
    def may_be_special(self, start: Index, end: Index) -> cython.bint:
        """Whether a pattern could match here. This quick test rules out most words and numbers."""
        mark: Character = self.at(end)
        if mark == ":":
            return self.at(end - 1).isalpha()
        if end - start <= 3 and (mark in "$+#*" or (mark == "_" and self.at(start) in "oO")):
            return True
        if mark in "-/'" and self.at(end - 1).isdigit():
            return _is_alphanumeric(self.at(end + 1))
        while end < start + LONGEST_NAME and self.at(end) in ".-+%'#_":
            after: Index = self.run_end(end + 1)
            is_ending: cython.bint = self.at(end + 1).isalpha() or self.at(after) == "/"
            if self.at(end) == "." and after > end + 2 and is_ending:
                return True
            if self.at(end) == "." and end == start + 3 and self.at(start) in "wW":
                return True
            end = after
        return self.at(end) == "@"

    @cython.cfunc
    def keeps_apostrophe(self, start: Index, end: Index) -> cython.bint:
        """Whether the apostrophe at `end` stands for missing letters, as in runnin' and hab'."""
        word: str = self.spelling_between(start, end)
        if self.conventions.is_english and (len(word) < 4 or not word.endswith(("in", "IN"))):
            return False
        if not self.at(end - 1).isalpha() or self.at(end + 1) == "'":
            return False
        is_quoted: cython.bint = False
        token: Index
        for token in range(self.count - LONGEST_QUOTATION, self.count):
            if self.initial(token) == "'" and self.length(token) == 1:
                is_quoted = _is_alphanumeric(self.at(self.spans[token].end))
                is_quoted |= not self.conventions.is_english  # Marks and spaces vary too much.
        if not self.conventions.is_english:
            return not is_quoted
        return self.known.has_dropped_g(word, is_quoted)

    @cython.cfunc
    def joined_end(self, start: Index, end: Index) -> Index:
        """Return how far a word runs on past the mark at `end`, or 0 if the mark ends it."""
        mark: Character = self.at(end)
        before: Character = self.at(end - 1)
        after: Character = self.at(end + 1)
        if mark == "\u0301":
            return self.run_end(end + 1)
        if mark == "." and after == "-" and not self.splits_hyphens:  # U.S.-based
            return self.run_end(end + 2) if before.isupper() and self.at(end + 2).isalpha() else 0
        if not _is_alphanumeric(after):
            return 0
        further: Index = self.run_end(end + 1)
        joins: cython.bint = self.joins(start, end)
        if not joins and mark in "./":
            joins = self.lists_between(start, further) & (WHOLE | DOTTED)
        return further if joins else 0

    @cython.cfunc
    def joins(self, start: Index, end: Index) -> cython.bint:
        """Whether the mark at `end`, between two letters or digits, is part of the word."""
        before: Character = self.at(end - 1)
        mark: Character = self.at(end)
        after: Character = self.at(end + 1)
        if mark in ".,:/" and before.isdigit() and after.isdigit():
            return True
        if mark in ":*":  # Lehrer:innen, EU:n
            return before.isalpha() and after.islower() and not self.conventions.is_english
        if mark == "&":
            return before.isupper() and after.isupper()
        if mark == ".":  # A capitalized word or a number after a stop is only missing its space.
            starts_word: cython.bint = after.isupper() and self.at(end + 2).islower()
            after_word: cython.bint = end - start > 2 and before.islower() and after.isupper()
            return not (starts_word or after_word or after.isdigit())
        return mark in "'`-_·" or (mark == "/" and not self.conventions.splits_slashes)

    @cython.cfunc
    def keeps_hyphen(self, start: Index, end: Index) -> cython.bint:
        """Whether a word keeps a hyphen that dangles: pre- and post-war."""
        if self.splits_hyphens:
            return self.lists_between(start, end) & PREFIX
        return self.at(end - 1).islower()

    @cython.cfunc
    def complex_word(self, start: Index, end: Index) -> Index:
        """Cut the elisions, clitics and hyphens out of a word with marks or digits."""
        if self.lists_between(start, end) & WHOLE:
            return self.emit(start, end)
        while elided := self.elision_end(start, end):
            start = self.emit(start, elided)
        return self.with_clitics(start, end, MOST_CLITICS)

    @cython.cfunc
    def with_clitics(self, start: Index, end: Index, most: Index) -> Index:
        clitic: Index = self.clitic_start(start, end) if most else 0
        if not clitic:
            return self.hyphenated(start, end)
        self.with_clitics(start, clitic, most - 1)
        return self.emit(clitic, end)

    @cython.cfunc
    def elision_end(self, start: Index, end: Index) -> Index:
        mark: Index = self.run_end(start)
        if mark + 1 >= end or self.at(mark) != "'":
            return 0
        if self.lists_between(start, mark + 1) & ELISION:
            return mark + 1
        # A language that elides many words elides others too, but only before a vowel or an h.
        is_vowel: cython.bint = self.spelling_between(mark + 1, mark + 2).lower() in _VOWELS
        is_name: cython.bint = self.at(start).isupper() and self.at(mark + 2).islower()  # O'Hara
        is_name &= self.at(mark + 1).isupper()
        is_elided: cython.bint = is_vowel and self.at(mark - 1).isalpha() and not is_name
        is_elided &= not self.lists_between(start, end) & WHOLE
        return mark + 1 if is_elided and self.conventions.elides else 0

    @cython.cfunc
    def clitic_start(self, start: Index, end: Index) -> Index:
        """Return where the longest clitic at the end of a word starts, or 0."""
        mark: Index
        for mark in range(max(start + 1, end - LONGEST_AFFIX), end):
            if self.at(mark) in "'`-":
                if self.lists_between(mark, end) & CLITIC:
                    is_d: cython.bint = end == mark + 2 and self.at(mark + 1) == "d"
                    return 0 if is_d and self.known.is_past(self.text[start:mark]) else mark
                if mark - 1 > start and self.lists_between(mark - 1, end) & CLITIC:
                    return mark - 1
        return 0

    @cython.cfunc
    def hyphenated(self, start: Index, end: Index) -> Index:
        position: Index
        prefix: Index = start  # Only leading parts are prefixes, unlike `a` in once-a-day.
        if self.splits_hyphens:
            for position in range(start + 1, end - 1):
                if self.at(position) != "-":
                    continue
                if self.lists_between(prefix, position) & PREFIX:
                    prefix = position + 1
                else:
                    self.with_unit(start, position)
                    start = self.emit(position, position + 1)
        return self.with_unit(start, end)

    @cython.cfunc
    def with_unit(self, start: Index, end: Index) -> Index:
        """Cut the unit from a number, or the number of a footnote from a word."""
        cut: Index = start
        while cut < end and self.at(cut) in "0123456789.,:/":
            cut += 1
        if start < cut < end <= cut + LONGEST_AFFIX:
            number, unit = self.text[start:cut], self.spelling_between(cut, end)
            if self.known.is_unit(number, unit, self.spelling(self.count - 1)):
                start = self.emit(start, cut)
        cut = end
        while cut > start and self.at(cut - 1) in "²,":
            cut -= 1
        if start + 3 <= cut < end and self.at(cut - 3).isalpha() and self.text[cut].isdigit():
            self.simple_word(start, cut)
            return self.emit_as(cut, end, CLOSING)
        return self.simple_word(start, end)

    @cython.cfunc
    @cython.inline
    def simple_word(self, start: Index, end: Index) -> Index:
        ends: Index = self.lists.fused_lengths[self.classes[start] % 32][self.classes[end - 1] % 32]
        if ends >> min(end - start, 30) & 1 and self.lists_between(start, end) & FUSED:
            return self.fused_word(start, end)
        return self.emit(start, end)

    @cython.cfunc
    def fused_word(self, start: Index, end: Index) -> Index:
        parts = self.lists.fused.get(self.spelling_between(start, end).lower(), ())
        sizes = [len(part) for part in parts if part]
        for size in sizes if sum(sizes) == end - start else [end - start]:
            start = self.emit(start, start + size)
        return end

    @cython.cfunc
    def symbol(self, start: Index) -> Index:
        character: Character = self.at(start)
        after: Character = self.at(start + 1)
        end: Index = start + 1
        if character == "␣":
            return self.emit_as(start, end, CLOSING)
        if _is_space(after) and character not in "*_`☺":
            return self.emit(start, end)
        if character in "<[]" and (marked := self.bracket(start)):
            return marked
        is_dash: cython.bint = character == "-" and after not in "_>" and self.at(start + 2) != ">"
        is_special: cython.bint = character in ":;=<>#@^&+-" and not is_dash
        is_special |= (character == ".") & after.isupper() & self.at(start + 2).isupper()  # .NET
        if is_special and (special := self.pattern_end(start)):
            return self.emit_as(start, special, flags.PROTECTED)
        if character == "'" and _is_alphanumeric(after):
            return self.apostrophe(start)
        return self.punctuation(start)

    @cython.cfunc
    def punctuation(self, start: Index) -> Index:
        """Cut a mark with its repetitions, an emoji sequence, or a run of ideographs."""
        character: Character = self.at(start)
        after: Character = self.at(start + 1)
        end: Index = start + 1
        if character == "." and "0" <= after <= "9" and self.at(start - 1) in " \n¶([$=<>+-–/":
            return self.emit(start, self.run_end(end))
        if character == "." and after in "!?":  # The stop may be an abbreviation's.
            return self.emit(start, end)
        if character in ".!?…":
            while self.at(end) in ".!?…":
                end += 1
        elif character == "⚐":
            end += after == "⚐"
        elif character in "-–—*=_+~#<>$/\\^|'`。" or (
            character == "字" and not self.conventions.compounds
        ):
            while self.at(end) == character or self.at(end) == "\u0301":
                end += 1
        while self.at(end) in "\u0301\u200d":
            end += 2 if self.at(end) == "\u200d" else 1
        if character in "*_`~" and end - start <= 3:
            self.found_markup().see(self.count, start, end, self.first)
        return (
            self.emit_as(start, end, flags.PROTECTED)
            if character in "☺⚐"
            else self.emit(start, end)
        )

    @cython.cfunc
    def bracket(self, start: Index) -> Index:
        """Cut the tag, or the end of a link, that starts here. Return 0 if none does."""
        end: Index = 0
        if self.at(start) != "]":
            end = tag_end(self.text, start) if self.at(start) == "<" else start + 1
            if end:
                self.found_markup().see(self.count, start, end, self.first)
                self.emit(start, end)
        elif self.at(start + 1) == "(" and (end := self.found_markup().link_end(start, self.first)):
            for first, last in pairwise([start, start + 1, start + 2, end - 1, end]):
                self.emit_as(first, last, CLOSING)
        return end

    @cython.cfunc
    def found_markup(self) -> Markup:
        if self.markup is None:
            self.markup = Markup(self.text, self.flag_array)
        return self.markup

    @cython.cfunc
    def apostrophe(self, start: Index) -> Index:
        """An apostrophe before a word is a quotation mark, unless the two make a known word."""
        end: Index = self.run_end(start + 1)
        if self.at(end) == "'" and not _is_alphanumeric(self.at(end + 1)):
            is_whole: cython.bint = self.lists_between(start, end + 1) & WHOLE
            return self.emit(start, end + 1 if is_whole else start + 1)
        digits: Index = end - start - 1 - (self.at(end - 1) in "sS")
        is_year = digits == 2 and self.at(start + 1).isdigit() and self.at(start + 2).isdigit()
        if is_year or self.lists_between(start, end) & (WHOLE | CLITIC | FUSED):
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
