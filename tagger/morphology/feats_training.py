"""From a corpus to the weights that choose FEATS."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from tagger.document import EMPTY, Document, Positions
from tagger.morphology._bundle_learning import Learner
from tagger.morphology._bundles import Chooser
from tagger.morphology._weights import Weights
from tagger.morphology.bundles import DIGITS, Inventory, is_digits, tidy
from tagger.morphology.context import Context
from tagger.morphology.stems import Stems
from tagger.morphology.words import TAG_COLUMNS, distinct_fine_tag, plain, tag_columns
from tagger.progress import progress

Numbers = NDArray[np.int32]
Item = TypeVar("Item")

# Chosen on dev splits.
RATE = 0.05
DROPOUT = 0.1
BLIND_SHARE = 0.25
MOST_EPOCHS, FEWEST_EPOCHS = 12, 2
WORDS_TO_SEE = 1_000_000  # a larger corpus needs fewer epochs
FEWEST_TO_SEE = 40_000  # and a tiny one more, to be learnt at all
BYTES_PER_WORD, FEWEST_BYTES = 32, 1 << 16
NOISE = 4.0  # the share of fine tags to swap is this over the root of the words for each
USUAL = 0.95  # a tag that has features this often shows that a sentence without any is unlabelled
STEP_SENTENCES = 50
LARGE = 150_000  # words


class _Corpus:
    """The tagged documents that have a FEATS column, read once and kept as numbers."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self.texts: dict[str, int] = defaultdict(count().__next__)
        self.labels: dict[tuple[str, ...], int] = defaultdict(count().__next__)
        """Each is UPOS, XPOS and FEATS."""
        self.shared = set(TAG_COLUMNS)
        """The tag columns that all have."""
        self.pieces: list[tuple[Numbers, Numbers, Positions]] = []
        """Of each document: its words, their labels, and the lengths of its sentences."""
        self.lemmatized: dict[tuple[str, int, str], None] = {}
        """Each distinct word, label and lemma, in the order met."""
        for document in documents:
            if "feats" in document.columns and not document.columns.keys().isdisjoint(TAG_COLUMNS):
                self._add(document)

    def _add(self, document: Document) -> None:
        words, blank = document.words, [EMPTY] * len(document.words)
        self.shared &= document.columns.keys()
        given = [document.columns.get(name, blank) for name in (*TAG_COLUMNS, "feats")]
        labels = _numbers(zip(*given, strict=True), self.labels)
        self.pieces.append((_numbers(words, self.texts), labels, np.diff(document.offsets)))
        if lemmas := document.columns.get("lemma"):
            self.lemmatized |= dict.fromkeys(zip(words, labels.tolist(), lemmas, strict=True))


class Examples(NamedTuple):
    """The sentences that have FEATS, as numbers."""

    columns: list[str | None]
    """The names of the tag and the fine tag."""
    inventory: Inventory
    stems: Stems
    texts: list[str]
    tags: list[str]
    """Of each state."""
    fine_tags: list[str]
    words: Numbers
    """(words,): in `texts`."""
    fine: Numbers
    """(words,): in `fine_tags`."""
    states: Numbers
    offsets: Positions

    @classmethod
    def of(cls, documents: Iterable[Document]) -> Self | None:
        """None if no tagged word has a feature."""
        corpus = _Corpus(documents)
        labels = list(corpus.labels)
        bundles = [tidy(label[-1]) for label in labels]
        if not corpus.shared or set(bundles) <= {EMPTY}:
            return None
        words, numbers, lengths = map(np.concatenate, zip(*corpus.pieces, strict=True))
        columns = tag_columns(corpus.shared)
        tags, fine_tags = (
            [label[TAG_COLUMNS.index(name)] if name else EMPTY for label in labels]
            for name in columns
        )
        lengths = lengths[lengths > 0]
        has_features = np.array([bundle != EMPTY for bundle in bundles])
        kept = _labelled(_distinct(tags)[1][numbers], has_features[numbers], lengths)
        words, numbers = (column[np.repeat(kept, lengths)] for column in (words, numbers))

        pairs = sorted({(tags[label], bundles[label]) for label in np.unique(numbers).tolist()})
        if not any(map(is_digits, corpus.texts)):
            written = [bundle for bundle in bundles if "NumForm=Digit" in bundle]
            pairs = sorted([*pairs, (DIGITS, min(written, key=len, default=EMPTY))])
        by_tag: dict[str, list[str]] = {}
        for tag, bundle in pairs:
            by_tag.setdefault(tag, []).append(bundle)
        state_of = {pair: state for state, pair in enumerate(pairs)}
        states = np.array([state_of.get(pair, 0) for pair in zip(tags, bundles, strict=True)])
        fine_tags, fine = _distinct(list(map(distinct_fine_tag, tags, fine_tags)))
        return cls(
            columns=columns,
            inventory=Inventory(by_tag),
            stems=Stems.of(
                (plain(str(word)), tags[label], bundles[label], plain(str(lemma)))
                for word, label, lemma in corpus.lemmatized
                if lemma != EMPTY and (tags[label], bundles[label]) in state_of
            ),
            texts=[plain(str(text)) for text in corpus.texts],
            tags=[tag for tag, _ in pairs],
            fine_tags=fine_tags,
            words=words,
            fine=fine[numbers],
            states=states.astype(np.int32)[numbers],
            offsets=np.cumsum([0, *lengths[kept]]),
        )


