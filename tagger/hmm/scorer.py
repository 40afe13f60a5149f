"""The HMM as a scorer: P(tags, words) is a product of transitions and emissions."""

import math
from collections.abc import Iterator
from typing import Any, ClassVar, Self

import numpy as np

from tagger.document import Document
from tagger.hmm import smoothing
from tagger.hmm.counts import Counts, Tables
from tagger.hmm.emissions import EmissionCache
from tagger.hmm.parameters import Backoff, HMMOptions, HMMParts
from tagger.hmm.unknown import UnknownWordModel
from tagger.labels import Labels
from tagger.lattice import Transitions
from tagger.storage.part import Part, joined, require
from tagger.training_data import TrainingData
from tagger.words.cache import openings
from tagger.words.dictionary import Dictionary
from tagger.words.features import ALL_NAMES, FIRST_SPELLING
from tagger.words.terms import Term, feature_name
from tagger.words.vocabulary import NO_DICTIONARY, Vocabulary

# Scores are divided by a temperature to calibrate the probabilities. Chosen on dev splits.
TEMPERATURE = 1.3
# Sparse counts make a model too sure, so this times the share of trigrams seen once is added.
TEMPERATURE_RISE = 1.2


class HMMScorer:
    """Candidates are scored by their emissions, and the steps between them by the transitions."""

    OPTIONS: ClassVar[tuple[str, ...]] = (*HMMOptions._fields, "init")

    def __init__(self, hmm: HMMParts) -> None:
        labels, vocabulary, tables, unknown, options, backoff = self.hmm = hmm
        self.labels, self.vocabulary, self.tables = labels, vocabulary, tables
        self.unknown, self.options, self.backoff = unknown, options, backoff
        is_laplace, alpha = options.smoothing == "laplace", options.alpha

        if options.order == 1:
            bigrams = smoothing.bigram_transitions(tables, alpha)
            self.transitions = Transitions.of_rows(np.log(bigrams))
        else:
            weight = None if is_laplace else backoff.trigram_weight
            self.transitions = smoothing.trigram_transitions(tables, alpha, weight)

        laplace = smoothing.laplace_emissions(tables, alpha) if is_laplace else None
        self.emissions = EmissionCache(
            vocabulary.extractor, tables, unknown, backoff, laplace, options.unknown == "model"
        )
        self.trellis, self.knows = self.emissions.trellis, vocabulary.knows

    @classmethod
    def train(
        cls,
        data: TrainingData,
        counts: Counts | None = None,
        init: Self | None = None,
        **given: Any,
    ) -> Iterator[Self]:
        """Count the documents, on top of any `counts` and of those that `init` holds."""
        from tagger.hmm.training import trained  # Tagging starts sooner without it.

        options = HMMOptions.checked(**(init.options._asdict() if init else {}) | given)
        counts = counts or Counts()
        for document in data.documents:
            counts.count(_without_guessed_sentences(document) if init else document)
        tagset = data.tagset or counts.tagset
        yield cls(trained(counts, tagset, options, data.dictionary, init.hmm if init else None))

    def temperature(self, words: int) -> float:
        if self.options.smoothing == "laplace":  # the textbook model keeps its own probabilities
            return 1.0
        counts = self.tables.trigram_counts
        return TEMPERATURE + TEMPERATURE_RISE * float(np.count_nonzero(counts == 1) / counts.sum())

    def terms(self, sentence: Document, position: int, state: int) -> list[Term]:
        word, opens = sentence.forms[position], position in openings(sentence)
        count, total = self.counts_of(word).get(state, 0), self.tables.tag_counts()[state]
        if self.uses_laplace(word):
            probability = smoothing.laplace(
                count, total, len(self.vocabulary.keys), self.options.alpha
            )
            return [
                Term(f"{count} of the tag's {total:.0f} words, smoothed", math.log(probability))
            ]
        guessed, borrowed = (part[state] for part in self.emissions.pseudo_counts(word, opens))
        if not guessed + borrowed + count:  # only a lexicon makes such a state a candidate
            guessed = self.emissions.pseudo_counts(word, opens, (state,))[0][state]
        tag_term = Term(f"divided by the tag's count, {total:.0f}", -math.log(total))
        if count or borrowed:
            name = f"a count of {count}, plus {guessed:.2g} for its spelling"
            name += f" and {borrowed:.2g} for its other case" * bool(borrowed)
            return [Term(name, math.log(count + guessed + borrowed)), tag_term]

        extractor = self.vocabulary.extractor
        [features] = extractor.extract_all([extractor.spelling(word)], [opens])
        terms = [
            Term(feature_name(name, word), weight)
            for name, key in zip(
                ALL_NAMES[FIRST_SPELLING:], features[FIRST_SPELLING:], strict=False
            )
            if (weight := self.unknown.weight(key, state))
        ]
        rest = math.log(guessed) - sum(term.score for term in terms)
        return [*terms, Term("the tag's bias, less the share of other tags", rest), tag_term]

    def counts_of(self, word: str) -> dict[int, int]:
        """How often a word was seen in each state."""
        extractor, tables = self.vocabulary.extractor, self.tables
        place = extractor.find(extractor.spelling(word))
        cells = range(*tables.word_bounds[place : place + 2]) if place >= 0 else ()
        return {int(tables.word_states[cell]): int(tables.word_counts[cell]) for cell in cells}

    def uses_laplace(self, word: str) -> bool:
        """Whether a word's emissions are the textbook's."""
        guesses = self.options.unknown == "model" and not self.counts_of(word)
        return self.options.smoothing == "laplace" and not guesses

    def saved(self) -> Part:
        own = Part({"options": self.options._asdict(), "backoff": self.backoff._asdict()})
        return joined(own, self.vocabulary.saved(), self.tables.saved(), self.unknown.saved())

    @classmethod
    def load(cls, part: Part, labels: Labels, dictionary: Dictionary = NO_DICTIONARY) -> Self:
        part.expect("HMM", 1)
        vocabulary, backoff = (
            Vocabulary.load(part, len(labels), dictionary),
            Backoff(**part.fields["backoff"]),
        )
        shares = backoff.least_share, backoff.least_seen_share, backoff.narrowing
        require(all(1e-9 < share < 0.99 for share in shares), "a share is out of range")
        require(all(0 <= value < 1e9 for value in backoff), "a constant is out of range")
        require(min(backoff.pseudo_count, backoff.trigram_weight) > 1e-9, "a weight is zero")
        require(backoff.most_ties >= 1, "no candidate is allowed")
        tables = Tables.load(part, len(vocabulary.keys), len(labels))
        unknown = UnknownWordModel.load(part, len(labels), backoff)
        options = HMMOptions.checked(**part.fields["options"])
        return cls(HMMParts(labels, vocabulary, tables, unknown, options, backoff))


def _without_guessed_sentences(document: Document) -> Document:
    """Leave out sentences with no given tag, since a model's own guesses teach it nothing."""
    if document.probabilities is None:
        return document
    given = np.flatnonzero(np.array(document.probabilities) == 1)
    return document.take_sentences(np.unique(document.offsets.searchsorted(given, "right") - 1))
