"""Going on from a trained CRF with more sentences, which are often a user's corrections.

The first corpus is not at hand to hold the model back, and a feature such as "ends in -s" affects
thousands of words. So there are two stages. All features learn gently, and more gently from a small
corpus. Then only the features that name a word itself go on learning, until every tag is right.
"""

from collections.abc import Iterator

import numpy as np

from tagger import lattice
from tagger.crf.learning import CRFTrainer
from tagger.crf.parameters import TagDictionary
from tagger.crf.score_cache import ScoreCache
from tagger.crf.training import CRF, Examples, TrainingSettings, fit
from tagger.document import Document
from tagger.labels import Allowed, Labels
from tagger.training_data import TrainingData
from tagger.words.dictionary import Dictionary
from tagger.words.vocabulary import WordCounts

# Chosen on pairs of treebanks of one language.
GENTLE = TrainingSettings(rate=0.1, transition_rate=0.03, damping=1.0, dropout=0.1, margin=1.0)
FULL_RATE_WORDS = 1000  # A smaller corpus is learned at a rate that much lower.
CORRECTING = TrainingSettings(rate=0.5, transition_rate=0, dropout=0, margin=0)
MOST_ROUNDS = 30  # A corpus may contradict itself, and then some tag stays wrong.


def continued_epochs(init: CRF, data: TrainingData, total: int, seed: int) -> Iterator[CRF]:
    """Train a copy of `init`, and yield it after each of `total` epochs."""
    features = init.vocabulary.settings
    examples, labels = Examples.read(data.documents, data.tagset, features, init.labels)
    crf = _extended(init, examples.word_counts(), labels, data.dictionary)
    share = min(len(examples.gold) / FULL_RATE_WORDS, 1)
    settings = GENTLE._replace(
        rate=share * GENTLE.rate, transition_rate=share * GENTLE.transition_rate
    )
    for epoch, _ in enumerate(fit(crf, examples, settings, total, seed), 1):
        if epoch == total:
            _correct(crf, examples)
        yield crf


def _correct(crf: CRF, examples: Examples) -> None:
    """Train the features of the words themselves on the sentences that are still tagged wrongly."""
    words = np.array(examples.spellings, object)[examples.types].tolist()
    document = Document(words, examples.offsets)
    transitions = lattice.Transitions.of_rows(crf.parameters.transitions)
    trainer = None
    for _ in range(MOST_ROUNDS):
        cache = ScoreCache(crf.vocabulary.extractor, crf.parameters.compiled(crf.labels))
        path = lattice.viterbi(transitions, cache.trellis(document)).states
        (wrong,) = np.nonzero(path != examples.gold)
        if not len(wrong):
            break
        trainer = trainer or CRFTrainer(crf, examples, CORRECTING, 0)
        trainer.correct(wrong)


def _extended(init: CRF, words: WordCounts, labels: Labels, dictionary: Dictionary) -> CRF:
    """Make room for new words and states. Classes stay, since the weights were fitted to them."""
    vocabulary, old = init.vocabulary.extended(words, dictionary), init.parameters
    places = np.searchsorted(vocabulary.keys, init.vocabulary.keys)
    allowed: list[Allowed] = [()] * len(vocabulary.keys)
    for place, entry in zip(places.tolist(), old.tag_dictionary.allowed(), strict=True):
        allowed[place] = entry
    weights, slots_of = old.weights.copy(), old.compiled(init.labels).weights.slots_of
    owners = np.searchsorted(vocabulary.keys, words.keys)[words.owners()]
    for place, state in zip(owners.tolist(), words.states.tolist(), strict=True):
        if len(allowed[place]) == 1 and state not in allowed[place]:
            # Such a word never had a choice to learn, so its weights must now favour its old state.
            [slot] = slots_of(vocabulary.keys[[place]])
            weights[slot + labels.tag_numbers[allowed[place][0]]] = np.iinfo(np.int8).max
        if allowed[place]:
            allowed[place] = tuple(sorted({*allowed[place], state}))

    new = [len(init.labels)] * (len(labels) - len(init.labels))
    parameters = old._replace(
        tag_dictionary=TagDictionary.of(allowed),
        weights=weights,
        biases=np.insert(old.biases, new, 0),
        transitions=np.insert(np.insert(old.transitions, new, 0, axis=0), new, 0, axis=1),
    )
    return CRF(labels, vocabulary, parameters)
