"""Keeping one huge score from spoiling the rest of a sequence.

A double has 16 digits. Once an outlier has added -1e18 to every path, the small differences
between paths are rounded away. But subtracting the same number from all of a position's scores
changes no path's rank or probability. So we subtract the best path's scores and decode again.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tagger.lattice import Paths, Trellis
from tagger.lattice.checks import Scores

LARGE = 1e6  # A total below this is exact to nine decimals.
LARGE_STEP = 1e3  # The log of any positive double is nearer to 0 than this.
MOST_ROUNDS = 25  # Each round deals with about 15 of a double's 300 orders of magnitude.


class ShiftedTrellis(NamedTuple):
    """A trellis from which the huge scores have been subtracted."""

    trellis: Trellis
    shifts: Scores
    """(sequences,): what to add to a total, to get that of the original."""


def has_outlier(totals: ArrayLike, lengths: ArrayLike) -> NDArray[np.bool_]:
    """Whether each sequence's total is larger than its length explains."""
    return np.asarray(np.abs(totals) > LARGE + np.multiply(LARGE_STEP, lengths))


def shift_scores(
    trellis: Trellis, affected: NDArray[np.bool_], decode: Callable[[Trellis], Paths]
) -> ShiftedTrellis:
    """Shift the scores of the `affected` sequences, repeatedly if one outlier hides another."""
    cells, lengths = trellis.arrays(), trellis.lengths()
    positions = cells.positions()
    sequences = np.repeat(np.arange(len(lengths)), lengths)
    paths = decode(trellis)
    for _ in range(MOST_ROUNDS):
        taken = cells.scores[cells.states == paths.states[positions]] * affected[sequences]
        scores = cells.scores - taken[positions]
        trellis = Trellis.of_candidates(cells.size, cells.widths, cells.states, scores, lengths)
        paths = decode(trellis)
        if not (affected & has_outlier(paths.scores, lengths)).any():
            break
    return ShiftedTrellis(trellis, np.bincount(sequences, taken, len(lengths)).astype(np.float64))
