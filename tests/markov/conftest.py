"""Models that the HMM tests share."""

import numpy as np
import pytest
from scipy.sparse import csr_array

import tagger


@pytest.fixture
def doctor():
    return tagger.HMM(
        [0.6, 0.4],
        [[0.7, 0.3], [0.4, 0.6]],
        tagger.Categorical([[0.5, 0.4, 0.1], [0.1, 0.3, 0.6]], ["normal", "cold", "dizzy"]),
        states=["Healthy", "Fever"],
    )


@pytest.fixture(scope="session")
def make_model():
    """Draws a model of a family of emissions. `zeros` is the share of impossible moves."""

    def make(family, states, seed=0, *, zeros=0.0, sparse=False):
        generator = np.random.default_rng(seed)

        def rows(count, width, zeros=0.0):
            table = generator.uniform(0.05, 1, (count, width))
            kept = generator.random(table.shape) >= zeros
            kept[np.arange(count), generator.integers(width, size=count)] = True
            return table * kept / (table * kept).sum(axis=1, keepdims=True)

        means = generator.normal(0, 2, (states, 2, 3))
        variances = generator.uniform(0.5, 2, means.shape)
        emissions = {
            "categorical": tagger.Categorical(rows(states, 5, zeros)),
            "vocabulary": tagger.Categorical(rows(states, 200, 0.85)),
            "gaussian": tagger.Gaussian(means[:, 0], variances[:, 0]),
            "mixture": tagger.GaussianMixture(rows(states, 2), means, variances),
            "scores": None,
        }[family]
        matrix = rows(states, states, zeros)
        start = rows(1, states, zeros)[0]
        return tagger.HMM(start, csr_array(matrix) if sparse else matrix, emissions)

    return make
