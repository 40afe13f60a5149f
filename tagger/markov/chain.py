"""The hidden half of a model: where it starts, and how it moves from state to state."""

from bisect import bisect
from functools import cache
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from tagger.errors import InputError
from tagger.lattice import Transitions
from tagger.lattice.checks import Indices, Scores
from tagger.markov.probabilities import as_probabilities, logarithm, reestimate, require_unit_sums


class Chain:
    """A Markov chain whose `matrix`, of shape (state, next state), is a NumPy array."""

    matrix: Any

    def __init__(self, start: ArrayLike, matrix: Any) -> None:
        self.start = as_probabilities("start", start, None)
        self.size = len(self.start)
        self.matrix, self.transitions = self._check(matrix)

    def reestimated(self, uses: Scores, alpha: float, start: bool, matrix: bool) -> Self:
        """Return a new chain, given the expected count (`uses`) of each edge of `transitions`."""
        starts, moves = self._split(uses)
        return type(self)(
            reestimate(starts, alpha, self.start) if start else self.start,
            self._reestimate(moves, alpha) if matrix else self.matrix,
        )

    def walk(self, length: int, generator: np.random.Generator) -> Indices:
        """Draw a sequence of states."""

        @cache
        def choices(state: int) -> tuple[list[int], list[float]]:
            targets, row = self._row(state) if state >= 0 else (np.arange(self.size), self.start)
            running = row.cumsum()
            return targets.tolist(), (running / running[-1]).tolist()

        states, state = np.empty(length, np.int32), -1
        for position, draw in enumerate(generator.random(length).data):
            targets, thresholds = choices(state)
            states[position] = state = targets[bisect(thresholds, draw)]
        return states

    def dense_matrix(self) -> Any:
        return self.matrix

    def _check(self, given: Any) -> tuple[Any, Transitions]:
        matrix = as_probabilities("transitions", given, self.size, self.size)
        return matrix, Transitions.dense(logarithm(self.start), logarithm(matrix))

    def _row(self, state: int) -> tuple[Any, Scores]:
        return np.arange(self.size), self.matrix[state]

    def _split(self, uses: Scores) -> tuple[Scores, Scores]:
        """Divide the edges' counts into those of the start and those of the matrix."""
        rows = uses.reshape(self.size + 1, self.size + 1)
        return rows[-1, :-1], rows[:-1, :-1]

    def _reestimate(self, moves: Scores, alpha: float) -> Any:
        return reestimate(moves, alpha, self.matrix)


class SparseChain(Chain):
    """A chain whose `matrix` is a SciPy sparse array. Only `dense_matrix` takes states² space."""

    def dense_matrix(self) -> Any:
        return self.matrix.toarray()

    def _check(self, given: Any) -> tuple[Any, Transitions]:
        from scipy.sparse import csr_array  # It is slow to import, so only this class does.

        if given.shape != (self.size, self.size):
            raise InputError(
                f"transitions has shape {given.shape}, but shape {(self.size,) * 2} is needed."
            )
        matrix = csr_array(given, dtype=np.float64, copy=True)
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        edges = matrix.tocoo()
        if (wrong := np.flatnonzero(~(edges.data > 0))).size:
            place = [int(edges.row[wrong[0]]), int(edges.col[wrong[0]])]
            raise InputError(f"transitions{place} is {edges.data[wrong[0]]}. Give a probability.")
        require_unit_sums("transitions", matrix.sum(axis=1))
        matrix.data.flags.writeable = False
        start = logarithm(self.start)
        return matrix, Transitions.sparse(start, edges.row, edges.col, logarithm(edges.data))

    def _row(self, state: int) -> tuple[Any, Scores]:
        row = slice(*self.matrix.indptr[state : state + 2])
        return self.matrix.indices[row], self.matrix.data[row]

    def _split(self, uses: Scores) -> tuple[Scores, Scores]:
        # Drop the edges into the boundary. What remains is the matrix's entries, then the start's.
        uses = uses[self.transitions.edges.targets < self.size]
        return uses[self.matrix.nnz :], uses[: self.matrix.nnz]

    def _reestimate(self, moves: Scores, alpha: float) -> Any:
        sources = self.matrix.tocoo().row
        visited = np.bincount(sources, moves)[sources] > 0
        weights = np.where(visited, moves + alpha, self.matrix.data)
        matrix = self.matrix.copy()
        matrix.data = weights / np.bincount(sources, weights)[sources]
        return matrix
