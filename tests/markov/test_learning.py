"""Counting and Baum-Welch, against arithmetic and against hmmlearn."""

import numpy as np
import pytest
from hmmlearn import hmm as hmmlearn
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array

from tagger import HMM, Categorical, Gaussian, GaussianMixture, InputError

CLOSE = {"rtol": 1e-7, "atol": 1e-9}


def dense(hmm):
    return csr_array(hmm.transitions).toarray()


def peer_of(hmm):
    emissions, options = hmm.emissions, {"n_iter": 1, "init_params": ""}
    if isinstance(emissions, Categorical):
        table = emissions.probabilities
        peer = hmmlearn.CategoricalHMM(len(table), n_features=table.shape[1], **options)
        peer.emissionprob_ = table.copy()
    else:
        if isinstance(emissions, Gaussian):
            peer = hmmlearn.GaussianHMM(emissions.size, covars_prior=0, **options)
        else:
            peer = hmmlearn.GMMHMM(emissions.size, n_mix=2, **options)
            peer.weights_ = emissions.weights.copy()
        peer.means_, peer.covars_ = emissions.means.copy(), emissions.variances.copy()
    peer.startprob_, peer.transmat_ = hmm.start.copy(), dense(hmm)
    return peer


@pytest.mark.parametrize(("states", "sparse"), [(2, False), (7, False), (7, True), (45, False)])
@pytest.mark.parametrize("family", ["categorical", "vocabulary", "gaussian", "mixture"])
def test_agrees_with_hmmlearn(make_model, monkeypatch, family, states, sparse):
    monkeypatch.setattr("tagger.markov.solver.GROUP_CELLS", 1000)
    hmm = make_model(family, states, zeros=0.3 * sparse, sparse=sparse)
    lengths = [400, 1, 250, 350]
    sequences = [hmm.sample(length, seed=length).observations for length in lengths]
    data, peer = (np.concatenate(sequences).reshape(sum(lengths), -1), lengths), peer_of(hmm)

    score, path = peer.decode(*data)
    paths = hmm.decode_many(sequences)
    assert sum(path.log_prob for path in paths) == pytest.approx(score)
    if not isinstance(hmm.emissions, Categorical):  # repeated symbols make ties
        assert_array_equal(np.concatenate([path.states for path in paths]), path)
    assert hmm.log_likelihood_many(sequences).sum() == pytest.approx(peer.score(*data))
    posteriors = np.concatenate(hmm.posteriors_many(sequences))
    assert_allclose(posteriors, peer.predict_proba(*data), **CLOSE)

    model, history, _ = hmm.baum_welch(sequences, iterations=1)
    peer.fit(*data)
    assert history == pytest.approx(list(peer.monitor_.history))
    assert_allclose(model.start, peer.startprob_, **CLOSE)
    assert_allclose(dense(model), peer.transmat_, **CLOSE)
    learned = model.emissions
    if isinstance(learned, Categorical):
        assert_allclose(learned.probabilities, peer.emissionprob_, **CLOSE)
        return
    assert_allclose(learned.means, peer.means_, **CLOSE)
    if isinstance(learned, Gaussian):
        assert_allclose(learned.variances, peer.covars_.diagonal(axis1=1, axis2=2), **CLOSE)
    else:
        assert_allclose(learned.weights, peer.weights_, **CLOSE)
        # hmmlearn measures a mixture's spread from its old means.
        shift = learned.means - hmm.emissions.means
        assert_allclose(learned.variances + shift**2, peer.covars_, **CLOSE)


def test_counting_adds_one_to_every_count():
    hmm = HMM.from_labelled(["xyx", "", "y"], ["ABB", "", "B"])
    assert (hmm.states, hmm.emissions.symbols) == (("A", "B"), ("x", "y"))
    assert_allclose(hmm.start, [2 / 4, 2 / 4])
    assert_allclose(hmm.transitions, [[1 / 3, 2 / 3], [1 / 3, 2 / 3]])
    assert_allclose(hmm.emissions.probabilities, [[2 / 3, 1 / 3], [2 / 5, 3 / 5]])


def test_counting_with_declared_sizes_and_forbidden_moves():
    allowed = np.triu(np.ones((3, 3), bool))
    hmm = HMM.from_labelled([[0, 1]], [[0, 1]], alpha=0.5, states=3, symbols=4, allowed=allowed)
    assert hmm.states is None
    assert_allclose(hmm.transitions, [[0.2, 0.6, 0.2], [0, 0.5, 0.5], [0, 0, 1]])
    assert_allclose(hmm.emissions.probabilities[[0, 2]], [[3 / 6, 1 / 6, 1 / 6, 1 / 6], [0.25] * 4])


def test_counting_gaussians_survives_states_with_one_frame_or_none():
    values = [1.0, 3.0, 10.0]
    hmm = HMM.from_labelled([values], [[0, 0, 1]], states=3, components=1)
    assert_allclose(hmm.emissions.means.ravel(), [2, 10, np.mean(values)])
    assert_allclose(hmm.emissions.variances.ravel(), [1, np.var(values), np.var(values)])
    mixed = HMM.from_labelled([values], [[0, 0, 1]], states=3, components=4, min_variance=0.5)
    assert mixed.emissions.variances.min() == 0.5
    assert mixed.decode(values).states.tolist()[:2] == [0, 0]


def test_counting_finds_the_components_of_a_mixture():
    truth = GaussianMixture([[0.3, 0.7]], [[[-5], [5]]], [[[1], [4]]])
    states, values = HMM([1], [[1]], truth).sample(5000, seed=0)
    found = HMM.from_labelled([values], [states], components=2).emissions
    order = found.means.ravel().argsort()
    for name in ("weights", "means", "variances"):
        assert_allclose(getattr(found, name)[:, order], getattr(truth, name), rtol=0.1)


