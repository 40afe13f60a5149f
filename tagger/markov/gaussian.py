"""Emissions of real vectors: Gaussians with diagonal covariance, and mixtures of them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tagger.lattice import Trellis
from tagger.lattice.checks import Indices, Offsets, Scores
from tagger.markov import _sums
from tagger.markov.emissions import Emissions, draw
from tagger.markov.probabilities import (
    as_numbers,
    as_probabilities,
    logarithm,
    reestimate,
    require_all,
)

VARIANCE_FLOOR = 1e-6  # It is a share of the smallest variance, so it suits any unit.
SMALLEST_VARIANCE = 1e-300  # Its reciprocal is still finite.


class _Normal(Emissions):
    """The base of both classes below. It treats a single Gaussian as a mixture of one component."""

    def __init__(
        self, weights: Scores, means: Scores, variances: Scores, min_variance: ArrayLike | None
    ) -> None:
        require_all("variances", variances, variances > SMALLEST_VARIANCE, "It must be above 0.")
        self.means, self.variances = means, variances
        self.size, self.features = len(means), means.shape[-1]
        self._weights = weights
        self._means = means.reshape(-1, self.features)
        self._variances = variances.reshape(-1, self.features)

        if min_variance is None:
            min_variance = VARIANCE_FLOOR * self._variances.min(axis=0)
        self.min_variance = as_floors(min_variance, self.features)

        peaks = logarithm(weights).ravel() - np.log(2 * np.pi * self._variances).sum(axis=1) / 2
        scales = np.ascontiguousarray(0.5 / self._variances.T)
        self._mixtures = weights.shape[1], np.ascontiguousarray(self._means.T), scales, peaks

    def encode(self, observations: Any) -> Scores:
        return as_frames(observations, self.features)

    def trellis(self, encoded: Scores, offsets: Offsets) -> Trellis:
        scores = _sums.Mixtures(*self._mixtures).log_densities(encoded)
        return Trellis.dense(scores, np.diff(offsets))

    def statistics(self, encoded: Scores, posteriors: Scores) -> Scores:
        moments: Scores = _sums.Mixtures(*self._mixtures).moments(encoded, posteriors)
        return moments

    def sample(self, states: Indices, generator: np.random.Generator) -> Scores:
        components = states * self._weights.shape[1] + draw(self._weights, states, generator)
        deviations = np.sqrt(self._variances[components])
        return np.asarray(generator.normal(self._means[components], deviations))

    def _fit(self, statistics: Scores) -> tuple[Scores, Scores, Scores]:
        """Return new means and variances, and `min_variance`. Unused components keep theirs."""
        mass = statistics[0]
        visited = mass > SMALLEST_VARIANCE
        shift, square = np.divide(statistics[1:], mass, np.zeros((2, *mass.shape)), where=visited)
        spread = np.maximum(square - shift**2, self.min_variance)
        variances = np.where(visited, spread, self._variances).reshape(self.means.shape)
        return self.means + shift.reshape(self.means.shape), variances, self.min_variance


class Gaussian(_Normal):
    """Each state emits from one Gaussian. `means` and `variances` have shape (state, feature).

    Learning keeps variances at or above `min_variance`: one number, or one for each feature. The
    default is a millionth of each feature's smallest variance.
    """

    def __init__(
        self, means: ArrayLike, variances: ArrayLike, min_variance: ArrayLike | None = None
    ) -> None:
        means = as_numbers("means", means, None, None)
        variances = as_numbers("variances", variances, *means.shape)
        super().__init__(np.ones((len(means), 1)), means, variances, min_variance)

    def reestimated(self, statistics: Scores, alpha: float) -> "Gaussian":
        return Gaussian(*self._fit(statistics))


class GaussianMixture(_Normal):
    """Each state emits from one of its Gaussians, chosen by `weights` of shape (state, component).

    `means` and `variances` have shape (state, component, feature). See `Gaussian` for the rest.
    """

    def __init__(
        self,
        weights: ArrayLike,
        means: ArrayLike,
        variances: ArrayLike,
        min_variance: ArrayLike | None = None,
    ) -> None:
        self.weights = as_probabilities("weights", weights, None, None)
        means = as_numbers("means", means, *self.weights.shape, None)
        variances = as_numbers("variances", variances, *means.shape)
        super().__init__(self.weights, means, variances, min_variance)

    def reestimated(self, statistics: Scores, alpha: float) -> "GaussianMixture":
        counts = statistics[0, :, 0].reshape(self.weights.shape)
        return GaussianMixture(reestimate(counts, alpha, self.weights), *self._fit(statistics))


def as_floors(min_variance: ArrayLike, features: int) -> Scores:
    """Return the least variance of each feature."""
    given = np.full(features, min_variance) if np.isscalar(min_variance) else min_variance
    floors = as_numbers("min_variance", given, features)
    require_all("min_variance", floors, floors > 0, "It must be above 0.")
    return floors


def as_frames(observations: Any, features: int | None) -> Scores:
    """Return observations as a (time, feature) array. With one feature, they may be given flat."""
    if not len(observations):
        return np.empty((0, features or 1))
    if features in (None, 1) and np.isscalar(next(iter(observations))):
        return as_numbers("observations", observations, None, copy=False)[:, np.newaxis]
    return as_numbers("observations", observations, None, features, copy=False)
