"""Train a classifier on the examples that it scored, and keep the weights only if they help.

Examples come in groups, and a model turns the scores of a group into decisions:

    Softmax    at most one example of the group is true
    ChainCRF   each example is a possible cut, and neighbouring cuts depend on each other

An example's *prior* is its score before training. A *trial* is one round of cross-validation.
"""

from itertools import pairwise
from math import sqrt
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tagger import lattice
from tagger.document import Positions
from tagger.hashing import KeyTable
from tagger.learn.optimizer import AdaGrad, Dropout
from tagger.text.learned.classifier import Classifier, summed_weights

Booleans = NDArray[np.bool_]
Scores = NDArray[np.float64]

# These were chosen on the dev splits of ten treebanks.
RATE = 0.15
DAMPING = 0.3
TRAINED_DAMPING = 1000  # The weights of an earlier model move slowly, so that it forgets little.
DROPOUT = 0.2
EPOCHS = 12
TRIAL_EPOCHS = 4  # Cross-validation trains for fewer epochs, and so does a large corpus.
MOST_EXAMPLES = 2_400_000  # This bounds the examples of all epochs together.
BATCHES = 60  # An epoch has this many, or more if they would be larger than LARGEST_BATCH.
LARGEST_BATCH = 256
SMALLEST_WEIGHT = 0.02  # A feature with no larger weight is dropped.
TRIALS = 4
SIGNIFICANT = 2.75  # An improvement counts if it has this many standard deviations.
DECISIVE = 4.0  # With this many, the remaining trials are skipped.


class Softmax:
    """At most one example of a group is true. The outcome that none is has a score of 0."""

    @staticmethod
    def decisions(scores: Scores, groups: Positions) -> Booleans:
        """Return whether each example is the best of its group, and better than none."""
        best = np.maximum.reduceat(scores[:, 0], groups[:-1]).repeat(np.diff(groups))
        decisions: Booleans = (scores[:, 0] > 0) & (scores[:, 0] == best)
        return decisions

    @staticmethod
    def probabilities(scores: Scores, groups: Positions) -> Scores:
        """Return (examples, 1): the probability that each example is true."""
        odds = np.exp(np.minimum(scores, 50))
        totals: Scores = 1 + np.add.reduceat(odds, groups[:-1])
        return odds / totals.repeat(np.diff(groups), axis=0)