@pytest.mark.parametrize(
    ("emissions", "components"),
    [
        (Categorical([[0.8, 0.15, 0.05], [0.05, 0.15, 0.8]]), None),
        (Gaussian([[1e6], [1e6 + 0.004]], [[1e-6], [1e-6]]), 1),
        (GaussianMixture([[0.5, 0.5]] * 2, [[[0], [4]], [[9], [14]]], np.ones((2, 2, 1))), 2),
    ],
)
def test_random_start_reaches_the_true_likelihood(emissions, components):
    truth = HMM([0.5, 0.5], [[0.95, 0.05], [0.1, 0.9]], emissions)
    sequences = [truth.sample(300, seed=seed).observations for seed in range(10)]
    trainings = [
        HMM.random(sequences, 2, components=components, seed=seed).baum_welch(sequences)
        for seed in (0, 0, 1, 2)
    ]
    histories = [training.log_likelihoods for training in trainings]
    assert histories[0] == histories[1] != histories[2]
    assert all(np.diff(history).min() > -1e-6 for history in histories)
    best = max(trainings, key=lambda training: training.log_likelihoods[-1])
    assert best.converged
    assert best.log_likelihoods[-1] > truth.log_likelihood_many(sequences).sum()


@pytest.mark.parametrize("alpha", [0, 1])
@pytest.mark.parametrize("form", [np.array, csr_array])
@pytest.mark.parametrize("family", ["categorical", "gaussian", "mixture"])
def test_zeros_stay_and_an_unvisited_state_is_unchanged(make_model, family, form, alpha):
    matrix = np.array([[0.5, 0.5, 0], [0, 1, 0], [0.2, 0.3, 0.5]])
    hmm = HMM([1, 0, 0], form(matrix), make_model(family, 3, zeros=0.3).emissions)
    sequences = [hmm.sample(20, seed=seed).observations for seed in range(10)]
    model = hmm.baum_welch(sequences, iterations=5, alpha=alpha).model
    assert_array_equal(model.start, [1, 0, 0])
    assert_array_equal(dense(model) == 0, matrix == 0)
    assert_allclose(dense(model)[2], matrix[2])
    before, after = (one.emission_scores(sequences[0]) for one in (hmm, model))
    assert_allclose(after[:, 2], before[:, 2])
    assert_array_equal(np.isneginf(after), np.isneginf(before))


def test_constant_data_stops_at_the_variance_floor():
    hmm = HMM([1], [[1]], Gaussian([[0]], [[1]])).baum_welch([[3.0] * 5]).model
    assert (hmm.emissions.means.item(), hmm.emissions.variances.item()) == (3, 1e-6)


def test_only_the_chosen_parts_are_learned(doctor):
    model = doctor.baum_welch([["cold", "dizzy"] * 5], iterations=2, learn="transitions").model
    assert model.states == doctor.states
    assert model.emissions is doctor.emissions
    assert_array_equal(model.start, doctor.start)
    assert not np.allclose(model.transitions, doctor.transitions)


def test_transitions_are_learned_from_own_scores():
    candidates = [{state: 0} for state in (0, 0, 0, 1, 0)]
    model = HMM([0.5, 0.5], np.full((2, 2), 0.5)).baum_welch([candidates]).model
    assert_allclose(model.transitions, [[2 / 3, 1 / 3], [1, 0]])


def test_threads_do_not_change_a_digit(make_model, monkeypatch):
    monkeypatch.setattr("tagger.markov.solver.GROUP_CELLS", 100)
    hmm = make_model("mixture", 4)
    sequences = [hmm.sample(20, seed=seed).observations for seed in range(40)]
    one, eight = (hmm.baum_welch(sequences, iterations=3, threads=count) for count in (1, 8))
    assert one.log_likelihoods == eight.log_likelihoods


@pytest.mark.parametrize(
    ("learn", "message"),
    [
        (lambda _: HMM.from_labelled([], []), "no observations"),
        (lambda _: HMM.from_labelled("xy", "AB"), "a list of sequences"),
        (lambda _: HMM.from_labelled(["x", "xy"], ["A", "A"]), "sequence 1 has 2 .* 1 labels"),
        (lambda _: HMM.from_labelled(["x", "y"], ["A"]), "2 sequences need"),
        (lambda _: HMM.from_labelled(["xy"], ["AC"], states="AB"), "position 1 .* state 'C'"),
        (lambda _: HMM.from_labelled(["x"], ["A"], alpha=-1), "alpha is -1"),
        (lambda _: HMM.from_labelled([[0.5]], ["A"]), "give components=1"),
        (lambda _: HMM.from_labelled(["xxx"], ["AAB"], allowed=np.eye(2)), "into position 2"),
        (lambda _: HMM.random([[0.5]], 2, components=0), "components is 0"),
        (lambda _: HMM.random([[0]], 0), "states is 0"),
        (lambda _: HMM.random(np.zeros((9, 3)), 2, components=1), "one sequence or many"),
        (lambda hmm: hmm.baum_welch(np.zeros((9, 1), int)), "one sequence or many"),
        (lambda hmm: hmm.baum_welch([[], []]), "no observations"),
        (lambda hmm: hmm.baum_welch([0, 1]), "put a single one in a list"),
        (lambda hmm: hmm.baum_welch([[0]], iterations=0), "iterations is 0"),
        (lambda hmm: hmm.baum_welch([[0]], threads=0), "threads is 0"),
        (lambda hmm: hmm.baum_welch([[0]], learn=["means"]), "cannot learn 'means'"),
    ],
)
def test_bad_training_input(doctor, learn, message):
    with pytest.raises(InputError, match=message):
        learn(doctor)
