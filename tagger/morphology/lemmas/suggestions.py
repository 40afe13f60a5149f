# mypy: disable-error-code="attr-defined, has-type, index, no-any-return, operator, valid-type"
# mypy: disable-error-code="untyped-decorator, var-annotated"
"""Kernel: the lemmas that a dictionary suggests for a word, and what it says of any candidate.

A dictionary's conventions differ from a treebank's, and it may have only one lemma for a form. So
all of this is only evidence for the ranking, which learns from the treebank how far to trust it.
"""

import cython
from cython.cimports.cpython.unicode import PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from cython.cimports.tagger.hashing import Key, lasting_key
from cython.cimports.tagger.morphology.lemmas.ranking import Attribute, Ranking
from cython.cimports.tagger.words.dictionary import (
    LONGEST_WORD,
    MOST_ANALYSES,
    PARADIGM_EDITS,
    Analysis,
    Dictionary,
    read_characters,
)

from tagger.words.capitals import lower_case

Index = cython.typedef(cython.Py_ssize_t)

# A *route* is a way of looking the word up. Each has a bit.
AS_WRITTEN = cython.declare(Key, 1)
IN_LOWER_CASE = cython.declare(Key, 2)
IN_TITLE_CASE = cython.declare(Key, 4)
LEMMA_OF_LEMMA = cython.declare(Key, 8)  # A participle's lemma may itself have a verb as lemma.
LAST_PART = cython.declare(Key, 16)  # The word is a compound, and its last part has an entry.
SHORTEST_PART = cython.declare(Index, 4)  # letters


class Suggestions:
    """Each item of `lemmas` is (lemma in lower case, lemma as written, route, key of its tags)."""

    def __init__(self, dictionary: Dictionary, word: str, lower: str) -> None:
        self.dictionary, self.lemmas = dictionary, []
        self.add("", word, AS_WRITTEN)
        if word != lower:
            self.add("", lower, IN_LOWER_CASE)
        if not self.lemmas and (title := lower.capitalize()) != word:
            self.add("", title, IN_TITLE_CASE)
        self.is_listed = len(self.lemmas) > 0
        if self.lemmas and self.lemmas[0][0] != lower:
            self.add("", self.lemmas[0][1], LEMMA_OF_LEMMA)
        at: Index
        for at in range(2, len(lower) - SHORTEST_PART + 1):
            if self.lemmas:
                break
            self.add(lower[:at], lower[at:], LAST_PART)
            if not self.lemmas and word != lower:  # A German noun is listed with a capital.
                self.add(lower[:at], lower[at:].capitalize(), LAST_PART)
        if self.lemmas:
            self.status = 2 * self.lemmas[0][2] + (self.lemmas[0][0] == lower)

    def add(self, start: str, form: str, route: Key) -> int:
        """Suggest each lemma of `form`, after the letters `start`."""
        letters = cython.declare(cython.Py_UCS4[LONGEST_WORD])
        found = cython.declare(Analysis[MOST_ANALYSES])
        length: cython.int = read_characters(form, letters)
        number: Index
        for number in range(self.dictionary.analyse(letters, length, found) if length else 0):
            entry: cython.pointer[Analysis] = found + number
            if not entry.paradigm:
                continue
            if not self.lemmas:
                self.edit = entry.edit
            lemma: str = PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, entry.lemma, entry.length)
            lower: str = start + lower_case(lemma)
            if route != LEMMA_OF_LEMMA or lemma != form:
                self.lemmas.append((lower, lower if start else lemma, route, entry.tags))
        return 0

    def describe(self, lemma: str, ranking: Ranking) -> None:
        """Set the attributes of a candidate in lower case."""
        routes: Key = 0
        for lower, _, route, tags in self.lemmas:
            if lower == lemma:
                routes |= route
                if tags:
                    ranking.append(Attribute.ENTRY_TAGS, tags)
        ranking.set(Attribute.SUGGESTED, 64 * self.status + routes)
        if self.lemmas:
            ranking.set(Attribute.ENTRY_EDIT, self.edit)
        paradigm = self.dictionary.paradigm(lasting_key(lemma))
        ranking.set(Attribute.PARADIGM_SIZE, paradigm.size if paradigm else 0)
        ranking.set(Attribute.IS_REAL, 2 * (routes > 0) + (paradigm != cython.NULL))
        number: Index
        for number in range(1, PARADIGM_EDITS if paradigm else 0):
            ranking.append(Attribute.PARADIGM_EDIT, paradigm.edits[number])
