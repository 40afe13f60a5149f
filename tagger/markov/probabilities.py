"""Checking and re-estimating tables of probabilities, in which each row is a distribution."""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tagger.errors import InputError
from tagger.hmm.smoothing import laplace
from tagger.lattice.checks import Scores

SUM_TOLERANCE = 1e-5  # This admits rows that were normalised in single precision.


def as_numbers(name: str, values: ArrayLike, *shape: int | None, copy: bool = True) -> Scores:
    """Return a read-only array of finite numbers. None in `shape` stands for any size but 0."""
    try:
        numbers = np.array(values, dtype=np.float64, order="C", copy=copy or None).view()
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be a rectangular array of numbers: {error}") from None
    if numbers.ndim != len(shape) or not all(
        size and wanted in (None, size) for wanted, size in zip(shape, numbers.shape, strict=True)
    ):
        wanted = str(shape).replace("None", "1 or more")
        raise InputError(f"{name} has shape {numbers.shape}, but shape {wanted} is needed.")
    require_all(name, numbers, np.isfinite(numbers), "Give a finite number.")
    numbers.flags.writeable = False
    return numbers


def as_probabilities(name: str, values: ArrayLike, *shape: int | None) -> Scores:
    """Like `as_numbers`, for distributions along the last axis."""
    table = as_numbers(name, values, *shape)
    require_all(name, table, table >= 0, "Give a probability, not a logarithm.")
    require_unit_sums(name, table.sum(axis=-1))
    return table


def require_all(name: str, values: Scores, valid: ArrayLike, remedy: str) -> None:
    """Raise an error that names the first of `values` for which `valid` is false."""
    if not np.all(valid):
        place = np.argwhere(np.logical_not(valid))[0].tolist()
        raise InputError(f"{name}{place} is {values[tuple(place)]}. {remedy}")


def require_unit_sums(name: str, sums: Scores) -> None:
    """Raise an error that names the first row whose sum is not 1."""
    if (wrong := np.flatnonzero(abs(sums - 1) > SUM_TOLERANCE)).size:
        place = f"row {wrong[0]} of {name}" if sums.ndim else name
        raise InputError(f"{place} sums to {sums.flat[wrong[0]]:.6g}, not 1. Divide it by its sum.")


def require_count(name: str, value: object, least: int = 1) -> None:
    """Check an option that counts something."""
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} is {value!r}. Give a whole number of at least {least}.")


def require_amount(name: str, value: float) -> None:
    """Check an option that measures something."""
    if not isinstance(value, Real) or not 0 <= value < math.inf:
        raise InputError(f"{name} is {value!r}. Give a finite number of at least 0.")


def logarithm(probabilities: Scores) -> Scores:
    """Natural logs, with minus infinity for zero."""
    with np.errstate(divide="ignore"):
        return np.log(probabilities)


def reestimate(counts: NDArray[Any], alpha: float, previous: Scores) -> Scores:
    """Add `alpha` to counts, and normalize each row.

    What is zero in `previous` stays zero, and a row without counts is taken from `previous`.
    """
    visited = counts.any(axis=-1)
    table = previous.copy()
    seen = counts[visited]
    smoothed = laplace(seen, seen.sum(axis=-1, keepdims=True), seen.shape[-1], alpha)
    table[visited] = smoothed * (previous[visited] > 0)
    table /= table.sum(axis=-1, keepdims=True)
    return table
