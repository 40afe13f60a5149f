"""The shortcuts for resampling, against SciPy's plain methods."""

import numpy as np
import pytest
from scipy import stats

from tagger.evaluation.scores.statistics import bootstrap_interval, calibrate, paired_p_value

INTERVAL_TOLERANCE = 0.003  # both sides are random; the interval below is about 0.04 wide
P_TOLERANCE = 0.015  # three standard errors of 10,000 draws


@pytest.mark.parametrize("sign", [1, -1])
def test_interval_equals_resampling_sentences(sign):
    random = np.random.default_rng(1)
    lengths = random.integers(1, 40, 300)
    scores = sign * random.binomial(lengths, random.beta(3, 1, 300))
    expected = stats.bootstrap(
        (scores, lengths),
        lambda scores, lengths, axis: scores.sum(axis) / lengths.sum(axis),
        paired=True,
        method="percentile",
        random_state=random,
    ).confidence_interval
    assert bootstrap_interval(scores, lengths) == pytest.approx(expected, abs=INTERVAL_TOLERANCE)


def test_one_sentence_has_no_spread():
    assert bootstrap_interval(np.array([3]), np.array([4])) == (0.75, 0.75)


@pytest.mark.parametrize(
    "differences", [[0, 0, 0], [1, -1], [2, 1, 1, 0, -1, 3, 1, -2, 1, 0], [-1] * 9]
)
def test_p_value_equals_the_exact_test(differences):
    exact = stats.permutation_test((differences,), np.sum, permutation_type="samples").pvalue
    assert paired_p_value(np.array(differences)) == pytest.approx(exact, abs=P_TOLERANCE)


def test_calibration_by_hand():
    found = calibrate(np.array([0.55, 0.55, 0.9, 1.0]), np.array([True, False, True, False]))
    assert np.array(found.bands) == pytest.approx(
        np.array([(0.5, 0.6, 2, 0.55, 0.5), (0.9, 1.0, 2, 0.95, 0.5)])
    )
    assert found.error == pytest.approx((0.05 + 0.45) / 2)
