# mypy: disable-error-code="attr-defined, has-type, index, no-any-return, operator, valid-type"
"""Kernel: a log-linear classifier whose examples are rows in a table of attributes.

The caller gives each example a prior score for each outcome, and the classifier adds the weights of
the example's features. So a classifier without weights gives the answer of the rules.
A *group* is a run of examples that are decided together (fitting.py).
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import cython
import numpy as np
from cython.cimports.tagger.hashing import Key, KeyTable
from cython.cimports.tagger.learn.templates import MOST_INPUTS, MOST_TEMPLATES, Templates

from tagger.storage.part import Part, require

Index = cython.typedef(cython.Py_ssize_t)

LARGEST_SCORE = 1e6  # A model file may hold no larger one, so that no sum overflows.
# These are odd numbers with no pattern. Saved models depend on them.
_FACTORS = (0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0xFF51AFD7ED558CCD, 0xC4CEB9FE1A85EC53)


class Classifier:
    """The templates and weights for one kind of decision."""

    recorded: Any

    def __init__(
        self, name: str, row_type: Any, templates: Sequence[str], keys: Any, weights: Any
    ) -> None:
        """`row_type` is a NumPy type of uint32 attributes. `weights` is (keys, outcomes)."""
        self.name, self.row_type, self.template_texts = name, row_type, list(templates)
        self.templates = Templates(templates, row_type.names, _coefficients)
        self.width, self.inputs = row_type.itemsize // 4, len(self.templates.inputs)
        for number, (column, place) in enumerate(self.templates.inputs):
            self.columns[number], self.shifts[number] = column, max(-9, min(int(place), 9))
        self.features = KeyTable(keys)
        require(self.features.count == len(weights), f"{name}_keys has a key twice")
        self.rows = self.weights = np.ascontiguousarray(weights, np.float32)

    def recorder(self) -> Classifier:
        """Return a copy for training, which appends each example that it scores to `recorded`.

        The four buffers hold rows, feature keys, scores, and whether each example begins a group.
        """
        copy: Classifier = self.with_weights(self.features.keys(), self.weights)
        copy.recorded = bytearray(), bytearray(), bytearray(), bytearray()
        return copy

    def with_weights(self, keys: Any, weights: Any) -> Classifier:
        """Return a classifier with the same templates and other weights."""
        return Classifier(self.name, self.row_type, self.template_texts, keys, weights)

    def score(
        self,
        row: cython.p_const_void,
        before: Index,
        after: Index,
        begins_group: cython.bint,
        scores: cython.p_double,
    ) -> int:
        """Add the weights to the prior `scores`. `before` and `after` count the visible rows."""
        attributes: cython.p_const_uint = cython.cast(cython.p_const_uint, row)
        values = cython.declare(Key[MOST_INPUTS])
        keys = cython.declare(Key[MOST_TEMPLATES])
        numbers = cython.declare(cython.int[MOST_TEMPLATES])
        at: Index
        for at in range(self.inputs):
            values[at] = 0
            if -before <= self.shifts[at] <= after:
                values[at] = attributes[self.shifts[at] * self.width + self.columns[at]]
                values[at] += 1
        count: Index = self.templates.count
        self.templates.make_keys(values, 0, count, keys)
        self.features.find_many(keys, count, numbers)
        outcome: Index
        for at in range(count):
            if numbers[at] >= 0:
                for outcome in range(self.rows.shape[1]):
                    scores[outcome] += self.rows[numbers[at], outcome]
        if self.recorded is not None:
            self.recorded[0].extend(cython.cast(cython.p_const_char, row)[: 4 * self.width])
            self.recorded[1].extend(cython.cast(cython.p_char, keys)[: 8 * count])
            self.recorded[2].extend(cython.cast(cython.p_char, scores)[: 8 * self.rows.shape[1]])
            self.recorded[3].append(begins_group)
        return 0

    def saved(self) -> Part:
        """Return the templates, keys and weights, each under this classifier's name."""
        arrays = {f"{self.name}_keys": self.features.keys(), f"{self.name}_weights": self.weights}
        return Part({f"{self.name}_templates": self.template_texts}, arrays)


def load_classifier(part: Part, name: str, row_type: Any, outcomes: int) -> Classifier:
    """Check and rebuild what `Classifier.saved` returned."""
    keys = part.array(f"{name}_keys", np.uint64, None)
    weights = load_scores(part, f"{name}_weights", np.float32, len(keys), outcomes)
    return Classifier(name, row_type, part.fields[f"{name}_templates"], keys, weights)


def load_scores(part: Part, name: str, dtype: Any, *shape: int) -> Any:
    """Return a checked array of weights or priors."""
    scores = part.array(name, dtype, *shape)
    require((abs(scores) < LARGEST_SCORE).all(), f"{name} are out of range")
    return scores


def summed_weights(features: cython.const[cython.int][:, ::1], weights: cython.float[:, :]) -> Any:
    """Return (examples, outcomes): the sum of the rows of `weights` that each example names."""
    sums: cython.double[:, ::1] = np.zeros((features.shape[0], weights.shape[1]))
    example: Index
    at: Index
    outcome: Index
    for example in range(features.shape[0]):
        for at in range(features.shape[1]):
            for outcome in range(weights.shape[1]):
                sums[example, outcome] += weights[features[example, at], outcome]
    return sums.base


def _coefficients(number: int, parts: int) -> list[int]:
    require(parts < len(_FACTORS), "a template of the tokenizer has over three parts")
    return [_FACTORS[3] * number, *_FACTORS[:3]]
