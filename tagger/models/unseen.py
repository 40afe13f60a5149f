"""How a model reads what its treebank never showed: other spellings and missing kinds of token."""

from collections.abc import Callable
from functools import partial

import numpy as np

from tagger.columns import Column, Memo
from tagger.labels import Limits
from tagger.models.missing_kinds import MissingKind, MissingKinds, look_up
from tagger.words.orthography import Orthography


class UnseenInput:
    """Applies `words/orthography.py` and `missing_kinds.py`, once for each word type."""

    def __init__(
        self, orthography: Orthography, kinds: MissingKinds, knows: Callable[[str], bool]
    ) -> None:
        def other_spelling(word: str) -> str | None:
            spelling = orthography.spelling(word, knows)
            return None if spelling == word else spelling

        self._orthography, self._has_kinds = orthography, bool(kinds)
        self._spellings = Memo(other_spelling) if orthography.changes_words else None
        self._kinds = Memo(partial(look_up, kinds=kinds))

    def respelt(self, forms: Column) -> Column:
        """Return the words in the treebank's spelling."""
        return self._spellings.column(forms) if self._spellings else forms

    def limits(self, forms: Column, given: Limits | None) -> Limits | None:
        """Add the state of each token of a missing kind, unless it is limited already."""
        found = self._found(forms)
        if not found:
            return given
        limits: Limits = [None] * len(forms) if given is None else given.copy()
        for at, kind in found.items():
            if limits[at] is None:
                limits[at] = (kind.state,)
        return limits

    def _found(self, forms: Column) -> dict[int, MissingKind]:
        """Return what each token of a missing kind gets, by its position."""
        places = self._kinds.positions(forms) if self._has_kinds else []
        if not places:
            return {}
        return dict(zip(places, self._kinds.values(forms[np.array(places)]), strict=True))

    def feats(self, forms: Column, predicted: Column) -> Column:
        """Return the predicted FEATS, corrected for the tokens of a missing kind."""
        return _replaced(predicted, {at: kind.feats for at, kind in self._found(forms).items()})

    def lemmas(self, forms: Column, predicted: Column) -> Column:
        """Return the predicted lemmas, with each in the script of its word as that was written."""
        predicted = _replaced(predicted, {at: forms[at] for at in self._found(forms)})
        if not self._orthography.second_script:
            return predicted
        changed = np.flatnonzero(self.respelt(forms).codes != forms.codes)
        if not len(changed):
            return predicted
        pairs = forms.codes[changed].astype(np.int64) << 32 | predicted.codes[changed]
        _, first, inverse = np.unique(pairs, return_index=True, return_inverse=True)
        words, lemmas = forms[changed[first]], predicted[changed[first]]
        written = map(self._orthography.lemma_in_script_of, words, lemmas)
        codes = predicted.codes.copy()
        codes[changed] = np.fromiter(map(predicted.table.code, written), np.int32)[inverse]
        return Column(codes, predicted.table)


def _replaced(column: Column, values: dict[int, str]) -> Column:
    """Return the column with these values at their positions."""
    return column.with_values(list(values), values.values()) if values else column
