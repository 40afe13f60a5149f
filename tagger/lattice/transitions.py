"""The scores of moving from state to state."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from tagger.errors import InputError
from tagger.lattice import _forward_backward, _viterbi
from tagger.lattice.checks import Indices, Offsets, Scores, as_indices, as_scores


@dataclass(frozen=True, eq=False)
class Transitions:
    """Rows of edge scores: a row for each history, an edge for each state that may follow it.

    One extra state, numbered `size`, is the boundary. Every path leaves it and returns to it, so
    its row holds the start scores and its column the end scores. The class methods check their
    input; whoever calls the plain constructor vouches for the arrays.
    """

    size: int
    """The number of states, without the boundary."""
    scores: Scores
    """(edges,): row after row. Unless `targets` is given, each row has all `size + 1` edges."""
    contexts: Indices = field(default_factory=lambda: np.empty((0, 0), np.int32))
    """Order 2 only, (size + 1, size + 1): the row for each pair of consecutive states."""
    bounds: Offsets = field(default_factory=lambda: np.empty(0, np.int64))
    """Sparse only, (size + 2,): row i has the edges from `bounds[i]` up to `bounds[i + 1]`."""
    targets: Indices = field(default_factory=lambda: np.empty(0, np.int32))
    """Sparse only, (edges,): the state that each edge enters, rising within a row."""

    @classmethod
    def dense(cls, start: ArrayLike, matrix: ArrayLike, end: ArrayLike | None = None) -> Self:
        """Order 1, from scores of shape (state,), (state, next state) and (state,)."""
        start, end = _boundary(start, end)
        size = len(start)
        rows = np.zeros((size + 1, size + 1))
        rows[:size, :size] = as_scores("transitions", matrix, size, size)
        rows[size, :size], rows[:size, size] = start, end
        return cls(size, rows.ravel())

    @classmethod
    def sparse(
        cls,
        start: ArrayLike,
        sources: ArrayLike,
        targets: ArrayLike,
        scores: ArrayLike,
        end: ArrayLike | None = None,
    ) -> Self:
        """Order 1, from a list of edges in any order. All other moves are impossible."""
        start, end = _boundary(start, end)
        size = len(start)
        sources = as_indices("sources", sources, size)
        targets = as_indices("targets", targets, size)
        if len(sources) != len(targets):
            raise InputError(f"{len(sources)} sources need as many targets, not {len(targets)}.")
        states, boundary = np.arange(size), np.full(size, size)
        scores = np.concatenate([as_scores("scores", scores, len(sources)), start, end, [0.0]])
        sources = np.concatenate([sources, boundary, states, [size]])
        targets = np.concatenate([targets, states, boundary, [size]])
        keys, order, repeats = np.unique(
            sources * (size + 1) + targets, return_index=True, return_counts=True
        )
        if (repeats > 1).any():
            source, target = divmod(int(keys[repeats.argmax()]), size + 1)
            raise InputError(f"the edge from {source} to {target} is given twice. Keep one.")
        bounds = np.searchsorted(sources[order], np.arange(size + 2)).astype(np.int64)
        return cls(size, scores[order], bounds=bounds, targets=targets[order].astype(np.int32))

    @classmethod
    def second_order(cls, rows: ArrayLike, contexts: ArrayLike) -> Self:
        """Order 2: state c follows a and b with score `rows[contexts[a, b], c]`.

        Pairs may share a row, as unseen pairs do when they back off. The last index of a, b and c
        is the boundary.
        """
        rows = as_scores("rows", rows, None, None)
        side = rows.shape[1]
        if np.shape(contexts) != (side, side) or side < 2:
            raise InputError(f"contexts has shape {np.shape(contexts)}, not {(side, side)}.")
        contexts = as_indices("contexts", np.ravel(contexts), len(rows)).reshape(side, side)
        return cls(side - 1, rows.ravel(), contexts)

    @property
    def order(self) -> int:
        """How many earlier states a transition depends on."""
        return 2 if self.contexts.size else 1

    # Each kernel takes hold of the arrays once, which makes a call on one short sequence cheap.
    @cached_property
    def viterbi_edges(self) -> _viterbi.Edges:
        return _viterbi.Edges(self)

    @cached_property
    def forward_edges(self) -> _forward_backward.Edges:
        return _forward_backward.Edges(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.size, self.scores, self.contexts, self.bounds, self.targets)


def _boundary(start: ArrayLike, end: ArrayLike | None) -> tuple[Scores, Scores]:
    start = as_scores("start", start, None)
    if not len(start):
        raise InputError("start is empty. Give at least one state.")
    return start, np.zeros(len(start)) if end is None else as_scores("end", end, len(start))
