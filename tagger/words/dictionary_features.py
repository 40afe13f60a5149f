# mypy: disable-error-code="attr-defined, has-type, index, no-any-return, operator, valid-type"
# mypy: disable-error-code="untyped-decorator"
"""Kernel: what a dictionary says of a word, as features. Training learns how far to trust each.

A dictionary without tags still says much about them: a lemma whose other forms end in -ait and
-ons is a French verb. Saved weights depend on these exact keys. dictionary.py defines *edit*,
*paradigm* and *analysis*.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.cpython.unicode import Py_UNICODE_TOLOWER, Py_UNICODE_TOUPPER
from cython.cimports.tagger.hashing import Key, characters_key, mix
from cython.cimports.tagger.words.dictionary import (
    LONGEST_WORD,
    MOST_ANALYSES,
    PARADIGM_EDITS,
    Analysis,
    Dictionary,
    Paradigm,
    read_characters,
)
from cython.cimports.tagger.words.dictionary_features import (
    CASES,
    DICTIONARY_FEATURES,
    EDIT,
    EDIT_AND_LEMMA_ENDING,
    LEMMA_ENDING,
    OTHER_EDITS,
    PARADIGM,
    PARADIGM_AND_EDIT,
    PARADIGM_SIZE,
    SECOND_ENTRY,
    SECOND_TAGS,
    TAGS,
    Evidence,
)

from tagger.words.spelling import normalize

NAMES = (
    "cases in the dictionary",  # the word's own case, and whether it is listed in lower or title
    "edit to the lemma",
    "edit and lemma's ending",
    "lemma's ending",
    "lemma's number of forms",
    "lemma's paradigm",  # the commonest edits of its forms, together
    "paradigm and edit",
    *["another form of the lemma"] * 4,
    *["tags in the dictionary"] * 2,
    "second entry",  # its paradigm and edit
)

Index = cython.typedef(cython.Py_ssize_t)
Int = cython.typedef(cython.int)
AnalysisPtr = cython.typedef(cython.pointer[Analysis])

_SALTS = cython.declare(Key[DICTIONARY_FEATURES])  # Only features of one name share weights.
for _number, _name in enumerate(NAMES):
    _SALTS[_number] = mix(0x2545F4914F6CDD1D, NAMES.index(_name))


def dictionary_features(dictionary: Dictionary, words: list[str]) -> tuple[Any, Any]:
    """Each word's features, as (words, NAMES) with 0 for none, and the key of its lemma."""
    result = np.zeros((len(words), DICTIONARY_FEATURES + 1), np.uint64)
    rows: Key[:, ::1] = result
    number: Index
    for number in range(len(words)):
        row = cython.cast(cython.pointer[Evidence], cython.address(rows[number, 0]))
        gather_evidence(dictionary, normalize(words[number]), row)
    return result[:, :DICTIONARY_FEATURES], result[:, DICTIONARY_FEATURES]


def gather_evidence(
    dictionary: Dictionary, spelling: str, evidence: cython.pointer[Evidence]
) -> None:
    """Look a normalized word up in lower and title case, and describe what is found."""
    letters = cython.declare(cython.Py_UCS4[LONGEST_WORD])
    as_lower = cython.declare(Analysis[MOST_ANALYSES])
    as_title = cython.declare(Analysis[MOST_ANALYSES])
    features: cython.pointer[Key] = evidence.features
    at: Index
    for at in range(DICTIONARY_FEATURES):
        features[at] = 0
    evidence.lemma = 0
    length: Int = read_characters(spelling, letters)
    if not length:
        return

    case: Int = 0  # 1 for a first capital, and 2 for any later one
    for at in range(length):
        letters[at] = Py_UNICODE_TOLOWER(letters[at])
        case |= (letters[at] != spelling[at]) << (at > 0)
    lowers: Int = dictionary.analyse(letters, length, as_lower)
    first: cython.Py_UCS4 = letters[0]
    letters[0] = Py_UNICODE_TOUPPER(first)
    titles: Int = 0
    if letters[0] != first and (case or not lowers):
        titles = dictionary.analyse(letters, length, as_title)
    if titles and lowers and as_title[0].length and as_title[0].lemma[0] != letters[0]:
        titles = 0  # The entry only shows the same word as it is written to open a sentence.
    features[CASES] = 1 + case + 4 * (lowers > 0) + 8 * (titles > 0)

    if titles:
        _describe(as_title, titles, evidence)
    elif lowers:
        _describe(as_lower, lowers, evidence)
    for at in range(DICTIONARY_FEATURES):
        features[at] = mix(_SALTS[at], features[at]) if features[at] else 0


@cython.cfunc
@cython.exceptval(check=False)
def _describe(found: AnalysisPtr, count: Int, evidence: cython.pointer[Evidence]) -> cython.void:
    """Write the features of a word's first analysis, and note how any others differ."""
    features: cython.pointer[Key] = evidence.features
    at: Index
    for at in range(count):
        features[TAGS] += mix(1, found[at].tags) if found[at].tags else 0
    features[SECOND_TAGS] = found.tags if count > 1 else 0
    if count > 1:
        features[SECOND_ENTRY] = _paradigm_key(found[1].paradigm) + found[1].edit
    if not found.paradigm:
        return
    evidence.lemma = found.lemma_key
    size: Int = min(found.length, 3)
    ending: Key = characters_key(found.lemma + found.length - size, size)
    size = min(found.length, 2)
    features[EDIT] = found.edit
    features[EDIT_AND_LEMMA_ENDING] = mix(ending, found.edit)
    features[LEMMA_ENDING] = characters_key(found.lemma + found.length - size, size)
    features[PARADIGM_SIZE] = found.paradigm.size
    features[PARADIGM] = _paradigm_key(found.paradigm)
    features[PARADIGM_AND_EDIT] = mix(features[PARADIGM], found.edit)
    for at in range(4):
        features[OTHER_EDITS + at] = found.paradigm.edits[at + 1]


@cython.cfunc
@cython.exceptval(check=False)
def _paradigm_key(paradigm: cython.pointer[cython.const[Paradigm]]) -> Key:
    key: Key = 1
    at: Index
    for at in range(PARADIGM_EDITS if paradigm else 0):
        key = mix(key, paradigm.edits[at])
    return key
