"""Making a model from data: by counting labelled sequences, or at random for Baum-Welch."""

from collections.abc import Iterable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tagger.errors import InputError
from tagger.lattice.checks import Indices, Offsets, Scores
from tagger.markov.emissions import Categorical, Emissions
from tagger.markov.gaussian import Gaussian, GaussianMixture, as_floors, as_frames
from tagger.markov.groups import as_sequences, join
from tagger.markov.names import Names
from tagger.markov.probabilities import as_numbers, reestimate, require_amount, require_count

MIXTURE_STEPS = 10  # Each labelled state's mixture is fitted with this many steps of EM.
SEEDING_SAMPLE = 100  # k-means++ chooses from this many observations for each mean.

Declared = int | Iterable[str] | None
"""The number of states or symbols, or their names, or None to find them in the data."""


class HMMArguments(NamedTuple):
    """The arguments of `HMM`."""

    start: Scores
    transitions: Any
    emissions: Emissions | None
    states: tuple[str, ...] | None


class Family(NamedTuple):
    """Which emissions to make: categorical, unless there are Gaussian `components`."""

    symbols: Declared
    components: int | None
    min_variance: ArrayLike | None
    seed: int

    def generator(self) -> np.random.Generator:
        require_count("seed", self.seed, least=0)
        return np.random.default_rng(self.seed)


def count(
    observations: Iterable[Any],
    labels: Iterable[Any],
    states: Declared,
    alpha: float,
    allowed: ArrayLike | None,
    family: Family,
) -> HMMArguments:
    """See `HMM.from_labelled`."""
    require_amount("alpha", alpha)
    sequences, offsets = as_sequences(observations)
    require_data(offsets[-1])
    labellings, label_offsets = as_sequences(labels)
    _require_aligned(offsets, label_offsets)
    names, path = _number("state", labellings, states)
    size = names.size

    begins = np.zeros(len(path) + 1, bool)
    begins[offsets] = True
    starts = np.bincount(path[begins[:-1]], minlength=size)
    steps = np.flatnonzero(~begins)
    moves = _pairs(path[steps - 1], path[steps], size, size)
    topology = np.ones((size, size))
    if allowed is not None:
        topology = np.sign(abs(as_numbers("allowed", allowed, size, size)))
        _require_allowed(topology, path, steps, offsets)
    start = reestimate(starts, alpha, np.ones(size))
    transitions = reestimate(moves, alpha, topology)

    emissions: Emissions
    if family.components is None:
        symbols, emitted = _number("symbol", sequences, family.symbols)
        counts = _pairs(path, emitted, size, symbols.size)
        emissions = Categorical(reestimate(counts, alpha, np.ones(counts.shape)), symbols.names)
    else:
        emissions = _fit_gaussians(_frames(sequences, family), path, size, family)
    return HMMArguments(start, transitions, emissions, names.names)


def randomize(
    observations: Iterable[Any], states: int | Iterable[str], family: Family
) -> HMMArguments:
    """See `HMM.random`."""
    sequences, offsets = as_sequences(observations)
    require_data(offsets[-1])
    names, generator = Names.declared("state", states), family.generator()
    size = names.size
    emissions: Emissions
    if family.components is None:
        symbols, _ = _number("symbol", sequences, family.symbols)
        emissions = Categorical(generator.dirichlet(np.ones(symbols.size), size), symbols.names)
    else:
        frames = _frames(sequences, family)
        means = _spread_out(frames, size * family.components, generator)
        means = means.reshape(size, family.components, -1)
        variances = np.broadcast_to(_variance(frames, 1.0), means.shape)
        emissions = _gaussians(np.ones(means.shape[:2]), means, variances, family.min_variance)
    # The emissions already tell the states apart, and random moves would only fight the data.
    rows = np.full((size + 1, size), 1 / size)
    return HMMArguments(rows[0], rows[1:], emissions, names.names)


def require_data(observations: int) -> None:
    """Refuse to learn from nothing."""
    if not observations:
        raise InputError("there are no observations to learn from. Give at least one.")


