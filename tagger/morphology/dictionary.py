"""The lemmas that a model has seen, as arrays that cost little to load."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tagger.hashing import lasting_keys
from tagger.morphology._lemmas import folded, label_keys, lemma_keys
from tagger.storage.part import Part, packed, require, widths

Keys = NDArray[np.uint64]

CHANGED_SHARE = 0.05  # of the entries of steady tags, at most; chosen on dev splits


class Entry(NamedTuple):
    """A word with its labels, and its lemma."""

    word: str
    tag: str
    fine: str
    feats: str
    lemma: str


class Dictionary(NamedTuple):
    """Entries grouped by form, which is the word in lower case."""

    forms: Keys
    bounds: NDArray[np.int64]
    """(forms + 1,): where each form's entries begin."""
    spellings: Keys
    """(entries,): the key of the word as it was written, or 0 for an exception of the lexicon."""
    labels: NDArray[np.int32]
    """(entries,): rows of `label_keys`."""
    lemma_numbers: NDArray[np.int32]
    """(entries,): places in `lemmas`."""
    label_keys: Keys
    lemmas: list[str]
    known: NDArray[np.uint32]
    """The keys under which lemmas are known. Half of each will do, since these are only hints."""
    counts: NDArray[np.uint8]
    """How many entries have each of those."""
    steady: Keys
    """The pairs of tags whose words are nearly always their own lemmas, but for case."""

    @classmethod
    def of(cls, entries: Sequence[Entry], lexicon: Sequence[Entry]) -> Self:
        every = [*entries, *(entry for entry in lexicon if entry.word != entry.lemma)]
        forms = lasting_keys([folded(entry.word) for entry in every])
        order = np.argsort(forms, kind="stable")
        forms, starts = np.unique(forms[order], return_index=True)
        spellings = lasting_keys([entry.word for entry in every])
        spellings[len(entries) :] = 0
        labels: dict[tuple[str, str, str], int] = {}
        label_numbers = [
            labels.setdefault((entry.tag, entry.fine, entry.feats), len(labels)) for entry in every
        ]
        lemmas = sorted({entry.lemma for entry in every})
        places = {lemma: place for place, lemma in enumerate(lemmas)}
        keys = [key for entry in entries for key in lemma_keys(entry.lemma, entry.tag, False)]
        listed = {(folded(entry.lemma), entry.tag) for entry in lexicon}
        keys += [key for lemma, tag in listed for key in lemma_keys(lemma, tag, True)]
        known, counts = np.unique(np.array(keys, np.uint64).astype(np.uint32), return_counts=True)
        return cls(
            forms=forms,
            bounds=np.append(starts, len(every)).astype(np.int64),
            spellings=spellings[order],
            labels=np.array(label_numbers, np.int32)[order],
            lemma_numbers=np.array([places[entry.lemma] for entry in every], np.int32)[order],
            label_keys=np.array([label_keys(*label) for label in labels], np.uint64),
            lemmas=lemmas,
            known=known,
            counts=np.minimum(counts, 255).astype(np.uint8),
            steady=_steady_tags(entries),
        )

    def arrays(self) -> dict[str, NDArray[Any]]:
        return self._asdict() | {"bounds": widths(self.bounds), "lemmas": packed(self.lemmas)}

    @classmethod
    def load(cls, part: Part) -> Self:
        forms, spellings, steady = (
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
            steady=steady,
        )


def _steady_tags(entries: Sequence[Entry]) -> Keys:
    """Most new words have one of these, and so need no candidates."""
    changed: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for word, tag, fine, _, lemma in entries:
        changed[tag, fine].append(folded(word) != folded(lemma))
    steady = [
        tags for tags, flags in changed.items() if sum(flags) + 1 < CHANGED_SHARE * len(flags)
    ]
    return np.array([label_keys(*tags, "")[1] for tags in steady], np.uint64)
