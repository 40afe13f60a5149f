"""The questions that a lattice answers: checked functions over the kernels."""

from numbers import Integral
from typing import NamedTuple

from tagger.errors import InputError
from tagger.lattice import _forward_backward, _viterbi
from tagger.lattice.checks import Indices, Scores
from tagger.lattice.transitions import Transitions
from tagger.lattice.trellis import Trellis

_MOST = 2**31 - 1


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


class Posteriors(NamedTuple):
    """What forward-backward finds for a batch."""

    cells: Scores
    """The probability of each candidate, position after position, as in `Trellis.unrolled`."""
    log_likelihoods: Scores
    """(sequences,)"""
    edges: Scores
    """The expected uses of each edge, as in `Transitions.scores`. Empty unless asked for."""


def viterbi(transitions: Transitions, trellis: Trellis, beam: int | None = None) -> Paths:
    """Find each sequence's best path. Ties go to the lowest state.

    With `beam`, only that many partial paths survive each position, so the best may be missed.
    Raises NoPathError, as every function here does, if a sequence is impossible.
    """
    return Paths(*_decoder(transitions, trellis, beam).best_paths())


def nbest(
    transitions: Transitions, trellis: Trellis, count: int, beam: int | None = None
) -> list[list[Path]]:
    """Find each sequence's `count` best paths, best first; fewer if no more are possible."""
    ranked = _decoder(transitions, trellis, beam).ranked_paths(_positive("nbest", count))
    return [[Path(*path) for path in paths] for paths in ranked]


def partial_paths(transitions: Transitions, trellis: Trellis) -> list[tuple[float, int]]:
    """Viterbi's working. For each candidate, position after position: the score of the best path
    that reaches it, and which candidate of the previous position that path comes from.
    """
    return _decoder(transitions, trellis, None).partial_paths()


def log_likelihood(transitions: Transitions, trellis: Trellis) -> Scores:
    """Sum over all paths of each sequence, and return the logs of the sums."""
    _match(transitions, trellis)
    return Posteriors(*_forward_backward.run(transitions.forward_edges, trellis)).log_likelihoods


def posteriors(transitions: Transitions, trellis: Trellis, count_edges: bool = False) -> Posteriors:
    """Find the probability that the path takes each candidate and, if asked, each edge."""
    _match(transitions, trellis)
    return Posteriors(*_forward_backward.run(transitions.forward_edges, trellis, True, count_edges))


def _decoder(transitions: Transitions, trellis: Trellis, beam: int | None) -> _viterbi.Decoder:
    _match(transitions, trellis)
    width = _MOST if beam is None else _positive("beam", beam)
    return _viterbi.Decoder(transitions.viterbi_edges, trellis, width)


def _match(transitions: Transitions, trellis: Trellis) -> None:
    if transitions.size != trellis.size:
        raise InputError(
            f"the scores are for {trellis.size} states and the transitions for {transitions.size}. "
            "Give both the same states."
        )


def _positive(name: str, value: int) -> int:
    if not isinstance(value, Integral) or value < 1:
        raise InputError(f"{name} is {value!r}. Give a whole number of at least 1.")
    return min(int(value), _MOST)
