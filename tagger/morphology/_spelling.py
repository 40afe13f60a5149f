# mypy: disable-error-code="attr-defined, has-type, index, no-any-return, operator, valid-type"
# mypy: disable-error-code="untyped-decorator"
"""Kernel: the features of a word by itself that its FEATS are chosen by.

Saved weights depend on the exact keys of the features here, so a change needs a new version.
"""

from typing import Any

import cython
from cython.cimports.cpython.unicode import Py_UNICODE_TOLOWER
from cython.cimports.tagger.hashing import Key, KeyTable, lasting_key, mix
from cython.cimports.tagger.morphology._spelling import FINE, SUFFIX2, TAG, WORD
from cython.cimports.tagger.morphology._weights import Features, note, shape_of

Index = cython.typedef(cython.Py_ssize_t)
Short = cython.typedef(cython.uint)  # the low half of a key

LONGEST_STEM = cython.declare(Index, 16)


def letters_key(text: str) -> Short:
    """The key of a stem, an ending or a form, in a table of stems. That of nothing is 1."""
    return cython.cast(Short, _key(text, 0, len(text)))


def stem_key(stem: str, tag: str) -> Short:
    return cython.cast(Short, mix(_key(stem, 0, len(stem)), lasting_key(tag)))


class Speller:
    """Describes words, given the stems of the corpus's lemmas."""

    def __init__(self, stems: Any) -> None:
        self.stems, self.facts = KeyTable(stems.keys), stems.facts

    def describe(
        self,
        text: str,
        is_blind: cython.bint,
        attributes: cython.pointer[Key],
        features: cython.pointer[Features],
    ) -> None:
        """`attributes` has the tags, and gets the rest. `is_blind` hides which word this is."""
        tag: Key = attributes[TAG]
        length: Index = len(text)
        beginnings = cython.declare(Key[17])  # by length, up to LONGEST_STEM
        shape: Key = shape_of(text)
        features.count = 0
        key: Key = 1
        size: Index
        for size in range(1, length + 1):
            key = mix(key, _letter(text, size - 1))
            if size <= LONGEST_STEM:
                beginnings[size] = key
        attributes[WORD] = key
        if is_blind:
            attributes[WORD] += length > 3  # short words are seldom new
        else:
            note(features, mix(key, 2))
            note(features, mix(key, tag))
            note(features, mix(key, attributes[FINE] + shape))
            for size in range(max(length - 4, 4), min(length, LONGEST_STEM) + 1):
                note(features, beginnings[size])  # other forms of the word share some of these
        for size in range(1, min(length, 2 if is_blind else 3) + 1):
            note(features, beginnings[size])
            note(features, beginnings[size] ^ tag)
        note(features, tag)
        note(features, attributes[FINE])
        note(features, mix(tag, 100 + shape))
        note(features, mix(tag, 200 + min(length, 10)))
        key = 2
        for size in range(1, 5 if is_blind else 8):
            if size <= length + 1:
                key = mix(key, _letter(text, length - size) if size <= length else 0)
                note(features, key)
                note(features, key ^ tag)
            if size == 2:
                attributes[SUFFIX2] = key
        for size in range(1, min(length - 3, 9)):  # the affixes that others follow
            key = mix(3, _key(text, length - size - 2, length - size))
            note(features, key)
            note(features, mix(key, _letter(text, length - size - 3)))
        self.describe_stems(text, beginnings, attributes, features)

    def describe_stems(
        self,
        text: str,
        beginnings: cython.pointer[Key],
        attributes: cython.pointer[Key],
        features: cython.pointer[Features],
    ) -> None:
        """Describe the longest stem that begins the word, and the longest whole lemma.

        A stem that only this very form had is passed over, so training sees what use will see.
        """
        tag: Key = attributes[TAG]
        is_first: cython.bint = True
        size: Index
        for size in range(min(len(text), LONGEST_STEM), 1, -1):
            stem: cython.int = self.stems.find(cython.cast(Short, mix(beginnings[size], tag)))
            if stem < 0 or self.facts[stem, 2] == cython.cast(Short, attributes[WORD]):
                continue
            ending: Key = self.facts[stem, 0]
            if is_first:
                _describe_rest(text, size, mix(tag, 300), ending, self.facts[stem, 1], features)
                is_first = False
            if ending == 1:
                _describe_rest(text, size, mix(tag, 400), ending, self.facts[stem, 1], features)
                count: Index
                for count in range(1, 5):
                    note(features, mix(tag + 500 + count, _key(text, size, size + count)))
                note(features, mix(tag + 600, _key(text, size + 2, size + 4)))
                note(features, mix(tag + 700, _key(text, size + 4, size + 6)))
                return


@cython.cfunc
@cython.exceptval(check=False)
def _describe_rest(
    text: str, size: Index, kind: Key, ending: Key, values: Key, features: cython.pointer[Features]
) -> cython.void:
    """Join what follows a stem in the word to what follows it in its lemma, and to its values."""
    rest: Key = mix(kind, _key(text, size, len(text)))
    note(features, rest)
    note(features, mix(rest, ending))
    note(features, mix(rest, ending << 32 | values))
    note(features, mix(kind, values))
    note(features, mix(kind + 1 + min(len(text) - size, 4), values))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _letter(text: str, at: Index) -> Key:
    """In lower case, and with all digits alike."""
    return ord("0") if text[at].isdigit() else Py_UNICODE_TOLOWER(text[at])


@cython.cfunc
@cython.exceptval(check=False)
def _key(text: str, start: Index, stop: Index) -> Key:
    key: Key = 1
    at: Index
    for at in range(start, min(stop, len(text))):
        key = mix(key, _letter(text, at))
    return key
