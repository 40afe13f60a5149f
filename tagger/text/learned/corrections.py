"""All that a tokenizer learns from running text, as one part."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Self

from tagger.document import Document
from tagger.storage.part import Part, joined
from tagger.text.conventions import Conventions
from tagger.text.learned import corpus
from tagger.text.learned.affixes import Expansion
from tagger.text.learned.boundary_training import Boundaries, Fold
from tagger.text.learned.counts import TokenCounts, count_folds
from tagger.text.learned.multiword_training import Multiwords, MultiwordTrainer
from tagger.text.learned.multiwords import find_multiwords
from tagger.text.rules import Rules, Segmentation
from tagger.words.dictionary import Dictionary
from tagger.words.spelling import normalize


class Corrections(NamedTuple):
    """Turns the rules' tokens and sentences into those of a treebank."""

    counts: TokenCounts
    boundaries: Boundaries
    multiwords: Multiwords | None

    def find_multiwords(self, text: str, tokens: Segmentation) -> list[tuple[int, Expansion]]:
        """Return the number and the words of each multiword token."""
        return (
            find_multiwords(text, tokens, self.multiwords, self.counts) if self.multiwords else []
        )

    @classmethod
    def train(
        cls,
        word_counts: Mapping[str, int],
        documents: Sequence[Document],
        conventions_of: Callable[[Mapping[str, int]], Conventions],
        start: Self | None,
        dictionary: Dictionary,
    ) -> Self:
        """Learn from some documents, afresh or in addition to what `start` knows.

        Each fold is treated as new text: it gets the conventions and the counts of the other folds.
        """
        known_scripts = start.boundaries.unspaced if start else None
        gold, unspaced = corpus.with_unspaced_scripts(corpus.running_text(documents), known_scripts)
        start = start or cls(TokenCounts.empty(), Boundaries.untrained(unspaced), None)
        folds, listed = (
            list(corpus.folds_of(gold)),
            corpus.missing_contractions(gold, start.counts.knows),
        )
        splitter = start.multiwords or Multiwords.untrained(bool(dictionary))
        trainer = MultiwordTrainer(splitter.with_dictionary(dictionary), folds + listed)
        counts = count_folds(folds + listed, trainer.split_keys, start.counts)
        held_out = []
        for fold, others in zip(folds, counts, strict=False):
            conventions = conventions_of(Counter(word_counts) - Counter(map(normalize, fold.words)))
            tokens = Rules(conventions._replace(compounds=frozenset())).cut(fold.text or "")
            held_out.append(Fold(fold, tokens, others))
        has_multiwords = len(gold.ranges) or start.multiwords
        multiwords = trainer.trained(counts[: len(folds)]) if has_multiwords else None
        return cls(counts[-1], start.boundaries.trained(held_out), multiwords)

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
    def load(cls, part: Part, dictionary: Dictionary) -> Self:
        """Check and rebuild what `saved` returned."""
        multiwords = (
            Multiwords.load(part).with_dictionary(dictionary) if "prefixes" in part.fields else None
        )
        return cls(TokenCounts.load(part), Boundaries.load(part), multiwords)
