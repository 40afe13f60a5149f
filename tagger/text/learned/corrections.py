"""All that a tokenizer learns from running text, as one part."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from tagger.document import Document
from tagger.storage.part import Part, joined
from tagger.text.conventions import Conventions
from tagger.text.learned import corpus
from tagger.text.learned.boundary_training import Boundaries, Fold
from tagger.text.learned.counts import TokenCounts, count_folds
from tagger.text.learned.multiword_training import Multiwords, MultiwordTrainer
from tagger.text.learned.multiwords import find_multiwords
from tagger.text.rules import Rules, Segmentation, document_of
from tagger.words.spelling import normalize


class Corrections(NamedTuple):
    """Turns the rules' tokens and sentences into those of a treebank."""

    counts: TokenCounts
    boundaries: Boundaries
    multiwords: Multiwords | None

    def apply(self, text: str, tokens: Segmentation, by_line: bool) -> Document:
        """Return the words of a text that the rules have cut."""
        tokens = self.boundaries.correct(text, tokens, self.counts, by_line)
        if self.multiwords is None:
            return document_of(text, tokens)
        return document_of(
            text, tokens, find_multiwords(text, tokens, self.multiwords, self.counts)
        )

    def split_multiwords(self, text: str, tokens: Segmentation) -> dict[int, list[str]]:
        """Return the words of each multiword token, by the token's number."""
        found = find_multiwords(text, tokens, self.multiwords, self.counts)
        return {token: list(words.forms) for token, words in found}

    @classmethod
    def train(cls, word_counts: Mapping[str, int], documents: Sequence[Document]) -> Self:
        """Meet each fold as new text is met: with the rules and the counts of the other folds."""
        gold, unspaced = corpus.with_unspaced_scripts(corpus.running_text(documents))
        folds, listed = list(corpus.folds_of(gold)), corpus.missing_contractions(gold)
        trainer = MultiwordTrainer(Multiwords.untrained(), folds + listed)
        counts = count_folds(folds + listed, trainer.split_keys)
        held_out = counts[: len(folds)]
        boundaries = Boundaries.untrained(unspaced).trained(
            [
                Fold(fold, _rules_without(fold, word_counts).cut(fold.text or ""), others)
                for fold, others in zip(folds, held_out, strict=True)
            ]
        )
        return cls(counts[-1], boundaries, trainer.trained(held_out) if len(gold.ranges) else None)

    @property
    def corrects_tokens(self) -> bool:
        """Whether the treebank gave a reason to correct the rules' tokens."""
        return bool(self.boundaries.word_kinds.count)

    @property
    def corrects_anything(self) -> bool:
        """Whether it gave a reason for any correction."""
        sentences = (
            self.boundaries.sentence_kinds.count or "clipped" in self.boundaries.stops.allowed
        )
        return bool(self.corrects_tokens or sentences or self.multiwords)

    def saved(self) -> Part:
        """Return the plain data that `load` takes."""
        return joined(*(piece.saved() for piece in self if piece))

    @classmethod
    def load(cls, part: Part) -> Self:
        """Check and rebuild what `saved` returned."""
        multiwords = Multiwords.load(part) if "prefixes" in part.fields else None
        return cls(TokenCounts.load(part), Boundaries.load(part), multiwords)


def _rules_without(fold: Document, word_counts: Mapping[str, int]) -> Rules:
    counts = Counter(word_counts)
    for word, count in Counter(fold.words).items():
        counts[normalize(word)] -= count
    return Rules(Conventions.learn(+counts)._replace(compounds=frozenset()))