def _require_aligned(observed: Offsets, labelled: Offsets) -> None:
    if len(observed) != len(labelled):
        raise InputError(
            f"{len(observed) - 1} sequences need as many lists of labels, not {len(labelled) - 1}."
        )
    if (unequal := np.flatnonzero(np.diff(observed - labelled))).size:
        number = unequal[0]
        raise InputError(
            f"sequence {number} has {np.diff(observed)[number]} observations and "
            f"{np.diff(labelled)[number]} labels. Give one label for each."
        )


def _require_allowed(topology: Scores, path: Indices, steps: Any, offsets: Offsets) -> None:
    if (stuck := np.flatnonzero(~topology.any(axis=1))).size:
        raise InputError(f"row {stuck[0]} of allowed is all false. Allow that state some move.")
    if (forbidden := steps[topology[path[steps - 1], path[steps]] == 0]).size:
        number = np.searchsorted(offsets, forbidden[0], side="right") - 1
        raise InputError(
            f"sequence {number} makes a forbidden move into position "
            f"{forbidden[0] - offsets[number]}. Correct the labels, or allow the move."
        )


def _number(kind: str, sequences: list[Any], declared: Declared) -> tuple[Names, Indices]:
    first = next(item for sequence in sequences for item in sequence)
    if kind == "symbol" and np.asarray(first).dtype.kind == "f":
        raise InputError("the observations are real numbers. For Gaussians, give components=1.")
    if declared is None:
        names = join(sequences, partial(Names.found_in, kind))
    else:
        names = Names.declared(kind, declared)
    return names, join(sequences, names.encode)


def _pairs(rows: Indices, columns: Indices, height: int, width: int) -> Any:
    cells = rows.astype(np.int64) * width + columns
    return np.bincount(cells, minlength=height * width).reshape(height, width)


def _frames(sequences: list[Any], family: Family) -> Scores:
    require_count("components", family.components)
    if family.symbols is not None:
        raise InputError("symbols are categorical and components Gaussian. Give only one of them.")
    return join(sequences, partial(as_frames, features=None))


def _variance(frames: Scores, otherwise: Scores | float) -> Scores:
    """Return each feature's variance, or `otherwise` for a feature that never varies."""
    return np.where(np.ptp(frames, axis=0) > 0, frames.var(axis=0), otherwise)


def _spread_out(frames: Scores, count: int, generator: np.random.Generator) -> Scores:
    """Choose observations that lie far apart."""
    from sklearn.cluster import kmeans_plusplus  # slow to import

    sample = generator.choice(frames, SEEDING_SAMPLE * count)
    standard = (sample - sample.mean(axis=0)) / np.sqrt(_variance(sample, 1.0))
    _, chosen = kmeans_plusplus(standard, count, random_state=generator.integers(2**32))
    means: Scores = sample[chosen]
    return means


def _fit_gaussians(frames: Scores, path: Indices, size: int, family: Family) -> Emissions:
    """Fit each state to its own observations or, if it has none, to all."""
    generator, overall = family.generator(), _variance(frames, 1.0)
    width = family.components or 1
    fitted = []
    for state in range(size):
        own = frames[path == state] if state in path else frames
        means = own.mean(axis=0) if width == 1 else _spread_out(own, width, generator)
        shape = (1, width, frames.shape[1])
        variances = np.broadcast_to(_variance(own, overall), shape)
        if family.min_variance is not None:
            variances = np.maximum(variances, as_floors(family.min_variance, frames.shape[1]))
        mixture = GaussianMixture(
            np.full((1, width), 1 / width), means.reshape(shape), variances, family.min_variance
        )
        for _ in range(MIXTURE_STEPS if width > 1 else 0):
            mixture = mixture.reestimated(mixture.statistics(own, np.ones((len(own), 1))), alpha=1)
        fitted.append((mixture.weights, mixture.means, mixture.variances))
    weights, means, variances = map(np.concatenate, zip(*fitted, strict=True))
    return _gaussians(weights, means, variances, family.min_variance)


def _gaussians(
    weights: Scores, means: Scores, variances: Scores, min_variance: ArrayLike | None
) -> Emissions:
    if weights.shape[1] == 1:
        return Gaussian(means[:, 0], variances[:, 0], min_variance)
    weights = weights / weights.sum(axis=1, keepdims=True)
    return GaussianMixture(weights, means, variances, min_variance)
