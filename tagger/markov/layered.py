"""Shortest paths through a layered graph, whose edges have their own costs at each step."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tagger import lattice
from tagger.errors import InputError
from tagger.lattice import Transitions, Trellis
from tagger.lattice.checks import Indices, Scores
from tagger.markov import outliers
from tagger.markov.probabilities import require_all


class Route(NamedTuple):
    """A node of each layer, numbered within that layer, and the sum of the edges' costs."""

    nodes: Indices
    cost: float


def shortest_path(costs: Iterable[ArrayLike]) -> Route:
    """Find the cheapest way from any node of the first layer to any node of the last.

    `costs[k]` has shape (node of layer k, node of layer k + 1). A cost may be negative, and
    infinity means no edge. NoPathError's position is the first layer that cannot be reached.
    """
    return shortest_paths(costs, 1)[0]


def shortest_paths(costs: Iterable[ArrayLike], count: int) -> list[Route]:
    """Find the `count` cheapest ways, cheapest first; fewer if there are no more."""
    steps = _as_steps(costs)
    flat = np.concatenate([step.ravel() for step in steps])
    if not flat.min() > -np.inf:
        for number, step in enumerate(steps):
            require_all(f"costs[{number}]", step, step > -np.inf, "Give a number or infinity.")

    # Each node is a state of its own, which is a candidate only at its layer's position.
    widths = np.array([len(steps[0]), *(step.shape[1] for step in steps)])
    firsts, size = widths.cumsum() - widths, int(widths.sum())
    sizes = widths[:-1] * widths[1:]
    starts = sizes.cumsum() - sizes
    edges = np.flatnonzero(flat < np.inf)
    layers = np.searchsorted(sizes.cumsum(), edges, side="right")
    rows, columns = np.divmod(edges - starts[layers], widths[layers + 1])
    free = np.zeros(size)
    sources, targets = firsts[layers] + rows, firsts[layers + 1] + columns
    trellis = Trellis.of_candidates(size, widths, np.arange(size), free)

    # A huge cost that every route pays is taken out, as `outliers.py` explains.
    paid = np.zeros(len(steps))
    for _ in range(outliers.MOST_ROUNDS):
        transitions = Transitions.sparse(free, sources, targets, paid[layers] - flat[edges])
        [paths] = lattice.nbest(transitions, trellis, count)
        shift = paid.sum().item()
        routes = [Route((path - firsts).astype(np.int32), shift - score) for path, score in paths]
        if not outliers.has_outlier(paths[0].log_prob, len(steps)):
            break
        nodes = routes[0].nodes
        paid = flat[starts + nodes[:-1] * widths[1:] + nodes[1:]]
    return routes


def _as_steps(costs: Iterable[ArrayLike]) -> list[Scores]:
    steps: list[Scores] = []
    for number, given in enumerate(costs):
        try:
            step = np.asarray(given, np.float64)
        except (TypeError, ValueError) as error:
            raise InputError(f"costs[{number}] must be a matrix of numbers: {error}") from None
        if step.ndim != 2 or not step.size:
            raise InputError(f"costs[{number}] has shape {step.shape}. Give a filled matrix.")
        if steps and len(step) != steps[-1].shape[1]:
            raise InputError(
                f"costs[{number}] has {len(step)} rows, but the step before it reaches "
                f"{steps[-1].shape[1]} nodes. Give a row for each."
            )
        steps.append(step)
    if not steps:
        raise InputError("costs is empty. Give a matrix for each step from layer to layer.")
    return steps
