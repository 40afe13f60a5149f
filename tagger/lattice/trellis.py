"""Kernel: the states that each position may take, and their scores."""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython.cimports.cpython.buffer import PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from cython.cimports.cpython.bytes import PyBytes_FromStringAndSize
from cython.cimports.libc.string import memcpy
from cython.cimports.tagger.lattice.trellis import Candidates, Index, Sequence, Sizes

from tagger.lattice import checks


class Trellis:
    """A batch of sequences, in which each position has a column of scored candidate states.

    Kernels fill one from `new_trellis`. Python calls `dense` or `of_candidates`.
    """

    size: int
    sequences: int
    positions: int

    @staticmethod
    def dense(scores: Any, lengths: Any = None) -> Trellis:
        """Make every state a candidate, from `scores` of shape (position, state).

        `lengths` cuts the positions into sequences. None is one sequence.
        """
        return _of_cells(checks.full_columns(scores, lengths), True)

    @staticmethod
    def of_candidates(
        size: int, widths: Any, states: Any, scores: Any, lengths: Any = None
    ) -> Trellis:
        """Give position t the next `widths[t]` of the flat `states` and `scores`."""
        return _of_cells(checks.listed_columns(size, widths, states, scores, lengths), False)

    def take(self, positions: Any, offsets: Any) -> Trellis:
        """The columns at `positions`, as sequences that begin at `offsets`. Neither is checked.

        Positions may share a column, as the occurrences of one symbol do.
        """
        positions = np.ascontiguousarray(positions, np.int32)
        wanted: cython.p_const_int = cython.cast(cython.p_const_int, address(positions))
        # Forward-backward prepares each column, so a short text must not bring a whole vocabulary.
        shares: cython.bint = self.positions == self.distinct < len(positions)
        copied: Index = 0 if shares else len(positions)
        taken: Trellis = new_trellis(self.size, len(offsets) - 1, copied, 0)
        _set_offsets(taken, offsets)
        taken.owner = self, positions
        position: Index
        for position in range(copied):
            taken.columns[position] = self.columns[self.picks[wanted[position]]]
        if shares:
            taken.columns, taken.distinct = self.columns, self.distinct
            taken.picks, taken.positions = wanted, len(positions)
        return taken

    def sequence(self, number: int) -> Trellis:
        """One of the sequences, alone."""
        at: Index = range(self.sequences)[number]
        positions = np.arange(self.offsets[at], self.offsets[at + 1])
        return self.take(positions, [0, len(positions)])

    def lengths(self) -> Any:
        """The number of positions in each sequence."""
        lengths = np.empty(self.sequences, np.intp)
        items: cython.pointer[Index] = cython.cast(cython.pointer[Index], address(lengths))
        number: Index
        for number in range(self.sequences):
            items[number] = self.at(number).length
        return lengths

    def distinct_columns(self) -> tuple[Trellis, Any]:
        """A trellis in which no positions share a column, and what this one takes from it."""
        return self.owner if self.distinct < self.positions else (self, np.arange(self.positions))

    def arrays(self) -> checks.Cells:
        """A copy of the candidates, position after position."""
        cells = checks.Cells.empty(self.size, self.sequences, self.positions, self.measure(1).cells)
        memcpy(address(cells.offsets), self.offsets, cells.offsets.nbytes)
        widths: cython.p_int = cython.cast(cython.p_int, address(cells.widths))
        states: cython.p_int = cython.cast(cython.p_int, address(cells.states))
        scores: cython.p_double = cython.cast(cython.p_double, address(cells.scores))
        position: Index
        for position in range(self.positions):
            column: Candidates = self.columns[self.picks[position]]
            widths[position] = column.width
            memcpy(states, column.states, column.width * cython.sizeof(cython.int))
            memcpy(scores, column.scores, column.width * cython.sizeof(cython.double))
            states += column.width
            scores += column.width
        return cells

    def __reduce__(self) -> tuple[Any, ...]:
        return _of_cells, (self.arrays(), False)

    def at(self, number: Index) -> Sequence:
        first: Index = self.offsets[number]
        return Sequence(self.offsets[number + 1] - first, self.columns, self.picks + first)

    def measure(self, order: cython.int) -> Sizes:
        sizes: Sizes = Sizes(0, 2, 1, 0)
        number: Index
        position: Index
        for number in range(self.sequences):
            sequence: Sequence = self.at(number)
            nodes: Index = 2
            lanes: Index = 1
            for position in range(sequence.length):
                width: Index = sequence.columns[sequence.picks[position]].width
                sizes.cells += width
                nodes += lanes * width
                sizes.widest = max(sizes.widest, lanes * width)
                lanes = width if order == 2 else 1
            sizes.longest = max(sizes.longest, sequence.length)
            sizes.nodes = max(sizes.nodes, nodes)
        return sizes


def new_trellis(size: cython.int, sequences: Index, positions: Index, cells: Index) -> Trellis:
    """Room for `cells` candidates. The caller fills `offsets` and `columns`."""
    trellis: Trellis = Trellis.__new__(Trellis)
    trellis.size, trellis.sequences = size, sequences
    trellis.positions = trellis.distinct = positions
    trellis.memory = allocate(
        cells * (cython.sizeof(cython.double) + cython.sizeof(cython.int))
        + positions * (cython.sizeof(Candidates) + cython.sizeof(cython.int))
        + (sequences + 1) * cython.sizeof(Index)
    )
    trellis.scores = cython.cast(cython.p_double, address(trellis.memory))
    trellis.columns = cython.cast(cython.pointer[Candidates], trellis.scores + cells)
    trellis.offsets = cython.cast(cython.pointer[Index], trellis.columns + positions)
    trellis.states = cython.cast(cython.p_int, trellis.offsets + sequences + 1)
    picks: cython.p_int = trellis.states + cells
    position: Index
    for position in range(positions):
        picks[position] = position
    trellis.picks = picks
    return trellis


def allocate(size: Index) -> object:
    """An object with `size` bytes at its `address`.

    Bytes are the quickest to get, but NumPy asks for huge pages, which are far quicker to fill.
    """
    if size < 1 << 20:
        return PyBytes_FromStringAndSize(cython.NULL, size)
    return np.empty(size, np.uint8)


def address(array: object) -> cython.p_void:
    """Where a contiguous array's items are, for as long as the array lives."""
    view = cython.declare(cython.Py_buffer)
    PyObject_GetBuffer(array, cython.address(view), PyBUF_SIMPLE)
    items: cython.p_void = view.buf
    PyBuffer_Release(cython.address(view))
    return items


def _of_cells(cells: Any, full: cython.bint) -> Trellis:
    """Point into checked arrays. Full columns all share one list of states."""
    trellis: Trellis = new_trellis(cells.size, len(cells.offsets) - 1, len(cells.widths), 0)
    _set_offsets(trellis, cells.offsets)
    trellis.owner = cells
    widths: cython.p_int = cython.cast(cython.p_int, address(cells.widths))
    states: cython.p_int = cython.cast(cython.p_int, address(cells.states))
    scores: cython.p_double = cython.cast(cython.p_double, address(cells.scores))
    position: Index
    for position in range(trellis.positions):
        trellis.columns[position] = Candidates(widths[position], states, scores)
        states += 0 if full else widths[position]
        scores += widths[position]
    return trellis


@cython.cfunc
def _set_offsets(trellis: Trellis, offsets: Any) -> None:
    offsets = np.ascontiguousarray(offsets, np.intp)
    memcpy(trellis.offsets, address(offsets), offsets.nbytes)
