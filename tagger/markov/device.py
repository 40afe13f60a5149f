"""Viterbi and forward-backward in torch, which takes a step of many sequences at once on a GPU.

Scores are logs in double precision, as in the lattice, and Viterbi does the same additions, so it
finds the same paths.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor

from tagger import lattice
from tagger.errors import InputError, NoPathError
from tagger.lattice import Paths, Posteriors, Trellis
from tagger.lattice.checks import Scores
from tagger.markov.chain import Chain
from tagger.markov.emissions import as_matrix
from tagger.markov.probabilities import logarithm

MOST_EDGES = 1 << 25  # One operation takes at most this many sequences times states², or 256 MB.
SAFE = 1e-200  # A sum of probabilities above this has lost nothing that matters to underflow.


class Packed:
    """A trellis sorted by time, with a row for each position, like torch's `PackedSequence`.

    The first positions of all sequences come first, then all second positions, and so on. Within
    a time step, longer sequences come first, so those that continue are always its first rows.
    """

    def __init__(self, trellis: Trellis, put: Callable[[Any], Tensor]) -> None:
        lengths = trellis.lengths()
        starts = lengths.cumsum() - lengths
        ranks = np.argsort(np.argsort(-lengths, stable=True))
        times = np.arange(trellis.positions) - np.repeat(starts, lengths)
        firsts = np.append(0, np.bincount(times).cumsum())
        places = firsts[times] + np.repeat(ranks, lengths)

        self.steps = [slice(*bounds) for bounds in pairwise(firsts.tolist())]
        """The rows of each time step."""
        self.places = put(places)
        """(positions,): the row of each of the trellis's positions."""
        self.filled = lengths > 0
        self.ends = put(places[(starts + lengths - 1)[self.filled]])
        """The last row of each sequence that is not empty."""

        # Shared columns, such as a symbol's, cross to the device only once.
        distinct, picks = trellis.distinct_columns()
        self._table = put(as_matrix(distinct, distinct.arrays().scores, -np.inf))
        self._picks = torch.empty_like(self.places)
        self._picks[self.places] = put(picks).long()

    def emissions(self) -> Tensor:
        """Return a new copy of the emission scores, in the shape (row, state)."""
        return self._table[self._picks]

    def moves(self) -> Iterator[tuple[slice, slice]]:
        """For each time step but the first, yield its sequences' previous rows and its own rows."""
        for before, step in pairwise(self.steps):
            yield slice(before.start, before.start + step.stop - step.start), step


class Device:
    """A chain's scores on one of torch's devices."""

    def __init__(self, chain: Chain, name: Any) -> None:
        if chain.size**2 > MOST_EDGES:
            raise InputError(
                f"{chain.size} states are too many for a device, where every edge takes memory. "
                "Leave out device."
            )
        self._name, self._transitions = name, chain.transitions
        try:
            self._start = self._put(logarithm(chain.start))
            self._start.cpu()
        except (AssertionError, ImportError, RuntimeError, TypeError) as error:
            reason = str(error).partition("\n")[0]
            raise InputError(
                f"torch cannot use the device {name!r}: {reason}. "
                "Give one with double precision, such as 'cuda' or 'cpu'."
            ) from None
        self._scores = self._put(logarithm(chain.dense_matrix()))
        self._weights = self._scores.exp()

    def viterbi(self, trellis: Trellis) -> Paths:
        packed = Packed(trellis, self._put)
        best = self._sweep(packed, lambda earlier: _over_edges(torch.amax, earlier, self._scores))
        totals = self._totals(trellis, packed, best[packed.ends].amax(1))
        states = torch.empty_like(packed.places)
        states[packed.ends] = best[packed.ends].argmax(1)  # Ties go to the lowest state.
        for before, step in reversed(list(packed.moves())):
            states[before] = (best[before] + self._scores.T[states[step]]).argmax(1)
        return Paths(states[packed.places].int().cpu().numpy(), totals)

    def log_likelihood(self, trellis: Trellis) -> Scores:
        return self._forward(trellis, Packed(trellis, self._put))[1]

    def posteriors(self, trellis: Trellis) -> Posteriors:
        packed = Packed(trellis, self._put)
        alpha, totals = self._forward(trellis, packed)
        ahead = packed.emissions()  # Each step's beta is added to this as it is found.
        for before, step in reversed(list(packed.moves())):
            beta = _log_product(ahead[step], self._scores.T, self._weights.T)
            alpha[before] += beta
            ahead[before] += beta
        return Posteriors(alpha.softmax(1)[packed.places].cpu().numpy(), totals, np.empty(0))

    def _put(self, array: Any) -> Tensor:
        return torch.tensor(array, device=self._name)

    def _forward(self, trellis: Trellis, packed: Packed) -> tuple[Tensor, Scores]:
        alpha = self._sweep(packed, lambda rows: _log_product(rows, self._scores, self._weights))
        return alpha, self._totals(trellis, packed, alpha[packed.ends].logsumexp(1))

    def _sweep(self, packed: Packed, arriving: Callable[[Tensor], Tensor]) -> Tensor:
        """Run the recurrence: each row is what arrives from the row before, plus its emissions."""
        chart = packed.emissions()
        for first in packed.steps[:1]:
            chart[first] += self._start
        for before, step in packed.moves():
            chart[step] += arriving(chart[before])
        return chart

    def _totals(self, trellis: Trellis, packed: Packed, of_filled: Tensor) -> Scores:
        totals = np.zeros(trellis.sequences)
        totals[packed.filled] = of_filled.cpu().numpy()
        for number in np.flatnonzero(totals == -np.inf)[:1].tolist():
            try:  # The lattice can tell at which position the sequence becomes impossible.
                lattice.viterbi(self._transitions, trellis.sequence(number))
            except NoPathError as error:
                raise NoPathError(number, error.position) from None
        return totals


def _over_edges(reduce: Callable[[Tensor, int], Tensor], rows: Tensor, scores: Tensor) -> Tensor:
    """Reduce rows[i, r] + scores[r, s] over r, in pieces that fit memory."""
    pieces = rows.split(MOST_EDGES // scores.numel())
    return torch.cat([reduce(piece.unsqueeze(2) + scores, 1) for piece in pieces])


def _log_product(rows: Tensor, scores: Tensor, weights: Tensor) -> Tensor:
    """Return log(exp(rows) @ weights), where `weights` is exp(scores).

    A matrix product is far quicker than log-sum-exp, which is used only for rows that underflow.
    """
    peaks = rows.amax(1, keepdim=True).nan_to_num(neginf=0)
    sums = (rows - peaks).exp() @ weights
    underflows = (sums < SAFE).any(1)
    result = sums.log() + peaks
    result[underflows] = _over_edges(torch.logsumexp, rows[underflows], scores)
    return result
