"""Keeping one huge score from spoiling the rest of a sequence.

A double has 16 digits. Once a wild reading has added -1e18 to every path, the small differences
between paths are rounded away. But subtracting the same number from all of a position's scores
changes no path's rank or probability. So subtract those of the best path, and ask again.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tagger.lattice import Paths, Trellis
from tagger.lattice.checks import Scores

LARGE = 1e6  # a total below this is exact to nine decimals
LARGE_STEP = 1e3  # the log of any positive double is nearer to 0
MOST_ROUNDS = 25  # each uncovers about 15 more of a double's 300 orders of magnitude


class Levelled(NamedTuple):
    """A trellis whose best paths have modest scores."""

    trellis: Trellis
    shifts: Scores
    """(sequences,): what to add to a total, to get that of the original."""


def is_swamped(totals: ArrayLike, lengths: ArrayLike) -> NDArray[np.bool_]:
    """Whether each sequence's total is larger than its length explains."""
    return np.asarray(np.abs(totals) > LARGE + np.multiply(LARGE_STEP, lengths))


def level(
    trellis: Trellis, swamped: NDArray[np.bool_], decode: Callable[[Trellis], Paths]
) -> Levelled:
    """Level the `swamped` sequences. A huge score may hide a lesser one, so it can take rounds."""
    cells, lengths = trellis.arrays(), trellis.lengths()
    positions = cells.positions()
    sequences = np.repeat(np.arange(len(lengths)), lengths)
    paths = decode(trellis)
    for _ in range(MOST_ROUNDS):
        taken = cells.scores[cells.states == paths.states[positions]] * swamped[sequences]
        scores = cells.scores - taken[positions]
        trellis = Trellis.of_candidates(cells.size, cells.widths, cells.states, scores, lengths)
        paths = decode(trellis)
        if not (swamped & is_swamped(paths.scores, lengths)).any():
            break
    return Levelled(trellis, np.bincount(sequences, taken, len(lengths)).astype(np.float64))
