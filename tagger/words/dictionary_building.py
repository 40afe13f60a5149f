# mypy: disable-error-code="attr-defined, index, misc, no-any-return, operator, valid-type"
# mypy: disable-error-code="untyped-decorator"
"""Kernel: from a dictionary's entries to the arrays that dictionary.py describes."""

from array import array
from collections.abc import Iterable, Sequence
from typing import Any

import cython
import numpy as np
from cython.cimports.tagger.hashing import Key, KeyTable, characters_key, lasting_key, mix
from cython.cimports.tagger.words.dictionary import LONGEST_WORD, PARADIGM_EDITS, read_characters

from tagger.errors import InputError
from tagger.words.capitals import lower_case
from tagger.words.spelling import normalize

Index = cython.typedef(cython.Py_ssize_t)
Int = cython.typedef(cython.int)
Characters = cython.typedef(cython.pointer[cython.Py_UCS4])
Stem = cython.struct(in_form=Int, in_lemma=Int, length=Int)  # the letters that an edit keeps

FORMS_PER_BUCKET = 8
LEMMAS_PER_BUCKET = 3
MOST_EDITS = 1 << 22  # which leaves 10 bits of a record to tell forms apart
LONGEST_TAGS = 1000
LONGEST_PREFIX = cython.declare(Int, 8)  # An edit removes or adds a prefix of at most this length.
SHORTEST_STEM = cython.declare(Int, 3)  # An edit of the prefix keeps at least this many letters.


def build(entries: Iterable[Sequence[str]]) -> tuple[int, dict[str, Any]]:
    """The number of entries that are kept, and the arrays of their table."""
    reader: Reader = Reader()
    for entry in entries:
        tags = entry[2][:LONGEST_TAGS] if len(entry) > 2 else ""
        reader.read(normalize(entry[0]), normalize(entry[1]), tags)
    if not reader.form_keys:
        return 0, {}
    if reader.edits.count >= MOST_EDITS:
        raise InputError(
            f"the dictionary has over {MOST_EDITS:,} different ways from a form to its lemma and "
            "tags. Check that its columns are the form, the lemma and the tags."
        )
    form_keys = np.frombuffer(reader.form_keys, np.uint64)
    edits, lemmas = (np.frombuffer(each, np.uint32) for each in (reader.of_edits, reader.of_lemmas))
    edit_keys = np.frombuffer(reader.edit_keys, np.uint32).reshape(-1, 2)

    is_first = np.zeros(len(edits), bool)  # an entry that is repeated is kept once
    is_first[np.unique(form_keys + edits, return_index=True)[1]] = True
    form_keys, edits, lemmas = form_keys[is_first], edits[is_first], lemmas[is_first]

    order, form_buckets = _bucketed(form_keys, FORMS_PER_BUCKET)
    bits = len(edit_keys).bit_length()
    arrays = {
        "form_buckets": form_buckets,
        "form_records": (form_keys.astype(np.uint32) >> bits << bits | edits)[order],
        "edit_keys": edit_keys,
        "edit_text": np.frombuffer("".join(reader.pieces).encode(errors="replace"), np.uint8),
        "edit_widths": np.fromiter(map(len, reader.pieces), np.uint16),
    }
    paradigms = _paradigms(lemmas, edit_keys[edits], reader.lemmas.count)
    return len(edits), arrays | _lemma_arrays(reader, paradigms)


@cython.final
@cython.cclass
class Reader:
    """Numbers the edits and the lemmas of entries. Lemma 0 stands for none."""

    edits: KeyTable
    lemmas: KeyTable
    form_keys: Any  # this and the next two have an item for each entry
    of_edits: Any
    of_lemmas: Any
    edit_keys: Any  # two for each edit
    pieces: list[str]  # five for each edit
    lower_keys: Any  # the key of each lemma in lower case

    def __init__(self) -> None:
        self.edits, self.lemmas, self.pieces = KeyTable(), KeyTable([0]), []
        self.form_keys, self.of_edits, self.of_lemmas = array("Q"), array("I"), array("I")
        self.edit_keys, self.lower_keys = array("I"), array("Q", [0])

    @cython.cfunc
    def read(self, form: str, lemma: str, tags: str) -> cython.void:
        if not form or not (lemma or tags) or max(len(form), len(lemma)) > LONGEST_WORD:
            return
        first = cython.declare(cython.Py_UCS4[LONGEST_WORD])
        second = cython.declare(cython.Py_UCS4[LONGEST_WORD])
        stem: Stem = _stem(
            first, read_characters(form, first), second, read_characters(lemma, second)
        )
        form_end: Int = stem.in_form + stem.length
        lemma_end: Int = stem.in_lemma + stem.length
        edit: Key = 0
        if lemma:
            edit = mix(characters_key(first, stem.in_form), 1)
            edit = mix(edit, characters_key(second, stem.in_lemma))
            edit = mix(edit, characters_key(first + form_end, len(form) - form_end))
            edit = mix(edit, characters_key(second + lemma_end, len(lemma) - lemma_end))
        tags_key: Key = lasting_key(tags) if tags else 0

        known: Index = self.edits.count
        self.of_edits.append(self.edits.add(mix(edit + 1, tags_key)))
        if self.edits.count > known:
            self.edit_keys.extend([_short(edit), _short(tags_key)])
            removed = form[form_end:] if lemma else ""
            self.pieces += form[: stem.in_form], lemma[: stem.in_lemma]
            self.pieces += removed, lemma[lemma_end:], tags

        known = self.lemmas.count
        self.of_lemmas.append(self.lemmas.add(lasting_key(lemma) if lemma else 0))
        if self.lemmas.count > known:
            self.lower_keys.append(lasting_key(lower_case(lemma)))
        self.form_keys.append(lasting_key(form))


