# mypy: disable-error-code="attr-defined, has-type, index, no-any-return, operator"
# mypy: disable-error-code="untyped-decorator, valid-type"
"""Kernel: full stops and other marks that seldom end a sentence, in cases too rare to learn.

    an abbreviation   av. Foch         listed, an initial, or a short word before a small letter
    an ordinal        zum 120. Mal     if the treebank writes ordinals with a stop
    a speech tag      “快走！”他喊道。     a few unspaced letters after a quoted sentence

These exceptions correct the rules before the classifier does. Training drops any that the treebank
contradicts. No sentence ends after the few titles that most languages have borrowed. atoms.py
defines an *atom* and a *place*.
"""

from __future__ import annotations

from collections.abc import Mapping

import cython
import numpy as np
from cython.cimports.tagger.hashing import KeyTable
from cython.cimports.tagger.text.learned.atoms import (
    ABBREVIATION,
    AFTER_STOP,
    JOINED,
    ORDINAL,
    SPEECH_TAG,
    TOKEN,
    Atom,
    Atoms,
    Index,
)

from tagger.storage.part import Part, require
from tagger.text import flags
from tagger.text.conventions import read_lists
from tagger.text.learned import counts
from tagger.text.learned.letters import atom_keys

EXCEPTIONS = {"clipped": ABBREVIATION, "ordinal": ORDINAL, "speech_tag": SPEECH_TAG}
"""The name under which each is saved, and its bit."""
STOP_BIT = AFTER_STOP
ORDINALS = atom_keys(["0", "00", "000", "0.0", "0.00", "00.0", "00.00"])  # Every digit reads as 0.

BEGINS_BLOCK = cython.declare(cython.int, flags.BEGINS_BLOCK)
WHOLE = cython.declare(cython.int, flags.PROTECTED | flags.ASIDE)
LONGEST_ABBREVIATION = cython.declare(Index, 4)  # letters
LONGEST_SPEECH_TAG = cython.declare(Index, 12)  # letters

_STOP = cython.declare(cython.uint, atom_keys(["."])[0])
_ORDINALS = cython.declare(KeyTable, KeyTable(ORDINALS))
_TITLES = cython.declare(KeyTable, KeyTable(atom_keys(["Dr", "Mr", "Mrs", "Prof"])))
_CLOSING_QUOTES = cython.declare(KeyTable, KeyTable(atom_keys('"」』')))
_VOWELS = cython.declare(KeyTable, KeyTable(atom_keys("aeiouyıæøаеиоуыэюяіαεηιουω")))


