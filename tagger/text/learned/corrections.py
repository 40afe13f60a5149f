"""All that a tokenizer learns from running text, as one part."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from tagger.document import Document
from tagger.storage.part import Part, joined
from tagger.text.conventions import Conventions
from tagger.text.flags import CONTRACTED, SEALED
from tagger.text.learned.boundaries import Boundaries, Sample, find_unspaced
from tagger.text.learned.gold import Gold
from tagger.text.learned.lexicon import Census, Lexicon
from tagger.text.learned.multiwords import MultiwordLearner, Multiwords
from tagger.text.rules import Cut, Rules, document_of
from tagger.words.spelling import normalize


class Corrections(NamedTuple):
    """Turns the rules' cut of a text into the treebank's."""

    lexicon: Lexicon
    boundaries: Boundaries
    multiwords: Multiwords | None

    @classmethod
    def train(cls, word_counts: Mapping[str, int], documents: Sequence[Document]) -> Self:
        """Each fold is met as new text is: with rules and a lexicon from the other folds."""
        gold = Gold.of(documents)
        unspaced, continues = find_unspaced(gold)
        folds = list(gold.joined(continues).folds())
        listed = gold.missing_contractions()
        learner = MultiwordLearner([*folds, *listed])
        census = Census([*folds, *listed], learner.analysis_keys)
        lexicons = [census.lexicon(without=number) for number in range(len(folds))]
        samples = [
            Sample(fold, _rules_without(fold, word_counts).cut(fold.text), lexicon)
            for fold, lexicon in zip(folds, lexicons, strict=True)
        ]
        boundaries = Boundaries.learn(samples, unspaced)
        return cls(census.lexicon(), boundaries, learner.multiwords(lexicons))

    @property
    def judges_words(self) -> bool:
        """Whether the treebank gave reason to correct the rules' tokens."""
        return len(self.boundaries.word_kinds) > 0

    @property
    def has_evidence(self) -> bool:
        """Whether it gave reason for any correction at all."""
        judges_sentences = len(self.boundaries.sentence_kinds) > 0
        has_hunch = "clipped" in self.boundaries.hunches.allowed
        return self.judges_words or judges_sentences or has_hunch or self.multiwords is not None

    def apply(self, text: str, cut: Cut, by_line: bool) -> Document:
        """The words of a text that the rules have cut."""
        _, spans, offsets, flags = self.boundaries.correct(text, cut, self.lexicon, by_line)
        # The treebank says which tokens are several words, so the rules' guess at that is dropped.
        document = document_of(text, spans, offsets, flags & (0xFF ^ CONTRACTED))
        if self.multiwords:
            return self.multiwords.split(document, self.lexicon, flags & SEALED > 0)
        return document

    def saved(self) -> Part:
        return joined(*(piece.saved() for piece in self if piece))

    @classmethod
    def load(cls, part: Part) -> Self:
        multiwords = Multiwords.load(part) if "prefixes" in part.fields else None
        return cls(Lexicon.load(part), Boundaries.load(part), multiwords)


def _rules_without(fold: Gold, word_counts: Mapping[str, int]) -> Rules:
    counts = Counter(word_counts)
    for word, count in Counter(fold.words).items():
        counts[normalize(word)] -= count
    conventions = Conventions.learn(+counts)
    return Rules(conventions._replace(compounds=frozenset()))
