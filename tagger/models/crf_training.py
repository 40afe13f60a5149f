"""From corpora to a CRF: its vocabulary and dictionary, the epochs, and the temperature."""

from collections.abc import Callable, Sequence
from numbers import Integral
from typing import NamedTuple

import numpy as np

from tagger.errors import InputError
from tagger.models import _crf_scores, templates
from tagger.models._words import WordTypes
from tagger.models.base import Common, Tagger
from tagger.models.counts import Counts, Label, Tagged
from tagger.models.crf import CRFTagger, Dictionary, Parameters
from tagger.models.crf_learner import Examples, Learner, Settings
from tagger.models.scoring import Allowed
from tagger.models.states import States
from tagger.models.vocabulary import Vocabulary, WordCounts
from tagger.progress import progress
from tagger.text import normalize

# Chosen on dev splits.
EPOCHS = 8
CLASS_SHARES = (0.1,)
CLASS_COUNT = 4  # a rarer word's own class would give its gold tag away
DICTIONARY_COUNT = 50
DICTIONARY_SHARE = 0.0005
SLOTS_PER_WORD = 16
FEWEST_SLOTS, MOST_SLOTS = 1 << 20, 11_000_000
TEMPERATURE = 1.6
SETTINGS = Settings()


def train(corpora, tagset, epochs=None, seed=0, dev=None, init=None, on_epoch=None):
    epochs = epochs or EPOCHS
    counts = Counts(tagset=tagset)
    types = WordTypes(by_opening=False)
    spellings, numbered, lengths, labelled = [], [], [], []
    labels = {}
    for corpus in corpora:
        for batch, chunk_labels in counts.read(corpus):
            numbers, new, _ = types.number(batch.words, batch.words, batch.offsets)
            spellings += map(normalize, new)
            numbered.append(numbers)
            lengths.append(np.diff(batch.offsets))
            labelled.append(np.array([labels.setdefault(x, len(labels)) for x in chunk_labels], "i"))
    states, numbers = counts.states()
    gold = np.array([numbers[label] for label in labels], np.int32)[np.concatenate(labelled)]
    examples = Examples(np.concatenate(numbered), gold, np.cumsum(np.concatenate([[0], *lengths])))
    words = WordCounts.of(counts.emissions, numbers)
    vocabulary = Vocabulary(words.keys, words.classes(states, CLASS_SHARES, CLASS_COUNT))
    slots = min(max(SLOTS_PER_WORD * len(gold), FEWEST_SLOTS), MOST_SLOTS)
    parameters = Parameters(
        templates.DEFAULT,
        Dictionary.of(_allowed(words)),
        np.zeros(slots + _crf_scores.PADDING, np.int8),
        np.zeros((len(states) + 1,) * 2, np.float32),
    )
    learner = Learner(parameters, states.parts, SETTINGS, seed)
    learner.table.add(*vocabulary.describer.describe(spellings, bytearray(len(spellings))), [None] * len(spellings))
    for epoch in range(epochs):
        batches = learner.batches(examples)
        for number, sentences in enumerate(progress(batches, f"epoch {epoch + 1}")):
            learner.step(examples.take(sentences), 1 - (epoch + number / len(batches)) / epochs)
    info = {"method": "crf", "options": {"epochs": epochs, "seed": seed}, "corpora": counts.corpora()}
    return CRFTagger(Common(info, states, vocabulary, counts.conventions(), TEMPERATURE), parameters)


def _allowed(words: WordCounts) -> list[Allowed]:
    """The states of each frequent word, less the slips of its annotators."""
    totals = words.totals()
    allowed: list[Allowed] = [()] * len(totals)
    for word in np.flatnonzero(totals >= DICTIONARY_COUNT).tolist():
        cells = slice(words.bounds[word], words.bounds[word + 1])
        usual = words.counts[cells] >= DICTIONARY_SHARE * totals[word]
        allowed[word] = tuple(words.states[cells][usual].tolist())
    return allowed
