"""Decoding, evaluation and sampling: known answers, enumeration and errors."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse, stats

import tagger
from tagger import HMM, Categorical, Gaussian, GaussianMixture, InputError, NoPathError

ROUNDING = 1e-9
SAMPLING_ERROR = 0.02
FAMILIES = ["categorical", "vocabulary", "gaussian", "mixture"]
HALVES = [[0.5, 0.5], [0.5, 0.5]]


def test_known_answers_by_number():
    hmm = HMM([0.6, 0.4], [[0.7, 0.3], [0.4, 0.6]], Categorical([[0.5, 0.4, 0.1], [0.1, 0.3, 0.6]]))
    for symbols, states, probability in [
        ([0, 1, 2], [0, 0, 1], 0.01512),
        ([0, 1, 0], [0] * 3, 0.0294),
    ]:
        path = hmm.decode(symbols)
        assert path.states.tolist() == states
        assert math.exp(path.log_prob) == pytest.approx(probability)
    assert math.exp(hmm.log_likelihood([0, 1, 2])) == pytest.approx(0.03628)

    transitions = [[0.4, 0.3, 0.3], [0.2, 0.5, 0.3], [0.1, 0.2, 0.7]]
    hmm = HMM([0.6, 0.3, 0.1], transitions, Categorical([[0.6, 0.4], [0.3, 0.7], [0.1, 0.9]]))
    path = hmm.decode([0, 1])
    assert path.states.tolist() == [0, 2]
    assert math.exp(path.log_prob) == pytest.approx(0.0972)


@pytest.mark.parametrize(
    "symbols",
    [
        ["normal", "cold", "dizzy"],
        np.array(["normal", "cold", "dizzy"]),
        range(3),
        np.array([[0], [1], [2]], np.uint8),
    ],
)
def test_named_model_takes_every_usual_form(doctor, symbols):
    assert doctor.decode(symbols).states == ["Healthy", "Healthy", "Fever"]
    assert doctor.decode_many([symbols, []]) == [doctor.decode(symbols), ([], 0)]


def densities(emissions, observation):
    if isinstance(emissions, Categorical):
        return emissions.probabilities[:, observation]
    each = stats.norm.pdf(observation, emissions.means, np.sqrt(emissions.variances)).prod(axis=-1)
    return each if isinstance(emissions, Gaussian) else (each * emissions.weights).sum(axis=1)


def enumerate_paths(hmm, observations):
    matrix = sparse.csr_array(hmm.transitions).toarray()
    emitted = [densities(hmm.emissions, observation) for observation in observations]
    paths = {}
    for path in itertools.product(range(len(matrix)), repeat=len(observations)):
        factors = [hmm.start[state] for state in path[:1]]
        factors += [matrix[move] for move in itertools.pairwise(path)]
        factors += [row[state] for row, state in zip(emitted, path, strict=True)]
        if all(factors):
            paths[path] = math.prod(factors)
    return paths


@given(
    family=st.sampled_from(FAMILIES),
    states=st.integers(1, 4),
    length=st.integers(0, 4),
    zeros=st.sampled_from([0, 0.5]),
    is_sparse=st.booleans(),
    seed=st.integers(0, 1000),
)
def test_agrees_with_enumeration(make_model, family, states, length, zeros, is_sparse, seed):
    hmm = make_model(family, states, seed, zeros=zeros, sparse=is_sparse)
    observations = hmm.sample(length, seed=seed).observations
    paths = enumerate_paths(hmm, observations)
    total, ranked = sum(paths.values()), sorted(paths.values(), reverse=True)

    found = [hmm.decode(observations), *hmm.nbest(observations, 10)]
    assert_allclose([math.exp(path.log_prob) for path in found], ranked[:1] + ranked[:10])
    assert_allclose([paths[tuple(path.states)] for path in found], ranked[:1] + ranked[:10])
    assert len({tuple(path.states) for path in found}) == len(ranked[:10])
    assert hmm.log_likelihood(observations) == pytest.approx(math.log(total), abs=ROUNDING)
    expected = np.zeros((length, states))
    for path, probability in paths.items():
        expected[range(length), list(path)] += probability / total
    assert_allclose(hmm.posteriors(observations), expected, atol=ROUNDING)


@pytest.mark.parametrize("family", FAMILIES)
def test_own_scores_and_candidates_equal_the_emissions_that_made_them(make_model, family):
    hmm = make_model(family, 6, zeros=0.4)
    observations = hmm.sample(30, seed=0).observations
    scores = hmm.emission_scores(observations)
    candidates = [
        {state: row[state] for state in reversed(range(6)) if row[state] > -np.inf}
        for row in scores
    ]
    bare = HMM(hmm.start, hmm.transitions)
    for own in (scores, scores.tolist(), candidates):
        assert bare.decode(own).log_prob == pytest.approx(hmm.decode(observations).log_prob)
        assert_allclose(bare.posteriors_many([own, own])[1], hmm.posteriors(observations))


def test_candidates_by_name(doctor):
    bare = HMM(doctor.start, doctor.transitions, states=doctor.states)
    path = bare.decode([{"Fever": 0}, {"Fever": -9, "Healthy": 0}])
    assert path == (["Fever", "Healthy"], pytest.approx(math.log(0.4 * 0.4)))


def test_a_hundred_thousand_sparse_states():
    size = 100_000
    ring = sparse.coo_array((np.ones(size), (np.arange(size), (np.arange(size) + 1) % size)))
    hmm = HMM(np.full(size, 1 / size), ring)
    assert hmm.decode([{7: 0, 99_999: 0}, {0: 0, 9: 0}]).states.tolist() == [99_999, 0]


def test_beam_of_one_is_greedy():
    hmm = HMM([0.6, 0.4], np.eye(2), Categorical([[0.9, 0.1], [0.5, 0.5]]))
    assert hmm.decode([0, 1, 1]).states.tolist() == [1, 1, 1]
    assert hmm.decode([0, 1, 1], beam=1).states.tolist() == [0, 0, 0]
    assert hmm.decode_many([[0, 1, 1]], beam=1)[0].states.tolist() == [0, 0, 0]


@pytest.mark.parametrize("threads", [1, 4])
@pytest.mark.parametrize("family", FAMILIES)
def test_many_equal_one_at_a_time(make_model, monkeypatch, family, threads):
    monkeypatch.setattr("tagger.markov.solver.GROUP_CELLS", 40)
    hmm = make_model(family, 4)
    sequences = [hmm.sample(length % 7, seed=length).observations for length in range(30)]
    for method, options in [("decode", ()), ("nbest", (3,))]:
        many = getattr(hmm, f"{method}_many")(iter(sequences), *options, threads=threads)
        np.testing.assert_equal(many, [getattr(hmm, method)(one, *options) for one in sequences])
    likelihoods = hmm.log_likelihood_many(sequences, threads=threads)
    assert_allclose(likelihoods, list(map(hmm.log_likelihood, sequences)), atol=ROUNDING)
    for found, one in zip(hmm.posteriors_many(sequences, threads=threads), sequences, strict=True):
        assert_allclose(found, hmm.posteriors(one))
    assert hmm.decode_many([], threads=threads) == []


def test_ten_million_steps_do_not_underflow():
    hmm = HMM([0.5, 0.5], HALVES, Categorical([[0.9, 0.1], [0.1, 0.9]]))
    symbols = np.random.default_rng(0).integers(2, size=10_000_000, dtype=np.int32)
    path = hmm.decode(symbols)
    assert np.array_equal(path.states, symbols)
    assert path.log_prob == pytest.approx(len(symbols) * math.log(0.45))
    assert hmm.log_likelihood(symbols) == pytest.approx(len(symbols) * math.log(0.5))


def test_gaussians_far_from_the_origin_and_from_the_data():
    hmm = HMM([0.5, 0.5], HALVES, Gaussian([[1e9], [1e9 + 1]], [[1e-2], [1e-2]]))
    assert_allclose(hmm.emission_scores([1e9]), [stats.norm.logpdf([0, 1], scale=0.1)])
    assert_allclose(hmm.posteriors([1e9 - 1e4, 1e9 + 1e4]), np.eye(2))


@pytest.mark.parametrize("is_sparse", [False, True])
@pytest.mark.parametrize("family", ["categorical", "mixture"])
def test_samples_follow_the_model(make_model, family, is_sparse):
    hmm = make_model(family, 3, zeros=0.2, sparse=is_sparse)
    states, observations = hmm.sample(200_000, seed=1)
    options = {"components": 1} if family == "mixture" else {}
    counted = HMM.from_labelled([observations], [states], alpha=0, **options)
    matrix = sparse.csr_array(hmm.transitions).toarray()
    assert_allclose(counted.transitions, matrix, atol=SAMPLING_ERROR)
    assert not counted.transitions[matrix == 0].any()
    if options:
        means = np.einsum("sc,scf->sf", hmm.emissions.weights, hmm.emissions.means)
        assert_allclose(counted.emissions.means, means, atol=2 * SAMPLING_ERROR)
    else:
        expected = hmm.emissions.probabilities
        assert_allclose(counted.emissions.probabilities, expected, atol=SAMPLING_ERROR)


def test_samples_are_seeded_and_named(doctor):
    assert doctor.sample(50, seed=1) == doctor.sample(50, seed=1) != doctor.sample(50, seed=2)
    assert set(doctor.sample(50, seed=1).observations) == {"normal", "cold", "dizzy"}


def test_model_keeps_its_own_read_only_arrays():
    matrix = np.array(HALVES)
    hmm = HMM([1, 0], matrix)
    matrix[:] = 0
    assert_array_equal(hmm.transitions, HALVES)
    with pytest.raises(ValueError, match="read-only"):
        hmm.transitions[0, 0] = 1


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: HMM([0.5, 0.4], HALVES), "start sums to 0.9"),
        (lambda: HMM([], []), r"start has shape \(0,\)"),
        (lambda: HMM([1, 0], [[1, 0], [0.5, 0.6]]), "row 1 of transitions sums to 1.1"),
        (lambda: HMM([1, 0], [[1, 0], [np.nan, 1]]), r"transitions\[1, 0\] is nan"),
        (lambda: HMM([1, 0], [[2, -1], [0, 1]]), r"transitions\[0, 1\] is -1"),
        (lambda: HMM([1, 0], np.eye(3)), r"shape \(3, 3\), but shape \(2, 2\)"),
        (lambda: HMM([1, 0], [[1], [0, 1]]), "transitions must be a rectangular array"),
        (lambda: HMM([1, 0], sparse.eye_array(3)), r"shape \(3, 3\), but shape \(2, 2\)"),
        (lambda: HMM([1, 0], sparse.csr_array([[1, 0], [0, 0]])), "row 1 of transitions sums to 0"),
        (lambda: HMM([1, 0], sparse.csr_array([[1, 0], [np.nan, 1]])), r"\[1, 0\] is nan"),
        (lambda: HMM([1, 0], HALVES, HALVES), "emissions is list"),
        (lambda: HMM([1, 0], HALVES, Categorical([[1]])), "2 states and emissions 1"),
        (lambda: HMM([1, 0], HALVES, states=["a"]), "1 names for 2 states"),
        (lambda: HMM([1, 0], HALVES, states=["a", "a"]), "two states are named 'a'"),
        (lambda: Categorical([[1, 0], [1, 1]]), "row 1 of emissions sums to 2"),
        (lambda: Categorical(HALVES, [1, 2]), "symbol name 1 is not a string"),
        (lambda: Gaussian([[0], [0]], [[1], [0]]), r"variances\[1, 0\] is 0"),
        (lambda: Gaussian([[0], [np.inf]], [[1], [1]]), r"means\[1, 0\] is inf"),
        (lambda: GaussianMixture([[1, 1]], [[[0], [0]]], [[[1], [1]]]), "row 0 of weights"),
    ],
)
def test_bad_models_name_the_place(build, message):
    with pytest.raises(InputError, match=message):
        build()


@pytest.mark.parametrize(
    ("family", "good", "bad", "message"),
    [
        ("categorical", [0], [0, 5], "position 1 has the unknown symbol 5"),
        ("categorical", np.array([0]), np.array([0, 0, -1]), "position 2 .* symbol -1"),
        ("categorical", [0], [0, 2**70], "position 1 has the unknown symbol"),
        ("categorical", [0], [0, 1.5], "position 1 has the unknown symbol 1.5"),
        ("categorical", [0], [0, None], "position 1 has the unknown symbol None"),
        ("categorical", [0], ["a"], "position 0 has the unknown symbol 'a'"),
        ("categorical", [0], [[0, 1], [1, 0]], "_many"),
        ("categorical", [0], [[0, 1], [1]], "differ in length"),
        ("categorical", [0], 3, "must be a list"),
        ("gaussian", [[0, 0, 0]], [[0, 0, 0], [0, np.nan, 0]], r"observations\[1, 1\] is nan"),
        ("gaussian", np.zeros((1, 3)), np.zeros((4, 2)), r"shape \(4, 2\)"),
        ("scores", [[0, 0]], [[0, 0], [np.inf, 0]], r"scores\[1, 0\] is inf"),
        ("scores", [[0, 0]], [[0, 0, 0]], r"shape \(1, 3\)"),
        ("scores", [{0: 0}], [{0: 0}, {2: 0}], "step 1.*unknown state 2"),
        ("scores", [{0: 0}], [{0: 0}, {0: np.nan}], "step 1.*nan"),
        ("scores", [{0: 0}], [{0: 0}, {}], "position 1 has no candidates"),
    ],
)
def test_bad_observations_name_the_place(make_model, family, good, bad, message):
    hmm = make_model(family, 2)
    with pytest.raises(InputError, match=message):
        hmm.decode(bad)
    with pytest.raises(InputError, match=f"sequence 2.*{message}"):
        hmm.posteriors_many([good, good, bad])


def test_unknown_name_lists_the_known_ones(doctor):
    with pytest.raises(InputError, match=r"position 1 .* symbol 'hot'\. Use 'normal', "):
        doctor.decode(["cold", "hot"])


@pytest.mark.parametrize("threads", [1, 2])
def test_impossible_sequence_is_numbered_across_batches(monkeypatch, threads):
    monkeypatch.setattr("tagger.markov.solver.GROUP_CELLS", 4)
    hmm = HMM([1, 0], np.eye(2), Categorical(np.eye(2)))
    for method in (hmm.decode_many, hmm.log_likelihood_many, hmm.posteriors_many, hmm.baum_welch):
        with pytest.raises(NoPathError) as caught:
            method([[0, 0]] * 5 + [[0, 0, 1, 0]], threads=threads)
        assert (caught.value.sequence, caught.value.position) == (5, 2)


def test_symbol_that_no_state_emits_is_impossible():
    hmm = tagger.HMM([1, 0], HALVES, Categorical(np.eye(2, 9)))
    with pytest.raises(NoPathError, match="position 1"):
        hmm.decode([0, 8, 1])
