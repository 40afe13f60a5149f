"""Online learning of the CRF's weights: AdaGrad on small batches, with feature dropout."""

from typing import NamedTuple, Self

import numpy as np

from tagger import lattice
from tagger.lattice import Trellis
from tagger.lattice.checks import Indices, Offsets
from tagger.models import _crf_scores, _crf_updates
from tagger.models.crf import Parameters
from tagger.models.vocabulary import Keys

FEWEST_STEPS = 20  # in an epoch, however small the corpus


class Settings(NamedTuple):
    """How to learn. The defaults were chosen on the dev splits of seven treebanks."""

    rate: float = 0.15
    transition_rate: float = 0.3
    damping: float = 0.05
    """AdaGrad's sums start here, so that a feature's first small gradient takes a small step."""
    dropout: float = 0.25
    margin: float = 2.0
    """Added to wrong states, so that the right one must win by this much (softmax-margin)."""
    negligible: float = 0.04
    """Smaller gradients are skipped."""
    batch: int = 200
    """Words in each step."""


class Examples(NamedTuple):
    """Sentences of word type numbers, and their gold states."""

    types: Indices
    gold: Indices
    offsets: Offsets

    def take(self, sentences: np.ndarray) -> Self:
        lengths = self.offsets[sentences + 1] - self.offsets[sentences]
        offsets = np.concatenate([[0], np.cumsum(lengths)])
        words = np.repeat(self.offsets[sentences] - offsets[:-1], lengths) + np.arange(offsets[-1])
        return type(self)(self.types[words], self.gold[words], offsets)


class Learner:
    """Improves `parameters` in place."""

    def __init__(
        self,
        parameters: Parameters,
        parts: Indices,
        described: tuple[Keys, Indices],
        settings: Settings,
        seed: int,
    ) -> None:
        """`described` is what `Describer.describe` says of the word types."""
        self.parameters, self.parts, self.settings = parameters, parts, settings
        self.features, self.facts = described
        self.table = parameters.table(parts)
        self.random = np.random.default_rng(seed)
        self.exact = np.full((len(parameters.weights), 2), settings.damping, np.float32)
        self.exact[:, 0] = parameters.weights * np.float32(_crf_scores.STEP)
        self.transition_squares = np.full_like(parameters.transitions, settings.damping)

    def batches(self, examples: Examples) -> list[np.ndarray]:
        """Shuffle the sentences into batches."""
        order = self.random.permutation(len(examples.offsets) - 1)
        # Each step goes through all transitions, so a model with many takes fewer, larger steps.
        words = max(self.settings.batch, self.parameters.transitions.size // 500)
        words = min(words, len(examples.gold) // FEWEST_STEPS + 1)
        numbers = np.cumsum(np.diff(examples.offsets)[order]) // words
        return np.split(order, np.flatnonzero(np.diff(numbers)) + 1)

    def step(self, batch: Examples, pace: float) -> None:
        """Learn from a batch at `pace` times the full rate."""
        settings, transitions = self.settings, self.parameters.transitions
        types, gold, offsets = batch
        own = self.features.shape[1]
        shape = len(types), own + len(self.parameters.templates)
        draws = np.frombuffer(self.random.bytes(shape[0] * shape[1]), np.uint8).reshape(shape)
        dropped = draws < round(256 * settings.dropout)
        own_slots, context_slots = (-part.astype(np.int32) for part in np.hsplit(dropped, [own]))
        # Weights and dropout differ each time, so each token is a word type of its own.
        tokens = np.arange(len(types), dtype=np.int32)
        self.table.clear()
        anything: list[tuple[int, ...] | None] = [None] * len(types)
        self.table.add(self.features[types], self.facts[types], anything, gold, own_slots)
        bounds, states, scores = self.table.score(tokens, offsets, context_slots)
        right = states == np.repeat(gold, np.diff(bounds))
        scores += settings.margin * ~right
        size = len(self.parts)
        trellis = Trellis.of_candidates(size, np.diff(bounds), states, scores, np.diff(offsets))
        expected = lattice.posteriors(self.parameters.chain(), trellis, count_edges=True)

        path = np.insert(gold, offsets, size)
        edges = path[:-1], path[1:]
        gradient = expected.edges.reshape(transitions.shape).astype(np.float32)
        np.subtract.at(gradient, edges, 1)
        self.transition_squares += gradient * gradient
        transitions -= pace * settings.transition_rate * gradient / np.sqrt(self.transition_squares)
        _crf_updates.descend(
            *(bounds, states, expected.cells, gold),
            *(np.hstack([own_slots, context_slots]), self.parts),
            *(self.exact, self.parameters.weights, pace * settings.rate, settings.negligible),
        )
