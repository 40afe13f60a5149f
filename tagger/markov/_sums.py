# mypy: disable-error-code="valid-type, index, attr-defined, misc, arg-type, operator"
# mypy: disable-error-code="untyped-decorator"
"""Kernel: the sums over observations that emissions need, for scoring and for learning."""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, exp, log

Index = cython.typedef(cython.Py_ssize_t)
Matrix = cython.typedef(cython.const[cython.double][:, ::1])

# A component this far below the best one, in logs, adds less than a rounding error.
NEGLIGIBLE = cython.declare(cython.double, -40)


def by_symbol(symbols: cython.const[cython.int][::1], posteriors: Matrix, count: Index) -> Any:
    """Add up the rows of `posteriors` that share a symbol. Return the shape (symbol, state)."""
    result = np.zeros((count, posteriors.shape[1]))
    sums: cython.double[:, ::1] = result
    position: Index
    state: Index
    with cython.nogil:
        for position in range(symbols.shape[0]):
            for state in range(sums.shape[1]):
                sums[symbols[position], state] += posteriors[position, state]
    return result


@cython.final
@cython.cclass
class Mixtures:
    """Diagonal Gaussians, `width` for each state, and working memory for one thread."""

    width: Index
    means: Matrix  # (feature, component): components are contiguous, so the sums vectorise
    scales: Matrix  # (feature, component): 1 / (2 variance)
    peaks: cython.const[cython.double][::1]  # (component,): the log weighted density at the mean
    scores: cython.double[::1]  # (component,): the log weighted density at the current frame

    def __init__(self, width: int, means: Any, scales: Any, peaks: Any) -> None:
        self.width, self.means, self.scales, self.peaks = width, means, scales, peaks
        self.scores = np.empty(len(peaks))

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def score(self, frame: cython.p_const_double, first: Index, count: Index) -> cython.void:
        """Set the `scores` of `count` components.

        A matrix product would have to expand the square, which loses digits far from the origin.
        """
        scores: cython.p_double = cython.address(self.scores[first])
        index: Index
        feature: Index
        for index in range(count):
            scores[index] = self.peaks[first + index]
        for feature in range(self.means.shape[0]):
            value: cython.double = frame[feature]
            means: cython.p_const_double = cython.address(self.means[feature, first])
            scales: cython.p_const_double = cython.address(self.scales[feature, first])
            for index in range(count):
                scores[index] -= (value - means[index]) * (value - means[index]) * scales[index]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def total(self, state: Index) -> cython.double:
        """The log of the sum of a state's weighted densities."""
        scores: cython.p_const_double = cython.address(self.scores[state * self.width])
        if self.width == 1:
            return scores[0]
        best: cython.double = -INFINITY
        total: cython.double = 0
        index: Index
        for index in range(self.width):
            best = max(best, scores[index])
        for index in range(self.width):
            if scores[index] > best + NEGLIGIBLE:
                total += exp(scores[index] - best)
        return best + log(max(total, 1))

    def log_densities(self, frames: Matrix) -> Any:
        """Return the shape (time, state)."""
        result = np.empty((frames.shape[0], self.peaks.shape[0] // self.width))
        densities: cython.double[:, ::1] = result
        position: Index
        state: Index
        with cython.nogil:
            for position in range(frames.shape[0]):
                self.score(cython.address(frames[position, 0]), 0, self.peaks.shape[0])
                for state in range(densities.shape[1]):
                    densities[position, state] = self.total(state)
        return result

    def moments(self, frames: Matrix, posteriors: Matrix) -> Any:
        """Sum each component's share of the frames, times their distance from its mean to the
        powers 0, 1 and 2. Return the shape (power, component, feature).
        """
        result = np.zeros((3, self.peaks.shape[0], frames.shape[1]))
        sums: cython.double[:, :, ::1] = result
        position: Index
        state: Index
        component: Index
        feature: Index
        with cython.nogil:
            for position in range(frames.shape[0]):
                frame: cython.p_const_double = cython.address(frames[position, 0])
                for state in range(posteriors.shape[1]):
                    if posteriors[position, state] == 0:
                        continue
                    total: cython.double = 0
                    if self.width > 1:
                        self.score(frame, state * self.width, self.width)
                        total = self.total(state)
                    for component in range(state * self.width, (state + 1) * self.width):
                        share: cython.double = posteriors[position, state]
                        if self.width > 1:
                            share *= exp(self.scores[component] - total)
                        for feature in range(frames.shape[1]):
                            distance: cython.double = (
                                frame[feature] - self.means[feature, component]
                            )
                            sums[0, component, feature] += share
                            sums[1, component, feature] += share * distance
                            sums[2, component, feature] += share * distance * distance
        return result
