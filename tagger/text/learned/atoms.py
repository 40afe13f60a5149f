# mypy: disable-error-code="attr-defined, has-type, index, no-any-return, operator"
# mypy: disable-error-code="untyped-decorator, valid-type"
"""Kernel: cut the rules' tokens into atoms, which are the smallest parts that a token can have.

An atom is a run of letters, a number, one symbol, or one letter of a script without spaces. Each
has a row of attributes, which atoms.pxd lists. A *place* is the position just before an atom.
A place is *free* while a classifier may still change the rules' decision there. Its *kind* is a
hash of that decision and of the sorts of atom on its two sides.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.tagger.hashing import Key, KeyTable, mix
from cython.cimports.tagger.lattice.trellis import address
from cython.cimports.tagger.text.learned.atoms import JOINED, MEMORY, SENTENCE, TOKEN, Atom, Index
from cython.cimports.tagger.text.learned.letters import Count, Letter, Spelling, letter_of, spell

from tagger.text import flags as bits
from tagger.text.rules import MAX_SENTENCE_LENGTH, Segmentation

_BLANK = cython.declare(Atom)
ATOM = np.dtype(
    [(name, "V16" if name == "spelling" else "u4") for name in cython.cast(dict, _BLANK)]
)

BEGINS_BLOCK = cython.declare(cython.int, bits.BEGINS_BLOCK)
BEGINS_SENTENCE = cython.declare(cython.int, bits.BEGINS_SENTENCE)
FIXED = cython.declare(cython.int, bits.BEGINS_BLOCK | bits.CONTINUES)
WHOLE = cython.declare(cython.int, bits.PROTECTED | bits.ASIDE)
RULES_ONLY = cython.declare(cython.int, bits.BEGINS_SENTENCE | bits.CONTRACTED)
LONGEST_SENTENCE = cython.declare(Index, MAX_SENTENCE_LENGTH)
LONGEST_WORD = cython.declare(Index, 10)  # atoms


class Atoms:
    """The atoms of one text."""

    def __init__(self, text: str, tokens: Segmentation, unspaced: KeyTable) -> None:
        """In the `unspaced` scripts each letter is an atom. A protected token is one atom."""
        self.text, self.unspaced = text, unspaced
        spans: cython.p_longlong = cython.cast(cython.p_longlong, address(tokens.spans))
        flags: cython.p_uchar = cython.cast(cython.p_uchar, address(tokens.flags))
        self.room = len(tokens.flags) * 5 // 4 + 8
        self.array = np.empty(self.room * cython.sizeof(Atom), np.uint8)
        self.rows = cython.cast(cython.pointer[Atom], address(self.array))
        sentence_start: Index = 0
        token: Index
        for token in range(len(tokens.flags)):
            start: Index = spans[2 * token]
            first: Index = self.count
            while start < spans[2 * token + 1]:
                start = self.add(start, spans[2 * token + 1], flags[token] & WHOLE)
            atom: cython.pointer[Atom] = self.rows + first
            atom.rule, atom.flags = TOKEN, flags[token] & ~RULES_ONLY | BEGINS_BLOCK * (token == 0)
            if flags[token] & BEGINS_SENTENCE:
                # Where the rules cut an over-long sentence depends on where they began to read.
                if atom.flags & BEGINS_BLOCK or atom.start - sentence_start < LONGEST_SENTENCE:
                    atom.rule = SENTENCE
                sentence_start = atom.start
            atom.token_is_free = not (
                atom.flags & (BEGINS_BLOCK | WHOLE) or flags[token - 1] & WHOLE
            )
            if token:
                self.describe_gap(atom)
        self.describe_places()

    @property
    def table(self) -> Any:
        """The rows, as a NumPy array through which training reads and changes them."""
        return self.array.view(ATOM)[: self.count]

    def add(self, start: Index, limit: Index, is_whole: cython.bint) -> Index:
        """Add the atom that begins at `start`, and return where it ends."""
        if self.count == self.room:
            self.array, self.room = np.concatenate([self.array, self.array]), 2 * self.room
            self.rows = cython.cast(cython.pointer[Atom], address(self.array))
        first: cython.pointer[Letter] = letter_of(self.text[start])
        is_unspaced: cython.bint = first.is_ideograph or self.unspaced.find(first.script) >= 0
        whole: Spelling = first.spelling
        last: Key = whole.key  # the key of the last letter so far
        last_but_one: Key = 0
        final: Key = whole.key - first.accents  # the last letter's key without its accents
        size: Index = 1
        capitals: Index = first.shape == "A"
        end: Index = start + 1
        while end < limit:
            letter: cython.pointer[Letter] = letter_of(self.text[end])
            part: Spelling = letter.spelling
            if part.scale == 1:  # an accent
                last += part.key
            elif (
                is_whole
                or (first.script != "\0" and letter.script == first.script and not is_unspaced)
                or (first.script == "0" and _is_decimal_mark(self.text, end, limit))
            ):
                last_but_one, last, final = last, part.key, part.key - letter.accents
                size += 1
                capitals += letter.shape == "A"
            else:
                break
            whole = Spelling(whole.key * part.scale + part.key, whole.scale * part.scale)
            end += 1

        atom: cython.pointer[Atom] = self.rows + self.count
        atom[0] = _BLANK
        atom.start, atom.end, atom.spelling, atom.key = start, end, whole, whole.key >> 32
        atom.initial, atom.final = (first.spelling.key - first.accents) >> 32, final >> 32
        atom.ending, atom.size = (3 * last_but_one + last) >> 32, min(size, 7)
        atom.shape = "B" if capitals == size > 1 else first.shape
        atom.script = first.shape if first.script == "\0" else first.script
        atom.unspaced, atom.token_is_free = is_unspaced, True
        self.count += 1
        return end

    def describe_gap(self, atom: cython.pointer[Atom]) -> int:
        """Note whether a space comes before an atom. Beside an ideograph, a line break is none."""
        start: Index = (atom - 1).end
        atom.space = start < atom.start
        if not atom.space or (start + 1 == atom.start and self.text[start] == " "):
            return 0
        gap: str = self.text[start : atom.start]
        if "\n" in gap or "\r" in gap:
            ideographs: Index = letter_of(self.text[start - 1]).is_ideograph
            ideographs += letter_of(self.text[atom.start]).is_ideograph
            atom.space = not ideographs
            if ideographs == 2 and atom.rule == TOKEN and atom.token_is_free:
                atom.rule = JOINED
        elif len(gap) > 1 or gap == "\t":  # These separate the columns of a table.
            atom.token_is_free = False
        return 0

    def describe_places(self) -> None:
        """Fill in the attributes that depend on earlier atoms, and the rules' decisions."""
        first: Index = 0  # the first atom of the rules' sentence
        brackets: Index = 0  # how many are open
        quoted: cython.bint = False
        at: Index
        for at in range(self.count):
            atom: cython.pointer[Atom] = self.rows + at
            before: cython.pointer[Atom] = self.rows + max(at - 1, 0)
            atom.is_token, atom.is_sentence = atom.rule >= TOKEN, atom.rule == SENTENCE
            atom.sentence_is_free = atom.is_token and not atom.flags & FIXED
            # Small facts are packed into the bits of one number, here and in `echo` and `depth`.
            place: Key = 2 * atom.rule + atom.space
            is_clitic: cython.bint = before.script in "-'" and before.is_token
            atom.word_kind = _kind(before.script, place + 8 * is_clitic, atom.script)
            is_abbreviation: cython.bint = before.shape == "." and not before.is_token
            atom.sentence_kind = _kind(before.shape, place + 8 * is_abbreviation, atom.shape)
            atom.echo = 4 * (before.key == atom.key) + 2 * (before.initial == atom.initial)
            atom.echo += before.ending == atom.ending
            since: Index = at - first
            if since <= MEMORY:
                atom.since = since if since < 5 else 5 + (since >= 8) + (since >= 14)
                atom.opener, atom.depth = ord(self.rows[first].shape), 2 * (brackets > 0) + quoted
            if atom.is_sentence:
                first, brackets, quoted = at, 0, False
            brackets += (atom.shape in "([（«") - (atom.shape in ")]）»")
            quoted ^= atom.shape == '"'
        self.protect_capitals()

    def protect_capitals(self) -> None:
        """Leave to the rules each sentence that is all in capitals and ends with a stop.

        In a treebank only headings are in capitals, so a classifier would end a sentence too soon.
        """
        first: Index = 0
        follows_capitals: cython.bint = False
        at: Index
        while first < self.count:
            limit: Index = self.next_start(first, True)
            capitals: cython.bint = False
            for at in range(first, limit if self.rows[limit - 1].shape in '.!?…"»)' else first):
                capitals = (capitals or self.rows[at].shape == "B") and self.rows[at].shape != "a"
                if self.rows[at].shape == "a":
                    break
            for at in range(first + (not follows_capitals), limit if capitals else first):
                self.rows[at].sentence_is_free = False
            first, follows_capitals = limit, capitals

    def next_start(self, atom: Index, of_sentence: cython.bint) -> Index:
        """Return the next atom that begins a sentence if `of_sentence`, and otherwise a block.

        If there is none, return the number of atoms.
        """
        atom += 1
        while atom < self.count and not (
            self.rows[atom].is_sentence if of_sentence else self.rows[atom].flags & BEGINS_BLOCK
        ):
            atom += 1
        return atom

    def look_up(self, counts: Any, word_kinds: KeyTable) -> None:
        """Note where the atoms spell a word that `counts` has.

        A place is *free* while a classifier may still change it. Only those of `word_kinds` stay
        free, and a word cannot run across a cut that is settled.
        """
        table: KeyTable = counts.table
        known: cython.pointer[Count] = cython.cast(cython.pointer[Count], address(counts.rows))
        space: Spelling = spell(" ", 0, 1)
        first: Index
        last: Index
        for first in range(self.count):
            self.rows[first].token_is_free &= word_kinds.find(self.rows[first].word_kind) >= 0
        for first in range(self.count):
            key: Key = 0
            for last in range(first, min(first + LONGEST_WORD, self.count)):
                atom: cython.pointer[Atom] = self.rows + last
                if last > first and atom.is_token and not atom.token_is_free:
                    break
                if last > first and atom.space:
                    key = key * space.scale + space.key
                key = key * atom.spelling.scale + atom.spelling.key
                number: Index = table.find(key)
                if number >= 0 and (known[number].whole or known[number].split):
                    _note_word(self.rows + first, atom, known[number])

    def segmentation(self) -> Segmentation:
        """Return the tokens and sentences, as they are now decided."""
        span_array, flag_array = np.empty((self.count, 2), np.int64), np.empty(self.count, np.uint8)
        spans: cython.p_longlong = cython.cast(cython.p_longlong, address(span_array))
        flags: cython.p_uchar = cython.cast(cython.p_uchar, address(flag_array))
        count: Index = 0
        at: Index
        for at in range(self.count):
            atom: cython.pointer[Atom] = self.rows + at
            if atom.is_token:
                spans[2 * count] = atom.start
                flags[count] = atom.flags | BEGINS_SENTENCE * atom.is_sentence
                count += 1
            spans[2 * count - 1] = atom.end
        return Segmentation(span_array[:count], flag_array[:count])


@cython.cfunc
def _is_decimal_mark(text: str, position: Index, limit: Index) -> cython.bint:
    is_mark: cython.bint = text[position] in ".," and position + 1 < limit
    return is_mark and letter_of(text[position + 1]).script == "0"


@cython.cfunc
@cython.exceptval(check=False)
def _note_word(first: cython.pointer[Atom], last: cython.pointer[Atom], word: Count) -> cython.void:
    """Record in the atoms from `first` to `last` that they spell a known word."""
    size: cython.uint = min(last + 1 - first, 5)
    first.begins, first.begins_tag, first.begins_casing = size, word.tag, word.casing
    if not last.ends:
        last.ends, last.ends_tag, last.ends_count = size, word.tag, word.whole
    while last > first:
        if size > last.across:
            last.across, last.across_tag = size, word.tag
        last -= 1


@cython.cfunc
@cython.exceptval(check=False)
def _kind(before: Key, place: Key, after: Key) -> cython.uint:
    """Return the key of a kind of place, from what the rules made of it and its two sides."""
    return mix(before << 32 | after, place << 29) >> 32
