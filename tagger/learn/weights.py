# mypy: disable-error-code="attr-defined, has-type, index, no-any-return, operator, valid-type"
# mypy: disable-error-code="untyped-decorator"
"""Kernel: the weights of a log-linear model, stored by feature hashing.

All weights lie in one array of bytes. A feature's key is hashed to a *slot* in that array, and the
bytes from there on are the feature's *row*: a weight for each column, such as each tag. Rows
overlap. Few columns matter to most features, so the overlap costs little accuracy, and there is no
index to store or search. A saved weight is a whole number, which counts in units of `step`.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import expf
from cython.cimports.libc.string import memcpy
from cython.cimports.tagger.hashing import Key, prefetch
from cython.cimports.tagger.learn.optimizer import AdaGrad, Dropout
from cython.cimports.tagger.learn.weights import BLOCK, DOUBLE_BLOCK, MOST_FEATURES, Features

Index = cython.typedef(cython.Py_ssize_t)
Int = cython.typedef(cython.int)
Example = cython.typedef(cython.pointer[cython.const[Features]])

STEP = 0.03125  # what a saved weight of 1 adds to a log score, unless a model says otherwise
LOWEST_GAP = cython.declare(cython.float, -12)  # A score this far below the best has probability 0.


class HashedWeights:
    """Scores features by their keys, and after `start_training` also learns."""

    def __init__(
        self, array: Any, width: int, slots: int, multiplier: int = 1, step: float = STEP
    ) -> None:
        """`array` holds rows of up to `width` weights, which begin in its first `slots` bytes.

        A key is multiplied by `multiplier` before its high bits choose its slot. Saved weights
        depend on both `slots` and `multiplier`.
        """
        if not 0 < slots <= len(array) - width - BLOCK + 1 or len(array) >= 2**31:
            raise ValueError("the weights are too few or too many")
        view: cython.const[cython.schar][::1] = array
        self.array, self.bytes = array, cython.address(view[0])
        self.slot_count, self.multiplier = slots, multiplier
        self.step = self.unit = step

    def start_training(
        self, damping: float, negligible: float, dropout: float, seed: int = 0
    ) -> None:
        """Go on from the present weights, changing the array in place. Set `optimizer.rate` next.

        optimizer.py explains the arguments.
        """
        self.optimizer = AdaGrad(self.array * np.float32(self.step), damping, negligible)
        self.optimizer.round_into(self.array, self.step)
        self.dropout = Dropout(dropout, seed)
        self.unit = self.step / (1 - dropout)  # so that `scores` are as large as without dropout

    def slots_of(self, keys: Any) -> Any:
        """The slot of each key, for a Python caller."""
        given: cython.const[Key][::1] = np.asarray(keys, np.uint64)
        result = np.empty(len(given), np.int32)
        slots: Int[::1] = result
        if len(given):
            self.locate(cython.address(given[0]), len(given), 0, cython.address(slots[0]))
        return result

    def locate(
        self,
        keys: cython.pointer[cython.const[Key]],
        count: Int,
        last_column: Int,
        slots: cython.p_int,
    ) -> None:
        """Write each key's slot, and prefetch its row at the first column and at `last_column`.

        Waiting for memory is the main cost of scoring, so do other work before reading the rows.
        """
        number: Index
        for number in range(count):
            slot: Index = (keys[number] * self.multiplier >> 32) * self.slot_count >> 32
            slots[number] = slot
            prefetch(self.bytes + slot)
            prefetch(self.bytes + slot + last_column)

    def add_rows(
        self, slots: cython.p_const_int, count: Int, first: Int, columns: Int, sums: cython.p_short
    ) -> None:
        """Sum the rows at `slots` in `columns` columns, starting at `first`, in units of `step`.

        `sums` needs room for `columns` rounded up to a multiple of BLOCK.
        """
        done: Index = 0
        while columns - done > BLOCK:
            _add_block(self.bytes + first + done, slots, count, DOUBLE_BLOCK, sums + done)
            done += DOUBLE_BLOCK
        if done < columns:
            _add_block(self.bytes + first + done, slots, count, BLOCK, sums + done)

    def drop(self, slots: cython.p_int, count: Int) -> int:
        """In training, leave out some of the slots. Return how many remain."""
        return count if self.dropout is None else self.dropout.drop(slots, count)

    # The methods below do the same for a `Features`, and give scores as natural logs.

    def prepare(self, features: cython.pointer[Features]) -> None:
        """Find the features' slots, and in training drop some. Call this before the next three."""
        self.locate(features.keys, features.count, 0, features.slots)
        features.count = self.drop(features.slots, features.count)

    def score(self, features: Example, column: Int) -> float:
        """The sum of the features' weights in one column."""
        total: Int = 0
        number: Index
        for number in range(features.count):
            total += self.bytes[features.slots[number] + column]
        return total * self.unit

    def scores(self, features: Example, first: Int, columns: Int, out: cython.p_float) -> None:
        """Write the `score` of each of `columns` columns, starting at the column `first`."""
        sums = cython.declare(cython.short[DOUBLE_BLOCK])
        done: Int = 0
        column: Index
        while done < columns:
            size: Int = min(columns - done, DOUBLE_BLOCK)
            self.add_rows(features.slots, features.count, first + done, size, sums)
            for column in range(size):
                out[done + column] = sums[column] * self.unit
            done += size

    def update(
        self, features: Example, first: Int, columns: Int, gradients: cython.p_const_float
    ) -> None:
        """Take a step against the gradients of `columns` columns, starting at `first`."""
        self.optimizer.update(features.slots, features.count, first, columns, gradients)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _add_block(
    weights: cython.p_const_schar,
    slots: cython.p_const_int,
    count: Int,
    size: Index,
    sums: cython.p_short,
) -> cython.void:
    """`size` is a constant at each call, so the compiler keeps the totals in vector registers."""
    block = cython.declare(cython.schar[DOUBLE_BLOCK])
    totals = cython.declare(cython.short[DOUBLE_BLOCK])
    number: Index
    column: Index
    for column in range(size):
        totals[column] = 0
    for number in range(count):
        memcpy(block, weights + slots[number], size)  # GCC vectorizes the sum only over a copy
        for column in range(size):
            totals[column] += block[column]
    for column in range(size):
        sums[column] = totals[column]


def add_feature(features: cython.pointer[Features], key: Key) -> None:
    """Add a feature to an example, if there is room."""
    if features.count < MOST_FEATURES:
        features.keys[features.count] = key
        features.count += 1


def softmax(scores: cython.p_const_float, count: Int, probabilities: cython.p_float) -> int:
    """Turn scores into probabilities, and return the place of the first highest score."""
    best: Int = 0
    place: Int
    for place in range(1, count):
        if scores[place] > scores[best]:
            best = place
    top: cython.float = scores[best]
    total: cython.float = 0
    for place in range(count):
        gap: cython.float = scores[place] - top
        probabilities[place] = 1 if gap == 0 else expf(gap) if gap > LOWEST_GAP else 0
        total += probabilities[place]
    for place in range(count):
        probabilities[place] /= total
    return best
