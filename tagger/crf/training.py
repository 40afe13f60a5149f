"""From a corpus to a CRF: its vocabulary and tag dictionary, and the epochs of learning.

A word's *class* stands for the tags that it usually has (words/vocabulary.py). The *tag dictionary*
lists the states that each frequent word may take. learning.py takes each step of training.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tagger.crf import templates
from tagger.crf.learning import CRFTrainer
from tagger.crf.parameters import PADDING, CRFParameters, Pruning, TagDictionary
from tagger.document import Document
from tagger.labels import Allowed, Label, Labels
from tagger.progress import progress
from tagger.training_data import TrainingData, labels_of
from tagger.words.attributes import attributes_of
from tagger.words.features import FIRST_ATTRIBUTE, is_mark
from tagger.words.spelling import normalize
from tagger.words.vocabulary import (
    NO_ATTRIBUTES,
    FeatureSettings,
    Indices,
    Integers,
    Vocabulary,
    WordCounts,
)

# Chosen on dev splits.
CLASS_SHARES = (0.1,)  # A word's second tag is part of its class if it has this share.
CLASS_COUNT = 6  # A rarer word gets no class, since that would give its gold tag away.
TAG_DICTIONARY_COUNT = 40  # A word that occurs this often takes only the states that it has had.
TAG_DICTIONARY_SHARE = 0.002  # A state with a smaller share of such a word is likely a mistake.
SLOTS_PER_WORD = 32  # The array of weights has this many slots for each word of the corpus.
FEWEST_SLOTS = 1 << 20
FEWEST_STEPS = 20  # An epoch has at least this many steps, however small the corpus.


class TrainingSettings(NamedTuple):
    """How to learn. The defaults were chosen on the dev splits of seven treebanks."""

    rate: float = 0.15
    transition_rate: float = 0.3
    damping: float = 0.05
    """AdaGrad's sums start here, so that a feature's first small gradient takes a small step."""
    dropout: float = 0.25
    """The share of features that each step leaves out."""
    margin: float = 2.0
    """It is added to wrong states, so the right one must win by this much (softmax-margin)."""
    negligible: float = 0.04
    """Smaller gradients are skipped."""
    batch: int = 200
    """The number of words in each step."""


class Design(NamedTuple):
    """What a new model is made of. It is saved with the model."""

    templates: Sequence[str] = templates.DEFAULT
    features: FeatureSettings = FeatureSettings()
    pruning: Pruning = Pruning()
    most_slots: int = 13_000_000
    lower_case_share: float = math.inf
    """A word with capitals may also take any state with this share of its lower-case uses."""
    clusters: Mapping[str, int] = {}
    """For words in lower case, a number that is shared by those that occur in like contexts."""


DESIGN = Design()
SETTINGS = TrainingSettings()


class CRFParts(NamedTuple):
    """A model in training."""

    labels: Labels
    vocabulary: Vocabulary
    parameters: CRFParameters


class NumberedCorpus(NamedTuple):
    """All training sentences as numbers."""

    spellings: list[str]
    """The spelling of each word type."""
    types: Indices
    """(words,): the type of each word."""
    gold: Indices
    """(words,): the right states."""
    offsets: Integers
    certainties: NDArray[np.float32]
    """(words,): 1, or less for a state that was guessed to fill a gap, and so teaches less."""

    @classmethod
    def read(
        cls,
        documents: Iterable[Document],
        tagset: str | None,
        features: FeatureSettings,
        inherited: Labels | None,
    ) -> tuple[Self, Labels]:
        word_numbers: dict[str, int] = defaultdict(count().__next__)
        label_numbers: dict[Label, int] = defaultdict(count().__next__)
        types, given, lengths = [np.empty(0, np.int32)], [np.empty(0, np.int32)], [np.zeros(1, int)]
        certainties = [np.empty(0, np.float32)]
        for document in documents:
            certainties.append(
                np.array(document.probabilities or np.ones(len(document.forms)), "f")
            )
            types.append(_numbered(document.words, word_numbers))
            given.append(_numbered(labels_of(document), label_numbers))
            lengths.append(np.diff(document.offsets))
        numbers = np.concatenate(given)
        totals = dict(zip(label_numbers, np.bincount(numbers).tolist(), strict=True))
        labels, states = Labels.learn(totals, tagset, inherited)
        gold = np.array([states[label] for label in label_numbers], np.int32)[numbers]
        offsets = np.cumsum(np.concatenate(lengths), dtype=np.int64)
        spellings = [features.spellings.get(word) or normalize(word) for word in word_numbers]
        return cls(
            spellings, np.concatenate(types), gold, offsets, np.concatenate(certainties)
        ), labels

    def word_counts(self) -> WordCounts:
        size = np.int64(self.gold.max() + 1)
        pairs, counts = np.unique(self.types * size + self.gold, return_counts=True)
        words = [self.spellings[number] for number in (pairs // size).tolist()]
        return WordCounts.of(words, pairs % size, counts)


def epochs(data: TrainingData, total: int, seed: int) -> Iterator[CRFParts]:
    """Train a new model, and yield it after each of `total` epochs."""
    examples, labels = NumberedCorpus.read(data.documents, data.tagset, DESIGN.features, None)
    words = examples.word_counts()
    design = DESIGN._replace(templates=(*DESIGN.templates, *data.more_templates))
    crf = untrained(words, labels, design)
    vocabulary = crf.vocabulary.with_dictionary(data.dictionary, words, labels)
    return fit(crf._replace(vocabulary=vocabulary), examples, SETTINGS, total, seed)


def fit(
    crf: CRFParts, examples: NumberedCorpus, settings: TrainingSettings, total: int, seed: int
) -> Iterator[CRFParts]:
    """Improve a model in place, and yield it after each of `total` epochs."""
    trainer = CRFTrainer(crf, examples, settings, seed)
    random = np.random.default_rng(seed)
    lengths = np.diff(examples.offsets)
    # Each step goes through all transitions, so a model with many takes fewer, larger steps.
    size = max(settings.batch, crf.parameters.transitions.size // 500 + 1)
    size = min(size, len(examples.gold) // FEWEST_STEPS + 1)
    for epoch in range(total):
        order = random.permutation(len(lengths))
        batches = np.split(order, np.flatnonzero(np.diff(np.cumsum(lengths[order]) // size)) + 1)
        for number, sentences in enumerate(progress(batches, f"epoch {epoch + 1}", " batches")):
            trainer.step(sentences.tolist(), 1 - (epoch + number / len(batches)) / total)
        yield crf


def _numbered(items: Sequence[Hashable], numbers: dict[Any, int]) -> Indices:
    return np.fromiter(map(numbers.__getitem__, items), np.int32, len(items))


def untrained(words: WordCounts, labels: Labels, design: Design) -> CRFParts:
    """A model that knows the words, and whose weights are all 0."""
    slots = min(max(SLOTS_PER_WORD * int(words.counts.sum()), FEWEST_SLOTS), design.most_slots)
    mark_states = words.mark_states()
    parameters = CRFParameters(
        _tag_dictionary(words, design.lower_case_share, mark_states),
        weights=np.zeros(slots + PADDING, np.int8),
        biases=np.zeros(len(labels), np.int32),
        transitions=np.zeros((len(labels) + 1,) * 2, np.float32),
        templates=design.templates,
        pruning=design.pruning,
    )
    parameters.biases[:] = (
        _rarity(np.bincount(words.states, words.counts), labels) / parameters.step
    )
    classes = words.classes(labels, CLASS_SHARES, CLASS_COUNT)
    attributes = NO_ATTRIBUTES
    if design.features.features > FIRST_ATTRIBUTE:
        attributes = attributes_of(words, labels, CLASS_COUNT, design.clusters)
    settings = design.features._replace(mark_states=mark_states)
    vocabulary = Vocabulary.of(words.keys, classes, words.words, settings, attributes)
    return CRFParts(labels, vocabulary, parameters)


def _tag_dictionary(
    words: WordCounts, lower_case_share: float, mark_states: Allowed
) -> TagDictionary:
    """Limit a frequent word to the states that it was seen with, and perhaps its lower case's.

    "Marks" may only have been a name so far, but in a headline it can be all that "marks" is.
    A rare punctuation mark has its own states and the `mark_states`.
    """
    totals = words.totals()

    def states(word: int, share: float) -> set[int]:
        cells = slice(words.bounds[word], words.bounds[word + 1])
        return set(words.states[cells][words.counts[cells] >= share * totals[word]].tolist())

    frequent = {
        words.words[at]: at for at in np.flatnonzero(totals >= TAG_DICTIONARY_COUNT).tolist()
    }
    allowed: list[Allowed] = [()] * len(totals)
    for spelling, word in frequent.items():
        own = states(word, TAG_DICTIONARY_SHARE)
        of_lower = states(frequent.get(spelling.lower(), word), lower_case_share)
        allowed[word] = tuple(sorted(own | of_lower))
    for word, spelling in enumerate(words.words):
        if mark_states and not allowed[word] and is_mark(spelling):
            allowed[word] = tuple(sorted({*states(word, 0), *mark_states}))
    return TagDictionary.of(allowed)


def _rarity(counts: NDArray[Any], labels: Labels) -> NDArray[np.float64]:
    """The log of each state's share of its rarest tag. With one tag set, they are all 0."""
    tags = labels.tag_numbers
    tag_counts = np.bincount(tags.ravel(), np.repeat(counts, tags.shape[1]))
    return np.asarray(np.log(counts / tag_counts[tags].min(axis=1)))
