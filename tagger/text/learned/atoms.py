# mypy: disable-error-code="attr-defined, index, no-any-return, operator"
# mypy: disable-error-code="untyped-decorator, valid-type"
"""Kernel: cut the rules' tokens into atoms, the smallest things that a word is made of.

An atom is a run of letters, a number, one symbol, or one letter of a script without spaces.
Each has a row of traits, which also describes the place just before it. Saved templates name
these traits, so add a new one rather than change what one means.
"""

import cython
import numpy as np
from cython.cimports.tagger.hashing import Key, KeyTable, mix
from cython.cimports.tagger.text.learned.letters import Entry, Letter, Spelling, letter_of, spell
from numpy.typing import NDArray

from tagger.text.flags import ASIDE, BEGINS, SEALED

Index = cython.typedef(cython.Py_ssize_t)
Trait = cython.typedef(cython.uint)

Traits = cython.struct(
    key=Trait,
    initial=Trait,  # the key of the first letter
    final=Trait,  # of the last, without its accents
    ending=Trait,  # of the last two letters
    size=Trait,
    shape=Trait,  # a for `word`, A for `Word`, B for `WORD`; else the script or symbol's kind
    script=Trait,  # the same, without regard to case
    unspaced=Trait,  # whether the script has no spaces
    space=Trait,  # whether one comes before
    rule=Trait,  # what the rules make of the place: JOINED, TOKEN or SENTENCE
    flags=Trait,  # those of the rules' token that starts here
    word_kind=Trait,  # places of one kind are all judged, or all left to the rules
    sentence_kind=Trait,
    since=Trait,  # how far back the rules' sentence began
    opener=Trait,  # the shape of its first atom
    depth=Trait,  # whether a bracket or quotation is open in it
    echo=Trait,  # which of the key, initial and ending the atom before has too
    begins=Trait,  # the atoms in the longest known word that begins with this one
    begins_tag=Trait,
    begins_casing=Trait,
    ends=Trait,  # the same, for the one that ends with it
    ends_tag=Trait,
    ends_count=Trait,
    across=Trait,  # and for the one that runs across the place
    across_tag=Trait,
)
_BLANK = cython.declare(Traits)
TRAITS = tuple(cython.cast(dict, _BLANK))

JOINED, TOKEN, SENTENCE = range(3)
APART = 256
"""A flag for the place before a token, which no word may run across."""

LONGEST_WORD = cython.declare(Index, 10)  # atoms
MEMORY = cython.declare(Index, 60)  # atoms: no trait looks further back


