# mypy: disable-error-code="valid-type, index, operator, attr-defined, misc, arg-type"
# mypy: disable-error-code="untyped-decorator, no-any-return"
"""Kernel: the features of a word by itself, for the CRF and for the unknown-word model.

A feature is a 64-bit hash, and 0 means that the word lacks it. Saved weights depend on these exact
numbers, so any change to them needs a new VERSION, and the old one kept for old models.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.cpython.unicode import Py_UNICODE_TOLOWER, Py_UNICODE_TOUPPER

VERSION = 1

NAMES = (
    "form",  # the exact spelling
    "word",  # in lower case, with every digit alike
    "class",  # the tags that this spelling usually has, if it is frequent
    "group",  # that class, or else one from another case, or else the shape and ending
    "shape",  # runs of upper case, lower case, digits and other scripts: "Xx-d"
    "suffix3",
    *("suffix1", "suffix2", "suffix4", "suffix5", "prefix1", "prefix2", "prefix3", "prefix4"),
    "lower-case class",  # the class of "apple", for "Apple"
    "title-case class",  # the class of "London", for "london" and "LONDON"
    "tail class",  # the class of what follows the last hyphen
    "stem class",  # the class of the longest known word that this one begins with
    "stem and ending",
    "shape and suffix2",
    "shape and opening",
    "length",
    "first kind",  # of character: rare shapes such as "XxXx" need something coarser
    "kinds",  # which of upper case, lower case, digits and others occur
)
SPELLING = NAMES.index("shape")  # from here on, features say nothing of the word's own counts

# A word's class: bit 0 says that it is usually a verb, bit 1 that it is frequent.
VERB = 1
FREQUENT = 2

Index = cython.typedef(cython.Py_ssize_t)
Key = cython.typedef(cython.ulonglong)
SEED = cython.declare(Key, 0xCBF29CE484222325)
LONGEST_ENDING = cython.declare(Index, 6)
SHORTEST_STEM = cython.declare(Index, 3)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _mix(state: Key, value: Key) -> Key:
    state = (state ^ value) * cython.cast(Key, 0x9E3779B97F4A7C15)
    return state ^ (state >> 29)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _kind(character: cython.Py_UCS4) -> Key:
    """What a character adds to a shape."""
    code: cython.uint = ord(character)
    if character.islower():
        return ord("x")
    if character.isupper():
        return ord("X")
    if character.isdigit():
        return ord("d")
    if code < 0x300 or 0x2000 <= code < 0x20D0 or 0x3000 <= code < 0x3040 or code >> 8 == 0xFF:
        return code  # punctuation and currency signs
    if 0x2600 <= code < 0x2800 or 0x1F000 <= code < 0x1FB00:
        return ord("e")  # emoji
    return 0x110000 + (0x4E00 if 0x3400 <= code < 0xD800 else code) // 128  # a script, roughly


@cython.final
@cython.cclass
class KeyIndex:
    """Finds where a key stands in an array of keys, by open addressing."""

    keys: cython.const[Key][::1]
    slots: cython.int[::1]
    mask: Key

    def __init__(self, keys: Any) -> None:
        self.keys = keys
        self.slots = np.full(2 << (len(keys) + 1).bit_length(), -1, np.int32)
        self.mask = self.slots.shape[0] - 1
        place: Index
        for place in range(self.keys.shape[0]):
            self.slots[self.slot(self.keys[place])] = place

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def slot(self, key: Key) -> Index:
        slot: Index = _mix(key, 0) & self.mask
        while self.slots[slot] >= 0 and self.keys[self.slots[slot]] != key:
            slot = (slot + 1) & self.mask
        return slot

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def find(self, key: Key) -> cython.int:
        return self.slots[self.slot(key)]

    def find_all(self, keys: cython.const[Key][:, ::1]) -> Any:
        """Return the place of each key, or -1."""
        result = np.empty((keys.shape[0], keys.shape[1]), np.int32)
        places: cython.int[:, ::1] = result
        row: Index
        column: Index
        for row in range(keys.shape[0]):
            for column in range(keys.shape[1]):
                places[row, column] = self.find(keys[row, column])
        return result


def form_keys(words: list[str]) -> Any:
    """Return the "form" feature of each word."""
    result = np.empty(len(words), np.uint64)
    keys: Key[::1] = result
    number: Index
    for number in range(len(words)):
        keys[number] = _form(words[number])
    return result


@cython.cfunc
@cython.inline
def _form(word: str) -> Key:
    key: Key = SEED
    character: cython.Py_UCS4
    for character in word:
        key = _mix(key, ord(character))
    return key


@cython.final
@cython.cclass
class Describer:
    """Extracts features, given the known words' "form" keys and their classes."""

    index: KeyIndex
    classes: cython.const[cython.int][::1]
    verb: Key
    frequent: Key

    def __init__(self, keys: Any, classes: Any) -> None:
        self.index, self.classes = KeyIndex(keys), classes
        self.verb, self.frequent = VERB, FREQUENT

    def find(self, word: str) -> int:
        """Return the word's place among the known words, or -1."""
        return self.index.find(_form(word))

    def describe(self, words: list[str], opens: bytearray) -> tuple[Any, Any]:
        """Return each word's features, as (word, NAMES), and its (place, verb flag).

        `opens` says which words open a sentence.
        """
        result = np.empty((len(words), len(NAMES)), np.uint64), np.empty((len(words), 2), np.int32)
        features: Key[:, ::1] = result[0]
        facts: cython.int[:, ::1] = result[1]
        number: Index
        column: Index
        for number in range(len(words)):
            row: cython.pointer[Key] = cython.address(features[number, 0])
            facts[number, 1] = self.fill(words[number], opens[number], row)
            facts[number, 0] = self.index.find(row[0])
            for column in range(1, features.shape[1]):
                row[column] = _mix(_mix(SEED, column), row[column]) if row[column] else 0
        return result

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def class_of(self, key: Key) -> Key:
        place: cython.int = self.index.find(key)
        return self.classes[place] if place >= 0 else 0

    @cython.cfunc
    def fill(self, word: str, opens: cython.bint, row: cython.pointer[Key]) -> cython.int:
        """Write one word's features in the order of NAMES, and return its verb flag."""
        length: Index = len(word)
        form: Key = _form(word)
        lower: Key = SEED
        title: Key = SEED
        folded: Key = SEED
        tail: Key = 0
        shape: Key = SEED
        kind: Key = 0
        kinds: Key = 0
        stems = cython.declare(Key[8])  # the keys of the last few beginnings of the word
        letters = cython.declare(Key[8])  # and its last few folded characters
        prefixes = cython.declare(Key[4], [0, 0, 0, 0])
        at: Index
        for at in range(length):
            character: cython.Py_UCS4 = word[at]
            small: cython.Py_UCS4 = Py_UNICODE_TOLOWER(character)
            capital: cython.Py_UCS4 = Py_UNICODE_TOUPPER(character) if at == 0 else small
            previous: Key = kind
            kind = _kind(character)
            shape = shape if kind == previous else _mix(shape, kind)
            kinds |= (
                1 if kind == ord("X") else 2 if kind == ord("x") else 4 if kind == ord("d") else 8
            )
            stems[at % 8] = lower
            lower = _mix(lower, ord(small))
            title = _mix(title, ord(capital))
            tail = SEED if character == "-" else _mix(tail, ord(small)) if tail else 0
            letters[at % 8] = ord("0") if kind == ord("d") else ord(small)
            folded = _mix(folded, letters[at % 8])
            if at < 4 and at + 1 < length:
                prefixes[at] = folded

        suffixes = cython.declare(Key[7])
        suffixes[0] = SEED
        for at in range(1, 7):
            suffixes[at] = _mix(suffixes[at - 1], letters[(length - at) % 8]) if at <= length else 0
        stem: Key = 0
        ending: Index = 0
        while not stem and ending < min(LONGEST_ENDING, length - SHORTEST_STEM):
            ending += 1
            stem = self.class_of(stems[(length - ending) % 8]) >> 2

        own: Key = self.class_of(form)
        own = own if own & self.frequent else 0
        as_lower: Key = self.class_of(lower) if lower != form else 0
        as_title: Key = self.class_of(title) if title != form and title != lower else 0
        usual: Key = own or as_lower or as_title
        group: Key = usual >> 2 if usual else _mix(shape, suffixes[2])

        row[0], row[1], row[2], row[3] = form, folded, own >> 2, group
        row[4], row[5] = shape, suffixes[3] or folded
        row[6], row[7], row[8], row[9] = suffixes[1], suffixes[2], suffixes[4], suffixes[5]
        row[10], row[11], row[12], row[13] = prefixes[0], prefixes[1], prefixes[2], prefixes[3]
        row[14] = _mix(_mix(shape, opens), as_lower >> 2) if lower != form else 0
        row[15] = as_title >> 2
        row[16] = 1 + (self.class_of(tail) >> 2) if tail else 0
        row[17], row[18] = stem, _mix(stem, suffixes[ending]) if stem else 0
        row[19], row[20], row[21] = (
            _mix(shape, suffixes[2]),
            _mix(shape, opens),
            1 + min(length, 12),
        )
        row[22], row[23] = _mix(_kind(word[0]), opens) if length else 0, kinds
        return (usual & self.verb) != 0
