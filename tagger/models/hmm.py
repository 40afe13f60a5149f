"""The hidden Markov tagger: counts of tag sequences and of words, smoothed into probabilities."""

from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tagger.errors import InputError
from tagger.hmm.smoothing import laplace
from tagger.lattice import Transitions, Trellis
from tagger.lattice.checks import Indices, Offsets
from tagger.models import _emissions, _features
from tagger.models.base import Common, Tagger
from tagger.models.counts import Counts, Label
from tagger.models.scoring import Allowed
from tagger.models.unknown import UnknownWordModel
from tagger.models.vocabulary import Vocabulary, WordCounts, checked_bounds
from tagger.storage.container import Contents, require

# Chosen on dev splits.
BACKOFF_WEIGHT = 6.0  # Witten and Bell's own value is 1
TEMPERATURE = 1.3
TEMPERATURE_RISE = 1.2  # times the share of trigrams that occur once: sparse counts overclaim

MOST_TRANSITIONS = 1 << 28
Whole = NDArray[np.int64]


class Options(NamedTuple):
    """How counts become probabilities."""

    order: int
    smoothing: str
    alpha: float
    unknown: str

    @classmethod
    def checked(
        cls,
        order: int | None = None,
        smoothing: str = "backoff",
        alpha: float = 1.0,
        unknown: str = "model",
    ) -> Self:
        """Fill in the defaults. The textbook Laplace model is of order 1."""
        if order is None:
            order = 1 if smoothing == "laplace" else 2
        for name, value, choices in (
            ("order", order, (1, 2)),
            ("smoothing", smoothing, ("backoff", "laplace")),
            ("unknown", unknown, ("model", "uniform")),
        ):
            if value not in choices:
                raise InputError(f"{name} is {value!r}. Choose {choices[0]!r} or {choices[1]!r}.")
        if not isinstance(alpha, int | float | np.number) or not 1e-100 <= alpha <= 1e100:
            raise InputError(f"alpha is {alpha!r}. Give a number above 0, such as 1 or 0.01.")
        return cls(int(order), smoothing, float(alpha), unknown)


class Tables(NamedTuple):
    """The counts that an HMM keeps. The state after the last one is the sentence boundary."""

    trigrams: Indices
    """(n, 3): each sequence of three states that occurs."""
    trigram_counts: Whole
    word_bounds: Offsets
    """This and the next two are as in `WordCounts`."""
    word_states: Indices
    word_counts: Whole


class HMMTagger(Tagger):
    """A generative model: P(tags, words) is a product of transitions and emissions."""

    method = "hmm"

    def __init__(self, common: Common, tables: Tables, unknown: UnknownWordModel) -> None:
        self.options = Options.checked(**common.info["options"])
        self.tables, self.unknown = tables, unknown
        super().__init__(common, _transitions(tables, len(common.states), self.options))

    @classmethod
    def train(cls, counts: Counts, options: Options) -> Self:
        states, numbers = counts.states()
        size = len(states)
        words = WordCounts.of(counts.emissions, numbers)
        vocabulary = Vocabulary(words.keys, words.classes(states, shares=(), frequent=1))
        if options.unknown == "model":
            openings = WordCounts.of(counts.openings, numbers)
            unknown = UnknownWordModel.fit(words, openings, vocabulary, size)
        else:  # dividing by the tag counts then leaves every tag the same score
            unknown = UnknownWordModel.constant(np.bincount(words.states, words.counts, size))

        numbered: dict[Label | None, int] = {None: size}
        numbered.update(numbers.items())
        listed = np.array([numbered[label] for trigram in counts.trigrams for label in trigram])
        shape = (size + 1,) * 3
        codes, inverse = np.unique(
            np.ravel_multi_index(listed.reshape(-1, 3).T, shape), return_inverse=True
        )
        tables = Tables(
            np.column_stack(np.unravel_index(codes, shape)).astype(np.int32),
            np.bincount(inverse, list(counts.trigrams.values())).astype(np.int64),
            *(words.bounds, words.states, words.counts),
        )
        info = {"method": cls.method, "options": options._asdict(), "corpora": counts.corpora()}
        temperature = 1.0  # the textbook model keeps the textbook's probabilities
        if options.smoothing == "backoff":
            once = np.count_nonzero(tables.trigram_counts == 1) / tables.trigram_counts.sum()
            temperature = round(TEMPERATURE + TEMPERATURE_RISE * float(once), 2)
        common = Common(info, states, vocabulary, counts.conventions(), temperature)
        return cls(common, tables, unknown)

    def _new_table(self) -> "_Table":
        alpha = self.options.alpha if self.options.smoothing == "laplace" else 0
        guesses = self.options.unknown == "model"
        index, weights = self._classifier
        return _Table(
            _emissions.Emissions(self.tables[2:], weights, self.unknown.bias, alpha, guesses),
            index,
            self.transitions.size,
        )

    @cached_property
    def _classifier(self) -> tuple[_features.KeyIndex, NDArray[np.float32]]:
        return _features.KeyIndex(self.unknown.keys), self.unknown.weights.astype(np.float32)

    def _parts(self) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        arrays = self.tables._asdict() | self.unknown.arrays()
        arrays["word_widths"] = np.diff(arrays.pop("word_bounds")).astype(np.uint16)
        return {}, arrays

    @classmethod
    def _from_parts(cls, common: Common, contents: Contents) -> Self:
        size = len(common.states)
        trigrams = contents.array("trigrams", np.int32, None, 3, below=size + 1)
        states = contents.array("word_states", np.int32, None, below=size)
        tables = Tables(
            trigrams,
            contents.array("trigram_counts", np.int64, len(trigrams), below=2**53),
            checked_bounds(contents, "word_widths", len(common.vocabulary.keys), len(states)),
            states,
            contents.array("word_counts", np.int64, len(states), below=2**53),
        )
        require(tables.trigram_counts.all() and tables.word_counts.all(), "a count is zero")
        tag_counts = np.bincount(states, tables.word_counts, size)
        followed = np.bincount(trigrams[:, 1], tables.trigram_counts, size + 1)[:size]
        require(tag_counts.all() and (tag_counts == followed).all(), "the counts disagree")
        return cls(common, tables, UnknownWordModel.from_contents(contents, size))


