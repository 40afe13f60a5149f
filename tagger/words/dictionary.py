# mypy: disable-error-code="attr-defined, has-type, index, no-any-return, operator, valid-type"
# mypy: disable-error-code="untyped-decorator"
"""Kernel: a dictionary of forms with their lemmas, and perhaps tags, as a model stores it.

Millions of forms must load at once and take little room, so their spellings are not stored. A
form's key picks a *bucket* of a few 32-bit records. The high bits of a record repeat part of the
key, and the low bits number an *edit*: the letters to replace at each end of the form to get its
lemma. Another word may match those bits by chance, so the edit must also fit the word, and give a
lemma that the table has. Each entry that is found for a form is an *analysis* of it.

Lemmas are found by key in the same way. Each has a `Paradigm`: the commonest edits of its forms.

dictionary_building.py makes these tables, and dictionary_features.py turns them into features.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import cython
import numpy as np
from cython.cimports.cpython.unicode import PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from cython.cimports.tagger.hashing import Key, characters_key, lasting_key
from cython.cimports.tagger.words.dictionary import (
    LONGEST_WORD,
    MOST_ANALYSES,
    PARADIGM_EDITS,
    Analysis,
    Paradigm,
)

from tagger.storage.part import Part, require
from tagger.words.spelling import normalize

Index = cython.typedef(cython.Py_ssize_t)
Int = cython.typedef(cython.int)
Characters = cython.typedef(cython.pointer[cython.const[cython.Py_UCS4]])

EDIT_PIECES = cython.declare(Index, 5)
"""An edit is a prefix to remove, one to add, a suffix to remove, one to add, and the tags."""


class DictionaryTable:
    """The entries of one source, such as one file."""

    def __init__(self, source: dict[str, Any], part: Part) -> None:
        """Check the arrays of `part`. `source` has the "name", "licence" and count of "entries"."""
        require(type(source["name"]) is str and type(source["entries"]) is int, "bad dictionary")
        self.source, self.arrays = source, dict(part.arrays)
        self.edit_keys = part.array("edit_keys", np.uint32, None, 2)  # of each edit and its tags
        edits = len(self.edit_keys)
        self.edit_text = part.array("edit_text", np.uint8, None).tobytes().decode()
        self.edit_bounds = part.bounds("edit_widths", EDIT_PIECES * edits, len(self.edit_text))
        self.edit_mask = (1 << int(edits).bit_length()) - 1

        self.form_records = records = part.array("form_records", np.uint32, None)
        require((records & self.edit_mask).max() < edits, "form_records is out of range")
        self.form_buckets = _buckets(part, "form_buckets", len(records))
        self.paradigms = part.array("paradigms", np.uint32, None, PARADIGM_EDITS + 2)
        self.lemma_checks = part.array("lemma_checks", np.uint32, None)
        lemmas, paradigms = len(self.lemma_checks), len(self.paradigms)
        self.lemma_paradigms = part.array("lemma_paradigms", np.uint32, lemmas, below=paradigms)
        self.lemma_buckets = _buckets(part, "lemma_buckets", lemmas)

    def analyse(
        self, form: Characters, length: Int, key: Key, found: cython.pointer[Analysis], room: Int
    ) -> int:
        """Write up to `room` analyses of the form that has this `key`, and return their count."""
        bucket: Index = _bucket(key, self.form_buckets.shape[0] - 1)
        count: Int = 0
        place: Index
        for place in range(self.form_buckets[bucket], self.form_buckets[bucket + 1]):
            number: cython.uint = self.form_records[place] ^ (key & ~self.edit_mask)
            if number <= self.edit_mask and count < room:
                count += self.apply(number, form, length, found + count)
        return count

    def apply(
        self, number: Int, form: Characters, length: Int, analysis: cython.pointer[Analysis]
    ) -> bool:
        """Fill in what an edit makes of a form. Return whether the edit can be that form's."""
        analysis.edit, analysis.tags = self.edit_keys[number, 0], self.edit_keys[number, 1]
        analysis.number, analysis.length, analysis.lemma_key = number, 0, 0
        analysis.paradigm = cython.NULL
        if not analysis.edit:
            return True
        pieces: cython.p_const_longlong = cython.address(self.edit_bounds[EDIT_PIECES * number])
        start: Index = pieces[1] - pieces[0]
        stop: Index = length - (pieces[3] - pieces[2])
        added: Index = pieces[2] - pieces[1] + pieces[4] - pieces[3]
        if start > stop or stop - start + added > LONGEST_WORD:
            return False
        size: Int = 0
        at: Index
        for at in range(pieces[1], pieces[2]):
            analysis.lemma[size] = self.edit_text[at]
            size += 1
        for at in range(start, stop):
            analysis.lemma[size] = form[at]
            size += 1
        for at in range(pieces[3], pieces[4]):
            analysis.lemma[size] = self.edit_text[at]
            size += 1
        for at in range(stop, length):
            if form[at] != self.edit_text[pieces[2] + at - stop]:
                return False
        analysis.length, analysis.lemma_key = size, characters_key(analysis.lemma, size)
        analysis.paradigm = self.paradigm(analysis.lemma_key)
        return analysis.paradigm != cython.NULL

    def paradigm(self, lemma_key: Key) -> cython.pointer[cython.const[Paradigm]]:
        bucket: Index = _bucket(lemma_key, self.lemma_buckets.shape[0] - 1)
        place: Index
        for place in range(self.lemma_buckets[bucket], self.lemma_buckets[bucket + 1]):
            if self.lemma_checks[place] == cython.cast(cython.uint, lemma_key):
                row = cython.address(self.paradigms[self.lemma_paradigms[place], 0])
                return cython.cast(cython.pointer[Paradigm], row)
        return cython.NULL

    def tags(self, number: int) -> str:
        """The tags that go with an edit."""
        end: Index = EDIT_PIECES * (range(len(self.edit_keys))[number] + 1)
        return self.edit_text[self.edit_bounds[end - 1] : self.edit_bounds[end]]


