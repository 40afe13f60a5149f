# mypy: disable-error-code="valid-type, index, operator, attr-defined, misc, arg-type"
# mypy: disable-error-code="untyped-decorator, no-any-return"
"""Kernel: one AdaGrad step on the CRF's feature weights."""

import cython
import numpy as np
from cython.cimports.libc.math import sqrt

from tagger.models._crf_scores import STEP

Index = cython.typedef(cython.Py_ssize_t)


def descend(
    bounds: cython.const[cython.longlong][::1],
    states: cython.const[cython.int][::1],
    chances: cython.const[cython.double][::1],
    gold: cython.const[cython.int][::1],
    slots: cython.const[cython.int][:, ::1],
    parts: cython.const[cython.int][:, ::1],
    exact: cython.float[:, ::1],
    weights: cython.schar[::1],
    rate: cython.float,
    negligible: cython.float,
) -> None:
    """Move the weights of each word's features, at `slots`, towards its gold tags.

    The gradient of the negative log likelihood, for a feature and a tag, is the tag's probability
    minus 1 if it is gold. `exact` has each weight before rounding, and its squared gradients' sum.
    """
    gradient: cython.float[::1] = np.zeros(parts.size, np.float32)  # by place in a row
    places: cython.int[::1] = np.empty(parts.size, np.int32)
    slopes: cython.float[::1] = np.empty(parts.size, np.float32)
    step: cython.float = STEP
    at: Index
    cell: Index
    part: Index
    feature: Index
    with cython.nogil:
        for at in range(gold.shape[0]):
            if bounds[at + 1] - bounds[at] == 1:
                continue
            for cell in range(bounds[at], bounds[at + 1]):
                for part in range(parts.shape[1]):
                    gradient[parts[states[cell], part]] += chances[cell] - (
                        states[cell] == gold[at]
                    )
            count: Index = 0
            for cell in range(bounds[at], bounds[at + 1]):
                for part in range(parts.shape[1]):
                    place: Index = parts[states[cell], part]
                    if abs(gradient[place]) > negligible:
                        places[count], slopes[count] = place, gradient[place]
                        count += 1
                    gradient[place] = 0

            for feature in range(slots.shape[1] if count else 0):
                for part in range(count if slots[at, feature] >= 0 else 0):
                    place = slots[at, feature] + places[part]
                    exact[place, 1] += slopes[part] * slopes[part]
                    weight: cython.float = exact[place, 0] - rate * slopes[part] / sqrt(
                        exact[place, 1]
                    )
                    exact[place, 0] = weight = min(max(weight, -127 * step), 127 * step)
                    weights[place] = cython.cast(cython.int, weight / step + 128.5) - 128
