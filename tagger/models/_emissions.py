# mypy: disable-error-code="valid-type, index, operator, attr-defined, misc, arg-type"
# mypy: disable-error-code="untyped-decorator, no-any-return"
"""Kernel: the HMM's emission scores, worked out once for each word type that it meets.

Both kinds of smoothing add pseudo-counts to the word's counts:

    laplace    P(word | tag) = (count + alpha) / (tag count + alpha × vocabulary size)
    backoff    P(word | tag) = (count + PSEUDO_COUNT × P(tag | spelling)) / tag count
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import exp, log

from tagger.models.arrays import grown

# Chosen on dev splits. Backoff makes a state a candidate if it has LEAST_SHARE of the likeliest
# state's mass, or if the word has been seen with it and it has LEAST_SEEN_SHARE.
PSEUDO_COUNT = cython.declare(cython.double, 0.5)
LEAST_SHARE = cython.declare(cython.double, 0.015)
LEAST_SEEN_SHARE = cython.declare(cython.double, 0.002)
MOST_GUESSES = cython.declare(cython.int, 12)

Index = cython.typedef(cython.Py_ssize_t)


@cython.final
@cython.cclass
class Emissions:
    """A growing table with a column of candidates for each word type, as in a `Trellis`."""

    size: Index
    alpha: cython.double  # 0 for backoff
    guesses: cython.bint  # whether unseen words back off even under Laplace smoothing
    word_bounds: cython.const[cython.longlong][::1]
    word_states: cython.const[cython.int][::1]
    word_counts: cython.const[cython.longlong][::1]
    tag_counts: cython.const[cython.double][::1]
    weights: cython.const[cython.float][:, ::1]
    bias: cython.const[cython.float][::1]

    logits: cython.float[::1]  # (states,), for the word at hand
    masses: cython.double[::1]  # (states,), likewise: count plus pseudo-count
    count: Index
    bounds: cython.longlong[::1]
    states: cython.int[::1]
    scores: cython.double[::1]
    arrays: tuple[Any, ...]  # bounds, states and scores, with room

    def __init__(self, words: Any, weights: Any, bias: Any, alpha: float, guesses: bool) -> None:
        self.word_bounds, self.word_states, self.word_counts = words
        self.weights, self.bias, self.alpha, self.guesses = weights, bias, alpha, guesses
        self.size = len(bias)
        self.tag_counts = np.bincount(words[1], words[2], self.size)
        self.logits, self.masses = np.empty(self.size, np.float32), np.empty(self.size)
        self.arrays = np.zeros(1, np.int64), np.empty(0, np.int32), np.empty(0)
        self.bounds, self.states, self.scores = self.arrays

    def add(
        self,
        rows: cython.const[cython.int][:, ::1],
        facts: cython.const[cython.int][:, ::1],
        allowed: list[tuple[int, ...] | None],
    ) -> None:
        """Append words, given their features' rows of weights, and their places if known."""
        word: Index
        state: Index
        for word in range(rows.shape[0]):
            self.make_room()
            place: Index = facts[word, 0]
            laplace: cython.bint = self.alpha > 0 and (place >= 0 or not self.guesses)
            chosen = allowed[word]
            if laplace:
                self.masses[:] = self.alpha
            else:
                self.guess(cython.address(rows[word, 0]), rows.shape[1], chosen)
            least: cython.double = self.add_counts(place)
            extra: cython.double = self.alpha * (self.word_bounds.shape[0] - 1) if laplace else 0

            cell: Index = self.bounds[self.count]
            if chosen is None:
                for state in range(self.size):
                    self.states[cell] = state
                    cell += laplace or self.masses[state] >= least
            else:
                for state in chosen:
                    self.states[cell] = state
                    cell += 1
            self.count += 1
            self.bounds[self.count] = cell
            for cell in range(self.bounds[self.count - 1], self.bounds[self.count]):
                state = self.states[cell]
                self.scores[cell] = log(self.masses[state] / (self.tag_counts[state] + extra))

    @cython.cfunc
    def guess(self, rows: cython.p_const_int, count: Index, chosen: Any) -> cython.void:
        """Spread the pseudo-count over the states that the spelling suggests, and `chosen` ones."""
        logits: cython.p_float = cython.address(self.logits[0])
        state: Index
        feature: Index
        for state in range(self.size):
            logits[state] = self.bias[state]
        for feature in range(count):
            if rows[feature] >= 0:
                weights: cython.p_const_float = cython.address(self.weights[rows[feature], 0])
                for state in range(self.size):
                    logits[state] += weights[state]
        top: cython.float = logits[0]
        for state in range(self.size):
            top = max(top, logits[state])

        # Order 2 costs the cube of the candidates, so narrow the margin until they are few.
        margin: cython.float = -log(LEAST_SHARE)
        while self.weights.shape[0] and margin > 0.1:
            within: cython.int = 0
            for state in range(self.size):
                within += logits[state] >= top - margin
            if within <= MOST_GUESSES:
                break
            margin *= 0.85

        total: cython.double = 0
        for state in range(self.size):
            self.masses[state] = exp(logits[state] - top) if logits[state] >= top - margin else 0
            total += self.masses[state]
        if chosen is not None:
            for state in chosen:
                self.masses[state] = exp(max(logits[state] - top, -50))
        for state in range(self.size):
            self.masses[state] *= PSEUDO_COUNT / total

    @cython.cfunc
    def add_counts(self, place: Index) -> cython.double:
        """Add a known word's counts, and return the mass that makes a state a candidate."""
        most: cython.double = 0
        cell: Index
        if place >= 0:
            for cell in range(self.word_bounds[place], self.word_bounds[place + 1]):
                self.masses[self.word_states[cell]] += self.word_counts[cell]
                most = max(most, self.masses[self.word_states[cell]])
        return max(min(most * LEAST_SHARE, 1), most * LEAST_SEEN_SHARE, 1e-30)

    @cython.cfunc
    def make_room(self) -> cython.void:
        cells: Index = self.bounds[self.count] + self.size + 1
        bounds, states, scores = self.arrays
        if self.count + 2 > self.bounds.shape[0]:
            bounds = grown(bounds, 2 * self.count + 1024)
        elif cells <= self.states.shape[0]:
            return
        if cells > self.states.shape[0]:
            states, scores = [grown(old, 2 * cells + 4096) for old in (states, scores)]
        self.bounds, self.states, self.scores = self.arrays = bounds, states, scores

    def columns(self) -> tuple[Any, Any, Any]:
        """Return the bounds, states and scores so far."""
        bounds, states, scores = self.arrays
        cells: Index = self.bounds[self.count]
        return bounds[: self.count + 1], states[:cells], scores[:cells]