def context_for(examples: Examples) -> Context:
    """With more to learn from, a word's own scores are surer, and less context need be read."""
    return Context() if len(examples.words) < LARGE else Context(beam=5.0, lead=3.25, sure=0.97)


def learn(
    examples: Examples, context: Context, epochs: int | None, max_bytes: int
) -> NDArray[np.int8]:
    """The weights for a corpus."""
    inventory, size = examples.inventory, len(examples.words)
    rows = max(min(BYTES_PER_WORD * size, max_bytes - inventory.width), FEWEST_BYTES)
    weights = Weights(np.zeros(rows + inventory.width, np.int8), inventory.width)
    weights.start_learning(DROPOUT)
    learner = Learner(Chooser(weights, inventory, examples.stems, context))
    spans = np.column_stack([examples.offsets[:-1], examples.offsets[1:]])
    if epochs is None:
        epochs = min(max(WORDS_TO_SEE // size, FEWEST_EPOCHS), MOST_EPOCHS)
        epochs = max(epochs, min(FEWEST_TO_SEE // size, 4 * MOST_EPOCHS))
    random = np.random.default_rng(0)
    alike = _alike(examples)
    for epoch in progress(range(epochs), "FEATS", " epochs"):
        noisy = examples._replace(fine=_with_errors(examples.fine, alike, random))
        blind = (random.random(size, np.float32) < BLIND_SHARE).view(np.uint8)
        shuffled = random.permutation(spans)
        for first in range(0, len(spans), STEP_SENTENCES):
            weights.rate = RATE * (1 - (epoch + first / len(spans)) / epochs)
            learner.learn(noisy, shuffled[first : first + STEP_SENTENCES].tolist(), blind)
    return np.asarray(weights.array)


def _alike(examples: Examples) -> NDArray[np.int64]:
    """A number for each word that it shares with those of the same tag and ending."""
    endings = _distinct([text[-2:] for text in examples.texts])[1].astype(np.int64)
    tags = _distinct(examples.tags)[1]
    return np.asarray(endings[examples.words] * len(tags) + tags[examples.states])


def _with_errors(fine: Numbers, alike: NDArray[np.int64], random: np.random.Generator) -> Numbers:
    """Swap some fine tags between words that are alike, as a tagger might confuse them.

    A fine tag often spells out the features. Shown only right ones, the model would copy the
    tagger's every error. The fewer examples each tag has, the more errors the tagger will make.
    """
    share = min(NOISE * np.sqrt(fine.max() / len(fine)), 0.5)
    chosen = np.flatnonzero(random.random(len(fine), np.float32) < share)
    shuffled = random.permutation(chosen)
    targets, sources = (each[np.argsort(alike[each], kind="stable")] for each in (chosen, shuffled))
    noisy = fine.copy()
    noisy[targets] = fine[sources]
    return noisy


def _labelled(
    tags: Numbers, has_features: NDArray[np.bool_], lengths: Positions
) -> NDArray[np.bool_]:
    """Which sentences were labelled with FEATS, since `_` also stands for "not given".

    One without any feature was not, if it has a tag that nearly always has some in the others.
    """
    starts = np.cumsum(lengths) - lengths
    has_some = np.logical_or.reduceat(has_features, starts)
    totals = np.bincount(tags, np.repeat(has_some, lengths))
    needs_features = np.bincount(tags, has_features) > USUAL * totals
    return np.asarray(has_some | ~np.logical_or.reduceat(needs_features[tags], starts))


def _numbers(items: Iterable[Item], numbers: dict[Item, int]) -> Numbers:
    """Look items up in a dictionary that numbers new ones itself."""
    return np.fromiter(map(numbers.__getitem__, items), np.int32)


def _distinct(items: list[str]) -> tuple[list[str], Numbers]:
    """The distinct items, and the place of each item among those."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    places = _numbers(items, numbers)
    return list(numbers), places
