"""Checks on the arrays that are passed to the kernels, which check nothing themselves."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tagger.errors import InputError

Scores = NDArray[np.float64]
Indices = NDArray[np.int32]
Offsets = NDArray[np.int64]


class Cells(NamedTuple):
    """A trellis as arrays. A cell is one candidate of one position."""

    size: int
    """The number of states."""
    offsets: Offsets
    """(sequences + 1,): sequence i has the positions from `offsets[i]` up to `offsets[i + 1]`."""
    widths: Indices
    """(positions,): how many cells each has."""
    states: Indices
    """(cells,): rising within a position."""
    scores: Scores
    """(cells,)"""

    @classmethod
    def empty(cls, size: int, sequences: int, positions: int, cells: int) -> Self:
        offsets, widths = np.empty(sequences + 1, np.int64), np.empty(positions, np.int32)
        return cls(size, offsets, widths, np.empty(cells, np.int32), np.empty(cells))

    def positions(self) -> NDArray[np.intp]:
        """(cells,): the position of each."""
        return np.repeat(np.arange(len(self.widths)), self.widths)


def full_columns(scores: ArrayLike, lengths: ArrayLike | None) -> Cells:
    """Check the arguments of `Trellis.dense`. The states are listed once, for all positions."""
    table = as_scores("scores", scores, None, None)
    count, size = table.shape
    widths, states = np.full(count, size, np.int32), np.arange(size, dtype=np.int32)
    return Cells(size, as_offsets("lengths", lengths, count), widths, states, table.ravel())


def listed_columns(
    size: int, widths: ArrayLike, states: ArrayLike, scores: ArrayLike, lengths: ArrayLike | None
) -> Cells:
    """Check the arguments of `Trellis.of_candidates`."""
    states = as_indices("states", states, size)
    widths = np.diff(as_offsets("widths", widths, len(states))).astype(np.int32)
    offsets = as_offsets("lengths", lengths, len(widths))
    cells = Cells(size, offsets, widths, states, as_scores("scores", scores, len(states)))
    if (empty := np.flatnonzero(widths == 0)).size:
        raise InputError(f"position {empty[0]} has no candidates. Give it at least one.")
    owners = cells.positions()
    if (falls := np.flatnonzero(np.diff(owners * size + states) <= 0)).size:
        raise InputError(
            f"the candidates of position {owners[falls[0]]} repeat or are out of order. "
            "List each state once, lowest first."
        )
    return cells


def as_scores(name: str, values: ArrayLike, *shape: int | None) -> Scores:
    """Return log scores of the given shape, in which None is any size."""
    try:
        scores = np.asarray(values, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be a rectangular array of numbers: {error}") from None
    if scores.ndim != len(shape) or any(
        wanted not in (None, size) for wanted, size in zip(shape, scores.shape, strict=True)
    ):
        wanted = str(shape).replace("None", "any")
        raise InputError(f"{name} has shape {scores.shape}, but shape {wanted} is needed.")
    if scores.size and not scores.max() < np.inf:
        place = np.argwhere(~(scores < np.inf))[0].tolist()
        raise InputError(
            f"{name}{place} is {scores[tuple(place)]}. "
            "A log score is finite, or minus infinity for impossible."
        )
    return scores


def as_indices(name: str, values: ArrayLike, limit: int) -> Indices:
    """Return a flat array of whole numbers from 0 up to, but not including, `limit`."""
    indices = np.asarray(values)
    if indices.ndim != 1 or (indices.size and indices.dtype.kind not in "iu"):
        raise InputError(
            f"{name} must be a flat array of whole numbers, not {indices.dtype} {indices.shape}."
        )
    if indices.size and not 0 <= indices.min() <= indices.max() < limit:
        place = int(np.argmax((indices < 0) | (indices >= limit)))
        raise InputError(f"{name}[{place}] is {indices[place]}. Use 0 to {limit - 1}.")
    return np.ascontiguousarray(indices, dtype=np.int32)


def as_offsets(name: str, sizes: ArrayLike | None, total: int) -> Offsets:
    """Return where each part begins and the last ends, given their sizes. None is one part."""
    if sizes is None:
        return np.array([0, total], np.int64)
    parts = as_indices(name, sizes, total + 1)
    offsets = np.zeros(len(parts) + 1, dtype=np.int64)
    np.cumsum(parts, out=offsets[1:])
    if offsets[-1] != total:
        raise InputError(f"{name} add up to {offsets[-1]}, but must add up to {total}.")
    return offsets
