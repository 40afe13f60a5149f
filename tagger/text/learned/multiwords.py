"""Multiword tokens: which tokens are several words, and which words."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from tagger.document import Document, Positions
from tagger.storage.part import Part
from tagger.text.learned.affixes import Affix, analyse, words_of
from tagger.text.learned.analyses import TRAITS, AffixTable, analyses, analysis_key
from tagger.text.learned.gold import Gold
from tagger.text.learned.judge import Choice, Form, Judge, Learner, Places, runs
from tagger.text.learned.letters import keys_of
from tagger.text.learned.lexicon import Keys, Lexicon, level
from tagger.text.learned.templates import MULTIWORD_TEMPLATES

FORM = Form("multiword", Choice(), TRAITS)
ROW = np.dtype([(name, np.uint32) for name in TRAITS])
_TOKEN = TRAITS.index("token")
_CUTS = [TRAITS.index(name) for name in ("token", "core_start", "core_end", "prefix", "suffix")]

# Chosen on dev splits.
LEAN = 2.0
TELLING_SIZE = 3  # letters: a longer affix is unlikely to be on a known word by chance
FAIR_TRIAL = 10  # tokens: an affix that fits so many new ones, always wrongly, gets no more


class Multiwords:
    """Affixes, and the judge that chooses among the analyses that they allow."""

    def __init__(self, prefixes: Sequence[Affix], suffixes: Sequence[Affix], judge: Judge) -> None:
        self._prefixes, self._suffixes, self._judge = prefixes, suffixes, judge
        self._tables = AffixTable(prefixes), AffixTable(suffixes)

    def split(self, document: Document, lexicon: Lexicon, kept: NDArray[np.bool_]) -> Document:
        """Put its words in the place of each multiword token. Those marked `kept` stay whole."""
        text, starts, ends = document.text, document.starts, document.ends
        assert text is not None and starts is not None and ends is not None
        spans = np.column_stack([starts, ends])
        traits = analyses(
            text, spans, document.offsets, *self._tables, lexicon.table, lexicon.entries
        )
        chosen = traits[self._judge.answers(_places(traits)) & ~kept[traits[:, _TOKEN]]]
        if not len(chosen):
            return document

        words: list[str] = []
        found = []
        done = 0
        for token, start, end, prefix, suffix in chosen[:, _CUTS].tolist():
            affixes = self._prefixes[prefix], self._suffixes[suffix]
            found.append(words_of(document.words[token], start, end, *affixes))
            words += document.words[done:token]
            words += found[-1].forms
            done = token + 1
        words += document.words[done:]

        forms, inner_starts, inner_ends = zip(*found, strict=True)
        tokens = chosen[:, _TOKEN].astype(np.int64)
        sizes = np.ones(len(starts), np.int64)
        sizes[tokens] = list(map(len, forms))
        firsts = np.append(0, np.cumsum(sizes))
        is_part = np.repeat(sizes > 1, sizes)
        starts, ends = np.repeat(starts, sizes), np.repeat(ends, sizes)
        ends[is_part] = starts[is_part] + list(chain.from_iterable(inner_ends))
        starts[is_part] += list(chain.from_iterable(inner_starts))
        return document._replace(
            words=words,
            offsets=firsts[document.offsets],
            starts=starts,
            ends=ends,
            ranges=np.column_stack([firsts[tokens], firsts[tokens + 1]]),
            asides=firsts[list(document.asides)].tolist(),
        )

    def saved(self) -> Part:
        judge = self._judge.saved()
        affixes = {
            name: [affix.saved() for affix in side]
            for name, side in (("prefixes", self._prefixes), ("suffixes", self._suffixes))
        }
        return Part(judge.fields | affixes, judge.arrays)

    @classmethod
    def load(cls, part: Part) -> Self:
        prefixes = [Affix.load(record) for record in part.fields["prefixes"]]
        suffixes = [Affix.load(record) for record in part.fields["suffixes"]]
        return cls(prefixes, suffixes, Judge.load(FORM, part))


class MultiwordLearner:
    """Finds the affixes of the folds' multiword tokens, and trains the judge."""

    def __init__(self, folds: Sequence[Gold]) -> None:
        self._folds = folds
        multiwords = [fold.multiwords() for fold in folds]
        known = analyse(chain.from_iterable(found.values() for found in multiwords))
        self._sides = _Side(), _Side()
        self._truths: list[Positions] = []
        self.analysis_keys: list[Keys] = []
        """For each fold, what the lexicon is to count: the analysis of each multiword token."""
        for number, (fold, found) in enumerate(zip(folds, multiwords, strict=True)):
            truth = np.zeros((len(fold.spans), 2), np.int64)
            keys = []
            form_keys = keys_of([form for form, _ in found.values()]).tolist()
            for (token, multiword), key in zip(found.items(), form_keys, strict=True):
                prefix, core, suffix = known[multiword]
                pair = (
                    self._sides[0].add(prefix, core, number),
                    self._sides[1].add(suffix, core, number),
                )
                truth[token] = pair
                keys.append(analysis_key(key, *pair))
            self._truths.append(truth)
            self.analysis_keys.append(np.array(keys, np.uint64))

    def multiwords(self, lexicons: Sequence[Lexicon]) -> Multiwords | None:
        """`lexicons` has, for each fold, that of the others."""
        if not any(map(len, self.analysis_keys)):
            return None
        learner = Learner(FORM, MULTIWORD_TEMPLATES)
        for number, (fold, lexicon) in enumerate(zip(self._folds, lexicons, strict=True)):
            prefixes, suffixes = (side.affixes(without=number) for side in self._sides)
            tables = AffixTable(prefixes), AffixTable(suffixes)
            traits = analyses(
                fold.text, fold.spans, fold.offsets, *tables, lexicon.table, lexicon.entries
            )
            rows = traits.view(ROW)[:, 0]
            guesses = np.column_stack([rows["prefix"], rows["suffix"]])
            truth = self._truths[number][rows["token"]]
            is_right = (guesses == truth).all(axis=1)
            for side, affixes in zip(self._sides, guesses.T, strict=True):
                side.note_trials(affixes[rows["seen"] == 0], is_right[rows["seen"] == 0])
            # A token whose analysis is not on offer says nothing of those that are.
            teaches = ~truth.any(axis=1) | np.isin(rows["token"], rows["token"][is_right])
            learner.add(_places(traits[teaches]), is_right[teaches, None], number)
        prefixes, suffixes = (side.affixes() for side in self._sides)
        return Multiwords(prefixes, suffixes, learner.judge())


