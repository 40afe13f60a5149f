"""A log-linear judge: features from templates, a weight for each, and how they are fitted.

A judge answers one of two kinds of question, each about a group of places:

    Choice   which one of these places holds, if any?
    Chain    at which of these neighbouring places is there a cut?

Every place comes with a lean, the score that it has before any weight is added. So a judge that
has learned nothing gives the answer of the rules, and evidence has to outweigh them.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from math import sqrt
from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from tagger import lattice
from tagger.document import Positions
from tagger.hashing import KeyTable
from tagger.storage.part import Part, require
from tagger.text.learned.weights import (
    TEMPLATE_SIZE,
    add_weights,
    descend,
    feature_numbers,
    numbered_keys,
)

Flags = NDArray[np.bool_]
Scores = NDArray[np.float64]
Weights = NDArray[np.float32]

# Chosen on the dev splits of ten treebanks.
RATE = 0.15
DAMPING = 0.3  # what AdaGrad's sums start from, which keeps a feature seen once small
DROPOUT = 0.2
EPOCHS = 12
TRIAL_EPOCHS = 4
MOST_PLACES = 2_400_000  # over all epochs, unless that leaves fewer than TRIAL_EPOCHS
BATCHES = 60  # in an epoch, or more if they would have over LARGEST_BATCH places
LARGEST_BATCH = 256
SMALLEST_WEIGHT = 0.02
TRIALS = 4
SIGNIFICANT = 2.75  # standard deviations
DECISIVE = 4.0

LARGEST_SCORE = 1e6  # in a file, so that no sum overflows


class Places(NamedTuple):
    """What a judge is asked about."""

    traits: NDArray[np.uint32]
    """(rows, traits)"""
    rows: Positions
    """(places,): the row of each place."""
    firsts: Positions
    """(places,): the first row that each may look at."""
    limits: Positions
    """(places,): the row after the last."""
    groups: Positions
    """(groups + 1,): where each group of places begins."""
    leans: Scores
    """(places, outcomes)"""


def runs(values: NDArray[np.integer]) -> Positions:
    """(runs + 1,): where each run of equal values begins."""
    begins = np.ones(len(values) + 1, bool)
    begins[1:-1] = values[1:] != values[:-1]
    return begins.nonzero()[0]


def loaded_leans(part: Part, name: str, count: int) -> list[float]:
    """The leans that a saved judge was trained to correct."""
    leans = part.array(name, np.float64, count)
    require((abs(leans) < LARGEST_SCORE).all(), f"{name} are out of range")
    return list(leans.tolist())


class Question(Protocol):
    """How scores of shape (places, outcomes) become answers."""

    outcomes: int

    def answers(self, scores: Scores, groups: Positions) -> Flags:
        """(places,): the likeliest yes or no for each."""

    def chances(self, scores: Scores, groups: Positions) -> Scores:
        """(places, outcomes): the probability of each outcome."""


class Choice:
    """At most one place of a group holds. That none does has a score of 0."""

    outcomes = 1

    def answers(self, scores: Scores, groups: Positions) -> Flags:
        """Ties go to the first place."""
        answers = scores[:, 0] > 0
        if len(groups) - 1 < len(scores):
            best = np.repeat(np.maximum.reduceat(scores[:, 0], groups[:-1]), np.diff(groups))
            (tied,) = np.nonzero(answers & (scores[:, 0] == best))
            _, firsts = np.unique(np.searchsorted(groups, tied, "right"), return_index=True)
            answers[:] = False
            answers[tied[firsts]] = True
        return answers

    def chances(self, scores: Scores, groups: Positions) -> Scores:
        odds = np.exp(np.minimum(scores, 50))
        totals = 1 + np.add.reduceat(odds, groups[:-1])
        chances: Scores = odds / np.repeat(totals, np.diff(groups), axis=0)
        return chances


class Chain:
    """A linear-chain CRF. An outcome is 2 * (a cut at the place before) + (a cut here)."""

    outcomes = 4

    def __init__(self) -> None:
        agrees = np.arange(4)[:, None] % 2 == np.arange(4) // 2
        self._transitions = lattice.Transitions.dense(np.zeros(4), np.where(agrees, 0, -np.inf))

    def answers(self, scores: Scores, groups: Positions) -> Flags:
        trellis = lattice.Trellis.dense(scores, np.diff(groups))
        cuts: Flags = lattice.viterbi(self._transitions, trellis).states & 1 == 1
        return cuts

    def chances(self, scores: Scores, groups: Positions) -> Scores:
        trellis = lattice.Trellis.dense(scores, np.diff(groups))
        return lattice.posteriors(self._transitions, trellis).cells.reshape(-1, 4)


class Form(NamedTuple):
    """What kind of judge one is."""

    name: str
    question: Question
    traits: Sequence[str]
    """The names of the columns of `Places.traits`."""


class Judge:
    """Templates and weights. A template names traits: "key-1 shape" is the key in the row before
    a place's, joined with the shape in its own.
    """

    def __init__(
        self, form: Form, templates: Sequence[str], keys: NDArray[np.uint64], weights: Weights
    ) -> None:
        self.form, self.templates, self.keys = form, templates, keys
        self._columns = _compiled(templates, form.traits)
        self._table = KeyTable(keys)
        self._weights = np.concatenate([np.zeros((1, weights.shape[1]), np.float32), weights])

    def answers(self, places: Places) -> Flags:
        """(places,): yes or no for each."""
        if not len(places.rows):
            return np.zeros(0, bool)
        numbers = feature_numbers(*places[:4], *self._columns, self._table, False)
        scores = _scores(numbers, self._weights, places.leans)
        return self.form.question.answers(scores, places.groups)

    def saved(self) -> Part:
        name = self.form.name
        arrays = {f"{name}_keys": self.keys, f"{name}_weights": self._weights[1:]}
        return Part({f"{name}_templates": list(self.templates)}, arrays)

    @classmethod
    def load(cls, form: Form, part: Part) -> Self:
        keys = part.array(f"{form.name}_keys", np.uint64, None)
        weights = part.array(f"{form.name}_weights", np.float32, len(keys), form.question.outcomes)
        require((abs(weights) < LARGEST_SCORE).all(), f"{form.name}_weights are out of range")
        return cls(form, part.fields[f"{form.name}_templates"], keys, weights)


class Lessons(NamedTuple):
    """Places with their features numbered, and the truth."""

    numbers: NDArray[np.int32]
    leans: Scores
    truth: Scores
    """(places, outcomes): 1 for the outcome that held."""
    sizes: Positions
    """(groups,)"""
    folds: Positions
    """(groups,)"""

    @property
    def groups(self) -> Positions:
        return np.append(0, np.cumsum(self.sizes))

    def of(self, chosen: Positions) -> Self:
        """These groups, in this order."""
        sizes = self.sizes[chosen]
        shifts = self.groups[chosen] - (np.cumsum(sizes) - sizes)
        places = np.arange(sizes.sum()) + np.repeat(shifts, sizes)
        by_place = self.numbers[places], self.leans[places], self.truth[places]
        return type(self)(*by_place, sizes, self.folds[chosen])


class Changes:
    """A sign test: does one way of answering mend more of another's answers than it breaks?"""

    def __init__(self) -> None:
        self._mended = self._broken = 0

    def add(self, truth: Flags, before: Flags, after: Flags) -> None:
        self._mended += int(((before != truth) & (after == truth)).sum())
        self._broken += int(((before == truth) & (after != truth)).sum())

    def help(self, deviations: float = SIGNIFICANT) -> bool:
        return self._mended - self._broken > deviations * sqrt(self._mended + self._broken)


