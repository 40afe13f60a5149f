"""The lemmas that a model has seen, as arrays that cost little to load.

A *key* is a string's hash. A word's *labels* are its tag, fine tag (XPOS) and FEATS. The *lexicon*
is an extra list of lemmas and irregular forms, which training may be given.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tagger.columns import Table, column_of
from tagger.document import EMPTY
from tagger.hashing import lasting_keys
from tagger.morphology.lemmas.candidates import label_keys, lemma_keys
from tagger.storage.part import Part, packed, require, widths
from tagger.words.capitals import lower_case

Keys = NDArray[np.uint64]

INFLECTED_SHARE = 0.05  # A pair of tags is uninflected if fewer of its lemmas need an edit.


class LemmaEntry(NamedTuple):
    """A word with its labels, and its lemma."""

    word: str
    tag: str
    fine: str
    feats: str
    lemma: str


class LemmaTable(NamedTuple):
    """Entries grouped by form, which here is the word in lower case."""

    forms: Keys
    bounds: NDArray[np.int64]
    """(forms + 1,): where each form's entries begin."""
    spellings: Keys
    """(entries,): the key of the word as it was written, or 0 for the lexicon's irregular forms."""
    labels: NDArray[np.int32]
    """(entries,): rows of `label_keys`."""
    lemma_numbers: NDArray[np.int32]
    """(entries,): places in `lemmas`."""
    label_keys: Keys
    lemmas: list[str]
    known: NDArray[np.uint32]
    """The keys under which lemmas are counted, cut to 32 bits since a rare clash does no harm."""
    counts: NDArray[np.uint8]
    """How many entries have each of those keys."""
    uninflected: Keys
    """The pairs of tags whose words are nearly always their own lemmas, and so need no edit."""

    @classmethod
    def of(cls, entries: Sequence[LemmaEntry], lexicon: Sequence[LemmaEntry]) -> Self:
        every = [*entries, *(entry for entry in lexicon if entry.word != entry.lemma)]
        forms = lasting_keys([lower_case(entry.word) for entry in every])
        order = np.argsort(forms, kind="stable")
        forms, starts = np.unique(forms[order], return_index=True)
        spellings = lasting_keys([entry.word for entry in every])
        spellings[len(entries) :] = 0
        labels: dict[tuple[str, ...], int] = {}
        label_numbers = [labels.setdefault(entry[1:4], len(labels)) for entry in every]
        lemmas = sorted({entry.lemma for entry in every})
        places = {lemma: place for place, lemma in enumerate(lemmas)}
        keys = [key for entry in entries for key in lemma_keys(entry.lemma, entry.tag, False)]
        listed = {(lower_case(entry.lemma), entry.tag) for entry in lexicon}
        keys += [key for lemma, tag in listed for key in lemma_keys(lemma, tag, True)]
        known, counts = np.unique(np.array(keys, np.uint64).astype(np.uint32), return_counts=True)
        return cls(
            forms=forms,
            bounds=np.append(starts, len(every)).astype(np.int64),
            spellings=spellings[order],
            labels=np.array(label_numbers, np.int32)[order],
            lemma_numbers=np.array([places[entry.lemma] for entry in every], np.int32)[order],
            label_keys=np.array([label_keys(*label) for label in labels], np.uint64).reshape(-1, 3),
            lemmas=lemmas,
            known=known,
            counts=np.minimum(counts, 255).astype(np.uint8),
            uninflected=_uninflected_tags(entries),
        )

    def updated(self, entries: Sequence[LemmaEntry]) -> Self:
        """Return a table that has these entries too, and none that they replace.

        An entry replaces that of the same word and labels, or of the same word and tags if it has
        no FEATS. It also replaces the lexicon's entries for its form and tag.
        """
        new = self.of(entries, [])
        old_forms, new_forms = (table.forms.repeat(np.diff(table.bounds)) for table in (self, new))
        old_keys, new_keys = (table.label_keys[table.labels] for table in (self, new))
        bare = self.of([entry for entry in entries if entry.feats == EMPTY], [])
        kept = ~(
            np.isin(self.spellings + old_keys[:, 2], new.spellings + new_keys[:, 2])
            | np.isin(
                self.spellings + old_keys[:, 1], bare.spellings + bare.label_keys[bare.labels, 1]
            )
            | (self.spellings == 0)
            & np.isin(old_forms + old_keys[:, 0], new_forms + new_keys[:, 0])
        )
        every_form = np.append(old_forms[kept], new_forms)
        order = np.argsort(every_form, kind="stable")
        forms, starts = np.unique(every_form[order], return_index=True)
        keys, labels = np.unique(np.vstack([old_keys[kept], new_keys]), axis=0, return_inverse=True)
        lemmas = column_of(self.lemmas + new.lemmas, Table())
        numbers = np.append(self.lemma_numbers[kept], new.lemma_numbers + len(self.lemmas))
        known, places = np.unique(np.append(self.known, new.known), return_inverse=True)
        counts = np.bincount(places, np.append(self.counts, new.counts))
        return self._replace(
            forms=forms,
            bounds=np.append(starts, len(order)).astype(np.int64),
            spellings=np.append(self.spellings[kept], new.spellings)[order],
            labels=labels.ravel().astype(np.int32)[order],
            lemma_numbers=lemmas.codes[numbers[order]],
            label_keys=keys,
            lemmas=lemmas.table.strings,
            known=known,
            counts=np.minimum(counts, 255).astype(np.uint8),
        )

    def arrays(self) -> dict[str, NDArray[Any]]:
        arrays = self._asdict()
        arrays.update(bounds=widths(self.bounds), lemmas=packed(self.lemmas))
        arrays["steady"] = arrays.pop("uninflected")  # Saved models have it under this name.
        return arrays

    @classmethod
    def load(cls, part: Part) -> Self:
        forms, spellings, uninflected = (
            part.array(name, np.uint64, None) for name in ("forms", "spellings", "steady")
        )
        known = part.array("known", np.uint32, None)
        keys, lemmas = part.array("label_keys", np.uint64, None, 3), part.strings("lemmas")
        require(all(lemmas), "a lemma is empty")
        return cls(
            forms=forms,
            bounds=part.bounds("bounds", len(forms), len(spellings)),
            spellings=spellings,
            labels=part.array("labels", np.int32, len(spellings), below=len(keys)),
            lemma_numbers=part.array("lemma_numbers", np.int32, len(spellings), below=len(lemmas)),
            label_keys=keys,
            lemmas=lemmas,
            known=known,
            counts=part.array("counts", np.uint8, len(known)),
            # In the first version, every pair of equal tags had the key 0, so that means nothing.
            uninflected=uninflected[uninflected != 0],
        )


def _uninflected_tags(entries: Sequence[LemmaEntry]) -> Keys:
    edited: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for word, tag, fine, _, lemma in entries:
        edited[tag, fine].append(lower_case(word) != lower_case(lemma))
    pairs = [
        tags for tags, flags in edited.items() if sum(flags) + 1 < INFLECTED_SHARE * len(flags)
    ]
    return np.array([label_keys(*tags, "")[1] for tags in pairs], np.uint64)
