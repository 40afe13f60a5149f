# mypy: disable-error-code="attr-defined, has-type, index, no-any-return, operator, valid-type"
# mypy: disable-error-code="untyped-decorator, var-annotated"
"""Kernel: the hashed weights of a log-linear classifier, and AdaGrad on them."""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import expf, sqrtf
from cython.cimports.libc.string import memcpy
from cython.cimports.tagger.hashing import Key, mix, prefetch
from cython.cimports.tagger.morphology._weights import BLOCK, MOST_FEATURES, MOST_KEPT, Features

Index = cython.typedef(cython.Py_ssize_t)
Int = cython.typedef(cython.int)

STEP = cython.declare(cython.float, 0.03125)  # what 1 in a saved weight stands for
HOPELESS = cython.declare(cython.float, -12)  # a score this far below the best has no chance
NEGLIGIBLE = cython.declare(cython.float, 0.02)  # smaller gradients are skipped
DAMPING = 0.1  # AdaGrad's sums start here, so that a first small gradient takes a small step


class Weights:
    """One array of bytes. A feature's key says where its row of `width` weights begins.

    Rows overlap. Few of a row's weights are ever moved, so they seldom disturb each other.
    """

    def __init__(self, array: Any, width: int) -> None:
        if not width + BLOCK < len(array) < 2**31:
            raise ValueError("the weights are too few or too many")
        view: cython.const[cython.schar][::1] = array
        self.array, self.rows = array, len(array) - width - BLOCK
        self.unit, self.rate = STEP, 0.0
        self.rounded = cython.cast(cython.p_schar, cython.address(view[0]))

    def start_learning(self, dropout: float) -> None:
        """Prepare an array of zeros for `descend`, which changes it in place."""
        self.exact = np.tile(np.array([0, DAMPING], np.float32), (len(self.array), 1))
        self.dropout = round(256 * dropout)
        self.unit = STEP / (1 - dropout)  # so that scores are as large as they will be in use

    def prepare(self, features: cython.pointer[Features]) -> None:
        self.drop_some(features)
        self.locate(features)

    def locate(self, features: cython.pointer[Features]) -> None:
        """Replace each key by the place of its row. The methods below read only such places."""
        number: Index
        for number in range(features.count):
            mixed: Key = features.keys[number] * cython.cast(Key, 0x9E3779B97F4A7C15)
            features.keys[number] = (mixed >> 32) * self.rows >> 32
            prefetch(self.rounded + features.keys[number])

    def drop_some(self, features: cython.pointer[Features]) -> None:
        """While learning, leave features out at random, so that none is leant on alone."""
        if not self.dropout:
            return
        kept: Int = 0
        number: Int
        for number in range(features.count):
            if number % 8 == 0:
                self.draw = mix(self.draw, number + 1)  # a byte for each of the next eight
            features.keys[kept] = features.keys[number]
            kept += cython.cast(cython.uchar, self.draw >> number % 8 * 8) >= self.dropout
        features.count = kept

    def total(self, features: cython.pointer[Features], column: Int) -> float:
        """The sum of the features' weights in one column."""
        total: Int = 0
        number: Index
        for number in range(features.count):
            total += self.rounded[features.keys[number] + column]
        return total * self.unit

    def totals(
        self, features: cython.pointer[Features], first: Int, count: Int, out: cython.p_float
    ) -> None:
        """The same for `count` columns from `first`."""
        block = cython.declare(cython.schar[BLOCK])
        sums = cython.declare(cython.short[BLOCK])
        number: Index
        column: Index
        start: Index = 0
        while start < count:
            for column in range(BLOCK):
                sums[column] = 0
            for number in range(features.count):
                row: cython.p_schar = self.rounded + features.keys[number] + first
                memcpy(block, row + start, BLOCK)  # only a copy is summed as vectors
                for column in range(BLOCK):
                    sums[column] += block[column]
            for column in range(min(count - start, cython.cast(Index, BLOCK))):
                out[start + column] = sums[column] * self.unit
            start += BLOCK

    def descend(
        self, features: cython.pointer[Features], first: Int, count: Int, slopes: cython.p_float
    ) -> None:
        """Take a step against the gradient of `count` columns from `first`."""
        column: Int
        number: Int
        for column in range(count):
            slope: cython.float = slopes[column]
            for number in range(features.count if abs(slope) > NEGLIGIBLE else 0):
                place: Index = features.keys[number] + first + column
                self.exact[place, 1] += slope * slope
                weight: cython.float = self.exact[place, 0]
                weight -= self.rate * slope / sqrtf(self.exact[place, 1])
                self.exact[place, 0] = weight = min(max(weight, -127 * STEP), 127 * STEP)
                self.rounded[place] = cython.cast(Int, weight / STEP + 128.5) - 128


