# mypy: disable-error-code="arg-type, attr-defined, index, misc, no-any-return, operator"
# mypy: disable-error-code="untyped-decorator, valid-type"
"""Kernel: tagging lists of words, and turning the decoder's numbers back into lists of tags."""

import gc
import sys
from operator import itemgetter
from typing import Any

import cython
import numpy as np
from cython.cimports.cpython.list import PyList_New, PyList_SET_ITEM
from cython.cimports.cpython.ref import Py_INCREF
from cython.cimports.tagger.columns import Column, column_of
from cython.cimports.tagger.hashing import Key, mix
from cython.cimports.tagger.lattice.decoding import best_paths
from cython.cimports.tagger.lattice.trellis import Candidates, Trellis, address, allocate
from cython.cimports.tagger.models.lists import PyObject_GC_UnTrack

from tagger.document import Document
from tagger.errors import InputError
from tagger.lattice.inference import beam_width
from tagger.models.restrictions import by_position

Index = cython.typedef(cython.Py_ssize_t)
Indices = cython.typedef(cython.const[cython.int][::1])

BATCH = 8192  # So many words stay in the processor's cache from one step to the next.
LEAST_ALTERNATIVE = cython.declare(cython.double, 0.01)
_PROBABILITY = itemgetter(1)
LONGEST_SHARED = cython.declare(Index, 24)  # A longer word is not kept among the recent pairs.
# These are the offsets of a lone sentence, by its length. Like all offsets, they never change.
_ONE_SENTENCE = cython.declare(list, [np.array([0, length], np.int64) for length in range(64)])
_recent_pairs = cython.declare(list, [("", "")] * (1 << 13))


def flatten(sentences: Any) -> Document:
    """Put sentences, each a sequence of words, into one document."""
    words: list[Any] = []
    offsets = _take(_each_of(sentences), sys.maxsize, words)
    return Document(words, offsets)


def tagged(
    model: Any, sentences: Any, tagset: Any, beam: Any, allowed: Any, with_words: cython.bint
) -> list[list[Any]]:
    """Return a list for each sentence: of its tags, or of (word, tag)."""
    tags: list[str] = model.labels.column(tagset)
    remaining = _each_of(sentences)
    enough: Index = BATCH if allowed is None else sys.maxsize
    width: Index = 0 if beam is None else beam_width(beam)
    batches: list[tuple[Any, ...]] = []
    while True:
        words: list[Any] = []
        offsets = _take(remaining, enough, words)
        document = _document(words, offsets)
        limits = None if allowed is None else by_position(allowed, offsets, model.labels, tagset)
        trellis: Trellis = model.trellis(document, limits)
        path = allocate(len(words) * cython.sizeof(cython.int))
        states: cython.p_int = cython.cast(cython.p_int, address(path))
        best_paths(model.scorer.transitions, trellis, width, states, cython.NULL)
        batches.append((document.forms if with_words else None, offsets, path))
        if len(words) < enough:
            break

    result: list[list[Any]] = []
    collects: cython.bint = pause_collector()
    try:
        for forms, offsets, path in batches:
            _add_sentences(result, forms, offsets, cython.cast(cython.p_int, address(path)), tags)
    finally:
        resume_collector(collects)
    return result


@cython.cfunc
def _add_sentences(
    result: list[Any],
    forms: Column | None,
    offsets: list[int],
    path: cython.p_int,
    tags: list[str],
) -> cython.void:
    sentence: Index
    at: Index
    for sentence in range(len(offsets) - 1):
        first: Index = offsets[sentence]
        stop: Index = offsets[sentence + 1]
        items: list[Any] = PyList_New(stop - first)
        for at in range(first, stop):
            tag: Any = tags[path[at]]
            put(items, at - first, tag if forms is None else _pair(forms, at, tag, path[at]))
        result.append(items)


