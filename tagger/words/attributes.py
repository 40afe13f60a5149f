"""What a CRF may know of each word besides its class. A word has four such attributes.

roles            what its usual tag does in a sentence, so that templates can find distant words
usual tag        its commonest tag
caseless class   the class of all its spellings that differ only in letter case
cluster          a number shared with words that occur in like contexts, if training was given any

0 means that the word lacks the attribute. vocabulary.py defines a word's class.
"""

from collections.abc import Mapping

import numpy as np

from tagger.hashing import lasting_keys
from tagger.labels import Labels
from tagger.words.features import FREQUENT
from tagger.words.spelling import normalize
from tagger.words.vocabulary import AttributeRows, WordCounts

CASELESS_SHARES = (0.05, 0.05)  # chosen on dev splits
# Each role's bit, as features.pxd has it, and the universal and Penn tags that play it.
ROLES = {
    2: "AUX MD",
    4: "ADV RB",
    8: "ADJ DET NOUN NUM PRON PROPN CD DT JJ JJR JJS NN NNP NNPS NNS POS PRP PRP$",
}
_LARGEST = np.iinfo(np.uint16).max


def attributes_of(
    words: WordCounts, labels: Labels, frequent: int, clusters: Mapping[str, int]
) -> AttributeRows:
    """`clusters` numbers words in lower case, from 0. A class needs `frequent` occurrences."""
    owners = words.owners()
    usual_states = words.usual_states()
    roles = np.zeros(len(labels), int)
    for bit, tags in ROLES.items():
        roles += bit * np.isin(labels.column(labels.tagsets[-1]), tags.split())

    lowered = [normalize(word.lower()) for word in words.words]
    caseless = WordCounts.of([lowered[at] for at in owners.tolist()], words.states, words.counts)
    classes = caseless.classes(labels, CASELESS_SHARES, frequent)
    classes = classes[np.searchsorted(caseless.keys, lasting_keys(lowered))]
    columns = (
        roles[usual_states],
        labels.tag_numbers[usual_states, 0] + 1,
        np.where(classes & FREQUENT, (classes >> 2) % _LARGEST + 1, 0),
        [clusters.get(word, -1) + 1 for word in lowered],
    )
    return np.column_stack(columns).astype(np.uint16)
