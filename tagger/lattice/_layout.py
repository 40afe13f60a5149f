# mypy: disable-error-code="valid-type, index, operator, attr-defined, misc, arg-type"
# mypy: disable-error-code="untyped-decorator, no-any-return"
"""Kernel: single passes over a trellis that measure or rearrange it."""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY

Index = cython.typedef(cython.Py_ssize_t)
Scores = cython.typedef(cython.const[cython.double][::1])
Indices = cython.typedef(cython.const[cython.int][::1])
Offsets = cython.typedef(cython.const[cython.longlong][::1])


def measure(
    offsets: Offsets, columns: Indices, bounds: Offsets, order: cython.int
) -> tuple[int, int, int, int]:
    """Return the most positions in a sequence, nodes in a sequence, nodes at one position, and
    the number of candidates in the whole batch. A node is a candidate, or at order 2 a pair.
    """
    longest: Index = 0
    most: Index = 0
    widest: Index = 1
    cells: Index = 0
    sequence: Index
    position: Index
    for sequence in range(offsets.shape[0] - 1):
        nodes: Index = 2  # the start and the end
        lanes: Index = 1
        for position in range(offsets[sequence], offsets[sequence + 1]):
            width: Index = bounds[columns[position] + 1] - bounds[columns[position]]
            cells += width
            nodes += lanes * width
            widest = max(widest, lanes * width)
            lanes = width if order == 2 else 1
        longest = max(longest, offsets[sequence + 1] - offsets[sequence])
        most = max(most, nodes)
    return longest, most, widest, cells


def unroll(trellis: Any) -> tuple[Any, Any, Any]:
    """Return the bounds, states and scores that give each position a column of its own."""
    columns: Indices = trellis.columns
    bounds: Offsets = trellis.bounds
    states: Indices = trellis.states
    scores: Scores = trellis.scores
    cells = measure(trellis.offsets, columns, bounds, 1)[3]
    result = np.zeros(len(columns) + 1, np.int64), np.empty(cells, np.int32), np.empty(cells)
    new_bounds: cython.longlong[::1] = result[0]
    new_states: cython.int[::1] = result[1]
    new_scores: cython.double[::1] = result[2]
    filled: Index = 0
    position: Index
    cell: Index
    for position in range(columns.shape[0]):
        first: Index = bounds[columns[position]]
        for cell in range(first, bounds[columns[position] + 1]):
            new_states[filled] = states[cell] if states.shape[0] else cell - first
            new_scores[filled] = scores[cell]
            filled += 1
        new_bounds[position + 1] = filled
    return result


def rescale(bounds: Offsets, scores: Scores) -> tuple[Any, Any]:
    """Return exp(score - peak) for each cell, and each column's peak: its best score."""
    result = np.empty(bounds[bounds.shape[0] - 1]), np.empty(bounds.shape[0] - 1)
    shifted: cython.double[::1] = result[0]
    peaks: cython.double[::1] = result[1]
    column: Index
    cell: Index
    with cython.nogil:
        for column in range(peaks.shape[0]):
            peak: cython.double = -INFINITY
            for cell in range(bounds[column], bounds[column + 1]):
                peak = max(peak, scores[cell])
            peaks[column] = peak if peak > -INFINITY else 0
            for cell in range(bounds[column], bounds[column + 1]):
                shifted[cell] = scores[cell] - peaks[column]
    np.exp(result[0], out=result[0])
    return result
