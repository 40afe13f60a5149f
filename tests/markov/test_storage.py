"""Saving, loading and pickling."""

import pickle

import numpy as np
import pytest

from tagger import HMM, ModelError
from tagger.markov.storage import KIND
from tagger.storage import container

FAMILIES = ["categorical", "vocabulary", "gaussian", "mixture", "scores"]


@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize("family", FAMILIES)
def test_a_copy_gives_the_same_answers(make_model, tmp_path, family, sparse):
    hmm = make_model(family, 4, zeros=0.3, sparse=sparse)
    observations = np.eye(4) if family == "scores" else hmm.sample(20, seed=0).observations
    expected = hmm.decode(observations), hmm.posteriors(observations)
    hmm.save(tmp_path / "model")
    for copy in HMM.load(tmp_path / "model"), pickle.loads(pickle.dumps(hmm)):
        assert type(copy.transitions) is type(hmm.transitions)
        np.testing.assert_equal(
            (copy.decode(observations), copy.posteriors(observations)), expected
        )


def test_names_are_kept(doctor, tmp_path):
    doctor.save(tmp_path / "model")
    assert HMM.load(tmp_path / "model").decode(["dizzy"]) == doctor.decode(["dizzy"])


def damaged(part):
    """Yield versions whose checksums will be right and whose meaning is wrong."""
    for name, array in part.arrays.items():
        wrongs = [array[:-1], array[np.newaxis], array.astype(np.float32), array * np.nan]
        wrongs += [] if name == "means" else [-1 - array]
        wrongs += [array + 100] if name in ("start", "transitions", "edges", "weights") else []
        for wrong in wrongs:
            yield part._replace(arrays={**part.arrays, name: wrong})
        yield part._replace(arrays={k: v for k, v in part.arrays.items() if k != name})
    for key in part.fields:
        for wrong in ("abcd", ["a"], [0, 1, 2, 3], 7):
            yield part._replace(fields={**part.fields, key: wrong})
    yield part._replace(version=2)


@pytest.mark.parametrize(
    ("family", "sparse"), [("categorical", False), ("gaussian", True), ("mixture", True)]
)
def test_every_array_and_field_is_checked(make_model, tmp_path, family, sparse):
    path = tmp_path / "model"
    make_model(family, 4, sparse=sparse).save(path)
    for part in damaged(container.load(path, KIND, lambda contents: contents.parts["hmm"])):
        container.save(path, container.Contents(KIND, {"hmm": part}))
        with pytest.raises(ModelError, match="model"):
            HMM.load(path)