class Ranking:
    """Chooses among strings, each with features of its own, which are scored in column 0."""

    def __init__(self, weights: Weights, learning: bool = False) -> None:
        self.weights = weights
        if learning:
            self.candidates, self.kept = [], bytearray(MOST_KEPT * cython.sizeof(Features))

    def offer(self, candidate: str, features: cython.pointer[Features]) -> int:
        """Score a candidate, and empty its features for the next."""
        self.weights.prepare(features)
        if self.candidates is None:
            score: cython.float = self.weights.total(features, 0)
            if self.best is None or score > self.best_score:
                self.best, self.best_score = candidate, score
        elif len(self.candidates) < MOST_KEPT:
            _as_features(self.kept)[len(self.candidates)] = features[0]
            self.candidates.append(candidate)
        features.count = 0
        return 0

    def take_best(self) -> str:
        """The first best of the candidates so far, which are then forgotten."""
        best, self.best = self.best, None
        return best

    def correct(self, gold: str) -> int:
        """Learn from the candidates so far, and forget them. Several may be `gold`, or none."""
        kept: cython.pointer[Features] = _as_features(self.kept)
        chances = cython.declare(cython.float[MOST_KEPT])
        number: Index
        for number in range(len(self.candidates)):
            chances[number] = self.weights.total(kept + number, 0)
        softmax(chances, len(self.candidates), chances)
        right: cython.float = 0
        for number in range(len(self.candidates)):
            if self.candidates[number] == gold:
                chances[number] += 1e-9  # so that a hopeless one is still raised
                right += chances[number]
        for number in range(len(self.candidates) if right else 0):
            slope: cython.float = chances[number]
            if self.candidates[number] == gold:
                slope -= chances[number] / right
            self.weights.descend(kept + number, 0, 1, cython.address(slope))
        self.candidates.clear()
        return 0


@cython.cfunc
def _as_features(room: bytearray) -> cython.pointer[Features]:
    return cython.cast(cython.pointer[Features], cython.cast(cython.p_char, room))


def note(features: cython.pointer[Features], key: Key) -> None:
    """Add a feature, if there is room."""
    if features.count < MOST_FEATURES:
        features.keys[features.count] = key
        features.count += 1


def softmax(scores: cython.p_float, count: Int, chances: cython.p_float) -> int:
    """Turn scores into probabilities, and return the place of the first best."""
    best: Int = 0
    place: Int
    for place in range(1, count):
        if scores[place] > scores[best]:
            best = place
    top: cython.float = scores[best]
    total: cython.float = 0
    for place in range(count):
        gap: cython.float = scores[place] - top
        chances[place] = 1 if gap == 0 else expf(gap) if gap > HOPELESS else 0
        total += chances[place]
    for place in range(count):
        chances[place] /= total
    return best


def shape_of(text: str) -> Key:
    """A bit each for: a first capital, a later one, a small letter, a digit, any other sign."""
    shape: Key = 0
    at: Index
    for at in range(len(text)):
        if text[at].islower():
            shape |= 4
        elif text[at].isupper():
            shape |= 2 if at else 1
        elif not text[at].isalpha():
            shape |= 8 if text[at].isdigit() else 16
    return shape
