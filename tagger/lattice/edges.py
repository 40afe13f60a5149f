"""The arrays behind `Transitions`, and the checked ways to lay them out."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tagger.errors import InputError
from tagger.lattice.checks import Indices, Offsets, Scores, as_indices, as_scores

# A dense row is read in one step, and a list needs a search. Every pair of states has a dense row
# up to about 300 states; beyond that, only those with the longest lists do.
MOST_DENSE_EDGES = 1 << 22


class Edges(NamedTuple):
    """Rows of edge scores: a row for each history, an edge for each state that may follow it.

    One extra state, numbered `size`, is the boundary. Every path leaves it and returns to it, so
    the edges out of it hold the start scores, and those into it the end scores.

    Dense rows come first, and have all `size + 1` edges. The other rows are lists of a few.
    """

    size: int
    """The number of states, without the boundary."""
    scores: Scores
    """(edges,): row after row."""
    contexts: Indices = np.empty((0, 0), np.int32)
    """Order 2 only, (size + 1, size + 1): the row for each pair of consecutive states."""
    bounds: Offsets = np.zeros(1, np.int64)
    """(lists + 1,): list i has the `targets` from `bounds[i]` up to `bounds[i + 1]`."""
    targets: Indices = np.empty(0, np.int32)
    """(listed edges,): the state that each enters, rising within a list."""
    back_off_rows: Indices = np.empty(0, np.int32)
    """(lists,): the dense row that scores the edges a list lacks. It is empty if none back off."""
    back_off_weights: Scores = np.empty(0)
    """(lists,): what is added to that row's scores."""

    def span(self) -> tuple[float, float]:
        """A lower and an upper bound on the scores of the possible edges."""
        lowest, highest = _finite_span(self.scores)
        least_added, most_added = _finite_span(self.back_off_weights)
        return lowest + min(least_added, 0), highest + max(most_added, 0)


def of_rows(rows: ArrayLike) -> Edges:
    """Lay out order 1 from (state, next state) scores, whose last state is the boundary."""
    scores = _square("transitions", rows)
    return Edges(len(scores) - 1, scores.flatten())


def dense(start: ArrayLike, matrix: ArrayLike, end: ArrayLike | None = None) -> Edges:
    """Lay out order 1 from scores of shape (state,), (state, next state) and (state,)."""
    start, end = _boundary(start, end)
    size = len(start)
    rows = np.zeros((size + 1, size + 1))
    rows[:size, :size] = as_scores("transitions", matrix, size, size)
    rows[size, :size], rows[:size, size] = start, end
    return Edges(size, rows.ravel())


def sparse(
    start: ArrayLike,
    sources: ArrayLike,
    targets: ArrayLike,
    scores: ArrayLike,
    end: ArrayLike | None = None,
) -> Edges:
    """Lay out order 1 from a list of edges in any order. All other moves are impossible."""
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
    order = _order_once("edge", np.column_stack([sources, targets]), size + 1)
    bounds = np.searchsorted(sources[order], np.arange(size + 2)).astype(np.int64)
    return Edges(size, scores[order], bounds=bounds, targets=targets[order].astype(np.int32))


def backing_off(
    bigrams: ArrayLike, pairs: ArrayLike, weights: ArrayLike, trigrams: ArrayLike, scores: ArrayLike
) -> Edges:
    """Lay out order 2, storing only what was seen. State c follows a and b with the score

        scores[t]                     if trigrams[t] is (a, b, c)
        weights[p] + bigrams[b, c]    otherwise, if pairs[p] is (a, b)
        bigrams[b, c]                 otherwise

    The last state of `bigrams` is the boundary. Each trigram must begin with one of the `pairs`.
    """
    bigrams = _square("bigrams", bigrams)
    side = len(bigrams)
    pairs, trigrams = _tuples("pairs", pairs, 2, side), _tuples("trigrams", trigrams, 3, side)
    weights = as_scores("weights", weights, len(pairs))
    scores = as_scores("scores", scores, len(trigrams))
    _order_once("pair", pairs, side)
    _order_once("trigram", trigrams, side)

    # Each seen pair gets a row after the bigrams' rows, those with the most trigrams first.
    contexts = np.tile(np.arange(side, dtype=np.int32), (side, 1))
    seen, histories = tuple(pairs.T), tuple(trigrams.T[:2])
    contexts[seen] = side + np.arange(len(pairs))
    if (orphans := trigrams[contexts[histories] < side]).size:
        raise InputError(f"the trigram {orphans[0].tolist()} begins with none of the pairs.")
    ranked = np.argsort(-np.bincount(contexts[histories] - side, None, len(pairs)), stable=True)
    pairs, weights = pairs[ranked], weights[ranked]
    contexts[tuple(pairs.T)] = side + np.arange(len(pairs))

    written_out = min(len(pairs), max(MOST_DENSE_EDGES // side - side, 0))
    dense_rows = side + written_out
    rows, targets = contexts[histories].astype(np.int64), trigrams[:, 2]
    places = rows * side + targets
    listed = np.flatnonzero(rows >= dense_rows)
    listed = listed[np.argsort(places[listed])]
    places[listed] = dense_rows * side + np.arange(len(listed))

    flat = np.empty(dense_rows * side + len(listed))
    table = flat[: dense_rows * side].reshape(dense_rows, side)
    table[:side] = bigrams
    # With mode="clip", NumPy writes straight into `out` and makes no copy.
    bigrams.take(pairs[:written_out, 1], axis=0, out=table[side:], mode="clip")
    table[side:] += weights[:written_out, np.newaxis]
    flat[places] = scores
    bounds = np.searchsorted(rows[listed], np.arange(dense_rows, side + len(pairs) + 1))
    back_off = pairs[written_out:, 1].copy(), weights[written_out:]
    return Edges(side - 1, flat, contexts, bounds.astype(np.int64), targets[listed], *back_off)


def _finite_span(scores: Scores) -> tuple[float, float]:
    highest = float(scores.max(initial=-np.inf))
    if highest == -np.inf:
        return 0, 0
    return float(scores.min(where=scores > -np.inf, initial=highest)), highest


def _boundary(start: ArrayLike, end: ArrayLike | None) -> tuple[Scores, Scores]:
    start = as_scores("start", start, None)
    if not len(start):
        raise InputError("start is empty. Give at least one state.")
    return start, np.zeros(len(start)) if end is None else as_scores("end", end, len(start))


def _square(name: str, rows: ArrayLike) -> Scores:
    scores = as_scores(name, rows, None, None)
    if len(scores) != scores.shape[1] or len(scores) < 2:
        raise InputError(f"{name} has shape {scores.shape}. Give a square with a boundary state.")
    return scores


def _tuples(name: str, given: ArrayLike, length: int, side: int) -> Indices:
    if np.size(given) and np.shape(given)[1:] != (length,):
        raise InputError(f"{name} has shape {np.shape(given)}. Give {length} states in each row.")
    return as_indices(name, np.ravel(given), side).reshape(-1, length)


def _order_once(name: str, tuples: Indices, side: int) -> Offsets:
    """Return the order that sorts tuples of states, none of which may repeat."""
    keys = np.ravel_multi_index(tuple(tuples.T), (side,) * tuples.shape[1])
    order = np.argsort(keys, stable=True)
    if (repeats := order[1:][np.diff(keys[order]) == 0]).size:
        states = " to ".join(map(str, tuples[repeats[0]]))
        raise InputError(f"the {name} from {states} is given twice. Keep one.")
    return order
