"""The part of a model that gives FEATS."""

from collections.abc import Iterable
from typing import Self

import numpy as np
from numpy.typing import NDArray

from tagger.columns import Column, Table
from tagger.document import Document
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


class FeaturePredictor:
    """Gives each tagged word one of the bundles of features that its tag had in the corpus."""

    def __init__(
        self,
        columns: TagColumns,
        inventory: Inventory,
        stems: Stems,
        context: Context,
        weights: NDArray[np.int8],
        dictionary: Dictionary | None,
    ) -> None:
        self._columns, self._inventory = columns, inventory
        self._stems, self._context, self._dictionary = stems, context, dictionary
        self._weights = hashed_weights(weights, inventory.width)
        self._scorer = BundleScorer(
            self._weights, inventory, SpellingFeatures(stems, dictionary), context
        )

    @classmethod
    def train(
        cls,
        documents: Iterable[Document],
        epochs: int | None = None,
        max_bytes: int = MAX_BYTES,
        dictionary: Dictionary | None = None,
    ) -> Self | None:
        """Learn from the sentences that have FEATS, or return None if none has.

        By default, a larger corpus gets fewer epochs. The weights take at most `max_bytes`.
        """
        from tagger.morphology.feats import training  # Tagging does not wait for this import.

        documents = with_column(documents, "feats")
        columns = TagColumns.shared_by(documents)
        gold = training.GoldFeats.read(documents, columns) if documents and columns else None
        if not columns or not gold:
            return None
        inventory = gold.inventory()
        weights = np.zeros(gold.weight_count(inventory, max_bytes), np.int8)
        arguments = columns, inventory, gold.stems(), gold.context(), weights, dictionary
        learner = cls(*arguments)
        training.fit(gold.with_states(inventory), learner._scorer, learner._weights, epochs)
        return cls(*arguments)  # It has the trained weights, without the optimizer and dropout.

    def predict(self, document: Document) -> Column:
        """Return each word's FEATS, given the document's tags."""
        columns = self._columns.read(document, reads_feats=False)
        result: Column = self._scorer.predict(
            columns, document.offsets, document.asides, self._record
        )
        return result

    def saved(self) -> Part:
        fields = {
            **self._columns.fields(),
            "bundles": self._inventory.bundles_by_tag,
            "reads_dictionary": bool(self._dictionary),
            "added": self._inventory.added,
            "context": self._context._asdict(),
        }
        stems = {"stems": self._stems.keys, "stem_facts": self._stems.facts}
        return Part(fields, {"weights": self._weights.array, **stems}, VERSION)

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
        only_state = -1
        return self._scorer.record(plain(word), tag, self._columns.fine_tag(tag, fine), only_state)
