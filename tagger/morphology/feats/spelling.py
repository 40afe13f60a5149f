# mypy: disable-error-code="attr-defined, has-type, index, no-any-return, operator, valid-type"
# mypy: disable-error-code="untyped-decorator"
"""Kernel: the features that a word has by itself, from its letters and its tags.

Saved weights depend on these exact keys (hashes). The small numbers in them only keep features
apart. stems.py explains the stems, and the three columns of their `facts`.
"""

from typing import Any

import cython
from cython.cimports.tagger.hashing import Key, KeyTable, folded, folded_key, lasting_key, mix
from cython.cimports.tagger.learn.weights import Features, add_feature
from cython.cimports.tagger.morphology.feats.spelling import FINE, SUFFIX2, TAG, WORD
from cython.cimports.tagger.words.dictionary_features import (
    DICTIONARY_FEATURES,
    Evidence,
    gather_evidence,
)

Index = cython.typedef(cython.Py_ssize_t)
Keys = cython.typedef(cython.pointer[Key])
Example = cython.typedef(cython.pointer[Features])
HalfKey = cython.typedef(cython.uint)

LONGEST_STEM = cython.declare(Index, 16)


def letters_key(text: str) -> HalfKey:
    """Return the key of a form or an ending in the table of stems. The empty string has 1."""
    return cython.cast(HalfKey, folded_key(text, 0, len(text)))


def stem_key(stem: str, tag: str) -> HalfKey:
    return cython.cast(HalfKey, mix(folded_key(stem, 0, len(stem)), lasting_key(tag)))


class SpellingFeatures:
    """Extracts a word's features, given the stems of the corpus's lemmas and any dictionary."""

    def __init__(self, stems: Any, dictionary: Any) -> None:
        self.dictionary = dictionary or None
        self.stems, self.facts = KeyTable(stems.keys), stems.facts

    def extract(
        self, text: str, is_masked: cython.bint, attributes: Keys, features: Example
    ) -> None:
        """Write the features, and the `attributes` other than the two tags, which are given.

        Training masks some words, so that they look like words that it has never seen.
        """
        tag: Key = attributes[TAG]
        length: Index = len(text)
        shape: Key = shape_of(text)
        prefixes = cython.declare(Key[17])  # by length, up to LONGEST_STEM
        features.count = 0
        key: Key = 1
        size: Index
        for size in range(1, length + 1):
            key = mix(key, folded(text[size - 1]))
            if size <= LONGEST_STEM:
                prefixes[size] = key
        attributes[WORD] = key
        if is_masked:
            attributes[WORD] += length > 3  # A short word is seldom new, so context still sees it.
        else:
            add_feature(features, mix(key, 2))  # These first three belong to this word alone.
            add_feature(features, mix(key, tag))
            add_feature(features, mix(key, attributes[FINE] + shape))
            for size in range(max(length - 4, 4), min(length, LONGEST_STEM) + 1):
                add_feature(features, prefixes[size])  # The word's other forms share these.
        for size in range(1, min(length, 2 if is_masked else 3) + 1):
            add_feature(features, prefixes[size])
            add_feature(features, prefixes[size] ^ tag)
        add_feature(features, tag)
        add_feature(features, attributes[FINE])
        add_feature(features, mix(tag, 100 + shape))
        add_feature(features, mix(tag, 200 + min(length, 10)))
        key = 2
        for size in range(1, 5 if is_masked else 8):  # the suffixes
            if size <= length + 1:
                key = mix(key, folded(text[length - size]) if size <= length else 0)
                add_feature(features, key)
                add_feature(features, key ^ tag)
            if size == 2:
                attributes[SUFFIX2] = key
        for size in range(1, min(length - 3, 9)):  # These are suffixes that others follow.
            key = mix(3, folded_key(text, length - size - 2, length - size))
            add_feature(features, key)
            add_feature(features, mix(key, folded(text[length - size - 3])))
        self.add_stems(text, prefixes, attributes, features)
        if self.dictionary is not None:
            evidence = cython.declare(Evidence)
            gather_evidence(self.dictionary, text, cython.address(evidence))
            for size in range(DICTIONARY_FEATURES):
                if evidence.features[size]:
                    add_feature(features, evidence.features[size] ^ tag)

    def add_stems(self, text: str, prefixes: Keys, attributes: Keys, features: Example) -> None:
        """Describe the longest stem that begins the word, and the longest whole lemma that does.

        A stem that only this very form had is skipped, since a new word will have no such stem.
        """
        tag: Key = attributes[TAG]
        is_longest: cython.bint = True
        size: Index
        count: Index
        longest: Index = min(len(text), LONGEST_STEM)
        keys = cython.declare(Key[17])
        stems = cython.declare(cython.int[17])
        for size in range(2, longest + 1):
            keys[size] = cython.cast(HalfKey, mix(prefixes[size], tag))
        self.stems.find_many(cython.address(keys[2]), longest - 1, cython.address(stems[2]))
        for size in range(longest, 1, -1):
            stem: cython.int = stems[size]
            if stem < 0 or self.facts[stem, 2] == cython.cast(HalfKey, attributes[WORD]):
                continue
            ending: Key = self.facts[stem, 0]
            if is_longest:
                _add_rest(text, size, mix(tag, 300), ending, self.facts[stem, 1], features)
                is_longest = False
            if ending == 1:  # The stem is a whole lemma.
                _add_rest(text, size, mix(tag, 400), ending, self.facts[stem, 1], features)
                for count in range(1, 5):
                    following: Key = folded_key(text, size, size + count)
                    add_feature(features, mix(tag + 500 + count, following))
                add_feature(features, mix(tag + 600, folded_key(text, size + 2, size + 4)))
                add_feature(features, mix(tag + 700, folded_key(text, size + 4, size + 6)))
                return


@cython.cfunc
@cython.exceptval(check=False)
def _add_rest(
    text: str, size: Index, kind: Key, ending: Key, values: Key, features: Example
) -> cython.void:
    """Combine what follows a stem in the word with its lemma's `ending` and lexical `values`."""
    rest: Key = mix(kind, folded_key(text, size, len(text)))
    add_feature(features, rest)
    add_feature(features, mix(rest, ending))
    add_feature(features, mix(rest, ending << 32 | values))
    add_feature(features, mix(kind, values))
    add_feature(features, mix(kind + 1 + min(len(text) - size, 4), values))


def shape_of(text: str) -> Key:
    """Return a bit each for a first capital, a later one, a small letter, a digit and any sign."""
    shape: Key = 0
    at: Index
    for at in range(len(text)):
        if text[at].islower():
            shape |= 4
        elif text[at].isupper():
            shape |= 2 if at else 1
        elif not text[at].isalpha():
            shape |= 8 if text[at].isdigit() else 16
    return shape
