"""A corpus as the network learns from it: numbers for its words, and for their right analyses."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tagger.document import EMPTY, Document, Positions
from tagger.labels import Label, Labels, name_tags
from tagger.morphology.feats.inventory import tidy
from tagger.neural.analyses import Analyses
from tagger.training_data import labels_of
from tagger.words.spelling import respell

Target = tuple[Label, str | None]
"""What a corpus says of a word: its tags, and its FEATS unless they are unknown."""


class Examples(NamedTuple):
    """All training sentences, end to end. None is empty."""

    spellings: list[str]
    """Of each word type."""
    types: NDArray[np.int32]
    """(words,)"""
    targets: NDArray[np.int32]
    """(words,): rows of `is_right`."""
    offsets: Positions
    analyses: Analyses
    is_right: NDArray[np.bool_]
    """(target, analysis): whether they agree. Where the corpus has a gap, several analyses do."""

    @classmethod
    def of(cls, documents: Sequence[Document], labels: Labels, tagset: str | None) -> Self:
        word_numbers: dict[str, int] = defaultdict(count().__next__)
        target_numbers: dict[Target, int] = defaultdict(count().__next__)
        types, targets, lengths = [], [], []
        for document in documents:
            feats = document.coded.get("feats", [None] * len(document.forms))
            given = zip(labels_of(document), feats, strict=True)
            types.append(np.fromiter(map(word_numbers.__getitem__, document.forms), np.int32))
            targets.append(np.fromiter(map(target_numbers.__getitem__, given), np.int32))
            lengths.append(np.diff(document.offsets))
        return cls(
            list(map(respell, word_numbers)),
            np.concatenate(types),
            np.concatenate(targets),
            np.unique(np.concatenate([[0], *lengths]).cumsum()),
            *_analyses(list(target_numbers), labels, tagset),
        )


def _analyses(
    targets: list[Target], labels: Labels, tagset: str | None
) -> tuple[Analyses, NDArray[np.bool_]]:
    """Return the analyses that the corpus shows, and which of them agree with each target."""
    named = name_tags({label for label, _ in targets}, tagset)
    columns = {name: np.array(tags) for name, tags in labels.columns.items()}
    states = {label: _agreeing(tags, columns) for label, tags in named.items()}
    tidied = [(states[label], feats and tidy(feats)) for label, feats in targets]
    seen = [(int(own.argmax()), feats) for own, feats in tidied if feats and own.sum() == 1]
    analyses = Analyses.of(seen, labels)

    all_feats = np.array(analyses.feats)
    is_right = np.array([own[analyses.states] for own, _ in tidied])
    for row, (_, feats) in zip(is_right, tidied, strict=True):
        if feats and (both := row & (all_feats == feats)).any():
            row[:] = both
    return analyses, is_right


def _agreeing(tags: dict[str, str], columns: dict[str, NDArray[np.str_]]) -> NDArray[np.bool_]:
    """(states,): the state that has just these tags, or else all that have the given ones."""
    same = np.array([column == tags[name] for name, column in columns.items()])
    if not same.all(axis=0).any():
        same[[tags[name] == EMPTY for name in columns]] = True
    agreeing = same.all(axis=0)
    return np.asarray(agreeing if agreeing.any() else ~agreeing)
