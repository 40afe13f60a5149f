"""Estimating how likely each tag is for a word, from all of its corpus but the word's own tag.

A *predictor* gives each word a probability for each tag. Predictors share much of their evidence,
so they are not just multiplied: a logistic regression finds the weights that predict the corpus
best. A word's *key* is what a predictor groups it by, such as its suffix or its neighbours' tags.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special

WordIndices = NDArray[np.intp]
TagProbabilities = NDArray[np.float32]
"""(words, tags): the probability of each tag for each word."""
TagPredictor = Callable[[WordIndices], TagProbabilities]
"""It gives the probabilities for the words with these indices."""

_LISTED = 0.01  # A model lists the tags that are at least this likely.
_LEAST_UNLISTED = 1e-6
# These were chosen on the train splits of French and Turkish, with planted errors.
_PSEUDO_COUNT = 2
_LABEL_NOISE = 1e-3  # With this floor, a tag that no predictor explains cannot sway the weights.
_REGULARIZATION = 5  # This holds the weights near their starting values in a small corpus.


class GoldTags:
    """One column of a corpus's tags, as numbers, and the predictors that can be made from it."""

    def __init__(self, column: Sequence[str]) -> None:
        self.tags = sorted(set(column))
        self.numbers = {tag: number for number, tag in enumerate(self.tags)}
        self.gold = np.array([self.numbers[tag] for tag in column])
        self.shares = (np.bincount(self.gold) / len(column)).astype(np.float32)

    def prior(self, words: WordIndices) -> TagProbabilities:
        """Predict from nothing but how common each tag is."""
        return np.tile(self.shares, (len(words), 1))

    def by_key(self, keys: Iterable[Hashable], backoff: TagPredictor | None = None) -> TagPredictor:
        """Predict from the tags of the other words with the same key, smoothed with `backoff`."""
        numbers: dict[Hashable, int] = {}
        kinds = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
        counts = sparse.csr_array((np.ones(len(kinds), np.float32), (kinds, self.gold)))

        def predict(words: WordIndices) -> TagProbabilities:
            others: TagProbabilities = counts[kinds[words]].toarray()
            others[np.arange(len(words)), self.gold[words]] -= 1
            others += _PSEUDO_COUNT * (backoff or self.prior)(words)
            others /= others.sum(1, keepdims=True)
            return others

        return predict

    def by_model(self, predictions: Iterable[tuple[int, str, float]]) -> TagPredictor:
        """Predict from a model's (word, tag, probability). Unlisted tags share what is left."""
        rows, tags, values = zip(*predictions, strict=True)
        cells = rows, [self.numbers[tag] for tag in tags]
        listed = sparse.csr_array((values, cells), (len(self.gold), len(self.tags)))

        def predict(words: WordIndices) -> TagProbabilities:
            given = listed[words].toarray()
            left = np.maximum(1 - given.sum(1, keepdims=True), _LEAST_UNLISTED)
            shares = np.where(given, 0, self.shares)
            shares /= np.maximum(shares.sum(1, keepdims=True), _LEAST_UNLISTED)
            unlisted = np.minimum(left * shares, _LISTED)
            return np.asarray(np.where(given, given, unlisted), np.float32)

        return predict

    def fit_weights(self, features: NDArray[np.float32], words: WordIndices) -> NDArray[np.float32]:
        """Fit a multinomial logistic regression, starting from the first predictor alone.

        `features` is (words, tags, predictors), and holds log probabilities.
        """
        rows, gold = np.arange(len(words)), self.gold[words]
        flat = features.reshape(-1, features.shape[-1])
        start = np.eye(flat.shape[1])[0]

        def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
            scores = (flat @ weights.astype(np.float32)).reshape(len(words), -1)
            errors = special.softmax(scores, axis=1)
            right = errors[rows, gold]
            errors[rows, gold] -= 1
            gradient = (errors * (right / (right + _LABEL_NOISE))[:, None]).ravel() @ flat
            shift = weights - start
            likelihood = np.log(right + _LABEL_NOISE).sum(dtype=float)
            value = _REGULARIZATION * (shift @ shift) - likelihood
            return value / len(words), (2 * _REGULARIZATION * shift + gradient) / len(words)

        fit = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 30})
        return np.asarray(fit.x, np.float32)
