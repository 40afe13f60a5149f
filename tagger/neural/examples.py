"""A corpus as the network learns from it: arrays of word types, and of their right analyses.

An *analysis* is a state together with FEATS (analyses.py).
"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tagger.columns import Memo, Table, column_of
from tagger.document import EMPTY, Document, Positions
from tagger.labels import Labels, name_tags
from tagger.morphology.feats.gaps import find_gaps
from tagger.morphology.feats.inventory import tidy
from tagger.neural.analyses import Analyses
from tagger.training_data import labels_of
from tagger.words.spelling import respell

UNKNOWN = -1


class Examples(NamedTuple):
    """All training sentences, end to end. None is empty."""

    spellings: list[str]
    """The plainest spelling of each word type."""
    types: NDArray[np.int32]
    """(words,): each word's place in `spellings`."""
    states: NDArray[np.int32]
    targets: NDArray[np.int32]
    """(words,): the right analysis, or UNKNOWN if the corpus gives the word's tags but no FEATS."""
    offsets: Positions
    analyses: Analyses

    @classmethod
    def of(cls, documents: Sequence[Document], labels: Labels, tagset: str | None) -> Self:
        """`labels` must have been learnt from these documents."""
        forms = column_of(chain.from_iterable(one.forms for one in documents), Table())
        lengths = np.concatenate([np.diff(document.offsets) for document in documents])
        lengths = lengths[lengths > 0]
        states = _states(documents, labels, tagset)
        given = (one.coded.get("feats", [EMPTY] * len(one.forms)) for one in documents)
        feats = Memo(tidy).column(column_of(chain.from_iterable(given), Table()))
        is_known = ~find_gaps(forms.codes, states, ~feats.equals(EMPTY), lengths)

        pairs = list(zip(states[is_known].tolist(), feats[is_known], strict=True))
        analyses = Analyses.of(pairs, labels)
        targets = np.full(len(states), UNKNOWN, np.int32)
        targets[is_known] = analyses.numbers(pairs)
        spellings = list(map(respell, forms.table.strings))
        return cls(
            spellings, forms.codes, states, targets, np.append(0, lengths.cumsum()), analyses
        )

    def right_analyses(self, words: Positions) -> NDArray[np.bool_]:
        """Return (word, analysis): which are right. Without FEATS, all of the right state are."""
        targets = self.targets[words, None]
        has_state = self.states[words, None] == self.analyses.states
        is_target = targets == np.arange(len(self.analyses))
        return np.asarray(np.where(targets == UNKNOWN, has_state, is_target))


def _states(documents: Sequence[Document], labels: Labels, tagset: str | None) -> NDArray[np.int32]:
    """(words,): the state that has each word's tags."""
    named = name_tags({label for one in documents for label in labels_of(one)}, tagset)
    numbers = {row: state for state, row in enumerate(labels.rows())}
    states = {
        label: numbers[tuple(tags[name] for name in labels.tagsets)]
        for label, tags in named.items()
    }
    return np.fromiter((states[label] for one in documents for label in labels_of(one)), np.int32)
