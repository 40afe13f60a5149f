# mypy: disable-error-code="valid-type, index, operator, attr-defined, misc, arg-type"
# mypy: disable-error-code="untyped-decorator, no-any-return"
"""Kernel: from the lattice's arrays to the lists that callers get."""

import dataclasses
import gc
from operator import itemgetter
from typing import Any

import cython
import numpy as np
from cython.cimports.cpython.list import PyList_New, PyList_SET_ITEM
from cython.cimports.cpython.ref import Py_INCREF

Index = cython.typedef(cython.Py_ssize_t)
Indices = cython.typedef(cython.const[cython.int][::1])
Offsets = cython.typedef(cython.const[cython.longlong][::1])

LEAST_ALTERNATIVE = cython.declare(cython.double, 0.01)
_CHANCE = itemgetter(1)


@cython.final
@cython.no_gc
@cython.cclass
@dataclasses.dataclass(frozen=True)
class Token:
    """A tagged word of a text: `source[start:end] == text`."""

    text: str
    start: cython.longlong
    end: cython.longlong
    tag: str


@cython.cfunc
@cython.inline
def _put(items: list[Any], place: Index, item: Any) -> cython.void:
    """Fill an empty place of a list from PyList_New, which is twice as fast as appending."""
    Py_INCREF(item)
    PyList_SET_ITEM(items, place, item)


@cython.final
@cython.cclass
class _Uncollected:
    """Holds off the garbage collector, which else would take longer than the tagging.

    No Python code runs inside, so no other thread can notice.
    """

    was_on: cython.bint

    def __enter__(self) -> None:
        self.was_on = gc.isenabled()
        gc.disable()

    def __exit__(self, *exception: Any) -> None:
        if self.was_on:
            gc.enable()


def names(states: Indices, tags: list[str]) -> list[str]:
    """Return the tag of each state."""
    result: list[str] = PyList_New(states.shape[0])
    at: Index
    for at in range(states.shape[0]):
        _put(result, at, tags[states[at]])
    return result


def sentences(
    states: Indices, offsets: Offsets, tags: list[str], words: list[Any] | None
) -> list[list[Any]]:
    """Return a list for each sentence: of its tags or, given the `words`, of (word, tag)."""
    result: list[list[Any]] = []
    sentence: Index
    at: Index
    with _Uncollected():
        for sentence in range(offsets.shape[0] - 1):
            first: Index = offsets[sentence]
            items: list[Any] = PyList_New(offsets[sentence + 1] - first)
            for at in range(first, offsets[sentence + 1]):
                tag = tags[states[at]]
                _put(items, at - first, tag if words is None else (words[at], tag))
            result.append(items)
    return result


def tokens(batch: Any, shift: Index, states: Indices, tags: list[str]) -> list[list[Token]]:
    """Return a list of tokens for each sentence of a batch cut from a text at `shift`."""
    words: list[str] = batch.words
    offsets: Offsets = batch.offsets
    starts: Offsets = batch.starts
    ends: Offsets = batch.ends
    result: list[list[Token]] = []
    sentence: Index
    at: Index
    with _Uncollected():
        for sentence in range(offsets.shape[0] - 1):
            first: Index = offsets[sentence]
            items: list[Token] = PyList_New(offsets[sentence + 1] - first)
            for at in range(first, offsets[sentence + 1]):
                token: Token = Token.__new__(Token)
                token.text, token.tag = words[at], tags[states[at]]
                token.start, token.end = shift + starts[at], shift + ends[at]
                _put(items, at - first, token)
            result.append(items)
    return result


def chances(
    trellis: Any, cells: cython.const[cython.double][::1], path: Indices, tags: list[str]
) -> tuple[list[float], list[tuple[tuple[str, float], ...]]]:
    """Return the probability of each tag on `path`, and of its alternatives.

    `cells` has the probability of each cell of the unrolled `trellis`. States that share a tag
    are added up.
    """
    bounds: Offsets = np.append(0, trellis.widths.cumsum())
    states: Indices = trellis.states
    firsts: dict[str, int] = {}
    same: Indices = np.array([firsts.setdefault(tags[n], n) for n in range(len(tags))], np.int32)
    sums: cython.double[::1] = np.zeros(len(tags))
    chosen: list[float] = []
    alternatives: list[Any] = []
    at: Index
    cell: Index
    for at in range(path.shape[0]):
        for cell in range(bounds[at], bounds[at + 1]):
            sums[same[states[cell]]] += cells[cell]
        chosen.append(min(sums[same[path[at]]], 1.0))
        sums[same[path[at]]] = 0
        others: tuple[Any, ...] = ()
        for cell in range(bounds[at], bounds[at + 1]):
            state: Index = same[states[cell]]
            if sums[state] >= LEAST_ALTERNATIVE:
                others += ((tags[state], sums[state]),)
            sums[state] = 0
        if len(others) > 1:
            others = tuple(sorted(others, key=_CHANCE, reverse=True))
        alternatives.append(others)
    return chosen, alternatives
