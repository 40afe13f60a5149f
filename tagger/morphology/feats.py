"""The part of a model that gives FEATS."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tagger.document import Document
from tagger.morphology._bundles import Chooser
from tagger.morphology._memo import Memo
from tagger.morphology._weights import Weights
from tagger.morphology.bundles import DIGITS, Inventory, is_digits
from tagger.morphology.context import Context
from tagger.morphology.stems import Stems
from tagger.morphology.words import checked_columns, distinct_fine_tag, labels_of, plain
from tagger.storage.part import Part, require

VERSION = 2
MAX_BYTES = 1 << 24
RECORD_BYTES = 150


class FeaturePredictor:
    """Gives each tagged word one of the bundles of features that its tag had in the corpus."""

    def __init__(
        self,
        columns: list[str | None],
        inventory: Inventory,
        stems: Stems,
        context: Context,
        weights: NDArray[np.int8],
        version: int = VERSION,
    ) -> None:
        self._version = version
        self._columns, self._inventory, self._context = columns, inventory, context
        self._stems, self._weights = stems, weights
        self._chooser = Chooser(Weights(weights, inventory.width), inventory, stems, context)
        self._memo = Memo(RECORD_BYTES)

    @classmethod
    def train(
        cls, documents: Iterable[Document], epochs: int | None = None, max_bytes: int = MAX_BYTES
    ) -> Self | None:
        """Learn from the sentences that have FEATS, or return None if none has.

        By default, a larger corpus gets fewer epochs. The weights take at most `max_bytes`.
        """
        from tagger.morphology.feats_training import (
            Examples,
            context_for,
            learn,
        )  # tagging starts sooner

        examples = Examples.of(documents)
        if examples is None:
            return None
        context = context_for(examples)
        weights = learn(examples, context, epochs, max_bytes)
        return cls(examples.columns, examples.inventory, examples.stems, context, weights)

    def predict(self, document: Document) -> list[str]:
        """Each word's FEATS, given the document's tags."""
        labels = labels_of(document, self._columns)
        records = self._memo.look_up(document.words, labels, self._record)
        return self._chooser.choose(records, document.offsets.tolist(), document.asides)

    def saved(self) -> Part:
        fields = {
            "columns": self._columns,
            "bundles": self._inventory.bundles_by_tag,
            "context": self._context._asdict(),
        }
        stems = {"stems": self._stems.keys, "stem_facts": self._stems.facts}
        return Part(fields, {"weights": self._weights, **stems}, self._version)

    @classmethod
    def load(cls, part: Part) -> Self:
        part.expect("FEATS", VERSION)
        bundles = part.fields["bundles"]
        require(
            all(isinstance(group, list) and group and all(group) for group in bundles.values()),
            "a tag has no bundle",
        )
        return cls(
            checked_columns(part.fields["columns"]),
            Inventory(bundles),
            Stems.load(part),
            Context(**part.fields["context"]),
            part.array("weights", np.int8, None),
            part.version,
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return self.load, (self.saved(),)

    def _record(self, word: str, tag: str, fine: str) -> bytes:
        if self._version > 1:
            fine = distinct_fine_tag(tag, fine)
        group = DIGITS if DIGITS in self._inventory.tags and is_digits(word) else tag
        return self._chooser.record(plain(word), tag, fine, group)
