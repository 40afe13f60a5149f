"""Intervals, significance and calibration, on arrays of counts.

Errors within a sentence go together, so sentences are what is resampled. Sentences with the same
counts are interchangeable, and drawing how many there are of each kind makes the cost of a
resample independent of the corpus's size.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagger.models.calibration import BANDS, band_sums, calibration_error

BOOTSTRAP_SAMPLES = 2000
PERMUTATIONS = 10_000
SEED = 0  # With a fixed seed, the same tags always give the same figures.


class Interval(NamedTuple):
    """The ends of a 95% confidence interval."""

    low: float
    high: float


class Band(NamedTuple):
    """The tokens whose tag was given a probability from `low` up to `high`."""

    low: float
    high: float
    tokens: int
    probability: float
    """The mean of those probabilities."""
    accuracy: float


class Calibration(NamedTuple):
    """How well probabilities predict accuracy."""

    error: float
    """The expected calibration error: the gap in each band, weighted by its tokens."""
    bands: list[Band]
    """The bands that have any tokens."""


def bootstrap_interval(scores: NDArray[np.int64], lengths: NDArray[np.int64]) -> Interval:
    """Return the percentile interval of sum(scores) / sum(lengths), which are by sentence."""
    base = lengths.max() + 1
    kinds, counts = np.unique(scores * base + lengths, return_counts=True)
    kind_scores, kind_lengths = np.divmod(kinds, base)
    draws = np.random.default_rng(SEED).multinomial(
        len(scores), counts / len(scores), BOOTSTRAP_SAMPLES
    )
    ratios = (draws @ kind_scores) / (draws @ kind_lengths)
    return Interval(*np.quantile(ratios, (0.025, 0.975)).tolist())


def paired_p_value(differences: NDArray[np.int64]) -> float:
    """Return the probability of so large a total, if each sentence's sign were a coin toss."""
    sizes, counts = np.unique(np.abs(differences), return_counts=True)
    heads = np.random.default_rng(SEED).binomial(counts, 0.5, (PERMUTATIONS, len(counts)))
    as_large = np.abs((2 * heads - counts) @ sizes) >= abs(differences.sum())
    return (int(np.count_nonzero(as_large)) + 1) / (PERMUTATIONS + 1)


def calibrate(probabilities: NDArray[np.float64], right: NDArray[np.bool_]) -> Calibration:
    """Sort tokens into equal bands of probability, and compare each with its accuracy."""
    sums = band_sums(probabilities, right)
    bands = [
        Band(index / BANDS, (index + 1) / BANDS, int(tokens), expected / tokens, hits / tokens)
        for index, (tokens, expected, hits) in enumerate(sums.T.tolist())
        if tokens
    ]
    return Calibration(calibration_error(sums), bands)
