"""From a corpus to the weights that choose FEATS."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tagger.columns import Column, Table, column_of
from tagger.document import EMPTY, Document, Positions
from tagger.learn.weights import HashedWeights
from tagger.morphology.feats.context import Context
from tagger.morphology.feats.inventory import Inventory, tidy
from tagger.morphology.feats.learning import BundleTrainer
from tagger.morphology.feats.scoring import BundleScorer
from tagger.morphology.feats.stems import Stems
from tagger.morphology.inputs import TagColumns, plain, swapped
from tagger.progress import progress

Codes = NDArray[np.int32]

# These were chosen on dev splits.
RATE = 0.05
DAMPING = 0.1
NEGLIGIBLE = 0.02  # Smaller gradients are skipped, which saves most of the time.
DROPOUT = 0.1
MASKED_SHARE = 0.25  # So many words are read as if new, or context would be learned too little.
TAG_NOISE = 4.0  # The share of fine tags to swap is this over the root of the words for each tag.
MOST_EPOCHS, FEWEST_EPOCHS = 12, 2
MOST_UPDATES = 1_000_000  # A large corpus gets only enough epochs to see this many words.
FEWEST_UPDATES = 40_000  # A tiny one gets up to four times MOST_EPOCHS, to see this many.
BYTES_PER_WORD, FEWEST_BYTES = 32, 1 << 16
LARGE_CORPUS = 150_000  # words
USUAL_SHARE = 0.95
SENTENCES_PER_RATE = 50  # The learning rate falls after each such batch.


class GoldFeats(NamedTuple):
    """The sentences that have FEATS. Each array but the last has a code for every word."""

    strings: list[str]
    spellings: list[str]
    """The plain spelling of each string that is a form."""
    forms: Codes
    tags: Codes
    fine: Codes
    bundles: Codes
    lemmas: Codes
    offsets: Positions
    states: Codes = np.empty(0, np.int32)
    """Each word's state, once there is an inventory."""

    @classmethod
    def read(cls, documents: Sequence[Document], columns: TagColumns) -> Self | None:
        """Return None if no word has a feature."""
        table = Table()
        pieces = []
        for document in documents:
            blank = Column(np.full(len(document.forms), table.code(EMPTY)), table)
            given = [*columns.read(document), document.coded.get("lemma")]
            pieces.append([column_of(each or blank, table).codes for each in given])
        forms, tags, fine, feats, lemmas = map(np.concatenate, zip(*pieces, strict=True))
        written, places = np.unique(feats, return_inverse=True)
        bundles = column_of([tidy(table.strings[code]) for code in written], table).codes[places]
        empty = table.code(EMPTY)
        if (bundles == empty).all():
            return None
        if columns.ignores_repeats:
            fine[fine == tags] = empty

        lengths = np.concatenate([np.diff(document.offsets) for document in documents])
        lengths = lengths[lengths > 0]
        kept = labelled_sentences(tags, bundles != empty, lengths)
        arrays = [array[kept.repeat(lengths)] for array in (forms, tags, fine, bundles, lemmas)]
        offsets = np.append(0, lengths[kept].cumsum())
        return cls(table.strings, list(map(plain, table.strings)), *arrays, offsets)  # type: ignore[call-arg]

    def distinct(self, *arrays: Codes) -> list[tuple[str, ...]]:
        """Return the different rows of strings that some arrays make, in order of first use."""
        rows = dict.fromkeys(zip(*(array.tolist() for array in arrays), strict=True))
        return [tuple(map(self.strings.__getitem__, row)) for row in rows]

    def inventory(self) -> Inventory:
        by_tag: dict[str, list[str]] = {}
        for tag, bundle in sorted(self.distinct(self.tags, self.bundles)):
            by_tag.setdefault(tag, []).append(bundle)
        return Inventory(by_tag)

    def stems(self) -> Stems:
        uses = self.distinct(self.forms, self.tags, self.bundles, self.lemmas)
        return Stems.of(
            (plain(form), tag, bundle, plain(lemma))
            for form, tag, bundle, lemma in uses
            if lemma != EMPTY
        )

    def context(self) -> Context:
        """With more to learn from, a word's own scores are surer, so less context need be read."""
        is_large = len(self.forms) >= LARGE_CORPUS
        return Context(beam=5.0, lead=3.25, sure=0.97) if is_large else Context()

    def weight_count(self, inventory: Inventory, max_bytes: int) -> int:
        slots = min(BYTES_PER_WORD * len(self.forms), max_bytes - inventory.width)
        return max(slots, FEWEST_BYTES) + inventory.width

    def with_states(self, inventory: Inventory) -> Self:
        pairs, places = np.unique(
            self.tags.astype(np.int64) << 32 | self.bundles, return_inverse=True
        )
        rows = [(self.strings[pair >> 32], self.strings[pair % 2**32]) for pair in pairs.tolist()]
        states = np.array([inventory.states[row] for row in rows], np.int32)
        return self._replace(states=states[places])


def fit(gold: GoldFeats, scorer: BundleScorer, weights: HashedWeights, epochs: int | None) -> None:
    """Train the scorer's `weights` in place, at a learning rate that falls to 0."""
    size = len(gold.forms)
    if epochs is None:
        epochs = min(max(MOST_UPDATES // size, FEWEST_EPOCHS), MOST_EPOCHS)
        epochs = max(epochs, min(FEWEST_UPDATES // size, 4 * MOST_EPOCHS))
    weights.start_training(DAMPING, NEGLIGIBLE, DROPOUT)
    trainer, random = BundleTrainer(scorer), np.random.default_rng(0)
    spans = np.column_stack([gold.offsets[:-1], gold.offsets[1:]])
    endings = column_of([text[-2:] for text in gold.spellings], Table()).codes.astype(np.int64)
    groups = endings[gold.forms] << 32 | gold.tags
    # A fine tag often spells out the features. Shown only right ones, the model would copy the
    # tagger's every error. The fewer examples each tag has, the more errors the tagger will make.
    noise = min(TAG_NOISE * np.sqrt((len(np.unique(gold.fine)) - 1) / size), 0.5)
    for epoch in progress(range(epochs), "FEATS", " epochs"):
        noisy = gold._replace(fine=gold.fine[swapped(groups, noise, random)])
        masked = (random.random(size, np.float32) < MASKED_SHARE).view(np.uint8)
        shuffled = random.permutation(spans)
        for first in range(0, len(spans), SENTENCES_PER_RATE):
            weights.optimizer.rate = RATE * (1 - (epoch + first / len(spans)) / epochs)
            trainer.learn(noisy, shuffled[first : first + SENTENCES_PER_RATE].tolist(), masked)


def labelled_sentences(
    tags: Codes, has_features: NDArray[np.bool_], lengths: Positions
) -> NDArray[np.bool_]:
    """Find the sentences that were labelled with FEATS, since `_` also stands for "not given".

    One without any feature was not, if it has a tag that nearly always has some in the others.
    """
    starts = np.cumsum(lengths) - lengths
    has_some = np.logical_or.reduceat(has_features, starts)
    totals = np.bincount(tags, has_some.repeat(lengths))
    needs_features = np.bincount(tags, has_features) > USUAL_SHARE * totals
    return np.asarray(has_some | ~np.logical_or.reduceat(needs_features[tags], starts))