class ChainCRF:
    """A linear-chain CRF. An outcome is 2 × (a cut at the place before) + (a cut here)."""

    TRANSITIONS = lattice.Transitions.dense(
        np.zeros(4), np.where(np.arange(4)[:, None] % 2 == np.arange(4) // 2, 0, -np.inf)
    )

    @classmethod
    def decisions(cls, scores: Scores, groups: Positions) -> Booleans:
        """Return whether the best path has a cut at each place."""
        trellis = lattice.Trellis.dense(scores, np.diff(groups))
        decisions: Booleans = lattice.viterbi(cls.TRANSITIONS, trellis).states % 2 == 1
        return decisions

    @classmethod
    def probabilities(cls, scores: Scores, groups: Positions) -> Scores:
        """Return (examples, 4): the probability of each outcome."""
        trellis = lattice.Trellis.dense(scores, np.diff(groups))
        return lattice.posteriors(cls.TRANSITIONS, trellis).cells.reshape(-1, 4)


class ClassifierExamples(NamedTuple):
    """The examples that a classifier is trained on. Each array has an item for each example."""

    rows: NDArray[np.void]
    features: NDArray[np.integer]
    """(examples, templates): the keys of the features, or in `fit` their numbers from 1."""
    priors: Scores
    """(examples, outcomes): the scores before any new weights are added."""
    begins_group: Booleans
    targets: Booleans
    """(examples, outcomes): true for the outcome that the treebank has."""

    @classmethod
    def recorded_by(cls, recorder: Classifier) -> Self:
        """Return the examples that a recorder has scored, with blank targets."""
        rows, keys, scores, begins = recorder.recorded
        priors = np.frombuffer(scores).reshape(-1, recorder.weights.shape[1])
        features = np.frombuffer(keys, np.uint64).reshape(-1, len(recorder.template_texts))
        table = np.frombuffer(rows, recorder.row_type)
        return cls(table, features, priors, np.frombuffer(begins, bool), priors > np.inf)

    @property
    def groups(self) -> Positions:
        """(groups + 1,): where each group begins."""
        return np.flatnonzero(np.append(self.begins_group, True))

    def take(self, chosen: Booleans | Positions) -> Self:
        """Return some of the examples. Whole groups must be chosen."""
        return type(self)._make([array[chosen] for array in self])


def improvement(truth: Booleans, before: Booleans, after: Booleans) -> float:
    """Return by how many standard deviations `after` mends more errors than it makes."""
    mended = ((before != truth) & (after == truth)).sum()
    broken = ((before == truth) & (after != truth)).sum()
    return float((mended - broken) / sqrt(max(mended + broken, 1)))


def fit(
    start: Classifier, model: type[Softmax | ChainCRF], folds: list[ClassifierExamples]
) -> Classifier:
    """Return `start` trained further. It gets its first weights only if held-out folds gain."""
    table = KeyTable(np.concatenate([start.features.keys(), *(f.features.ravel() for f in folds)]))
    numbered = [
        fold._replace(
            rows=np.empty(len(fold.rows), "V0"), features=table.find_all(fold.features) + 1
        )
        for fold in folds
    ]
    examples = ClassifierExamples._make(map(np.concatenate, zip(*numbered, strict=True)))
    trials = np.repeat(np.arange(len(folds)) % TRIALS, [len(fold.rows) for fold in folds])
    damping = np.full((table.count + 1, 1), DAMPING)
    damping[1 : len(start.weights) + 1] = TRAINED_DAMPING
    if not (len(trials) and (len(start.weights) or _helps(model, examples, trials, damping))):
        return start
    epochs = min(max(MOST_EXAMPLES // len(trials), TRIAL_EPOCHS), EPOCHS)
    weights = _weights(model, examples, damping, epochs)[1:]
    weights[: len(start.weights)] += start.weights  # They were part of each example's prior.
    is_kept = abs(weights).max(axis=1) >= SMALLEST_WEIGHT
    return start.with_weights(table.keys()[is_kept], weights[is_kept])


def _helps(
    model: type[Softmax | ChainCRF],
    examples: ClassifierExamples,
    trials: Positions,
    damping: Scores,
) -> bool:
    """Hold out the examples of each trial in turn, until the weights are seen to help."""
    results, gain = [], 0.0
    for trial in np.unique(trials) if len(np.unique(trials)) > 1 else ():
        held = examples.take(trials == trial)
        weights = _weights(model, examples.take(trials != trial), damping, TRIAL_EPOCHS)
        learned = held.priors + summed_weights(held.features, weights)
        scores = held.targets.astype(float), held.priors, learned
        results.append([model.decisions(each, held.groups) for each in scores])
        if (gain := improvement(*np.hstack(results))) > DECISIVE:
            break
    return gain > SIGNIFICANT


def _weights(
    model: type[Softmax | ChainCRF], examples: ClassifierExamples, damping: Scores, epochs: int
) -> NDArray[np.float32]:
    """Maximise the likelihood of the targets. Row 0 is for a dropped feature, and stays 0."""
    generator = np.random.RandomState(0)  # NumPy promises that this generator never changes.
    ranks = generator.permutation(len(examples.groups) - 1).repeat(np.diff(examples.groups))
    examples = examples.take(ranks.argsort(kind="stable"))
    groups = examples.groups
    count = max(BATCHES, groups[-1] // LARGEST_BATCH)
    bounds = np.unique(np.linspace(0, len(groups) - 1, count + 1).astype(np.int64))
    batches = [groups[first : last + 1] for first, last in pairwise(bounds)]

    optimizer = AdaGrad(
        np.zeros((len(damping), examples.priors.shape[1])), damping, negligible=0.002
    )
    optimizer.rate, dropout = RATE, Dropout(DROPOUT)
    for _ in range(epochs):
        for batch in map(batches.__getitem__, generator.permutation(len(batches))):
            chosen = slice(batch[0], batch[-1])
            features = dropout.dropped(examples.features[chosen])
            scores = examples.priors[chosen] + summed_weights(features, optimizer.weights)
            gradients = model.probabilities(scores, batch - batch[0]) - examples.targets[chosen]
            optimizer.update_rows(features, gradients.astype(np.float32))
    weights: NDArray[np.float32] = optimizer.weights * np.float32(1 - DROPOUT)
    return weights