@cython.final
@cython.cclass
class Stops:
    """The exceptions that a treebank allows, and the tables that they need."""

    allowed = cython.declare(dict, visibility="readonly")
    listed = cython.declare(KeyTable, visibility="readonly")
    abbreviations = cython.declare(KeyTable, visibility="readonly")
    ordinal_tags = cython.declare(KeyTable, visibility="readonly")

    def __init__(self, allowed: Mapping[str, bool], tables: Mapping[str, object]) -> None:
        """`allowed` says for each exception whether the stop then belongs to the word before it.

        `tables` has the keys of the abbreviations that are "listed" for many languages, those of
        the treebank's own "abbreviations", and the "ordinal_tags" that announce an ordinal.
        """
        self.allowed = dict(allowed)
        listed = tables.get("listed")
        if listed is None:
            listed = atom_keys(read_lists("closed_classes")["abbreviations"].split())
        self.listed, self.abbreviations = KeyTable(listed), KeyTable(tables["abbreviations"])
        self.ordinal_tags = KeyTable(tables["ordinal_tags"])

    def find(self, atoms: Atoms) -> list[int]:
        """Set the `exceptions` of each place, and return the places that have any."""
        places = []
        at: Index
        for at in range(2, atoms.count):
            atom: cython.pointer[Atom] = atoms.rows + at
            before: cython.pointer[Atom] = atom - 1
            is_inside: cython.bint = not (atom.flags | before.flags) & BEGINS_BLOCK
            if before.key == _STOP and atom.space and not before.space and is_inside:
                atom.exceptions = 0 if (before.flags | (atom - 2).flags) & WHOLE else AFTER_STOP
                if atom.exceptions and atom.sentence_is_free and before.is_token:
                    atom.exceptions |= self.exceptions_after_stop(atom)
            elif atom.is_sentence and atom.sentence_is_free and atom.unspaced:
                atom.exceptions = SPEECH_TAG * _is_speech_tag(atom, atoms.count - at)
            if atom.exceptions:
                places.append(at)
        return places

    @cython.cfunc
    def exceptions_after_stop(self, following: cython.pointer[Atom]) -> cython.int:
        """Return the bit of the exception that fits the word before this stop, or 0."""
        word: cython.pointer[Atom] = following - 2
        # A word that the treebank has in small letters owes its capital to a new sentence.
        is_opener: cython.bint = following.shape in "AB"
        is_opener &= following.begins_casing in (counts.ONLY_FIRST, counts.SMALL)
        is_announced = not word.is_sentence and self.ordinal_tags.find((word - 1).ends_tag) >= 0
        if _ORDINALS.find(word.key) >= 0:
            return ORDINAL if is_announced or not is_opener else 0
        return ABBREVIATION * (
            word.is_token and not is_opener and self.is_abbreviation(word, following)
        )

    @cython.cfunc
    def is_abbreviation(
        self, word: cython.pointer[Atom], following: cython.pointer[Atom]
    ) -> cython.bint:
        """Whether a word before a stop is listed, or is short and does not end in a vowel."""
        is_new: cython.bint = not word.ends
        if following.shape not in "aAB0":  # An initial in a script such as Tamil is one syllable.
            is_syllable: cython.bint = word.size == 1 < word.end - word.start
            return is_new and is_syllable and ord(word.shape) > 0xFFFF  # a script without case
        if self.abbreviations.find(word.key) >= 0:
            return True
        if self.listed.find(word.key) >= 0 and word.ends_count <= 1:
            return True
        if word.shape not in "aA" or _VOWELS.find(word.final) >= 0:
            return False
        if word.size == 2 and word.shape == "A":  # St., Dz.
            return is_new or word.begins_casing == counts.CAPITAL
        if word.size == 2 and _VOWELS.find(word.initial) < 0 and following.shape == "a":  # vb., tj.
            return True
        return is_new and word.size <= LONGEST_ABBREVIATION and following.shape in "a0"

    def apply(self, atoms: Atoms) -> None:
        """Let the sentence go on wherever an allowed exception or a title says so."""
        for at in self.find(atoms):
            atom: cython.pointer[Atom] = atoms.rows + cython.cast(Index, at)
            for name, attaches in self.allowed.items():
                if atom.exceptions & EXCEPTIONS[name]:
                    _continue_sentence(atom, attaches)
            is_title: cython.bint = (atom - 2).shape == "A" and _TITLES.find((atom - 2).key) >= 0
            if is_title and atom.exceptions & AFTER_STOP:
                if atom.is_sentence:
                    _continue_sentence(atom, self.allowed.get("clipped", True))
                atom.sentence_is_free = False

    def saved(self) -> Part:
        """Return the plain data that `load_stops` takes."""
        names = "listed", "abbreviations", "ordinal_tags"
        tables = {name: getattr(self, name).keys().astype(np.uint32) for name in names}
        # Released models hold the exceptions under this name.
        return Part({"hunches": dict(self.allowed)}, tables)


def load_stops(part: Part) -> Stops:
    """Check and rebuild what `Stops.saved` returned. An older model gets today's list."""
    allowed = part.fields["hunches"]
    is_sound = allowed.keys() <= EXCEPTIONS.keys() and set(map(type, allowed.values())) <= {bool}
    require(is_sound, "the tokenizer's exceptions are damaged")
    names = {"abbreviations", "ordinal_tags"} | ({"listed"} & part.arrays.keys())
    return Stops(allowed, {name: part.array(name, np.uint32, None) for name in names})


@cython.cfunc
def _continue_sentence(atom: cython.pointer[Atom], attaches: cython.bint) -> cython.void:
    """Begin no sentence here after all. If it `attaches`, the stop joins the word before it."""
    atom.is_sentence, atom.rule = False, TOKEN
    atom.sentence_kind ^= 1  # The place gets a separate kind, with its own count of errors.
    if attaches:
        stop: cython.pointer[Atom] = atom - 1
        stop.is_token, stop.sentence_is_free, stop.rule = False, False, JOINED


@cython.cfunc
def _is_speech_tag(first: cython.pointer[Atom], count: Index) -> cython.bint:
    """Whether a few letters follow a quoted sentence, and no other quotation follows them."""
    if _CLOSING_QUOTES.find((first - 1).key) < 0 or first.opener not in (ord('"'), ord("（")):
        return False
    at: Index
    for at in range(min(count, LONGEST_SPEECH_TAG + 1)):
        if first[at].flags & BEGINS_BLOCK or not first[at].unspaced:
            return not first[at].flags & BEGINS_BLOCK and first[at].shape not in '"（'
    return False
