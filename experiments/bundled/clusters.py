"""Classes of words that keep the same company, so that a rare word learns from common ones."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.cluster import MiniBatchKMeans
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from tagger.crf.training import NumberedCorpus
from tagger.labels import Labels

# Chosen on dev splits.
CLUSTERS = 256
LEAST_COUNT = 5
NEIGHBOURS = 1000  # the commonest words, which are told apart as company
DIMENSIONS = 80
OWN_TAG_WEIGHT = 4


def clusters_of(examples: NumberedCorpus, labels: Labels) -> dict[str, int]:
    """Cluster words in lower case by their own tags, and by the words and tags on either side."""
    lowered = np.array([spelling.lower() for spelling in examples.spellings], object)
    spellings, numbers = np.unique(lowered, return_inverse=True)
    words, tags = numbers[examples.types], labels.tag_numbers[examples.gold, 0]
    counts = np.bincount(words, minlength=len(spellings))
    ranks = np.minimum(np.argsort(np.argsort(-counts, kind="stable")), NEIGHBOURS)

    def table(company: NDArray[np.integer]) -> sparse.csr_matrix:
        return sparse.csr_matrix((np.ones(len(words), np.float32), (words, company)))

    tables = [OWN_TAG_WEIGHT * table(tags)]
    for shift, edges in ((1, examples.offsets[:-1]), (-1, examples.offsets[1:] - 1)):
        for values in (ranks[words], tags):
            company = np.roll(values + 1, shift)
            company[edges] = 0
            tables.append(table(company))

    common = np.flatnonzero(counts >= LEAST_COUNT)
    profiles = normalize(sparse.hstack(tables, "csr")[common].sqrt())
    vectors, strengths, _ = randomized_svd(profiles, DIMENSIONS, n_iter=2, random_state=0)
    means = MiniBatchKMeans(
        min(CLUSTERS, len(common)), init="random", n_init=1, batch_size=2048, random_state=0
    )
    means.fit(normalize(vectors * np.sqrt(strengths)), sample_weight=np.log(counts[common]))
    return dict(zip(spellings[common].tolist(), means.labels_.tolist(), strict=True))
