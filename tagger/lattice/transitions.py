"""Kernel: the scores of moving from state to state. `edges.py` says how they are laid out."""

from __future__ import annotations

from typing import Any

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.tagger.lattice.trellis import Candidates, Index, address, allocate
from cython.cimports.tagger.lattice.vectors import exponentiate

from tagger.lattice import edges as layouts
from tagger.lattice.checks import as_indices

FEWEST_VECTORISED = 6  # Fewer states gain nothing from vectors, whose loops need at least 4.
# Forward-backward needs no extra check for underflow while the logs of weights are in this range.
LOWEST_LOG = cython.declare(cython.double, -184)  # 1e-80
HIGHEST_LOG = cython.declare(cython.double, 5)


class EdgeWeights:
    """Edge scores as probabilities, at one temperature."""

    def reverse(self, side: Index) -> int:
        """Transpose dense weights of order 1, so that the backward pass can run along rows too."""
        if self.reversed:
            return 0
        memory = allocate(side * side * cython.sizeof(cython.double))
        rows: cython.p_double = cython.cast(cython.p_double, address(memory))
        target: Index
        source: Index
        for target in range(side):
            for source in range(side):
                rows[target * side + source] = self.values[source * side + target]
        if not self.reversed:  # Another thread may have finished first.
            self.reversed, self.reversed_memory = rows, memory
        return 0


class Transitions:
    """Transition scores of order 1 or 2. See `edges.py` for each constructor's arguments."""

    edges: layouts.Edges
    size: int
    order: int
    is_sparse: bool

    def __cinit__(self, edges: Any) -> None:
        self.edges, self.size, self.side = edges, edges.size, edges.size + 1
        self.order = 2 if len(edges.contexts) else 1
        self.dense_edges = len(edges.scores) - len(edges.targets)
        self.dense_rows = self.dense_edges // self.side
        self.all_dense, self.is_sparse = len(edges.bounds) == 1, self.dense_rows == 0
        self.full_width = self.size if self.all_dense and self.size >= FEWEST_VECTORISED else 0
        self.boundary = Candidates(1, cython.address(self.size), cython.address(self.nothing))
        self.scores = cython.cast(cython.p_double, address(edges.scores))
        self.contexts = cython.cast(cython.p_int, address(edges.contexts))
        self.bounds = cython.cast(cython.p_longlong, address(edges.bounds))
        self.targets = cython.cast(cython.p_int, address(edges.targets))
        self.back_off_rows = cython.cast(cython.p_int, address(edges.back_off_rows))
        self.back_off_weights = cython.cast(cython.p_double, address(edges.back_off_weights))

    @staticmethod
    def of_rows(rows: Any) -> Transitions:
        return Transitions(layouts.of_rows(rows))

    @staticmethod
    def dense(start: Any, matrix: Any, end: Any = None) -> Transitions:
        return Transitions(layouts.dense(start, matrix, end))

    @staticmethod
    def sparse(start: Any, sources: Any, targets: Any, scores: Any, end: Any = None) -> Transitions:
        return Transitions(layouts.sparse(start, sources, targets, scores, end))

    @staticmethod
    def backing_off(
        bigrams: Any, pairs: Any, weights: Any, trigrams: Any, scores: Any
    ) -> Transitions:
        return Transitions(layouts.backing_off(bigrams, pairs, weights, trigrams, scores))

    def score(self, *states: int) -> float:
        """The score of the last of `states`, after the `order` states before it."""
        *history, state = as_indices("states", states, self.side)
        row = history.pop()
        if self.order == 2:
            row = self.edges.contexts[history.pop(), row]
        return self.look_up(row, state)

    def __reduce__(self) -> tuple[Any, ...]:
        return Transitions, (self.edges,)

    def look_up(self, row: Index, state: cython.int) -> cython.double:
        """The score of the edge from any kind of row into `state`."""
        if row < self.dense_rows:
            return self.scores[row * self.side + state]
        row -= self.dense_rows
        low: Index = self.bounds[row]
        high: Index = self.bounds[row + 1]
        while low < high:
            middle: Index = (low + high) // 2
            if self.targets[middle] == state:
                return self.scores[self.dense_edges + middle]
            low, high = (middle + 1, high) if self.targets[middle] < state else (low, middle)
        if self.is_sparse:
            return -INFINITY
        return self.back_off_weights[row] + self.scores[self.back_off_rows[row] * self.side + state]

    def follow_lists(
        self,
        previous: Candidates,
        earlier: cython.p_const_double,
        column: Candidates,
        best: cython.p_double,
        back: cython.p_int,
        slots: cython.p_int,
    ) -> cython.void:
        """One step of Viterbi over sparse transitions, which visits only the edges that exist."""
        index: Index
        source: cython.int
        edge: Index
        for index in range(column.width):
            best[index], back[index] = -INFINITY, 0
            slots[column.states[index]] = index
        for source in range(previous.width):
            if earlier[source] == -INFINITY:
                continue
            row: Index = previous.states[source]
            for edge in range(self.bounds[row], self.bounds[row + 1]):
                index = slots[self.targets[edge]]  # It is stale unless the target is a candidate.
                if index < column.width and column.states[index] == self.targets[edge]:
                    score: cython.double = earlier[source] + self.scores[edge]
                    back[index] = source if score > best[index] else back[index]
                    best[index] = max(best[index], score)
        for index in range(column.width):
            best[index] += column.scores[index]

    def weights(self, temperature: cython.double) -> EdgeWeights:
        """The scores as probabilities. A model has one temperature, so the last result is kept."""
        weights: EdgeWeights = self.last_weights
        if weights is not None and weights.temperature == temperature:
            return weights
        count: Index = len(self.edges.scores)
        weights = EdgeWeights.__new__(EdgeWeights)
        weights.temperature = temperature
        lowest, weights.peak = self.edges.span()
        weights.memory = allocate(count * cython.sizeof(cython.double))
        weights.values = cython.cast(cython.p_double, address(weights.memory))
        weights.thin = (lowest - weights.peak) / temperature < LOWEST_LOG
        edge: Index
        for edge in range(count):
            weights.values[edge] = (self.scores[edge] - weights.peak) / temperature
        exponentiate(weights.values, count)
        self.last_weights = weights
        return weights

    def set_score(self, edge: Index, score: cython.double) -> cython.void:
        """Change one score, and its weight. This is for training: no other thread may be here."""
        self.scores[edge] = score
        if self.last_weights is None:
            return
        shifted: cython.double = (score - self.last_weights.peak) / self.last_weights.temperature
        if LOWEST_LOG < shifted < HIGHEST_LOG:
            self.last_weights.values[edge] = shifted
            exponentiate(self.last_weights.values + edge, 1)
            self.last_weights.reversed = cython.NULL
        else:
            self.last_weights = None
