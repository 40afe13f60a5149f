"""The visible half of a model: how well each state explains each observation."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from tagger.errors import InputError
from tagger.lattice import Trellis
from tagger.lattice.checks import Indices, Offsets, Scores, as_scores
from tagger.markov import _sums
from tagger.markov.names import Names
from tagger.markov.probabilities import as_probabilities, logarithm, reestimate

# If less than this share of the emissions is possible, it is faster to list only those.
SPARSE_BELOW = 0.25


class Emissions(ABC):
    """What decoding and Baum-Welch need from a family of emissions."""

    size: int
    """The number of states."""

    @abstractmethod
    def encode(self, observations: Any) -> Any:
        """Check a run of observations, and return it in the form that the other methods take."""

    @abstractmethod
    def trellis(self, encoded: Any, offsets: Offsets) -> Trellis:
        """Score the observations, which `offsets` cuts into sequences."""

    @abstractmethod
    def statistics(self, encoded: Any, posteriors: Scores) -> Scores:
        """Return the sufficient statistics, given posteriors of shape (time, state)."""

    @abstractmethod
    def reestimated(self, statistics: Scores, alpha: float) -> "Emissions":
        """Return new emissions, given the sum of the statistics of all sequences."""

    @abstractmethod
    def sample(self, states: Indices, generator: np.random.Generator) -> Any:
        """Draw an observation from each of `states`."""


class Categorical(Emissions):
    """Each state emits symbols, with `probabilities` of shape (state, symbol).

    An observation is a symbol's number or, if `symbols` names the columns, its name.
    """

    def __init__(self, probabilities: ArrayLike, symbols: Iterable[str] | None = None) -> None:
        self.probabilities = as_probabilities("emissions", probabilities, None, None)
        self.size, count = self.probabilities.shape
        self._symbols = Names("symbol", count, symbols)
        self.symbols = self._symbols.names

        scores = logarithm(self.probabilities.T)
        possible = scores > -np.inf
        if possible.mean() < SPARSE_BELOW:
            # Every symbol needs at least one candidate state, even if that is impossible.
            possible[:, 0] |= ~possible.any(axis=1)
            cells = possible.sum(axis=1), possible.nonzero()[1], scores[possible]
            self._table = Trellis.of_candidates(self.size, *cells)
        else:
            self._table = Trellis.dense(scores)

    def encode(self, observations: Any) -> Indices:
        return self._symbols.encode(observations)

    def trellis(self, encoded: Indices, offsets: Offsets) -> Trellis:
        return self._table.take(encoded, offsets)

    def statistics(self, encoded: Indices, posteriors: Scores) -> Scores:
        counts: Scores = _sums.by_symbol(encoded, posteriors, self._symbols.size)
        return counts.T

    def reestimated(self, statistics: Scores, alpha: float) -> "Categorical":
        return Categorical(reestimate(statistics, alpha, self.probabilities), self.symbols)

    def sample(self, states: Indices, generator: np.random.Generator) -> Any:
        return self._symbols.decode(draw(self.probabilities, states, generator))


class GivenScores(Emissions):
    """This stands in for emissions where the observations are already log scores.

    An observation is a row with every state's score, or a dict with the possible states' scores.
    """

    def __init__(self, states: Names) -> None:
        self.size, self._states = states.size, states

    def encode(self, observations: Any) -> Trellis:
        if not len(observations):
            return Trellis.dense(np.empty((0, self.size)))
        if not isinstance(next(iter(observations)), Mapping):
            return Trellis.dense(as_scores("scores", observations, None, self.size))
        try:
            widths, states, scores = self._flatten(observations)
        except InputError:
            for position, candidates in enumerate(observations):
                try:
                    self._flatten([candidates])
                except InputError as error:
                    raise InputError(f"in the candidates at step {position}, {error}") from None
            raise
        order = np.argsort(np.repeat(np.arange(len(widths)), widths) * self.size + states)
        return Trellis.of_candidates(self.size, widths, states[order], scores[order])

    def _flatten(self, positions: Any) -> tuple[list[int], Indices, Scores]:
        if not all(isinstance(candidates, Mapping) for candidates in positions):
            raise InputError("a dict from states to log scores is needed.")
        states = self._states.encode(list(chain.from_iterable(positions)))
        scores = [score for candidates in positions for score in candidates.values()]
        return list(map(len, positions)), states, as_scores("scores", scores, len(states))

    def trellis(self, encoded: Trellis, offsets: Offsets) -> Trellis:
        return encoded.take(np.arange(encoded.positions), offsets)

    def statistics(self, encoded: Trellis, posteriors: Scores) -> Scores:
        return np.empty(0)

    def reestimated(self, statistics: Scores, alpha: float) -> Self:
        return self

    def sample(self, states: Indices, generator: np.random.Generator) -> None:
        return None


def draw(table: Scores, rows: Indices, generator: np.random.Generator) -> Indices:
    """Draw a column from each of the given `rows` of a table of distributions."""
    columns = np.empty(len(rows), np.int32)
    groups = np.split(np.argsort(rows, kind="stable"), np.bincount(rows).cumsum()[:-1])
    for row, places in zip(table, groups, strict=False):
        columns[places] = generator.choice(len(row), len(places), p=row / row.sum())
    return columns


def as_matrix(trellis: Trellis, cells: Scores, absent: float) -> Scores:
    """Lay out a value for each candidate of each position in the shape (time, state)."""
    shape = trellis.positions, trellis.size
    if len(cells) == shape[0] * shape[1]:
        return cells.reshape(shape)
    listed = trellis.arrays()
    matrix = np.full(shape, absent, np.float64)
    matrix[listed.positions(), listed.states] = cells
    return matrix
