"""Running the lattice's algorithms for a chain, on the processor or on one of torch's devices."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from tagger import lattice
from tagger.errors import InputError
from tagger.lattice import Path, Paths, Posteriors, Trellis
from tagger.lattice.checks import Scores
from tagger.markov import outliers
from tagger.markov.chain import Chain
from tagger.markov.emissions import as_matrix

if TYPE_CHECKING:
    from tagger.markov.device import Device

# A group of sequences has about this many positions times states, which bounds memory. The size
# does not depend on the number of threads, so neither do the rounding errors of sums over groups.
GROUP_CELLS = 1 << 18
DEVICE_GROUP_CELLS = 1 << 25  # A GPU is idle unless it has hundreds of sequences at once.

Answer = TypeVar("Answer")


class Solver:
    """Finds paths and probabilities, with a guard against outliers. See `outliers.py`."""

    def __init__(self, chain: Chain, beam: int | None = None, device: object = None) -> None:
        if beam is not None and device is not None:
            raise InputError("a device always decodes exactly. Leave out either beam or device.")
        self._transitions, self._beam = chain.transitions, beam
        self._device = None if device is None else _open(chain, device)
        self.group_cells = GROUP_CELLS if device is None else DEVICE_GROUP_CELLS

    def decode(self, trellis: Trellis) -> Paths:
        paths, shifts = self._guarded(self._decode, lambda paths: paths.scores, trellis)
        return Paths(paths.states, paths.scores + shifts)

    def nbest(self, trellis: Trellis, count: int) -> list[list[Path]]:
        rank = partial(lattice.nbest, self._transitions, count=count, beam=self._beam)
        ranked, shifts = self._guarded(rank, _best_scores, trellis)
        return [
            [Path(states, score + shift) for states, score in paths] if shift else paths
            for paths, shift in zip(ranked, shifts.tolist(), strict=True)
        ]

    def log_likelihood(self, trellis: Trellis) -> Scores:
        """Outliers need no care here, since a huge total could not hold the lost digits anyway."""
        if self._device:
            return self._device.log_likelihood(trellis)
        return lattice.log_likelihood(self._transitions, trellis)

    def posteriors(self, trellis: Trellis, count_edges: bool = False) -> Posteriors:
        """The `cells` of the result have the shape (time, state)."""
        solve = partial(self._posteriors, count_edges=count_edges)
        found, shifts = self._guarded(solve, lambda found: found.log_likelihoods, trellis)
        return Posteriors(found.cells, found.log_likelihoods + shifts, found.edges)

    def _decode(self, trellis: Trellis) -> Paths:
        if self._device:
            return self._device.viterbi(trellis)
        return lattice.viterbi(self._transitions, trellis, self._beam)

    def _posteriors(self, trellis: Trellis, count_edges: bool) -> Posteriors:
        if self._device:
            return self._device.posteriors(trellis)
        cells, totals, edges = lattice.posteriors(self._transitions, trellis, count_edges)
        return Posteriors(as_matrix(trellis, cells, 0), totals, edges)

    def _guarded(
        self,
        solve: Callable[[Trellis], Answer],
        totals: Callable[[Answer], ArrayLike],
        trellis: Trellis,
    ) -> tuple[Answer, Scores]:
        """Return the answer and what to add to its totals. An outlier makes this solve twice."""
        answer = solve(trellis)
        affected = outliers.has_outlier(totals(answer), trellis.lengths())
        if not affected.any():
            return answer, np.zeros(trellis.sequences)
        shifted = outliers.shift_scores(trellis, affected, self._decode)
        return solve(shifted.trellis), shifted.shifts


def _best_scores(ranked: list[list[Path]]) -> list[float]:
    return [paths[0].log_prob for paths in ranked]


def _open(chain: Chain, device: object) -> "Device":
    try:
        from tagger.markov.device import Device  # torch is optional, and slow to import
    except ModuleNotFoundError as error:
        raise InputError(
            f"device needs torch ({error}). Run: pip install 'treebank-tagger[neural]'"
        ) from None
    return Device(chain, device)