def _transitions(tables: Tables, size: int, options: Options) -> Transitions:
    first, second, third = tables.trigrams.T
    side = size + 1
    bigrams = np.zeros((side, side))
    np.add.at(bigrams, (second, third), tables.trigram_counts)
    rows = laplace(bigrams, options.alpha)
    rows[size, :size] = laplace(bigrams[size, :size], options.alpha)  # no sentence is empty
    if options.order == 1:
        return Transitions.of_rows(np.log(rows))

    pairs, context = np.unique(first * side + second, return_inverse=True)
    if len(pairs) * side > MOST_TRANSITIONS:
        raise InputError(f"{size} tags are too many for this corpus at order 2. Use order 1.")
    trigrams = np.zeros((len(pairs), side))
    trigrams[context, third] = tables.trigram_counts
    if options.smoothing == "laplace":
        seen, rows = laplace(trigrams, options.alpha), np.full_like(rows, 1 / side)
    else:  # the more kinds of tag have followed a pair, the more it backs off to the bigrams
        weight = BACKOFF_WEIGHT * np.count_nonzero(trigrams, axis=1, keepdims=True)
        seen = (trigrams + weight * rows[pairs % side]) / (trigrams.sum(1, keepdims=True) + weight)
    contexts = np.tile(np.arange(side), side)
    contexts[pairs] = side + np.arange(len(pairs))
    return Transitions.second_order(np.log(np.vstack([rows, seen])), contexts.reshape(side, side))


class _Table:
    """A word's emissions do not depend on its neighbours, so its type is its trellis column."""

    by_opening = True

    def __init__(self, emissions: _emissions.Emissions, index: _features.KeyIndex, size: int):
        self._emissions, self._index, self._size = emissions, index, size
        self._columns = emissions.columns()

    def add(self, features: NDArray[Any], facts: Indices, allowed: list[Allowed | None]) -> None:
        self._emissions.add(self._index.find_all(features), facts, allowed)
        self._columns = self._emissions.columns()

    def bytes_used(self) -> int:
        return 8 * len(self._columns[0]) + 12 * len(self._columns[1])

    def trellis(self, types: Indices, offsets: Offsets) -> Trellis:
        bounds, states, scores = self._columns
        widths = bounds[types + 1] - bounds[types]
        cells = np.repeat(bounds[types + 1] - widths.cumsum(), widths) + np.arange(widths.sum())
        listed = widths, states[cells], scores[cells]
        return Trellis.of_candidates(self._size, *listed, np.diff(offsets))
