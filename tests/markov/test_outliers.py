"""One huge score leaves the answers about the rest of the sequence as they were."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array

import tagger
from tagger import HMM, Gaussian

START, MOVES = [0.6, 0.4], [[0.7, 0.3], [0.4, 0.6]]
MILD = 1e3  # decisive, and too small to cost any digits that matter
WILD = [1e6, 1e9, 1e10, 1e14]


def readings(outlier):
    return [0, outlier, 0, 0, 5, 5, 5, 2.6, 0]


def assert_same_answers(hmm, wild, mild):
    assert hmm.decode(wild).states.tolist() == hmm.decode(mild).states.tolist()
    ranked = [[path.states.tolist() for path in hmm.nbest(each, 3)] for each in (wild, mild)]
    assert ranked[0] == ranked[1]
    assert_allclose(hmm.posteriors(wild), hmm.posteriors(mild), atol=1e-9)


@pytest.mark.parametrize("outlier", [MILD, *WILD])
def test_the_path_after_a_wild_reading(outlier):
    hmm = HMM(START, MOVES, Gaussian([[0], [5]], [[1], [1]]))
    observations = [0, outlier, 0, 0, 5, 5, 5, 0, 0]
    for path in hmm.decode(observations), hmm.decode(observations, beam=1):
        assert path.states.tolist() == [0, 1, 0, 0, 1, 1, 1, 0, 0]
    total = pytest.approx(-((outlier - 5) ** 2) / 2, rel=1e-12, abs=20)
    assert hmm.decode(observations).log_prob == total
    assert hmm.nbest(observations, 2)[0].log_prob == total
    assert hmm.log_likelihood(observations) == total


@pytest.mark.parametrize("outlier", [*WILD, -1e9, 1e150])
@pytest.mark.parametrize("form", [np.array, csr_array])
def test_the_state_that_explains_it_best_may_be_out_of_reach(outlier, form):
    moves = [[0.5, 0.3, 0.2, 0], [0.3, 0.5, 0.2, 0], [0.1, 0.2, 0.7, 0], [0, 0, 0, 1]]
    emissions = Gaussian([[0], [5], [5], [0]], [[1], [2], [2], [9]])
    hmm = HMM([0.5, 0.3, 0.2, 0], form(moves), emissions)
    assert_same_answers(hmm, readings(outlier), readings(MILD))


@pytest.mark.parametrize("size", [2, 9])
def test_outliers_of_many_sizes_that_favour_no_state(make_model, size):
    hmm = make_model("scores", size)
    mild = np.random.default_rng(0).normal(size=(12, size))
    mild[[1, 4]] = 0
    mild[7, 1:] = -MILD
    wild = mild.copy()
    wild[1], wild[4], wild[7, 1:] = -1e300, 1e40, -1e20
    assert_same_answers(hmm, wild, mild)


def test_a_path_that_soars_and_then_ends_spoils_nothing():
    hmm = HMM([0.4, 0.3, 0.3], [[0.7, 0.3, 0], [0.4, 0.6, 0], [0, 0, 1]])
    mild = np.array([[0, -1, 0], [-1, 0, 0], [-0.5, 0, 0], [0, 0, -np.inf]])
    wild = mild.copy()
    wild[1, 2] = 1e18
    assert_same_answers(hmm, wild, mild)
    assert hmm.log_likelihood(wild) == pytest.approx(hmm.log_likelihood(mild))


def test_other_sequences_and_learning_are_untouched():
    hmm = HMM(START, MOVES, Gaussian([[0], [5]], [[1], [1]]))
    plain = readings(1)
    _, found, _ = hmm.decode_many([readings(1e10), plain, []])
    assert found.log_prob == hmm.decode(plain).log_prob
    wild, mild = (
        hmm.baum_welch([readings(outlier), plain], iterations=1, learn="transitions").model
        for outlier in (1e10, MILD)
    )
    assert_allclose(wild.transitions, mild.transitions)


def test_a_huge_cost_that_every_route_pays():
    costs = [[[1, 2]], [[1e20, 1e20], [1e20, 1e20]], [[9, 5], [4, 3]]]
    routes = tagger.shortest_paths(costs, 2)
    assert routes[0].nodes.tolist() == [0, 0, 1, 1]
    assert [route.cost for route in routes] == [1e20, 1e20]