class _Side:
    """The prefixes, or the suffixes. Number 0 is the empty one."""

    def __init__(self) -> None:
        self._numbers = {Affix(): 0}
        self._folds: defaultdict[int, dict[str, int | None]] = defaultdict(dict)
        """For each affix and core, the fold that has them, or None if several do."""
        self._trials: defaultdict[int, int] = defaultdict(int)
        self._proven: set[int] = set()

    def add(self, affix: Affix, core: str, fold: int) -> int:
        number = self._numbers.setdefault(affix, len(self._numbers))
        if len(core) > 1 and self._folds[number].setdefault(core, fold) != fold:
            self._folds[number][core] = None
        return number

    def note_trials(self, affixes: NDArray[np.uint32], is_right: NDArray[np.bool_]) -> None:
        """Note how affixes did on tokens that they had not been seen on."""
        for affix, count in zip(*np.unique(affixes, return_counts=True), strict=True):
            self._trials[affix] += count
        self._proven.update(affixes[is_right].tolist())

    def affixes(self, without: int = -1) -> list[Affix]:
        """With the support that all folds give them, or all but one."""
        affixes = [Affix(support=255)]
        for affix, number in list(self._numbers.items())[1:]:
            folds = list(self._folds[number].values())
            has_failed = (
                without < 0 and self._trials[number] >= FAIR_TRIAL and number not in self._proven
            )
            cores = 0 if has_failed else len(folds) - folds.count(without)
            affixes.append(affix._replace(support=int(level(cores))))
        return affixes


def _places(traits: NDArray[np.uint32]) -> Places:
    """Lean toward a token's usual analysis, or for a new token one that leaves a known stem."""
    rows = traits.view(ROW)[:, 0]
    is_usual = rows["seen"] >= np.maximum(rows["whole"], rows["split"])
    is_telling = (rows["support"] > 1) | (rows["affix_size"] >= TELLING_SIZE)
    is_plausible = (rows["whole"] + rows["split"] == 0) & (rows["stem_count"] > 0) & is_telling
    leans = np.where(
        rows["seen"] > 0, LEAN * (2.0 * is_usual - 1), LEAN * (2.0 * is_plausible - 1.5)
    )
    numbers = np.arange(len(rows) + 1)
    groups = runs(rows["token"])
    return Places(traits, numbers[:-1], numbers[:-1], numbers[1:], groups, leans[:, None])
