"""How a model reads what its treebank never showed: other spellings, digits and punctuation."""

from collections.abc import Callable

import numpy as np

from tagger.columns import Column, Memo
from tagger.labels import Allowed, Limits
from tagger.models.missing_kinds import MissingKinds, look_up
from tagger.words.orthography import Orthography


class UnseenInput:
    """Applies `words/orthography.py` and `missing_kinds.py`, once for each word type."""

    def __init__(
        self, orthography: Orthography, kinds: MissingKinds, knows: Callable[[str], bool]
    ) -> None:
        def other_spelling(word: str) -> str | None:
            spelling = orthography.spelling(word, knows)
            return None if spelling == word else spelling

        def states(word: str) -> Allowed | None:
            return (kind.state,) if (kind := look_up(word, kinds)) else None

        def feats(word: str) -> str | None:
            return kind.feats if (kind := look_up(word, kinds)) else None

        def lemma(word: str) -> str | None:
            return word if look_up(word, kinds) else None

        self._orthography, self._has_kinds = orthography, bool(kinds)
        self._spellings = Memo(other_spelling) if orthography.changes_words else None
        self._states, self._feats, self._lemmas = Memo(states), Memo(feats), Memo(lemma)

    def respelt(self, forms: Column) -> Column:
        """Return the words in the treebank's spelling."""
        return self._spellings.column(forms) if self._spellings else forms

    def limits(self, forms: Column, given: Limits | None) -> Limits | None:
        """Add the state of each token of a missing kind, unless it is limited already."""
        return self._states.values(forms, given) if self._has_kinds else given

    def feats(self, forms: Column, predicted: Column) -> Column:
        """Return the predicted FEATS, corrected for the tokens of a missing kind."""
        return self._feats.column(forms, predicted) if self._has_kinds else predicted

    def lemmas(self, forms: Column, predicted: Column) -> Column:
        """Return the predicted lemmas, with each in the script of its word as that was written."""
        if self._has_kinds:
            predicted = self._lemmas.column(forms, predicted)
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