@cython.final
@cython.cclass
class Atoms:
    """The atoms of one text."""

    text: str
    unspaced: KeyTable
    count: Index
    rows: Trait[:, ::1]
    bounds: cython.longlong[:, ::1]
    spellings: Key[:, ::1]

    def __init__(
        self,
        text: str,
        spans: cython.const[cython.longlong][:, ::1],
        rules: cython.const[cython.uchar][::1],
        flags: cython.const[cython.uchar][::1],
        unspaced: KeyTable,
    ) -> None:
        """For each of the rules' tokens: its span, TOKEN or SENTENCE, and its flags.

        A sealed token or an aside is one atom. `unspaced` holds the scripts without spaces.
        """
        self.text, self.unspaced = text, unspaced
        room: Index = len(spans) + len(spans) // 4 + 8
        self.rows = np.empty((room, len(TRAITS)), np.uint32)
        self.bounds = np.empty((room, 2), np.int64)
        self.spellings = np.empty((room, 2), np.uint64)
        apart: Trait = APART
        sealed: Trait = SEALED | ASIDE
        token: Index
        for token in range(len(spans)):
            start: Index = spans[token, 0]
            first: Index = self.count
            while start < spans[token, 1]:
                start = self.add(start, spans[token, 1], flags[token] & sealed)
            traits: cython.pointer[Traits] = self.traits_of(first)
            traits.rule, traits.flags = rules[token], flags[token]
            if token and (flags[token] | flags[token - 1]) & sealed:
                traits.flags |= apart
            if token:
                self.describe_gap(spans[token - 1, 1], spans[token, 0], traits)
        self.describe_places()

    @property
    def traits(self) -> NDArray[np.uint32]:
        """(atoms, len(TRAITS))"""
        return np.asarray(self.rows)[: self.count]

    @property
    def spans(self) -> NDArray[np.int64]:
        """(atoms, 2)"""
        return np.asarray(self.bounds)[: self.count]

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def traits_of(self, atom: Index) -> cython.pointer[Traits]:
        return cython.cast(cython.pointer[Traits], cython.address(self.rows[atom, 0]))

    @cython.cfunc
    def make_room(self) -> cython.void:
        self.rows = np.concatenate([self.rows, self.rows])
        self.bounds = np.concatenate([self.bounds, self.bounds])
        self.spellings = np.concatenate([self.spellings, self.spellings])

    @cython.cfunc
    def add(self, start: Index, limit: Index, is_sealed: cython.bint) -> Index:
        """Add the atom that begins at `start`, and return where it ends."""
        if self.count == self.rows.shape[0]:
            self.make_room()
        first: cython.pointer[Letter] = letter_of(self.text[start])
        is_unspaced: cython.bint = first.is_ideograph or (
            self.unspaced.count and self.unspaced.find(first.script) >= 0
        )
        script: Trait = first.script
        whole: Spelling = first.spelling
        last: Key = whole.key
        last_but_one: Key = 0
        initial: Key = whole.key - first.accents
        final: Key = initial
        size: Trait = 1
        capitals: Trait = first.shape == ord("A")
        end: Index = start + 1
        while end < limit:
            letter: cython.pointer[Letter] = letter_of(self.text[end])
            part: Spelling = letter.spelling
            if part.scale == 1:  # an accent
                last += part.key
            elif (
                is_sealed
                or (script and letter.script == script and not is_unspaced)
                or (script == ord("0") and self.is_decimal_mark(end, limit))
            ):
                last_but_one, last, final = last, part.key, part.key - letter.accents
                size += 1
                capitals += letter.shape == ord("A")
            else:
                break
            whole = Spelling(whole.key * part.scale + part.key, whole.scale * part.scale)
            end += 1

        traits: cython.pointer[Traits] = self.traits_of(self.count)
        traits[0] = _BLANK
        traits.key = whole.key >> 32
        traits.initial, traits.final = initial >> 32, final >> 32
        traits.ending = (3 * last_but_one + last) >> 32
        traits.size = min(size, 7)
        traits.shape = ord("B") if capitals == size > 1 else first.shape
        traits.script = script or first.shape
        traits.unspaced = is_unspaced
        self.bounds[self.count, 0], self.bounds[self.count, 1] = start, end
        self.spellings[self.count, 0], self.spellings[self.count, 1] = whole.key, whole.scale
        self.count += 1
        return end

    @cython.cfunc
    def is_decimal_mark(self, position: Index, limit: Index) -> cython.bint:
        """Whether a stop or comma has a digit after it."""
        return (
            self.text[position] in ".,"
            and position + 1 < limit
            and letter_of(self.text[position + 1]).script == ord("0")
        )

    @cython.cfunc
    def describe_gap(self, start: Index, end: Index, traits: cython.pointer[Traits]) -> cython.void:
        """A line break counts as a space, or beside an ideograph as nothing."""
        if start == end:
            return
        traits.space = True
        if end - start == 1 and self.text[start] == " ":
            return
        gap: str = self.text[start:end]
        if "\n" in gap or "\r" in gap:
            ideographs: Index = letter_of(self.text[start - 1]).is_ideograph
            ideographs += letter_of(self.text[end]).is_ideograph
            traits.space = not ideographs
            is_free: cython.bint = not traits.flags & (APART | BEGINS)
            if ideographs == 2 and traits.rule == TOKEN and is_free:
                traits.rule = JOINED
        elif len(gap) > 1 or gap == "\t":  # these part the columns of a table
            traits.flags |= APART

    @cython.cfunc
    def describe_places(self) -> cython.void:
        """Fill in the traits that depend on earlier atoms."""
        first: Index = 0
        brackets: Index = 0
        quoted: cython.bint = False
        atom: Index
        for atom in range(self.count):
            traits: cython.pointer[Traits] = self.traits_of(atom)
            before: cython.pointer[Traits] = self.traits_of(max(atom - 1, 0))
            place: Key = 2 * traits.rule + traits.space
            is_clitic: cython.bint = before.script in (ord("-"), ord("'")) and before.rule > 0
            traits.word_kind = _kind(before.script, place + 8 * is_clitic, traits.script)
            is_abbreviation: cython.bint = before.shape == ord(".") and before.rule == 0
            traits.sentence_kind = _kind(before.shape, place + 8 * is_abbreviation, traits.shape)
            traits.echo = 4 * (before.key == traits.key)
            traits.echo += 2 * (before.initial == traits.initial) + (before.ending == traits.ending)
            since: Index = atom - first
            if since <= MEMORY:
                traits.since = since if since < 5 else 5 + (since >= 8) + (since >= 14)
                traits.opener = self.traits_of(first).shape
                traits.depth = 2 * (brackets > 0) + quoted
            if traits.rule == _SENTENCE:
                first, brackets, quoted = atom, 0, False
            shape: cython.Py_UCS4 = traits.shape if traits.shape <= 0xFFFF else 0
            brackets += (shape in "([（«") - (shape in ")]）»")
            quoted ^= shape == '"'

    def look_up(
        self,
        parted: cython.const[cython.uchar][::1],
        table: KeyTable,
        entries: cython.const[Entry][::1],
    ) -> None:
        """Note the known words, the `entries` of `table`. None crosses a `parted` place."""
        space: Spelling = spell(" ", 0, 1)
        first: Index
        last: Index
        for first in range(self.count):
            key: Key = 0
            for last in range(first, min(first + LONGEST_WORD, self.count)):
                if last > first:
                    if parted[last]:
                        break
                    if self.traits_of(last).space:
                        key = key * space.scale + space.key
                key = key * self.spellings[last, 1] + self.spellings[last, 0]
                number: Index = table.find(key)
                if number >= 0 and (entries[number].whole or entries[number].split):
                    self.note_word(first, last, entries[number])

    @cython.cfunc
    @cython.exceptval(check=False)
    def note_word(self, first: Index, last: Index, entry: Entry) -> cython.void:
        size: Trait = min(last + 1 - first, 5)
        traits: cython.pointer[Traits] = self.traits_of(first)
        traits.begins, traits.begins_tag, traits.begins_casing = size, entry.tag, entry.casing
        traits = self.traits_of(last)
        if not traits.ends:
            traits.ends, traits.ends_tag, traits.ends_count = size, entry.tag, entry.whole
        atom: Index
        for atom in range(first + 1, last + 1):
            traits = self.traits_of(atom)
            if size > traits.across:
                traits.across, traits.across_tag = size, entry.tag


_SENTENCE = cython.declare(Trait, SENTENCE)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _kind(before: Key, place: Key, after: Key) -> Trait:
    return mix(before << 32 | after, place << 29) >> 32