class Dictionary:
    """A model's dictionary, which is read-only. It has a table for each source, newest first."""

    def __init__(self, tables: Iterable[DictionaryTable] = ()) -> None:
        self.tables = tuple([cython.cast(DictionaryTable, one, typecheck=True) for one in tables])

    @staticmethod
    def of(entries: Iterable[Sequence[str]], name: str, licence: str | None = None) -> Dictionary:
        """Build one from entries, each (form, lemma) or (form, lemma, tags).

        A form may have several entries. The tags are one string, in any tag set. The lemma or the
        tags may be "".
        """
        from tagger.words.dictionary_building import build  # Tagging starts sooner without it.

        count, arrays = build(entries)
        source = {"name": name, "licence": licence, "entries": count}
        return Dictionary([DictionaryTable(source, Part({}, arrays))] if count else [])

    def __add__(self, other: Dictionary) -> Dictionary:
        """Both dictionaries, with the entries of `other` first. No table is held twice."""
        new = [table for table in other.tables if not _is_among(table, self.tables)]
        return Dictionary([*new, *self.tables])

    def __bool__(self) -> bool:
        return len(self.tables) > 0

    @property
    def sources(self) -> list[dict[str, Any]]:
        """The "name", "licence" and number of "entries" of each table."""
        return [dict(table.source) for table in self.tables]

    def analyse(self, form: Characters, length: Int, found: cython.pointer[Analysis]) -> int:
        """Write the analyses of a normalized form, matching letter case, and return their count.

        `found` needs room for MOST_ANALYSES.
        """
        key: Key = characters_key(form, length)
        count: Int = 0
        number: Index
        at: Int
        for number in range(len(self.tables)):
            table = cython.cast(DictionaryTable, self.tables[number])
            more: Int = table.analyse(form, length, key, found + count, MOST_ANALYSES - count)
            for at in range(count, count + more):
                found[at].table = number
            count += more
        return count

    def paradigm(self, lemma_key: Key) -> cython.pointer[cython.const[Paradigm]]:
        """The paradigm of the lemma with this `lasting_key`, or NULL if there is no such lemma.

        A lemma with capitals is also found in lower case, unless that is another lemma.
        """
        for table in self.tables:
            paradigm = cython.cast(DictionaryTable, table).paradigm(lemma_key)
            if paradigm:
                return paradigm
        return cython.NULL

    def entries(self, form: str) -> list[tuple[str, str]]:
        """The lemma and the tags of each entry for a form. Letter case must match."""
        characters = cython.declare(cython.Py_UCS4[LONGEST_WORD])
        found = cython.declare(Analysis[MOST_ANALYSES])
        length: Int = read_characters(normalize(form), characters)
        entries = []
        at: Int
        for at in range(self.analyse(characters, length, found) if length else 0):
            lemma = PyUnicode_FromKindAndData(
                PyUnicode_4BYTE_KIND, found[at].lemma, found[at].length
            )
            entries.append((lemma, self.tables[found[at].table].tags(found[at].number)))
        return entries

    def has_form(self, word: str) -> bool:
        """Whether a word has an entry, as it is written, in lower case or with a capital."""
        return bool(
            self.entries(word) or self.entries(word.lower()) or self.entries(word.capitalize())
        )

    def has_lemma(self, word: str) -> bool:
        """Whether a word is the lemma of some entry, or such a lemma in lower case."""
        return self.paradigm(lasting_key(normalize(word))) != cython.NULL

    def saved(self) -> Part:
        arrays = {
            f"{number}_{name}": array
            for number, table in enumerate(self.tables)
            for name, array in table.arrays.items()
        }
        return Part({"sources": self.sources}, arrays)

    @staticmethod
    def load(part: Part) -> Dictionary:
        part.expect("dictionary", 1)
        tables = []
        for number, source in enumerate(part.fields["sources"]):
            prefix = f"{number}_"
            arrays = {
                name.removeprefix(prefix): array
                for name, array in part.arrays.items()
                if name.startswith(prefix)
            }
            tables.append(DictionaryTable(source, Part({}, arrays)))
        return Dictionary(tables)


def read_characters(word: str, characters: cython.pointer[cython.Py_UCS4]) -> int:
    """Copy a word to room for LONGEST_WORD characters. Return its length, or 0 if it is longer."""
    length: Index = len(word) if len(word) <= LONGEST_WORD else 0
    at: Index
    for at in range(length):
        characters[at] = word[at]
    return length


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _bucket(key: Key, count: Key) -> Index:
    return (key >> 32) * count >> 32


def _buckets(part: Part, name: str, records: int) -> Any:
    """(buckets + 1,): where each bucket's records begin."""
    starts = part.array(name, np.uint32, None)
    is_rising = len(starts) > 1 and (starts[1:] >= starts[: len(starts) - 1]).all()
    require(is_rising and starts.max() == records, f"{name} is out of order")
    return starts


def _is_among(table: DictionaryTable, others: Sequence[DictionaryTable]) -> bool:
    for other in others:
        same = [np.array_equal(array, other.arrays[name]) for name, array in table.arrays.items()]
        if all(same):
            return True
    return False
