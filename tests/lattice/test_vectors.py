"""The loops for full columns: against NumPy at many widths, and across the two builds."""

import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import logsumexp, softmax

from tagger import lattice, processor
from tagger.lattice import Transitions, Trellis

# It prints a digest of all its answers, and then which build gave them.
ANSWERS = """
import hashlib, sys
import numpy as np
from tagger import processor
if sys.argv[1] == "narrow":
    processor.has_wide_vectors = lambda: False
from tagger import lattice
digest, random = hashlib.sha256(), np.random.default_rng(0)
for size in *range(1, 50), 163:
    transitions = lattice.Transitions.of_rows(random.normal(size=(size + 1, size + 1)))
    trellis = lattice.Trellis.dense(random.normal(0, 5, (30, size)))
    sums = lattice.posteriors(transitions, trellis, count_edges=True)
    for array in *lattice.viterbi(transitions, trellis), *sums:
        digest.update(array)
print(digest.hexdigest(), "_v3" in sys.modules["tagger.lattice.vectors"].__file__)
"""


@pytest.mark.parametrize("size", [*range(4, 20), 23, 24, 31, 33, 45, 163])
def test_full_columns_agree_with_numpy(size):
    random = np.random.default_rng(size)
    start, matrix = random.normal(size=size), random.normal(size=(size, size))
    scores = random.normal(0, 3, (40, size))
    scores[5, : size - 1] = -np.inf
    best, alpha, beta = scores.copy(), scores.copy(), np.zeros_like(scores)
    best[0] = alpha[0] = start + scores[0]
    for at in range(1, len(scores)):
        best[at] += (best[at - 1, :, None] + matrix).max(0)
        alpha[at] += logsumexp(alpha[at - 1, :, None] + matrix, 0)
        beta[-at - 1] = logsumexp(matrix + scores[-at] + beta[-at], 1)
    total = logsumexp(alpha[-1])
    uses = np.exp(alpha[:-1, :, None] + matrix + (scores + beta)[1:, None] - total).sum(0)

    transitions, trellis = Transitions.dense(start, matrix), Trellis.dense(scores)
    path, [score] = lattice.viterbi(transitions, trellis)
    assert score == best[-1].max()
    taken = start[path[0]] + matrix[path[:-1], path[1:]].sum() + scores[range(40), path].sum()
    assert taken == pytest.approx(score)
    found = lattice.posteriors(transitions, trellis, count_edges=True)
    assert_allclose(found.log_likelihoods, [total])
    assert_allclose(found.cells, np.exp(alpha + beta - total).ravel(), atol=1e-12)
    assert_allclose(found.edges.reshape(size + 1, -1)[:size, :size], uses, atol=1e-12)


def test_the_exponential_is_exact_to_the_last_digits():
    scores = np.append(0, -np.geomspace(1e-9, 400, 999))
    transitions = Transitions.sparse(np.zeros(1000), [], [], [])
    found = lattice.posteriors(transitions, Trellis.dense([scores]))
    assert_allclose(found.cells, softmax(scores), rtol=1e-14)


def test_both_builds_give_the_same_bits():
    def answers(build):
        command = [sys.executable, "-c", ANSWERS, build]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()

    narrow, wide = answers("narrow"), answers("wide")
    assert narrow[0] == wide[0]
    assert narrow[1] == "False"
    assert wide[1] == str(sys.platform == "linux" and processor.has_wide_vectors())
