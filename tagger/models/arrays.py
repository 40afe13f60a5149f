"""Tables that grow."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def grown(array: NDArray[Any], rows: int) -> NDArray[Any]:
    """Return a longer copy, so that a thread that is reading the old array is not disturbed.

    The new rows are left untouched, and take no memory until they are written.
    """
    result = np.empty((rows, *array.shape[1:]), array.dtype)
    result[: len(array)] = array
    return result
