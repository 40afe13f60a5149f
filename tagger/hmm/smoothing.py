"""Turning counts into probabilities that are never zero."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def laplace(counts: ArrayLike, alpha: float) -> NDArray[np.float64]:
    """(count + alpha) / (total + alpha × outcomes), with the outcomes along the last axis."""
    smoothed = np.asarray(counts, dtype=np.float64) + alpha
    return np.asarray(smoothed / smoothed.sum(axis=-1, keepdims=True))