@cython.cfunc
@cython.inline
def _pair(forms: Column, at: Index, tag: Any, state: Key) -> Any:
    """Return (word, tag). Sharing the pairs that recur spares memory and the garbage collector."""
    word: str = forms.table.strings[forms.items[at]]
    place: Index = mix(cython.cast(Key, forms.items[at]) << 16, state) >> 51
    pair: tuple[str, Any] = _recent_pairs[place]
    if pair[0] is not word or pair[1] is not tag:
        pair = word, tag
        if len(word) <= LONGEST_SHARED:
            _recent_pairs[place] = pair
        PyObject_GC_UnTrack(cython.cast(cython.p_void, pair))  # Two strings form no cycle.
    return pair


def names(states: Indices, tags: list[str]) -> list[str]:
    """Return the tag of each state."""
    result: list[str] = PyList_New(states.shape[0])
    at: Index
    for at in range(states.shape[0]):
        put(result, at, tags[states[at]])
    return result


def tag_probabilities(
    trellis: Trellis, cells: cython.const[cython.double][::1], path: Indices, tags: list[str]
) -> tuple[list[float], list[tuple[tuple[str, float], ...]]]:
    """Return the probability of each tag on `path`, and of its alternatives.

    `cells` has the probability of each candidate of the `trellis`. States that share a tag
    are added up.
    """
    firsts: dict[str, int] = {}
    same: Indices = np.array([firsts.setdefault(tags[n], n) for n in range(len(tags))], np.int32)
    sums: cython.double[::1] = np.zeros(len(tags))
    chosen: list[float] = []
    alternatives: list[Any] = []
    at: Index
    cell: Index
    first: Index = 0
    for at in range(path.shape[0]):
        column: Candidates = trellis.columns[trellis.picks[at]]
        for cell in range(column.width):
            sums[same[column.states[cell]]] += cells[first + cell]
        first += column.width
        chosen.append(min(sums[same[path[at]]], 1.0))
        sums[same[path[at]]] = 0
        others: tuple[Any, ...] = ()
        for cell in range(column.width):
            state: Index = same[column.states[cell]]
            if sums[state] >= LEAST_ALTERNATIVE:
                others += ((tags[state], sums[state]),)
            sums[state] = 0
        if len(others) > 1:
            others = tuple(sorted(others, key=_PROBABILITY, reverse=True))
        alternatives.append(others)
    return chosen, alternatives


def put(items: list[Any], place: Index, item: Any) -> None:
    """Fill an empty place of a list from PyList_New, which is twice as fast as appending."""
    Py_INCREF(item)
    PyList_SET_ITEM(items, place, item)


def pause_collector() -> bool:
    """Hold off the garbage collector, which would otherwise take longer than the tagging.

    No Python code runs before it resumes, so no other thread can notice.
    """
    was_on = gc.isenabled()
    gc.disable()
    return was_on


def resume_collector(was_on: cython.bint) -> None:
    if was_on:
        gc.enable()


@cython.cfunc
def _document(words: list[Any], offsets: list[int]) -> Any:
    """Return `Document(words, offsets)`. Its constructor would take a fifth of a short call."""
    document = Document.__new__(Document)
    document.forms = column_of(words)
    is_short: cython.bint = len(offsets) == 2 and len(words) < len(_ONE_SENTENCE)
    document.offsets = _ONE_SENTENCE[len(words)] if is_short else np.array(offsets, np.int64)
    return document


@cython.cfunc
def _each_of(sentences: Any) -> Any:
    if isinstance(sentences, (str, bytes)):
        raise InputError("expected sentences of words, not one string. Use tag_text for raw text.")
    return iter(sentences)


@cython.cfunc
def _take(sentences: Any, enough: Index, words: list[Any]) -> list[int]:
    """Add an iterator's next sentences to `words` until there are `enough`; return the offsets."""
    offsets: list[int] = [0]
    for sentence in sentences:
        if type(sentence) is not list and (
            isinstance(sentence, (str, bytes)) or not np.iterable(sentence)
        ):
            raise InputError(
                f"expected a list of words, not {sentence!r:.40}. "
                "Split a string into words first, or use tag_text for raw text."
            )
        words.extend(sentence)
        offsets.append(len(words))
        if len(words) >= enough:
            break
    return offsets
