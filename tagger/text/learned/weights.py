# mypy: disable-error-code="attr-defined, index, no-any-return, operator, valid-type"
"""Kernel: the features that templates make of a table of traits, and the sums of their weights."""

import cython
import numpy as np
from cython.cimports.libc.math import sqrt
from cython.cimports.tagger.hashing import Key, KeyTable
from numpy.typing import NDArray

Index = cython.typedef(cython.Py_ssize_t)

TEMPLATE_SIZE = 3
"""The most traits that one template joins."""

# Odd numbers with no pattern. Saved models depend on them.
_FACTORS = cython.declare(
    Key[4], [0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0xFF51AFD7ED558CCD, 0xC4CEB9FE1A85EC53]
)


def feature_numbers(
    traits: cython.const[cython.uint][:, ::1],
    places: cython.const[cython.longlong][::1],
    firsts: cython.const[cython.longlong][::1],
    limits: cython.const[cython.longlong][::1],
    wanted: cython.const[cython.longlong][:, ::1],
    templates: cython.const[cython.longlong][:, ::1],
    table: KeyTable,
    grows: cython.bint,
) -> NDArray[np.int32]:
    """(places, templates): each feature's number in `table`, from 1, or 0 if it is not there.

    A place is a row of `traits`, and sees the rows from its first up to its limit. `wanted` is
    (values, 2): how many rows on each value is, and its column. `templates` is (templates,
    TEMPLATE_SIZE): the values that each joins, from 1, or 0 for none.
    """
    result = np.empty((len(places), len(templates)), np.int32)
    numbers: cython.int[:, ::1] = result
    values: Key[::1] = np.zeros(len(wanted) + 1, np.uint64)
    place: Index
    value: Index
    template: Index
    for place in range(len(places)):
        for value in range(wanted.shape[0]):
            row: Index = places[place] + wanted[value, 0]
            is_seen: cython.bint = firsts[place] <= row < limits[place]
            values[value + 1] = (
                traits[row, wanted[value, 1]] + cython.cast(Key, 1) if is_seen else 0
            )
        for template in range(templates.shape[0]):
            key: Key = (
                _FACTORS[0] * values[templates[template, 0]]
                + _FACTORS[1] * values[templates[template, 1]]
                + _FACTORS[2] * values[templates[template, 2]]
                + _FACTORS[3] * template
            )
            numbers[place, template] = 1 + (table.add(key) if grows else table.find(key))
    return result


def numbered_keys(table: KeyTable) -> NDArray[np.uint64]:
    """The keys of a table, in the order of their numbers."""
    result = np.empty(table.count, np.uint64)
    keys: Key[::1] = result
    place: Index
    for place in range(cython.cast(Index, 1) << (64 - table.shift)):
        if table.slots[place].number:
            keys[table.slots[place].number - 1] = table.slots[place].key
    return result


def add_weights(
    numbers: cython.const[cython.int][:, ::1],
    weights: cython.const[cython.float][:, ::1],
    scores: cython.double[:, ::1],
) -> None:
    """Add to each place's `scores` the `weights` of its features."""
    place: Index
    template: Index
    outcome: Index
    for place in range(numbers.shape[0]):
        for outcome in range(weights.shape[1]):
            total: cython.float = 0
            for template in range(numbers.shape[1]):
                total += weights[numbers[place, template], outcome]
            scores[place, outcome] += total


def descend(
    numbers: cython.const[cython.int][:, ::1],
    gradients: cython.const[cython.double][:, ::1],
    rate: cython.double,
    weights: cython.float[:, ::1],
    squares: cython.float[:, ::1],
) -> None:
    """One AdaGrad step for each place. `squares` sums each weight's squared gradients."""
    place: Index
    template: Index
    outcome: Index
    for place in range(numbers.shape[0]):
        for outcome in range(weights.shape[1]):
            gradient: cython.double = gradients[place, outcome]
            if abs(gradient) < 0.002:  # most places are soon this sure, and teach nothing
                continue
            for template in range(numbers.shape[1]):
                if feature := numbers[place, template]:
                    squares[feature, outcome] += gradient * gradient
                    weights[feature, outcome] -= rate * gradient / sqrt(squares[feature, outcome])
