"""The HMM as a scorer: P(tags, words) is a product of transitions and emissions."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple, Self

import numpy as np

from tagger.document import Document
from tagger.errors import InputError
from tagger.hmm import smoothing
from tagger.hmm.counts import Counts, Tables, word_counts
from tagger.hmm.emissions import EmissionCache
from tagger.hmm.unknown import UnknownWordModel
from tagger.hmm.unknown_training import RareWords, Regression
from tagger.labels import Labels
from tagger.lattice import Transitions
from tagger.storage.part import Part, joined, require
from tagger.training_data import TrainingData
from tagger.words.cache import openings
from tagger.words.dictionary import Dictionary
from tagger.words.features import ALL_NAMES, FIRST_SPELLING
from tagger.words.terms import Term, feature_name
from tagger.words.vocabulary import NO_DICTIONARY, FeatureSettings, Vocabulary

# Chosen on dev splits.
TEMPERATURE = 1.3
# Sparse counts make a model too sure, so this times the share of trigrams seen once is added.
TEMPERATURE_RISE = 1.2


class Options(NamedTuple):
    """How counts become probabilities."""

    order: int = 2
    smoothing: str = "backoff"
    alpha: float = 1.0
    unknown: str = "model"

    @classmethod
    def checked(cls, **given: Any) -> Self:
        """Fill in the defaults. The textbook Laplace model is of order 1."""
        if given.get("smoothing") == "laplace":
            given.setdefault("order", 1)
        order, method, alpha, unknown = cls(**given)
        for name, value, choices in (
            ("order", order, (1, 2)),
            ("smoothing", method, ("backoff", "laplace")),
            ("unknown", unknown, ("model", "uniform")),
        ):
            if value not in choices:
                raise InputError(f"{name} is {value!r}. Choose {choices[0]!r} or {choices[1]!r}.")
        if not isinstance(alpha, int | float | np.number) or not 1e-100 <= alpha <= 1e100:
            raise InputError(f"alpha is {alpha!r}. Give a number above 0, such as 1 or 0.01.")
        return cls(int(order), method, float(alpha), unknown)


class Backoff(NamedTuple):
    """The constants of the default smoothing, chosen on dev splits. A model saves its own."""

    trigram_weight: float = 6.0
    """How much trigrams lean on bigrams (see smoothing.py). Witten and Bell's own value is 1."""
    pseudo_count: float = 0.5
    """What a word's spelling adds to its counts, over all its tags together."""
    least_share: float = 0.015
    """A candidate has this share of the likeliest state's mass, or was seen with the word."""
    least_seen_share: float = 0.002
    """Even a state that was seen with the word needs this share."""
    most_guesses: int = 12
    """The spelling suggests so many states at most."""
    narrowing: float = 0.85
    """While it suggests more, the margin of their logits is multiplied by this."""
    most_ties: int = 16
    """If it cannot tell more states apart, the commonest so many are candidates."""
    largest_loan: float = 20.0
    """The counts of `are`, scaled down to this total, go to `ARE` and to an opening `Are`."""


class HMMScorer:
    """Candidates are scored by their emissions, and the steps between them by the transitions."""

    OPTIONS = Options._fields

    def __init__(
        self,
        labels: Labels,
        vocabulary: Vocabulary,
        tables: Tables,
        unknown: UnknownWordModel,
        options: Options,
        backoff: Backoff,
    ) -> None:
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
        cls, data: TrainingData, counts: Counts | None = None, **given: Any
    ) -> Iterator[Self]:
        """Count the documents, on top of any `counts` that were made elsewhere."""
        options = Options.checked(**given)
        counts = counts or Counts()
        for document in data.documents:
            counts.count(document)
        labels, states = Labels.learn(counts.tags(), data.tagset or counts.tagset)
        words = word_counts(counts.emissions, states)
        tables = Tables.of(counts, words, states)
        settings = FeatureSettings(
            mark_states=words.mark_states() if options.unknown == "model" else ()
        )
        classes = words.classes(labels, (), frequent=1)
        vocabulary = Vocabulary.of(words.keys, classes, words.words, settings)
        if options.unknown == "model":
            vocabulary = vocabulary.with_dictionary(data.dictionary, words, labels)
            first_words = word_counts(counts.openings, states)
            rare = RareWords.of(words, first_words, vocabulary, len(labels))
            regression = Regression.fit(rare, len(labels))
        else:  # dividing by the tag counts then leaves every tag the same score
            regression = Regression.constant(tables.tag_counts())
        is_refined = options.smoothing == "backoff" and options.unknown == "model"
        backoff = Backoff() if is_refined else Backoff(largest_loan=0, most_ties=64)
        unknown = UnknownWordModel(*regression, backoff)
        yield cls(labels, vocabulary, tables, unknown, options, backoff)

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
        return cls(
            labels,
            vocabulary,
            Tables.load(part, len(vocabulary.keys), len(labels)),
            UnknownWordModel.load(part, len(labels), backoff),
            Options.checked(**part.fields["options"]),
            backoff,
        )
