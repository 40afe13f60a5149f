"""The lattice's public functions, which check their arguments and then call the kernels."""

from numbers import Integral
from typing import NamedTuple

import numpy as np

from tagger.errors import InputError
from tagger.lattice.checks import Indices, Scores
from tagger.lattice.decoding import fill_best_paths, working
from tagger.lattice.forward_backward import count_cells, fill_sums
from tagger.lattice.nbest import ranked_paths
from tagger.lattice.transitions import Transitions
from tagger.lattice.trellis import Trellis

_MOST = 2**31 - 1
_NOT_WANTED = np.empty(0)


class Path(NamedTuple):
    """A state for each position of one sequence, and their total score."""

    states: Indices
    log_prob: float


class Paths(NamedTuple):
    """The best path of each sequence in a batch."""

    states: Indices
    """(positions,)"""
    scores: Scores
    """(sequences,)"""


class PartialPath(NamedTuple):
    """The best path to a candidate. `best` is `earlier + transition` plus the candidate's score."""

    earlier: float
    """The score of that path up to the previous position."""
    transition: float
    best: float
    source: int
    """The back-pointer: which candidate of the previous position the path comes from."""


class Posteriors(NamedTuple):
    """What forward-backward finds for a batch."""

    cells: Scores
    """The probability of each candidate, position after position, as in `Trellis.arrays`."""
    log_likelihoods: Scores
    """(sequences,)"""
    edges: Scores
    """The expected count of each edge, as in `Edges.scores`. It is empty unless asked for."""


def viterbi(transitions: Transitions, trellis: Trellis, beam: int | None = None) -> Paths:
    """Find each sequence's best path. Ties go to the lowest state.

    With `beam`, only that many partial paths survive each position, so the best may be missed.
    Raises NoPathError, as every function here does, if a sequence is impossible.
    """
    _check_sizes(transitions, trellis)
    paths = Paths(np.empty(trellis.positions, np.int32), np.empty(trellis.sequences))
    fill_best_paths(transitions, trellis, beam_width(beam), *paths)
    return paths


def nbest(
    transitions: Transitions, trellis: Trellis, count: int, beam: int | None = None
) -> list[list[Path]]:
    """Find each sequence's `count` best paths, best first; fewer if no more are possible."""
    _check_sizes(transitions, trellis)
    ranked = ranked_paths(transitions, trellis, _positive("nbest", count), beam_width(beam))
    return [[Path(*path) for path in paths] for paths in ranked]


def partial_paths(transitions: Transitions, trellis: Trellis) -> list[list[PartialPath]]:
    """Return Viterbi's table: for each position, the best path to each of its candidates.

    At order 2, where transitions depend on two states, the winning path may reach a candidate by
    a route that is not the best so far. That route is then the one given, so that along the
    winning path each `earlier` equals the `best` before it.
    """
    _check_sizes(transitions, trellis)
    return [[PartialPath(*way) for way in ways] for ways in working(transitions, trellis)]


def log_likelihood(transitions: Transitions, trellis: Trellis, temperature: float = 1.0) -> Scores:
    """Sum over all paths of each sequence, and return the logs of the sums.

    Every score is divided by `temperature`, so above 1 it evens out the paths' probabilities.
    """
    _check_sizes(transitions, trellis)
    totals = np.empty(trellis.sequences)
    temperature = _checked_temperature(temperature)
    fill_sums(transitions, trellis, temperature, totals, _NOT_WANTED, _NOT_WANTED)
    return totals


def posteriors(
    transitions: Transitions, trellis: Trellis, count_edges: bool = False, temperature: float = 1.0
) -> Posteriors:
    """Find the probability that the path takes each candidate and, if asked, each edge."""
    _check_sizes(transitions, trellis)
    if count_edges and len(transitions.edges.back_off_rows):
        raise InputError("edges that back off have no score of their own, so cannot be counted.")
    cells, totals = np.empty(count_cells(trellis)), np.empty(trellis.sequences)
    uses = np.zeros(len(transitions.edges.scores)) if count_edges else _NOT_WANTED
    fill_sums(transitions, trellis, _checked_temperature(temperature), totals, cells, uses)
    return Posteriors(cells, totals, uses)


def beam_width(beam: int | None) -> int:
    """Check a beam's width, and return it as the kernels take it, with 0 for no beam."""
    return 0 if beam is None else _positive("beam", beam)


def _checked_temperature(temperature: float) -> float:
    if not 0 < temperature < np.inf:
        raise InputError(f"temperature is {temperature!r}. Give a number above 0.")
    return float(temperature)


def _check_sizes(transitions: Transitions, trellis: Trellis) -> None:
    if transitions.size != trellis.size:
        raise InputError(
            f"the scores are for {trellis.size} states and the transitions for {transitions.size}. "
            "Give both the same states."
        )


def _positive(name: str, value: int) -> int:
    if not isinstance(value, Integral) or value < 1:
        raise InputError(f"{name} is {value!r}. Give a whole number of at least 1.")
    return min(int(value), _MOST)
