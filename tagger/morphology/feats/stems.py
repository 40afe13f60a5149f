"""The stems of a corpus's lemmas, which show where a new form's affixes begin.

A stem also gives its lemma's *lexical* values: those that all its forms share, as a noun's gender.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from tagger.morphology.feats.spelling import letters_key, stem_key
from tagger.storage.part import Part

Values = dict[str, Counter[str]]
"""The values that a lemma has had in each feature."""

# These were chosen on dev splits.
MOST_CUT = 2  # A stem may lack this many of its lemma's last letters.
SHORTEST = 2  # A whole lemma needs this many letters to be a stem, and a cut one needs one more.
LEXICAL_SHARE = 0.85  # A feature is lexical if this share of lemmas keep it in all their forms.


class Stems(NamedTuple):
    """A stem is a lemma, whole or without its last letters, with its tag."""

    keys: NDArray[np.uint32]
    facts: NDArray[np.uint32]
    """(stems, 3): hashes of the letters cut from the lemma, of the lemma's lexical values, and of
    its only form. The last is 0 if the lemma has several forms."""

    @classmethod
    def of(cls, uses: Iterable[tuple[str, str, str, str]]) -> Self:
        """Find the stems, given the different (form, tag, bundle, lemma) of a corpus."""
        forms: dict[tuple[str, str], set[int]] = defaultdict(set)
        values: dict[tuple[str, str], Values] = defaultdict(dict)
        for form, tag, bundle, lemma in uses:
            entry = lemma.lower(), tag
            forms[entry].add(letters_key(form))
            for value in bundle.split("|"):
                values[entry].setdefault(value.partition("=")[0], Counter())[value] += 1
        lexical = _lexical_features(
            {entry: values[entry] for entry in forms if len(forms[entry]) > 1}
        )

        facts: dict[int, tuple[int, int, int]] = {}
        best_first = sorted(forms, key=lambda entry: -len(forms[entry]))
        own = {entry: _own_values(values[entry], lexical[entry[1]]) for entry in forms}
        for cut in range(MOST_CUT + 1):
            for lemma, tag in best_first:
                size = len(lemma) - cut
                if size >= SHORTEST + (cut > 0):
                    only = min(forms[lemma, tag]) if len(forms[lemma, tag]) == 1 else 0
                    fact = letters_key(lemma[size:]), own[lemma, tag], only
                    facts.setdefault(stem_key(lemma[:size], tag), fact)
        table = np.array(list(facts.values()), np.uint32).reshape(-1, 3)
        return cls(np.array(list(facts), np.uint32), table)

    def joined(self, other: Self) -> Self:
        """Return these stems, and those of `other` that are new."""
        is_new = ~np.isin(other.keys, self.keys)
        keys = np.append(self.keys, other.keys[is_new])
        return type(self)(keys, np.vstack([self.facts, other.facts[is_new]]))

    @classmethod
    def load(cls, part: Part) -> Self:
        keys = part.array("stems", np.uint32, None)
        return cls(keys, part.array("stem_facts", np.uint32, len(keys), 3))


def _lexical_features(values: dict[tuple[str, str], Values]) -> dict[str, set[str]]:
    """Find each tag's features that seldom vary among a lemma's forms, as a noun's gender."""
    is_constant: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for (_, tag), features in values.items():
        for name, counts in features.items():
            is_constant[tag, name].append(len(counts) == 1)
    lexical: dict[str, set[str]] = defaultdict(set)
    for (tag, name), flags in is_constant.items():
        if sum(flags) > LEXICAL_SHARE * len(flags):
            lexical[tag].add(name)
    return lexical


def _own_values(values: Values, lexical: set[str]) -> int:
    """Return a key for the values that a lemma usually has in the lexical features."""
    usual = [values[name].most_common(1)[0][0] for name in sorted(lexical & values.keys())]
    return crc32("|".join(usual).encode())
