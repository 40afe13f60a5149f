"""torch's recurrences against the lattice's, on torch's CPU device."""

import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import eye_array

from tagger import HMM, Gaussian, InputError, NoPathError

needs_torch = pytest.mark.torch
LENGTHS = [3, 0, 17, 1, 17, 8, 2]


def assert_same_as_lattice(hmm, sequences):
    pairs = zip(hmm.decode_many(sequences, device="cpu"), hmm.decode_many(sequences), strict=True)
    for found, expected in pairs:
        assert list(found.states) == list(expected.states)
        assert found.log_prob == expected.log_prob
    totals = hmm.log_likelihood_many(sequences, device="cpu")
    assert_allclose(totals, hmm.log_likelihood_many(sequences), atol=1e-9)
    posteriors = hmm.posteriors_many(sequences, device="cpu")
    for found, expected in zip(posteriors, hmm.posteriors_many(sequences), strict=True):
        assert found.shape == expected.shape
        assert_allclose(found, expected, atol=1e-9)


@needs_torch
@pytest.mark.parametrize("family", ["categorical", "vocabulary", "gaussian", "mixture"])
@pytest.mark.parametrize(
    ("states", "zeros", "sparse"), [(1, 0, False), (3, 0.5, False), (20, 0, False), (9, 0.7, True)]
)
def test_every_family_and_length(make_model, family, states, zeros, sparse):
    hmm = make_model(family, states, zeros=zeros, sparse=sparse)
    sequences = [hmm.sample(length, seed=length).observations for length in LENGTHS]
    assert_same_as_lattice(hmm, sequences)


@needs_torch
def test_names_candidates_and_nothing_at_all(doctor):
    assert_same_as_lattice(doctor, [["normal", "cold", "dizzy"], ["dizzy"]])
    assert_same_as_lattice(doctor, [[], []])
    assert_same_as_lattice(doctor, [])
    bare = HMM(doctor.start, doctor.transitions)
    assert_same_as_lattice(bare, [[{1: 0.0}, {0: -5.0, 1: -1.0}], [{0: 2.0}]])


@needs_torch
@pytest.mark.parametrize("size", [3, 40])
def test_ties_go_to_the_lowest_state(size):
    hmm = HMM(np.full(size, 1 / size), np.full((size, size), 1 / size))
    generator = np.random.default_rng(0)
    assert_same_as_lattice(hmm, [generator.choice([-1.0, 0], (n, size)) for n in LENGTHS])


@needs_torch
def test_faint_paths_and_outliers():
    fading = np.repeat([[0.0, -10], [-10, 0]], [100, 101], axis=0)
    assert_same_as_lattice(HMM([0.5, 0.5], np.eye(2)), [fading, fading[:5]])
    hmm = HMM([0.6, 0.4], [[0.7, 0.3], [0.4, 0.6]], Gaussian([[0], [5]], [[1], [1]]))
    assert_same_as_lattice(hmm, [[0, 1e10, 0, 0, 5, 5, 2.6, 0], [5, 0]])


@needs_torch
def test_work_is_cut_into_pieces(make_model, monkeypatch):
    monkeypatch.setattr("tagger.markov.solver.DEVICE_GROUP_CELLS", 100)
    monkeypatch.setattr("tagger.markov.device.MOST_EDGES", 2 * 4 * 4)
    hmm = make_model("categorical", 4, zeros=0.5)
    assert_same_as_lattice(hmm, [hmm.sample(n, seed=n).observations for n in LENGTHS * 2])


@needs_torch
@pytest.mark.parametrize("method", ["decode_many", "log_likelihood_many", "posteriors_many"])
def test_an_impossible_sequence_is_named(method):
    stuck = [{0: 0.0}, {0: 0.0}, {1: 0.0}, {1: 0.0}]
    with pytest.raises(NoPathError) as caught:
        getattr(HMM([0.5, 0.5], np.eye(2)), method)([stuck[:2], stuck, stuck[1:]], device="cpu")
    assert (caught.value.sequence, caught.value.position) == (1, 2)


@needs_torch
def test_what_a_device_cannot_do(doctor):
    for device in "nonsense", "cuda:99", "meta", 1.5:
        with pytest.raises(InputError, match="torch cannot use the device"):
            doctor.decode_many([[0]], device=device)
    size = 10_000
    with pytest.raises(InputError, match="10000 states are too many"):
        HMM(np.full(size, 1 / size), eye_array(size)).decode_many([], device="cpu")


def test_a_beam_is_refused(doctor):
    with pytest.raises(InputError, match="either beam or device"):
        doctor.decode_many([[0]], beam=1, device="cpu")


def test_without_torch_the_error_names_the_extra(doctor, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "tagger.markov.device", raising=False)
    with pytest.raises(InputError, match=r"treebank-tagger\[neural\]"):
        doctor.decode_many([[0]], device="cpu")
