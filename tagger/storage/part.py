"""What one part of a model saves, and the checks that it makes as it loads."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

_END = "\0"  # This ends each string of a packed array. No input holds it.


class TooNew(Exception):
    """Raised while loading, with the name of what a later version wrote."""


class Part(NamedTuple):
    """One part of a model as plain data. Its class has the methods `saved()` and `load(part)`.

    It holds all that decides the answers, settings and templates included. Kernels check no
    index, so `load` checks everything. Any built-in exception there means a damaged file.
    """

    fields: dict[str, Any]
    """Anything that JSON can hold. Give a field that is added later a default."""
    arrays: Mapping[str, NDArray[Any]] = {}
    version: int = 1

    def expect(self, name: str, version: int) -> None:
        """Refuse a part that a later release wrote."""
        if self.version > version:
            raise TooNew(f"version {self.version} of its {name}")

    def array(
        self, name: str, dtype: DTypeLike, *shape: int | None, below: int | None = None
    ) -> NDArray[Any]:
        """Return a checked array. None in `shape` is any size. Indices must be under `below`."""
        array = self.arrays[name]
        fits = array.ndim == len(shape) and all(
            wanted in (None, size) for wanted, size in zip(shape, array.shape, strict=True)
        )
        require(fits, f"{name} has shape {array.shape}, not {shape}")
        require(array.dtype == dtype, f"{name} holds {array.dtype}, not {np.dtype(dtype)}")
        if array.dtype.kind == "f":
            require(np.isfinite(array).all(), f"{name} is not finite")
        if below is not None and array.size:
            require(array.min() >= 0 and array.max() < below, f"{name} is out of range")
        return array

    def bounds(self, name: str, rows: int | None, cells: int) -> NDArray[np.int64]:
        """Undo `widths`: return where each row begins, and then where the last one ends."""
        stored = self.array(name, np.uint16, rows)
        bounds = np.zeros(len(stored) + 1, np.int64)
        np.cumsum(stored, out=bounds[1:])
        require(bounds[-1] == cells, f"{name} does not add up")
        return bounds

    def strings(self, name: str) -> list[str]:
        """Return the strings that `packed` made an array of."""
        return self.array(name, np.uint8, None).tobytes().decode().split(_END)[:-1]


def widths(bounds: NDArray[np.int64]) -> NDArray[np.uint16]:
    """Return the length of each row, which compresses better than its offset does."""
    return np.diff(bounds).astype(np.uint16)


def packed(strings: Iterable[str]) -> NDArray[np.uint8]:
    """Join many strings into one array, which need not be decoded until they are wanted."""
    text = _END.join([*(string.replace(_END, "\ufffd") for string in strings), ""])
    return np.frombuffer(text.encode(), np.uint8)


def require(condition: object, fault: str) -> None:
    """Reject the file being loaded unless `condition` holds."""
    if not condition:
        raise ValueError(fault)


def are_states(values: list[Any], size: int) -> bool:
    """Whether these are whole numbers below `size`, in rising order."""
    is_whole = all(type(value) is int and 0 <= value < size for value in values)
    return is_whole and values == sorted(set(values))


def joined(first: Part, *others: Part) -> Part:
    """Return one part with the fields and arrays of several, and the version of the first."""
    parts = first, *others
    fields = {name: value for part in parts for name, value in part.fields.items()}
    arrays = {name: array for part in parts for name, array in part.arrays.items()}
    return Part(fields, arrays, first.version)