@cython.cfunc
@cython.exceptval(check=False)
def _stem(form: Characters, form_length: Int, lemma: Characters, lemma_length: Int) -> Stem:
    """The longest run of letters that the two share near their starts: `mach` in `gemacht`."""
    best: Stem = Stem(0, 0, 0)
    in_form: Int
    in_lemma: Int
    for in_form in range(min(form_length, LONGEST_PREFIX + 1)):
        for in_lemma in range(min(lemma_length - best.length, LONGEST_PREFIX + 1)):
            most: Int = min(form_length - in_form, lemma_length - in_lemma)
            length: Int = 0
            while length < most and form[in_form + length] == lemma[in_lemma + length]:
                length += 1
            if length > best.length and (length >= SHORTEST_STEM or in_form + in_lemma == 0):
                best = Stem(in_form, in_lemma, length)
    return best


@cython.cfunc
@cython.exceptval(check=False)
def _short(key: Key) -> cython.uint:
    """A key in 32 bits. Only 0, which means none, becomes 0."""
    return key >> 32 | (key != 0)


def _bucketed(keys: Any, size: int) -> tuple[Any, Any]:
    """The order that sorts keys into buckets of about `size`, and where each bucket begins."""
    count = len(keys) // size + 1
    buckets = ((keys >> 32) * np.uint64(count) >> 32).astype(np.uint32)
    starts = np.append(0, np.cumsum(np.bincount(buckets, minlength=count)))
    return np.argsort(buckets, kind="stable"), starts.astype(np.uint32)


def _paradigms(lemmas: Any, keys: Any, count: int) -> Any:
    """A `Paradigm` for each lemma, given each entry's lemma and the keys of its edit and tags."""
    rows = np.zeros((count, PARADIGM_EDITS + 2), np.uint32)
    edits, places, uses = np.unique(keys[:, 0], return_inverse=True, return_counts=True)
    by_rank = np.argsort(-uses, kind="stable")
    pairs = np.sort(lemmas.astype(np.int64) * len(edits) + np.argsort(by_rank)[places])
    pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    owners, ranks = np.divmod(pairs, len(edits))
    sizes = np.bincount(owners, minlength=count)
    columns = np.arange(len(pairs)) - (np.cumsum(sizes) - sizes)[owners]
    is_kept = columns < PARADIGM_EDITS
    rows[owners[is_kept], columns[is_kept]] = edits[by_rank[ranks[is_kept]]]

    (tagged,) = np.nonzero(keys[:, 1])
    owners, firsts = np.unique(lemmas[tagged], return_index=True)
    rows[owners, PARADIGM_EDITS] = keys[tagged[firsts], 1]
    rows[:, PARADIGM_EDITS + 1] = np.frexp(sizes)[1]
    return rows


def _lemma_arrays(reader: Reader, paradigms: Any) -> dict[str, Any]:
    """Equal paradigms are stored once. A lemma with capitals also gets its lower case's key."""
    rows, numbers = np.unique(paradigms, axis=0, return_inverse=True)
    keys = np.concatenate([reader.lemmas.keys()[1:], reader.lower_keys[1:]], dtype=np.uint64)
    keys, firsts = np.unique(keys, return_index=True)
    order, buckets = _bucketed(keys, LEMMAS_PER_BUCKET)
    return {
        "paradigms": rows,
        "lemma_buckets": buckets,
        "lemma_checks": keys[order].astype(np.uint32),
        "lemma_paradigms": np.tile(numbers.ravel()[1:], 2)[firsts[order]].astype(np.uint32),
    }
