# mypy: disable-error-code="attr-defined, has-type, index, no-any-return, operator, valid-type"
"""Kernel: AdaGrad (Duchi, Hazan and Singer, 2011) and feature dropout.

AdaGrad gives each weight a learning rate of its own, which falls as its gradients add up:

    squares += gradient²
    weight  -= rate × gradient / √squares

So a rare feature learns from its few examples, while a frequent one settles down. A feature's
*row* is its weights, and its *slot* is where that row begins (see weights.py).
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import sqrtf
from cython.cimports.tagger.hashing import mix
from cython.cimports.tagger.learn.optimizer import Parameter

Index = cython.typedef(cython.Py_ssize_t)
Int = cython.typedef(cython.int)


class AdaGrad:
    """Trains a copy of some weights. Set `rate` before the first update."""

    rate: float

    def __init__(self, weights: Any, damping: Any, negligible: float = 0) -> None:
        """Start from `weights`, an array of any shape.

        The sums of squares start at `damping`, so that a small first gradient takes a small
        step. Gradients no larger than `negligible` are skipped, which saves most of the work.
        `damping` is a number, or an array that broadcasts to the shape of the weights.
        """
        self.table = np.full((*weights.shape, 2), np.expand_dims(damping, -1), np.float32)
        self.table[..., 0] = weights
        cells: cython.float[::1] = self.table.reshape(-1)
        self.parameters = cython.cast(cython.pointer[Parameter], cython.address(cells[0]))
        self.negligible = negligible

    @property
    def weights(self) -> Any:
        """The weights in their original shape, as a view that follows every update."""
        return self.table[..., 0]

    def round_into(self, array: Any, step: float) -> None:
        """From now on, also write each updated weight to an array of bytes, in units of `step`."""
        rounded: cython.schar[::1] = array
        if len(rounded) != self.weights.size:
            raise ValueError(f"there are {self.weights.size} weights, and {len(rounded)} bytes")
        self.rounded_owner, self.rounded, self.step = array, cython.address(rounded[0]), step

    def update(
        self,
        slots: cython.p_const_int,
        count: Int,
        first: Int,
        columns: Int,
        gradients: cython.p_const_float,
    ) -> None:
        """Take a step for `count` features, each with a row of weights that begins at its slot.

        The `gradients` are for `columns` columns of each row, starting at the column `first`.
        """
        rate: cython.float = self.rate
        step: cython.float = self.step
        rounded: cython.p_schar = self.rounded
        column: Index
        feature: Index
        for column in range(columns):
            gradient: cython.float = gradients[column]
            if abs(gradient) <= self.negligible:
                continue
            for feature in range(count):
                place: Index = slots[feature] + first + column
                parameter: cython.pointer[Parameter] = self.parameters + place
                parameter.squares += gradient * gradient
                weight: cython.float = parameter.weight - rate * gradient / sqrtf(parameter.squares)
                if rounded:
                    weight = min(max(weight, -127 * step), 127 * step)
                    rounded[place] = cython.cast(Int, weight / step + 128.5) - 128
                parameter.weight = weight

    def update_rows(
        self, rows: cython.const[Int][:, ::1], gradients: cython.const[cython.float][:, ::1]
    ) -> None:
        """Take a step for each example, where the weights are a table of (rows, columns).

        `rows` is (examples, features), and `gradients` is (examples, columns). Row 0 stands for
        a feature that is absent, and never changes.
        """
        columns: Int = gradients.shape[1]
        if self.weights.shape[1:] != (columns,) or len(rows) != len(gradients):
            raise ValueError("the gradients do not fit the examples and the weights")
        height: Int = len(self.table)
        slots: Int[::1] = np.empty(rows.shape[1] + 1, np.int32)
        example: Index
        feature: Index
        for example in range(rows.shape[0]):
            count: Int = 0
            for feature in range(rows.shape[1]):
                slots[count] = rows[example, feature] * columns
                count += (rows[example, feature] > 0) & (rows[example, feature] < height)
            self.update(
                cython.address(slots[0]), count, 0, columns, cython.address(gradients[example, 0])
            )


class Dropout:
    """Leaves features out at random in training, so that a model relies on none of them alone.

    The draws depend only on the seed, so training gives the same model on every computer.
    """

    def __init__(self, share: float, seed: int = 0) -> None:
        self.threshold, self.state = round(256 * share), seed % 2**64

    def keeps(self, number: Index) -> bool:
        """Whether to keep a feature. `number` must count up from 0: one draw serves eight."""
        if number % 8 == 0:
            self.state = mix(self.state, number + 1)
        return (self.state >> number % 8 * 8) & 0xFF >= self.threshold

    def drop(self, slots: cython.p_int, count: Int) -> int:
        """Move the slots that are kept to the front, and return their count."""
        kept: Int = 0
        number: Index
        for number in range(count):
            slots[kept] = slots[number]
            kept += self.keeps(number)
        return kept

    def dropped(self, rows: Any) -> Any:
        """A copy of the `rows` of `AdaGrad.update_rows`, with 0 for each that is left out."""
        result = np.array(rows, np.int32, order="C")
        cells: Int[::1] = result.reshape(-1)
        number: Index
        for number in range(len(cells)):
            cells[number] *= self.keeps(number)
        return result
