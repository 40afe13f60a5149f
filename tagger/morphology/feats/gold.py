"""A corpus's FEATS, as the arrays that training reads."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tagger.columns import Column, Memo, Table, column_of
from tagger.document import EMPTY, Document, Positions
from tagger.morphology.feats.gaps import find_gaps, other_conventions
from tagger.morphology.feats.inventory import Inventory, State, feature_names, tidy
from tagger.morphology.feats.stems import Stems
from tagger.morphology.inputs import TagColumns, plain

Codes = NDArray[np.int32]

GAP = ""  # This stands for the bundle of a word whose FEATS are not given.


class GoldFeats(NamedTuple):
    """The sentences that have FEATS. Each array of `Codes` has a code for every word."""

    table: Table
    forms: Codes
    tags: Codes
    fine: Codes
    bundles: Codes
    lemmas: Codes
    offsets: Positions

    @classmethod
    def read(
        cls,
        documents: Sequence[Document],
        columns: TagColumns,
        predicted: Sequence[Column] = (),
        words_seen: int = 0,
    ) -> Self | None:
        """Collect the sentences that have FEATS, or return None if no word has a feature.

        A model that is trained further passes the FEATS that it has `predicted`. If the corpus has
        fewer words than the model's `words_seen`, FEATS that follow another convention become gaps.
        """
        table = Table()
        empty, gap = table.code(EMPTY), table.code(GAP)
        pieces = [[np.empty(0, np.int32)] * 5]
        for document in documents:
            blank = Column(np.full(len(document.forms), empty), table)
            given = [*columns.read(document), document.coded.get("lemma")]
            pieces.append([column_of(each or blank, table).codes for each in given])
        forms, tags, fine, feats, lemmas = map(np.concatenate, zip(*pieces, strict=True))
        tidied = Memo(tidy).column(Column(feats, table))
        has_features = ~tidied.equals(EMPTY)
        if not has_features.any():
            return None
        if columns.ignores_repeats:
            fine[fine == tags] = empty

        lengths = np.concatenate([np.diff(document.offsets) for document in documents])
        lengths = lengths[lengths > 0]
        guesses = column_of(chain(*predicted), table)
        expected = ~guesses.equals(EMPTY) if predicted else None
        gaps = find_gaps(forms, tags, has_features, lengths, expected)
        if len(forms) < words_seen:
            names = [Memo(feature_names).column(each).codes[~gaps] for each in (guesses, tidied)]
            gaps[~gaps] = other_conventions(tags[~gaps], *names)
        bundles = np.where(gaps, gap, tidied.codes)
        kept = np.logical_or.reduceat(~gaps, lengths.cumsum() - lengths)
        arrays = [array[kept.repeat(lengths)] for array in (forms, tags, fine, bundles, lemmas)]
        return (
            cls._make([table, *arrays, np.append(0, lengths[kept].cumsum())])
            if kept.any()
            else None
        )

    def tagged(self, columns: TagColumns) -> Document:
        """Return the sentences with only their tags."""
        codes = {columns.fine or "": self.fine, columns.tag: self.tags}
        tags = {name: Column(codes[name], self.table) for name in codes if name}
        return Document(Column(self.forms, self.table), self.offsets, columns=tags)

    def distinct(self, *arrays: Codes) -> list[tuple[str, ...]]:
        """Return the different rows of strings that some arrays make, in order of first use."""
        rows = dict.fromkeys(zip(*(array.tolist() for array in arrays), strict=True))
        return [tuple(map(self.table.strings.__getitem__, row)) for row in rows]

    def seen_states(self) -> list[State]:
        pairs = self.distinct(self.tags, self.bundles)
        return [(tag, bundle) for tag, bundle in pairs if bundle != GAP]

    def stems(self) -> Stems:
        uses = self.distinct(self.forms, self.tags, self.bundles, self.lemmas)
        return Stems.of(
            (plain(form), tag, bundle, plain(lemma))
            for form, tag, bundle, lemma in uses
            if lemma != EMPTY and bundle != GAP
        )

    def states(self, inventory: Inventory, bundles: Codes) -> Codes:
        """Return the state that each word has with one of these bundles, or -1 for a gap."""
        pairs, places = np.unique(self.tags.astype(np.int64) << 32 | bundles, return_inverse=True)
        strings = self.table.strings
        rows = [(strings[pair >> 32], strings[pair % 2**32]) for pair in pairs.tolist()]
        return np.array([inventory.states.get(row, -1) for row in rows], np.int32)[places]
