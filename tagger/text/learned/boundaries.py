"""Where sentences and tokens begin: the rules' answer, corrected where a treebank differs.

The sentences are settled first, and then the tokens inside each.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tagger.hashing import KeyTable
from tagger.storage.part import Part, joined
from tagger.text.learned.atoms import TOKEN, TRAITS, Atoms
from tagger.text.learned.gold import Gold
from tagger.text.learned.hunches import Hunches
from tagger.text.learned.judge import (
    Chain,
    Changes,
    Choice,
    Flags,
    Form,
    Judge,
    Learner,
    loaded_leans,
)
from tagger.text.learned.lexicon import Lexicon
from tagger.text.learned.templates import SENTENCE_TEMPLATES, WORD_TEMPLATES
from tagger.text.learned.text import ROW, Leans, Numbers, Text, Truth
from tagger.text.rules import Cut

SENTENCES = Form("sentence", Choice(), TRAITS)
WORDS = Form("word", Chain(), TRAITS)

# Chosen on dev splits.
FEWEST_FAULTS = 2  # of the rules, at one kind of place, before that kind is judged
LEAST_FAULT_RATE = 0.002
UNSPACED_SHARE = 0.1  # of a script's tokens, which touch the letters of the token before


class Sample(NamedTuple):
    """One fold of a treebank, with the rules' cut and the lexicon of the others."""

    gold: Gold
    cut: Cut
    lexicon: Lexicon


class Boundaries(NamedTuple):
    """The two judges, and the kinds of place that each is asked about."""

    unspaced: Numbers
    """The scripts, apart from ideographs and kana, that are written without spaces."""
    sentence_kinds: Numbers
    word_kinds: Numbers
    hunches: Hunches
    sentence_judge: Judge
    word_judge: Judge
    leans: Leans

    def correct(self, written: str, cut: Cut, lexicon: Lexicon, by_line: bool) -> Cut:
        """The rules' cut of a text, as the treebank would have it."""
        text = Text(written, cut, self.unspaced)
        text.look_up(lexicon, self.word_kinds)
        sentences = text.sentences
        if not by_line:
            self.hunches.apply(text)
            if len(self.sentence_kinds) and len(text.spans) and not lexicon.has_punctuation():
                text.end_at_stops()
            places = text.sentence_places(self.sentence_kinds, self.leans)
            sentences[places.rows] = self.sentence_judge.answers(places)
            text.limit_lengths(sentences)
        places = text.word_places(sentences, self.leans)
        tokens = np.append(text.tokens, True)
        tokens[places.rows] = self.word_judge.answers(places)

        (bounds,) = np.nonzero(tokens)
        firsts, lasts = bounds[:-1], bounds[1:] - 1
        return cut._replace(
            spans=np.column_stack([text.spans[firsts, 0], text.spans[lasts, 1]]),
            offsets=np.append(np.flatnonzero(sentences[firsts]), len(firsts)),
            flags=text.flags[firsts].astype(np.uint8),
        )

    @classmethod
    def learn(cls, samples: Sequence[Sample], unspaced: Numbers) -> Self:
        """Find where the rules go wrong, and train the judges on places of those kinds."""
        texts = [Text(sample.gold.text, sample.cut, unspaced) for sample in samples]
        truths = [Truth.of(text, sample.gold) for text, sample in zip(texts, samples, strict=True)]
        word_kinds = _faulty_kinds(list(map(_word_faults, texts, truths)))
        for text, sample in zip(texts, samples, strict=True):
            text.look_up(sample.lexicon, word_kinds)
        hunches = Hunches.learn(texts, truths)
        for text in texts:
            hunches.apply(text)
        sentence_kinds = _faulty_kinds(list(map(_sentence_faults, texts, truths)))

        leans = Leans()
        sentence_learner = Learner(SENTENCES, SENTENCE_TEMPLATES)
        word_learner = Learner(WORDS, WORD_TEMPLATES)
        by_lexicon = Changes()  # if words repeat enough, the leans leave a judge nothing to mend
        for fold, (text, truth) in enumerate(zip(texts, truths, strict=True)):
            places = text.sentence_places(sentence_kinds, leans)
            sentence_learner.add(places, truth.sentences[places.rows, None], fold)
            places = text.word_places(truth.sentences, leans)
            reachable = text.tokens.copy()
            reachable[places.rows] = truth.tokens[places.rows]
            outcomes = 2 * reachable[places.rows - 1] + reachable[places.rows]
            word_learner.add(places, outcomes[:, None] == np.arange(4), fold)
            leaning = WORDS.question.answers(places.leans, places.groups)
            by_lexicon.add(truth.tokens[places.rows], text.tokens[places.rows], leaning)

        sentence_judge, word_judge = sentence_learner.judge(), word_learner.judge()
        return cls(
            unspaced,
            sentence_kinds if len(sentence_judge.keys) else Numbers(),
            word_kinds if len(word_judge.keys) or by_lexicon.help() else Numbers(),
            hunches,
            sentence_judge,
            word_judge,
            leans,
        )

    def saved(self) -> Part:
        sets = {name: getattr(self, name).numbers for name in self._fields[:3]}
        own = Part({}, sets | {"boundary_leans": np.array(self.leans)})
        return joined(
            own, self.hunches.saved(), self.sentence_judge.saved(), self.word_judge.saved()
        )

    @classmethod
    def load(cls, part: Part) -> Self:
        sets = [Numbers.load(part, name) for name in cls._fields[:3]]
        judges = [Judge.load(form, part) for form in (SENTENCES, WORDS)]
        leans = Leans(*loaded_leans(part, "boundary_leans", len(Leans._fields)))
        return cls._make([*sets, Hunches.load(part), *judges, leans])


