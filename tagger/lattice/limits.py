# mypy: disable-error-code="attr-defined, index, no-any-return, operator, untyped-decorator"
# mypy: disable-error-code="valid-type"
"""Kernel: limit the states that some positions of a trellis may take."""

from typing import Any

import cython
from cython.cimports.libc.string import memcpy
from cython.cimports.tagger.lattice.trellis import Candidates, Index, Trellis, new_trellis


def limited(trellis: Trellis, limits: list[Any]) -> Trellis:
    """Return the trellis with only the candidates that `limits` allows.

    `limits` has an entry for each position: None for any state, or a tuple of rising states.
    If it allows none of a position's candidates, the allowed states replace them, all scoring 0.
    """
    if len(limits) != trellis.positions:
        raise ValueError(f"there are {len(limits)} limits for {trellis.positions} positions")
    cells: Index = 0
    at: Index
    for at in range(trellis.positions):
        if limits[at] is not None and not _fits(trellis.columns[trellis.picks[at]], limits[at]):
            cells += len(limits[at])
    if not cells:
        return trellis

    result: Trellis = new_trellis(trellis.size, trellis.sequences, trellis.positions, cells)
    result.owner = trellis
    memcpy(result.offsets, trellis.offsets, (trellis.sequences + 1) * cython.sizeof(Index))
    used: Index = 0
    for at in range(trellis.positions):
        column: Candidates = trellis.columns[trellis.picks[at]]
        if limits[at] is not None and not _fits(column, limits[at]):
            states: cython.p_int = result.states + used
            scores: cython.p_double = result.scores + used
            width: cython.int = _copy_allowed(column, limits[at], trellis.size, states, scores)
            column = Candidates(width, states, scores)
            used += width
        result.columns[at] = column
    return result


@cython.cfunc
@cython.inline
def _fits(column: Candidates, allowed: tuple[int, ...]) -> cython.bint:
    """Whether every candidate is allowed. Both lists rise, so one pass is enough."""
    cell: cython.int = 0
    state: cython.int
    for state in allowed:
        cell += cell < column.width and column.states[cell] == state
    return cell == column.width


@cython.cfunc
def _copy_allowed(
    column: Candidates,
    allowed: tuple[int, ...],
    size: cython.int,
    states: cython.p_int,
    scores: cython.p_double,
) -> cython.int:
    """Write the candidates that are allowed, or else the allowed states, and count them."""
    if not allowed or min(allowed) < 0 or max(allowed) >= size:
        raise ValueError(f"the limit {allowed} does not name states below {size}")
    width: cython.int = 0
    cell: cython.int
    for cell in range(column.width):
        if column.states[cell] in allowed:
            states[width], scores[width] = column.states[cell], column.scores[cell]
            width += 1
    if width:
        return width
    for cell in range(len(allowed)):
        states[cell], scores[cell] = allowed[cell], 0
    return len(allowed)