class Learner:
    """Gathers lessons, and then makes a judge of them."""

    def __init__(self, form: Form, templates: Sequence[str]) -> None:
        self._form, self._templates = form, templates
        self._columns = _compiled(templates, form.traits)
        self._table = KeyTable()
        self._lessons: list[Lessons] = []
        self._count = 0  # of features

    def add(self, places: Places, truth: Flags, fold: int) -> None:
        """`truth` is (places, outcomes). Lessons of one fold are held out together."""
        if len(places.rows):
            numbers = feature_numbers(*places[:4], *self._columns, self._table, True)
            self._count = max(self._count, int(numbers.max()))
            sizes = np.diff(places.groups)
            folds = np.full(len(sizes), fold)
            self._lessons.append(Lessons(numbers, places.leans, truth.astype(float), sizes, folds))

    def judge(self) -> Judge:
        """It has no weights, unless on held-out lessons they do better than the leans alone."""
        weights = np.zeros((0, self._form.question.outcomes), np.float32)
        if self._lessons:
            lessons = Lessons(*map(np.concatenate, zip(*self._lessons, strict=True)))
            self._lessons = []
            if self._helps(lessons):
                epochs = np.clip(MOST_PLACES // len(lessons.leans), TRIAL_EPOCHS, EPOCHS)
                weights = self._fit(lessons, epochs)[1:]
        (kept,) = np.nonzero(abs(weights).max(axis=1) >= SMALLEST_WEIGHT)
        return Judge(self._form, self._templates, numbered_keys(self._table)[kept], weights[kept])

    def _helps(self, lessons: Lessons) -> bool:
        """Cross-validate, until the result is decisive."""
        question = self._form.question
        changes = Changes()
        for trial in range(TRIALS):
            is_held = lessons.folds % TRIALS == trial
            if is_held.all() or not is_held.any():
                continue
            held = lessons.of(np.flatnonzero(is_held))
            weights = self._fit(lessons.of(np.flatnonzero(~is_held)), TRIAL_EPOCHS)
            scores = held.truth, held.leans, _scores(held.numbers, weights, held.leans)
            changes.add(*(question.answers(each, held.groups) for each in scores))
            if changes.help(DECISIVE):
                break
        return changes.help()

    def _fit(self, lessons: Lessons, epochs: int) -> Weights:
        """Raise the likelihood of the truth by AdaGrad. Row 0 is for no feature, and stays 0."""
        question = self._form.question
        generator = np.random.RandomState(0)  # the one that NumPy promises never to change
        lessons = lessons.of(generator.permutation(len(lessons.sizes)))
        groups = lessons.groups
        count = max(BATCHES, len(lessons.leans) // LARGEST_BATCH)
        bounds = np.unique(np.linspace(0, len(lessons.sizes), count + 1).astype(np.int64))
        batches = [groups[first : last + 1] for first, last in pairwise(bounds)]

        weights = np.zeros((self._count + 1, question.outcomes), np.float32)
        squares = np.full_like(weights, DAMPING)
        for _ in range(epochs):
            noise = np.frombuffer(generator.bytes(lessons.numbers.size), np.uint8)
            is_kept = noise.reshape(lessons.numbers.shape) >= int(256 * DROPOUT)
            for batch in map(batches.__getitem__, generator.permutation(len(batches))):
                places = slice(batch[0], batch[-1])
                numbers = lessons.numbers[places] * is_kept[places]
                scores = _scores(numbers, weights, lessons.leans[places])
                gradients = question.chances(scores, batch - batch[0]) - lessons.truth[places]
                descend(numbers, gradients, RATE, weights, squares)
        return weights * np.float32(1 - DROPOUT)


def _scores(numbers: NDArray[np.int32], weights: Weights, leans: Scores) -> Scores:
    scores = leans.copy()
    add_weights(numbers, weights, scores)
    return scores


def _compiled(templates: Sequence[str], traits: Sequence[str]) -> tuple[Positions, Positions]:
    """The `wanted` and `templates` of `feature_numbers`."""
    wanted: dict[tuple[int, int], int] = {}
    joined = np.zeros((len(templates), TEMPLATE_SIZE), np.int64)
    for number, template in enumerate(templates):
        for position, part in enumerate(template.split()):
            name, shift = re.split(r"(?=[-+]\d$)|$", part, maxsplit=1)
            value = int(shift or 0), traits.index(name)
            joined[number, position] = wanted.setdefault(value, len(wanted) + 1)
    return np.array(list(wanted), np.int64).reshape(-1, 2), joined
