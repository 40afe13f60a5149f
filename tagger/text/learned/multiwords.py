"""Multiword tokens: which tokens are several words, and which words."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tagger.document import Document, Positions
from tagger.hashing import KeyTable
from tagger.storage.part import Part
from tagger.text.learned.affixes import Affix, Words, analyse, words_of
from tagger.text.learned.analyses import TRAITS, AffixTable, analyses, analysis_key
from tagger.text.learned.gold import Gold
from tagger.text.learned.judge import Choice, Form, Judge, Learner, Places, loaded_leans, runs
from tagger.text.learned.letters import keys_of
from tagger.text.learned.lexicon import ENTRY, Keys, Lexicon, level
from tagger.text.learned.templates import MULTIWORD_TEMPLATES
from tagger.text.learned.text import Numbers

FORM = Form("multiword", Choice(), TRAITS)
ROW = np.dtype([(name, np.uint32) for name in TRAITS])
_TOKEN = TRAITS.index("token")
_CUTS = [TRAITS.index(name) for name in ("token", "core_start", "core_end", "prefix", "suffix")]
_AFFIXES = _CUTS[-2:]

# Chosen on dev splits.
FEWEST_SURE = 4  # tokens
SURE_SHARE = 0.9
FAIR_TRIAL = 10  # tokens: an affix that fits so many new ones, always wrongly, gets no more


class Prior(NamedTuple):
    """What is believed of an analysis before the judge has its say. Leans are log odds."""

    sure: Numbers
    """The `pattern` traits that need no known stem to be believed."""
    usual: float = 2.0
    known_stem: float = 1.0
    sure_pattern: float = 0.5
    unlikely: float = -3.0
    telling_size: float = 3
    """Letters: an affix so long is unlikely to be on a known word by chance."""

    def places(self, traits: NDArray[np.uint32]) -> Places:
        """Lean toward a token's usual analysis, or a new token's sure pattern or known stem."""
        rows = traits.view(ROW)[:, 0]
        is_usual = rows["seen"] >= np.maximum(rows["whole"], rows["split"])
        is_telling = (rows["support"] > 1) | (rows["affix_size"] >= self.telling_size)
        is_new = rows["whole"] + rows["split"] == 0
        leans = np.full(len(rows), self.unlikely)
        leans[is_new & self.sure.has(rows["pattern"])] = self.sure_pattern
        leans[is_new & is_telling & (rows["stem_count"] > 0)] = self.known_stem
        leans[rows["seen"] > 0] = -self.usual
        leans[(rows["seen"] > 0) & is_usual] = self.usual
        numbers = np.arange(len(rows) + 1)
        groups = runs(rows["token"])
        return Places(traits, numbers[:-1], numbers[:-1], numbers[1:], groups, leans[:, None])


class Multiwords:
    """Affixes, and the judge that chooses among the analyses that they allow."""

    def __init__(
        self, prefixes: Sequence[Affix], suffixes: Sequence[Affix], prior: Prior, judge: Judge
    ) -> None:
        self._prior = prior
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
        if not len(traits):
            return document
        chosen = traits[self._judge.answers(self._prior.places(traits)) & ~kept[traits[:, _TOKEN]]]
        found = [
            words_of(document.words[token], start, end, self._prefixes[head], self._suffixes[tail])
            for token, start, end, head, tail in chosen[:, _CUTS].tolist()
        ]
        return _spliced(document, chosen[:, _TOKEN].astype(np.int64), found) if found else document

    def saved(self) -> Part:
        judge = self._judge.saved()
        affixes = {
            name: [affix.saved() for affix in side]
            for name, side in (("prefixes", self._prefixes), ("suffixes", self._suffixes))
        }
        sure, *leans = self._prior
        prior = {"sure_patterns": sure.numbers, "multiword_leans": np.array(leans, float)}
        return Part(judge.fields | affixes, {**judge.arrays, **prior})

    @classmethod
    def load(cls, part: Part) -> Self:
        prefixes = [Affix.load(record) for record in part.fields["prefixes"]]
        suffixes = [Affix.load(record) for record in part.fields["suffixes"]]
        leans = loaded_leans(part, "multiword_leans", len(Prior._fields) - 1)
        prior = Prior(Numbers.load(part, "sure_patterns"), *leans)
        return cls(prefixes, suffixes, prior, Judge.load(FORM, part))


def _spliced(document: Document, tokens: Positions, found: Sequence[Words]) -> Document:
    """The document, with the words that were `found` in the place of each of these tokens."""
    assert document.starts is not None and document.ends is not None
    forms, inner_starts, inner_ends = zip(*found, strict=True)
    words: list[str] = []
    done = 0
    for token, parts in zip(tokens.tolist(), forms, strict=True):
        words += document.words[done:token]
        words += parts
        done = token + 1
    words += document.words[done:]

    sizes = np.ones(len(document.words), np.int64)
    sizes[tokens] = list(map(len, forms))
    firsts = np.append(0, np.cumsum(sizes))
    is_split = np.zeros(len(sizes), bool)
    is_split[tokens] = True
    is_part = np.repeat(is_split, sizes)
    starts, ends = np.repeat(document.starts, sizes), np.repeat(document.ends, sizes)
    ends[is_part] = starts[is_part] + list(chain.from_iterable(inner_ends))
    starts[is_part] += list(chain.from_iterable(inner_starts))
    return document.replace(
        words=words,
        offsets=firsts[document.offsets],
        starts=starts,
        ends=ends,
        ranges=np.column_stack([firsts[tokens], firsts[tokens + 1]]),
        asides=firsts[list(document.asides)].tolist(),
    )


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
        """`lexicons` has, for each fold to train on, that of the others."""
        if not any(map(len, self.analysis_keys)):
            return None
        prior = Prior(self._sure_patterns())
        learner = Learner(FORM, MULTIWORD_TEMPLATES)
        for number, (fold, lexicon) in enumerate(zip(self._folds, lexicons, strict=False)):
            tables = self._tables(without=number)
            traits = analyses(
                fold.text, fold.spans, fold.offsets, *tables, lexicon.table, lexicon.entries
            )
            rows = traits.view(ROW)[:, 0]
            truth = self._truths[number][rows["token"]]
            is_right = (traits[:, _AFFIXES] == truth).all(axis=1)
            is_new = rows["whole"] + rows["split"] == 0
            for side, column in zip(self._sides, _AFFIXES, strict=True):
                side.note_trials(traits[is_new, column], is_right[is_new])
            # A token whose analysis is not on offer says nothing of those that are.
            teaches = ~truth.any(axis=1) | np.isin(rows["token"], rows["token"][is_right])
            learner.add(prior.places(traits[teaches]), is_right[teaches, None], number)
        prefixes, suffixes = (side.affixes() for side in self._sides)
        return Multiwords(prefixes, suffixes, prior, learner.judge())

    def _tables(self, without: int = -1) -> tuple[AffixTable, AffixTable]:
        prefixes, suffixes = self._sides
        return AffixTable(prefixes.affixes(without)), AffixTable(suffixes.affixes(without))

    def _sure_patterns(self) -> Numbers:
        """Those that are right for nearly all the different tokens that have them."""
        tables, no_entries = self._tables(), np.zeros(0, ENTRY)
        found = []
        for fold, truth in zip(self._folds, self._truths, strict=True):
            forms = fold.forms(np.arange(len(fold.spans)))
            tokens = np.unique(keys_of(forms), return_index=True)[1]
            whole = np.array([0, len(tokens)])
            traits = analyses(fold.text, fold.spans[tokens], whole, *tables, KeyTable(), no_entries)
            rows = traits.view(ROW)[:, 0]
            is_right = (traits[:, _AFFIXES] == truth[tokens[rows["token"]]]).all(axis=1)
            found.append((rows["pattern"].astype(np.uint64) << 32 | rows["key"], is_right))
        pairs, is_right = map(np.concatenate, zip(*found, strict=True))
        pairs, firsts = np.unique(pairs, return_index=True)
        patterns, numbers, counts = np.unique(pairs >> 32, return_inverse=True, return_counts=True)
        right = np.bincount(numbers[is_right[firsts]], minlength=len(patterns))
        return Numbers(patterns[right >= np.maximum(FEWEST_SURE, SURE_SHARE * counts)])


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
        """Note how affixes did on new tokens."""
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
