"""The part of a model that gives FEATS."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from tagger.columns import Column, Table
from tagger.document import EMPTY, Document
from tagger.morphology.feats.context import Context
from tagger.morphology.feats.inventory import Inventory
from tagger.morphology.feats.scoring import BundleScorer
from tagger.morphology.feats.spelling import SpellingFeatures
from tagger.morphology.feats.stems import Stems
from tagger.morphology.inputs import TagColumns, hashed_weights, plain, with_column
from tagger.storage.part import Part, require
from tagger.words.dictionary import Dictionary

VERSION = 2
MAX_BYTES = 1 << 24


@dataclass(eq=False, repr=False)
class FeaturePredictor:
    """Gives each tagged word one of the bundles of features that its tag had in the corpus."""

    columns: TagColumns
    inventory: Inventory
    stems: Stems
    context: Context
    weights: NDArray[np.int8]
    dictionary: Dictionary | None

    def __post_init__(self) -> None:
        weights = hashed_weights(self.weights, self.inventory.width)
        spelling = SpellingFeatures(self.stems, self.dictionary)
        self._scorer = BundleScorer(weights, self.inventory, spelling, self.context)

    @classmethod
    def train(
        cls,
        documents: Iterable[Document],
        epochs: int | None = None,
        max_bytes: int = MAX_BYTES,
        dictionary: Dictionary | None = None,
    ) -> Self | None:
        """Learn from the words that have FEATS, or return None if none has.

        By default, a larger corpus gets fewer epochs. The weights take at most `max_bytes`.
        """
        from tagger.morphology.feats import gold, training  # Tagging does not wait for these.

        documents = with_column(documents, "feats")
        if not (columns := TagColumns.shared_by(documents)):
            return None
        # Repeats make the keys of different tags collide only if more than one tag is repeated.
        columns = columns._replace(ignores_repeats=len(columns.repeated_tags(documents)) > 1)
        if not (corpus := gold.GoldFeats.read(documents, columns)):
            return None
        inventory, context = Inventory.of(corpus.seen_states()), training.context_for(corpus)
        weights = np.zeros(training.weight_count(corpus, inventory, max_bytes), np.int8)
        learner = cls(columns, inventory, corpus.stems(), context, weights, dictionary)
        training.fit(corpus, corpus.states(inventory, corpus.bundles), learner._scorer, epochs)
        return replace(learner)  # The copy has the weights, without the optimizer and dropout.

    def continued(
        self, documents: Iterable[Document], dictionary: Dictionary | None = None
    ) -> Self:
        """Return a predictor that has also learned from these documents."""
        from tagger.morphology.feats import gold, training

        documents = with_column(documents, "feats")
        predicted = [self.predict(each.replace(columns=each.tagsets)) for each in documents]
        words_seen = len(self.weights) // training.BYTES_PER_WORD  # This is only an estimate.
        if not (corpus := gold.GoldFeats.read(documents, self.columns, predicted, words_seen)):
            return self
        inventory = self.inventory.with_states(corpus.seen_states())
        learner = replace(
            self,
            inventory=inventory,
            stems=self.stems.joined(corpus.stems()),
            weights=np.pad(self.weights, (0, inventory.width - self.inventory.width)),
            dictionary=dictionary or self.dictionary,
        )
        states = corpus.states(inventory, corpus.bundles)
        training.fit(corpus, states, learner._scorer, training.FURTHER_EPOCHS, words_seen)
        tagged = corpus.tagged(self.columns)
        training.correct(
            corpus, inventory, learner._scorer, lambda: replace(learner).predict(tagged)
        )
        return replace(learner)

    def predict(self, document: Document) -> Column:
        """Return each word's FEATS, given the document's tags.

        A word that already has FEATS gets the nearest bundle of the inventory, and so guides the
        choice for its neighbours.
        """
        columns = self.columns.read(document)
        feats: Column = self._scorer.predict(
            columns, document.offsets, document.asides, self._record
        )
        return feats

    def saved(self) -> Part:
        fields = {
            **self.columns.fields(),
            "bundles": self.inventory.bundles_by_tag,
            "added": self.inventory.added,
            "context": self.context._asdict(),
            "reads_dictionary": bool(self.dictionary),
        }
        stems = {"stems": self.stems.keys, "stem_facts": self.stems.facts}
        return Part(fields, {"weights": self.weights, **stems}, VERSION)

    @classmethod
    def load(cls, part: Part, dictionary: Dictionary | None = None) -> Self:
        part.expect("FEATS", VERSION)
        bundles = part.fields["bundles"]
        added = [(tag, bundle) for tag, bundle in part.fields.get("added", ())]
        require(all(isinstance(group, list) for group in bundles.values()), "bad bundles")
        inventory = Inventory(bundles, added)
        count = sum(map(len, bundles.values())) + len(added) + 1
        require(len(inventory.states) == count and all(inventory.bundles), "bad bundles")
        return cls(
            TagColumns.load(part.fields),
            inventory,
            Stems.load(part),
            Context(**part.fields["context"]),
            part.array("weights", np.int8, None),
            dictionary if part.fields.get("reads_dictionary") else None,
        )

    def _record(self, _: Table, word: str, tag: str, fine: str, feats: str) -> bytes:
        only_state = -1 if feats == EMPTY else self.inventory.nearest_state(tag, feats)
        return self._scorer.record(plain(word), tag, self.columns.fine_tag(tag, fine), only_state)
