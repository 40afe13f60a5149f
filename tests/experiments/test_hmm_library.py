"""The benchmark's two sides must do the same work."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from experiments.benchmarks.hmm_library import CASES, jobs


def test_both_libraries_give_the_same_answers():
    found = list(jobs(scale=0.002))
    assert len({job.name for job in found}) == 4 * len(CASES)
    for name, _, steps, ours, theirs in found:
        if name.startswith("Viterbi"):
            assert sum(path.log_prob for path in ours()) == pytest.approx(theirs()[0])
        elif name.startswith("forward"):
            assert ours().sum() == pytest.approx(theirs())
        elif name.startswith("posteriors"):
            assert sum(map(len, ours())) == steps
            assert_allclose(np.concatenate(ours()), theirs())
        else:
            assert_allclose(ours().model.transitions, theirs().transmat_)
