"""Training a CRF further on more sentences, which are often a user's corrections.

The first corpus is not at hand to hold the model back, and a feature such as "ends in -s" affects
thousands of words. So there are two stages. All features learn gently, and more gently from a small
corpus. Then only the features that name a word itself go on learning, until every tag is right.
Those are the word's own form, and the context templates that have the word as a part.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from tagger import lattice
from tagger.crf.learning import CRFTrainer
from tagger.crf.parameters import TagDictionary
from tagger.crf.score_cache import ScoreCache
from tagger.crf.training import CRFParts, NumberedCorpus, TrainingSettings, fit
from tagger.document import Document
from tagger.labels import Allowed, Labels
from tagger.training_data import TrainingData
from tagger.words.dictionary import Dictionary
from tagger.words.vocabulary import Indices, WordCounts

# Chosen on pairs of treebanks of one language.
GENTLE = TrainingSettings(rate=0.1, transition_rate=0.03, damping=1.0, dropout=0.1, margin=1.0)
FULL_RATE_WORDS = 1000  # A smaller corpus gets a learning rate that is lower in proportion.
CORRECTING = TrainingSettings(rate=0.5, transition_rate=0, dropout=0, margin=0)
LEAD = 6.0  # See `_correct`. It harms a large corpus, so it falls to 0 at FULL_RATE_WORDS.
MOST_ROUNDS = 30  # A corpus may contradict itself, and then some tag stays wrong.


def continued_epochs(
    init: CRFParts, data: TrainingData, total: int, seed: int
) -> Iterator[CRFParts]:
    """Train a copy of `init`, and yield it after each of `total` epochs."""
    features = init.vocabulary.settings
    examples, labels = NumberedCorpus.read(data.documents, data.tagset, features, init.labels)
    crf = _extended(init, examples.word_counts(), labels, data.dictionary)
    share = min(len(examples.gold) / FULL_RATE_WORDS, 1)
    settings = GENTLE._replace(
        rate=share * GENTLE.rate, transition_rate=share * GENTLE.transition_rate
    )
    for epoch, _ in enumerate(fit(crf, examples, settings, total, seed), 1):
        if epoch == total:
            _correct(crf, examples, (1 - share) * LEAD)
        yield crf


def _correct(crf: CRFParts, examples: NumberedCorpus, lead: float) -> None:
    """Train the features that name a word until tagging gives the tags that the corpus gave.

    A rare word that has one state in this corpus is corrected through the features of its form.
    That state must beat the others by `lead`, so that it wins in other sentences too. Any other
    word is corrected only in its context.
    """
    places = np.array([crf.vocabulary.extractor.find(word) for word in examples.spellings])
    is_rare = crf.parameters.tag_dictionary.entries[places] == 0
    is_given = examples.certainties == 1
    pairs = np.unique(np.column_stack([examples.types, examples.gold])[is_given], axis=0)
    by_form = (is_rare & (np.bincount(pairs[:, 0], minlength=len(places)) == 1))[examples.types]
    by_form &= is_given
    document = Document(np.array(examples.spellings, object)[examples.types], examples.offsets)
    trainer = CRFTrainer(crf, examples, CORRECTING, 0)
    for done in range(MOST_ROUNDS):
        by_form &= done < MOST_ROUNDS // 2  # Weights are bounded, so the form may not be enough.
        is_mistagged = _best_path(crf, document, examples, lead * by_form) != examples.gold
        is_mistagged &= is_given
        if not is_mistagged.any():
            break
        trainer.correct(is_mistagged, by_form)


def _best_path(
    crf: CRFParts, document: Document, examples: NumberedCorpus, handicaps: NDArray[np.floating]
) -> Indices:
    """The states that tagging would choose if each gold state lost its handicap from its score."""
    cache = ScoreCache(crf.vocabulary.extractor, crf.parameters.compiled(crf.labels))
    size, offsets, widths, states, scores = cache.trellis(document).arrays()
    is_gold = states == examples.gold.repeat(widths)
    scores = scores - is_gold * handicaps.repeat(widths)
    trellis = lattice.Trellis.of_candidates(size, widths, states, scores, np.diff(offsets))
    transitions = lattice.Transitions.of_rows(crf.parameters.transitions)
    return lattice.viterbi(transitions, trellis).states


def _extended(
    init: CRFParts, words: WordCounts, labels: Labels, dictionary: Dictionary
) -> CRFParts:
    """Make room for new words and states. Old words keep the classes that the weights expect."""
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
    return CRFParts(labels, vocabulary, parameters)
