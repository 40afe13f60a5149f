"""The unknown-word model: the tags of a word, judged from its spelling alone.

Rare words stand in for unseen ones. A logistic regression is fitted to them, and only its weights
are kept, so tagging needs no scikit-learn.
"""

import warnings
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tagger.models import _features
from tagger.models.vocabulary import Keys, Vocabulary, WordCounts
from tagger.storage.container import Contents, require

# All chosen on dev splits.
RARE = 5  # occurrences
MOST_EXAMPLES = 50_000
LEAST_FEATURE_COUNT = 2
EPOCHS = 6
UNSEEN_PENALTY = 12.0  # for a state that no rare word has


class UnknownWordModel(NamedTuple):
    """A word's logits are `bias` plus the row of `weights` for each of its features."""

    keys: Keys
    """(features,)"""
    weights: NDArray[np.float16]
    """(features, states)"""
    bias: NDArray[np.float32]
    """(states,)"""

    @classmethod
    def constant(cls, counts: NDArray[Any]) -> Self:
        """Give every word the distribution that `counts` has over the states."""
        bias = np.log(np.maximum(counts, np.exp(-UNSEEN_PENALTY)))
        return cls(np.empty(0, np.uint64), np.empty((0, len(bias)), np.float16), bias.astype("f"))

    @classmethod
    def fit(
        cls, words: WordCounts, openings: WordCounts, vocabulary: Vocabulary, size: int
    ) -> Self:
        """Learn from the rare ones of `words`. `openings` counts those that open a sentence."""
        from scipy.sparse import csr_matrix
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import LogisticRegression

        features, states, counts = _examples(words, openings, vocabulary, size)
        fallback = cls.constant(np.bincount(states, counts, size))
        keys, columns, uses = np.unique(features, return_inverse=True, return_counts=True)
        kept = (uses >= LEAST_FEATURE_COUNT) & (keys != 0)
        if not kept.any() or len(np.unique(states)) < 2:
            return fallback
        rows = np.repeat(np.arange(len(features)), features.shape[1])
        matrix = csr_matrix((np.ones(features.size, "f"), (rows, columns.ravel())))[:, kept]
        classifier = LogisticRegression(solver="saga", max_iter=EPOCHS, random_state=0)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # stopping early is intended
            warnings.filterwarnings("ignore", "The number of unique classes")
            classifier.fit(matrix, states)

        fitted = classifier.classes_[-len(classifier.coef_) :]  # of two classes, only the second
        weights = np.zeros((kept.sum(), size), np.float16)
        weights[:, fitted] = classifier.coef_.T
        bias = np.full(size, -UNSEEN_PENALTY, np.float32)
        bias[classifier.classes_] = 0
        bias[fitted] = classifier.intercept_
        return cls(keys[kept], weights, bias)

    @classmethod
    def from_contents(cls, contents: Contents, size: int) -> Self:
        keys = contents.array("unknown_keys", np.uint64, None)
        require((keys[1:] > keys[:-1]).all(), "unknown_keys is out of order")
        weights = contents.array("unknown_weights", np.float16, len(keys), size)
        bias = contents.array("unknown_bias", np.float32, size)
        require(np.abs(bias).max() < 1e6, "unknown_bias is out of range")
        return cls(keys, weights, bias)

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {f"unknown_{name}": array for name, array in self._asdict().items()}


def _examples(
    words: WordCounts, openings: WordCounts, vocabulary: Vocabulary, size: int
) -> tuple[Keys, NDArray[np.int32], NDArray[np.int64]]:
    """The features, state and count of each rare word, inside a sentence and opening one."""
    owners, totals = words.owners(), words.totals()
    opening_owners = np.searchsorted(words.keys, openings.keys)[openings.owners()]
    opening_cells = np.searchsorted(
        owners * size + words.states, opening_owners * size + openings.states
    )
    counts = np.zeros((len(owners), 2), np.int64)
    counts[opening_cells, 1] = openings.counts
    counts[:, 0] = words.counts - counts[:, 1]
    counts[totals[owners] > max(RARE, np.median(totals))] = 0
    # Words stand in the order of their hashes, so the first ones are a fair sample.
    cells, opens = (indices[:MOST_EXAMPLES] for indices in np.nonzero(counts))
    spellings = [words.words[owner] for owner in owners[cells].tolist()]
    features, _ = vocabulary.describer.describe(spellings, bytearray(opens.tolist()))
    return features[:, _features.SPELLING :], words.states[cells], counts[cells, opens]
