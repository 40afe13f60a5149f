"""Fitting the unknown-word model of unknown.py.

No training word is unknown, but rare words are much like those that will be. So the logistic
regression is fitted to the spellings and tags of rare words alone.
"""

import warnings
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tagger.hmm.unknown import UnknownWordModel
from tagger.words.features import ALL_NAMES, FIRST_SPELLING
from tagger.words.vocabulary import Indices, Integers, Keys, Vocabulary, WordCounts

# All chosen on dev splits.
RARE = 5  # A word is rare if it occurs this often or less.
MOST_EXAMPLES = 50_000
LEAST_FEATURE_COUNT = 2
MOST_CELLS = 8_000_000  # This bounds features × states and examples × states, for huge tag sets.
EPOCHS = 6
UNSEEN_PENALTY = 12.0  # This is taken from the logit of a state that no rare word has.


class RareWords(NamedTuple):
    """An example for each tag of each rare word, inside a sentence and opening one."""

    features: Keys
    """(examples, features)"""
    states: Indices
    counts: Integers

    @classmethod
    def of(cls, words: WordCounts, openings: Integers, vocabulary: Vocabulary, size: int) -> Self:
        """`openings` says how many of each of `words.counts` opened a sentence."""
        owners, totals = words.owners(), words.totals()
        counts = np.column_stack([words.counts - openings, openings])
        counts[totals[owners] > max(RARE, np.median(totals))] = 0
        # Words stand in the order of their hashes, so the first ones are a fair sample.
        most = min(MOST_EXAMPLES, MOST_CELLS // size)
        cells, opens = (indices[:most] for indices in np.nonzero(counts))
        spellings = [words.words[owner] for owner in owners[cells].tolist()]
        extracted = vocabulary.extractor.extract_all(spellings, opens.tolist())
        features = extracted[:, FIRST_SPELLING : len(ALL_NAMES)]
        features = features[:, features.any(axis=0)]
        return cls(features, words.states[cells], counts[cells, opens])


class Regression(NamedTuple):
    """The arrays of an `UnknownWordModel`."""

    keys: Keys
    """(features,)"""
    weights: NDArray[np.float16]
    """(features, states)"""
    bias: NDArray[np.float32]
    """(states,)"""

    @classmethod
    def constant(cls, counts: NDArray[Any]) -> Self:
        """Give every word the distribution that `counts` has over the states."""
        bias = np.log(np.maximum(counts, np.exp(-UNSEEN_PENALTY)), dtype=np.float32)
        return cls(np.empty(0, np.uint64), np.empty((0, len(bias)), np.float16), bias)

    @classmethod
    def widened(cls, model: UnknownWordModel, size: int) -> Self:
        """A model's own arrays with more states, which it will hardly ever guess."""
        added = (0, size - len(model.bias))
        bias = np.pad(model.bias, added, constant_values=np.min(model.bias) - UNSEEN_PENALTY)
        return cls(model.keys, np.pad(model.saved_weights, ((0, 0), added)), bias)

    @classmethod
    def fit(cls, rare: RareWords, size: int) -> Self:
        """Fit a model of `size` states."""
        from scipy.sparse import csr_matrix
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import LogisticRegression

        features, states, counts = rare
        fallback = cls.constant(np.bincount(states, counts, size))
        keys, columns, uses = np.unique(features, return_inverse=True, return_counts=True)
        kept = (uses >= LEAST_FEATURE_COUNT) & (keys != 0)
        kept[np.argsort(-uses, kind="stable")[MOST_CELLS // size :]] = False
        if not kept.any() or len(np.unique(states)) < 2:
            return fallback
        rows = np.repeat(np.arange(len(features)), features.shape[1])
        matrix = csr_matrix((np.ones(features.size, "f"), (rows, columns.ravel())))[:, kept]
        classifier = LogisticRegression(solver="saga", max_iter=EPOCHS, random_state=0)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # stopping early is intended
            warnings.filterwarnings("ignore", "The number of unique classes")
            classifier.fit(matrix, states)

        # With two classes, scikit-learn fits weights only for the second.
        fitted = classifier.classes_[-len(classifier.coef_) :]
        weights = np.zeros((kept.sum(), size), np.float16)
        weights[:, fitted] = classifier.coef_.T
        bias = np.full(size, -UNSEEN_PENALTY, np.float32)
        bias[classifier.classes_] = 0
        bias[fitted] = classifier.intercept_
        return cls(keys[kept], weights, bias)
