# mypy: disable-error-code="attr-defined, has-type, index, no-any-return, operator, valid-type"
"""Kernel: the unknown-word model, which guesses a word's tags from its spelling.

Counts say nothing of a word that the corpus lacks, but `-ing`, a capital or a digit says a lot.
Each such feature (words/features.py) has a weight for each tag, and a guess takes two steps:

    logit[tag]        = bias[tag] + the sum of weights[feature, tag] over the word's features
    P(tag | spelling) = exp(logit[tag]) / the sum of exp(logit) over the tags

That is logistic regression. `guess` and `add_weights` below are those two lines, and
unknown_training.py fits the weights. emissions.py turns the guess into an emission probability.
"""

from __future__ import annotations

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import exp, log
from cython.cimports.tagger.hashing import KeyTable, prefetch
from cython.cimports.tagger.words.features import FEATURES, SHAPE, WordFeatures

from tagger.storage.part import Part, require

Index = cython.typedef(cython.Py_ssize_t)
WordFeaturesPtr = cython.typedef(cython.pointer[cython.const[WordFeatures]])

NARROWEST_MARGIN = cython.declare(cython.double, 0.1)
LOWEST_LOGIT = cython.declare(cython.float, -50)  # An allowed state is at most this far behind.


class UnknownWordModel:
    """The weights of the features that rare words had."""

    def __init__(self, keys: Any, weights: Any, bias: Any, backoff: Any) -> None:
        """`weights` has a row for each of the features' `keys`, and a column for each state.

        `backoff` is a `parameters.Backoff`, which says how many guesses to keep.
        """
        self.keys, self.saved_weights, self.bias = keys, weights, bias
        self.rows, self.weights = KeyTable(keys), weights.astype(np.float32)
        self.logits = np.empty(len(bias), np.float32)
        self.margin, self.narrowing = -log(backoff.least_share), backoff.narrowing
        self.most_guesses, self.most_ties = backoff.most_guesses, backoff.most_ties

    def guess(self, word: WordFeaturesPtr, allowed: Any, probabilities: cython.p_double) -> int:
        """Write P(state | spelling) for each state. Unlikely states get 0, unless `allowed`."""
        top: cython.float = self.add_weights(word)
        least: cython.float = self.least_logit(top)
        total: cython.double = 0
        room: cython.int = self.most_ties
        state: Index
        for state in range(self.logits.shape[0]):
            probabilities[state] = 0
            if self.logits[state] >= least and room:
                room -= 1
                probabilities[state] = exp(self.logits[state] - top)  # `top` prevents overflow.
                total += probabilities[state]
        if allowed is not None:
            for state in allowed:
                probabilities[state] = exp(max(self.logits[state] - top, LOWEST_LOGIT))
        share: cython.double = 1 / total
        for state in range(self.logits.shape[0]):
            probabilities[state] *= share
        return 0

    def add_weights(self, word: WordFeaturesPtr) -> float:
        """Set each state's logit, and return the highest."""
        size: Index = self.logits.shape[0]
        logits: cython.p_float = cython.address(self.logits[0])
        rows = cython.declare(cython.int[FEATURES])
        count: Index = word.count - SHAPE  # the features before the shape name the word itself
        self.rows.find_many(word.features + SHAPE, count, rows)
        state: Index
        feature: Index
        for feature in range(count):  # Ask for all the rows at once, since memory is the main cost.
            for state in range(0, size + 15 if rows[feature] >= 0 else 0, 16):
                prefetch(cython.address(self.weights[rows[feature], 0]) + state)
        for state in range(size):
            logits[state] = self.bias[state]
        for feature in range(count):
            if rows[feature] >= 0:  # otherwise no rare word had this feature
                weights: cython.p_const_float = cython.address(self.weights[rows[feature], 0])
                for state in range(size):
                    logits[state] += weights[state]
        top: cython.float = logits[0]
        for state in range(size):
            top = max(top, logits[state])
        return top

    def least_logit(self, top: cython.float) -> float:
        """The logit that a state needs to be kept.

        Decoding at order 2 costs the cube of the candidates, so the margin narrows to leave few.
        """
        margin: cython.float = self.margin
        state: Index
        while self.rows.count and margin > NARROWEST_MARGIN:
            within: cython.int = 0
            for state in range(self.logits.shape[0]):
                within += self.logits[state] >= top - margin
            if within <= self.most_guesses:
                break
            margin *= self.narrowing
        return top - margin

    def weight(self, key: np.uint64, state: int) -> float:
        """What one feature adds to a state's logit."""
        return float(self.saved_weights[self.keys == key, state].sum())

    def saved(self) -> Part:
        arrays = {"keys": self.keys, "weights": self.saved_weights, "bias": np.asarray(self.bias)}
        return Part({}, {f"unknown_{name}": array for name, array in arrays.items()})

    @staticmethod
    def load(part: Part, size: int, backoff: Any) -> UnknownWordModel:
        keys = part.array("unknown_keys", np.uint64, None)
        require((keys[1:] > keys[: len(keys) - 1]).all(), "unknown_keys is out of order")
        weights = part.array("unknown_weights", np.float16, len(keys), size)
        bias = part.array("unknown_bias", np.float32, size)
        require(np.abs(bias).max() < 1e6, "unknown_bias is out of range")
        return UnknownWordModel(keys, weights, bias, backoff)
