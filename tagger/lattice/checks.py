"""Checks on arrays bound for the kernels, which check nothing themselves."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tagger.errors import InputError

Scores = NDArray[np.float64]
Indices = NDArray[np.int32]
Offsets = NDArray[np.int64]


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
    parts = as_indices(name, [total] if sizes is None else sizes, total + 1)
    offsets = np.zeros(len(parts) + 1, dtype=np.int64)
    np.cumsum(parts, out=offsets[1:])
    if offsets[-1] != total:
        raise InputError(f"{name} add up to {offsets[-1]}, but must add up to {total}.")
    return offsets
