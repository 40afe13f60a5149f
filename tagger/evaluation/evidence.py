"""How likely each tag is for a word, by everything in its corpus but its own label.

A witness gives each word a log probability for each tag. The witnesses repeat each other, so they
are not just added up: their weights are those that foretell the corpus's labels best.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special

Indices = NDArray[np.intp]
Table = NDArray[np.float32]
"""(words, tags)"""
Witness = Callable[[Indices], Table]
"""The probabilities of the words with these indices."""

CELLS = 200_000  # words times tags, for one witness at a time
_LISTED = 0.01  # a model lists the tags that are at least this likely
_LEAST_UNLISTED = 1e-6
# Chosen on the train splits of French and Turkish, with planted errors.
_PSEUDO_COUNT = 2
_NOISE = 1e-3  # the chance of a label that no witness explains, which must not sway the weights
_STIFFNESS = 5  # holds the weights near their start in a small corpus


class Labels:
    """One column of tags, as numbers, and the witnesses that can be made from it."""

    def __init__(self, column: Sequence[str]) -> None:
        self.tags = sorted(set(column))
        self.numbers = {tag: number for number, tag in enumerate(self.tags)}
        self.gold = np.array([self.numbers[tag] for tag in column])
        self.shares = (np.bincount(self.gold) / len(column)).astype(np.float32)

    def overall(self, words: Indices) -> Table:
        """The witness that knows only how common each tag is."""
        return np.tile(self.shares, (len(words), 1))

    def of_alike(self, keys: Iterable[Hashable], fallback: Witness | None = None) -> Witness:
        """The tags of the other words with the same key, smoothed towards `fallback`."""
        numbers: dict[Hashable, int] = {}
        kinds = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
        counts = sparse.csr_array((np.ones(len(kinds), np.float32), (kinds, self.gold)))

        def witness(words: Indices) -> Table:
            others: Table = counts[kinds[words]].toarray()
            others[np.arange(len(words)), self.gold[words]] -= 1
            others += _PSEUDO_COUNT * (fallback or self.overall)(words)
            others /= others.sum(1, keepdims=True)
            return others

        return witness

    def of_model(self, chances: Iterable[tuple[int, str, float]]) -> Witness:
        """From (word, tag, probability). What is left goes to the unlisted tags by their shares."""
        rows, tags, values = zip(*chances, strict=True)
        cells = rows, [self.numbers[tag] for tag in tags]
        listed = sparse.csr_array((values, cells), (len(self.gold), len(self.tags)))

        def witness(words: Indices) -> Table:
            given = listed[words].toarray()
            left = np.maximum(1 - given.sum(1, keepdims=True), _LEAST_UNLISTED)
            shares = np.where(given, 0, self.shares)
            shares /= np.maximum(shares.sum(1, keepdims=True), _LEAST_UNLISTED)
            unlisted = np.minimum(left * shares, _LISTED)
            return np.asarray(np.where(given, given, unlisted), np.float32)

        return witness

    def testimony(self, witnesses: Sequence[Witness], words: Indices) -> NDArray[np.float32]:
        """(words, tags, witnesses): log probabilities."""
        return np.log(np.stack([witness(words) for witness in witnesses], axis=-1))

    def weights(self, testimony: NDArray[np.float32], words: Indices) -> NDArray[np.float32]:
        """Fit a multinomial logistic regression, starting from trust in the first witness alone."""
        rows, gold = np.arange(len(words)), self.gold[words]
        flat = testimony.reshape(-1, testimony.shape[-1])
        start = np.eye(flat.shape[1])[0]

        def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
            scores = (flat @ weights.astype(np.float32)).reshape(len(words), -1)
            chances = special.softmax(scores, axis=1)
            right = chances[rows, gold]
            chances[rows, gold] -= 1
            slope = (chances * (right / (right + _NOISE))[:, None]).ravel() @ flat
            strain = weights - start
            value = _STIFFNESS * (strain @ strain) - np.log(right + _NOISE).sum(dtype=float)
            return value / len(words), (2 * _STIFFNESS * strain + slope) / len(words)

        fit = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 30})
        return np.asarray(fit.x, np.float32)