def find_unspaced(gold: Gold) -> tuple[Numbers, Flags]:
    """The scripts written without spaces, and the tokens of other scripts that begin in the middle
    of a run of letters. Those are as good as parts of a multiword token.
    """
    no_flags = np.zeros(len(gold.spans), np.uint8)
    atoms = Atoms(gold.text, gold.spans, no_flags + TOKEN, no_flags, KeyTable())
    rows = atoms.traits.view(ROW)[:, 0]
    firsts = np.searchsorted(atoms.spans[:, 0], gold.spans[:, 0])
    scripts = rows["script"][firsts]
    is_letter = np.fromiter(
        (gold.text[start].isalpha() for start in gold.spans[:, 0].tolist()), bool
    )
    touches = is_letter & (scripts == rows["script"][firsts - 1])
    touches &= (rows["space"][firsts] == 0) & (rows["unspaced"][firsts] == 0)
    touches[gold.offsets[:-1]] = False
    shares = {script: touches[scripts == script].mean() for script in np.unique(scripts[touches])}
    unspaced = Numbers([script for script, share in shares.items() if share > UNSPACED_SHARE])
    return unspaced, touches & ~unspaced.has(scripts)


Faults = tuple[NDArray[np.uint32], Flags]
"""The kind of each place that is free, and whether the rules are wrong there."""


def _word_faults(text: Text, truth: Truth) -> Faults:
    free = text.free_tokens
    return text.rows["word_kind"][free], (text.tokens != truth.tokens)[free]


def _sentence_faults(text: Text, truth: Truth) -> Faults:
    free = text.free_sentences
    return text.rows["sentence_kind"][free], (text.sentences != truth.sentences)[free]


def _faulty_kinds(folds: Sequence[Faults]) -> Numbers:
    """The kinds of place at which the rules go wrong often enough to learn from."""
    kinds, faults = map(np.concatenate, zip(*folds, strict=True))
    distinct, numbers, counts = np.unique(kinds, return_inverse=True, return_counts=True)
    wrong = np.bincount(numbers[faults], minlength=len(distinct))
    return Numbers(distinct[wrong >= np.maximum(FEWEST_FAULTS, LEAST_FAULT_RATE * counts)])
