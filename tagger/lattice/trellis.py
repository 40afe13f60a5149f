"""The states that each position may take, and their scores."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from tagger.errors import InputError
from tagger.lattice import _layout
from tagger.lattice.checks import Indices, Offsets, Scores, as_indices, as_offsets, as_scores


class Trellis(NamedTuple):
    """A batch of sequences, in which each position has a column of scored candidate states.

    Positions may share a column, as the tokens of one word do. `dense` and `of_candidates` check
    their input; whoever calls the plain constructor vouches for the arrays.
    """

    size: int
    """The number of states."""
    offsets: Offsets
    """(sequences + 1,): sequence i has the positions from `offsets[i]` up to `offsets[i + 1]`."""
    columns: Indices
    """(positions,): the column of each position."""
    bounds: Offsets
    """(columns + 1,): column j has the cells from `bounds[j]` up to `bounds[j + 1]`."""
    states: Indices
    """(cells,): each cell's state, rising within a column. Empty if all columns are full."""
    scores: Scores
    """(cells,)"""

    @classmethod
    def dense(
        cls, scores: ArrayLike, lengths: ArrayLike | None = None, columns: ArrayLike | None = None
    ) -> Self:
        """Make every state a candidate, from `scores` of shape (position, state).

        `lengths` cuts the positions into sequences. With `columns`, position t takes the scores
        in `scores[columns[t]]`.
        """
        table = as_scores("scores", scores, None, None)
        count, size = table.shape
        bounds = np.arange(count + 1, dtype=np.int64) * size
        placed = _place(count, lengths, columns)
        return cls(size, *placed, bounds, np.empty(0, np.int32), table.ravel())

    @classmethod
    def of_candidates(
        cls,
        size: int,
        widths: ArrayLike,
        states: ArrayLike,
        scores: ArrayLike,
        lengths: ArrayLike | None = None,
        columns: ArrayLike | None = None,
    ) -> Self:
        """Give column j the next `widths[j]` of the flat `states` and `scores`."""
        states = as_indices("states", states, size)
        bounds = as_offsets("widths", widths, len(states))
        owners = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
        if (empty := np.flatnonzero(np.diff(bounds) == 0)).size:
            raise InputError(f"position {empty[0]} has no candidates. Give it at least one.")
        if (falls := np.flatnonzero(np.diff(owners * size + states) <= 0)).size:
            raise InputError(
                f"the candidates of position {owners[falls[0]]} repeat or are out of order. "
                "List each state once, lowest first."
            )
        placed = _place(len(bounds) - 1, lengths, columns)
        return cls(size, *placed, bounds, states, as_scores("scores", scores, len(states)))

    def unrolled(self) -> Self:
        """Return the same trellis with a column of its own, and explicit states, per position."""
        columns = np.arange(len(self.columns), dtype=np.int32)
        return type(self)(self.size, self.offsets, columns, *_layout.unroll(self))


def _place(
    count: int, lengths: ArrayLike | None, columns: ArrayLike | None
) -> tuple[Offsets, Indices]:
    if columns is None:
        columns = np.arange(count, dtype=np.int32)
    else:
        columns = as_indices("columns", columns, count)
    return as_offsets("lengths", lengths, len(columns)), columns
