"""From counts to an HMM, and from an HMM and more counts to a larger one."""

from tagger.document import TAGSETS
from tagger.errors import InputError
from tagger.hmm.counts import BOUNDARY, Counts, Tables, word_counts
from tagger.hmm.parameters import Backoff, HMMOptions, HMMParts
from tagger.hmm.unknown import UnknownWordModel
from tagger.hmm.unknown_training import RareWords, Regression
from tagger.labels import Labels, name_tags
from tagger.words.dictionary import Dictionary
from tagger.words.vocabulary import FeatureSettings, Vocabulary, WordCounts


def trained(
    counts: Counts,
    tagset: str | None,
    options: HMMOptions,
    dictionary: Dictionary,
    init: HMMParts | None,
) -> HMMParts:
    """Make a model of some counts and those of any `init`, whose states keep their numbers."""
    if init and counts.emissions:  # A corpus of lemmas alone has no tags to count.
        [named, *_] = name_tags(counts.tags(), tagset).values()
        if named.keys() != set(init.labels.tagsets):
            raise InputError(
                f"the counts have {' and '.join(named)} tags, but the model to continue from has "
                f"{' and '.join(init.labels.tagsets)}. Give the sentences in place of their counts."
            )
    if init:
        counts = counts + _transition_counts(init)
    labels, states = Labels.learn(counts.tags(), tagset, init.labels if init else None)
    new_words = words = word_counts(counts.emissions, states)
    openings = word_counts(counts.openings, states)
    if init:
        old = _word_counts(init)
        words = old.plus(words)
        if len(init.tables.opening_counts):
            openings = old._replace(counts=init.tables.opening_counts).plus(openings)
    tables = Tables.of(counts, words, openings, states)

    guesses = options.unknown == "model"
    if guesses and init and len(init.unknown.keys) and not _can_fit_again(init):
        vocabulary = init.vocabulary.extended(new_words, dictionary)
        regression = Regression.widened(init.unknown, len(labels))
    else:
        settings = FeatureSettings(mark_states=words.mark_states() if guesses else ())
        classes = words.classes(labels, (), frequent=1)
        spellings = () if init and not init.vocabulary.words else words.words
        vocabulary = Vocabulary.of(words.keys, classes, spellings, settings)
        if guesses:
            vocabulary = vocabulary.with_dictionary(dictionary, words, labels)
            rare = RareWords.of(words, tables.opening_counts, vocabulary, len(labels))
            regression = Regression.fit(rare, len(labels))
        else:  # Dividing by the tag counts then leaves every tag the same score.
            regression = Regression.constant(tables.tag_counts())
    is_refined = guesses and options.smoothing == "backoff"
    backoff = Backoff() if is_refined else Backoff(largest_loan=0, most_ties=64)
    return HMMParts(
        labels, vocabulary, tables, UnknownWordModel(*regression, backoff), options, backoff
    )


def _can_fit_again(hmm: HMMParts) -> bool:
    """Whether a model holds all that its unknown-word model was fitted to. Older files do not."""
    return bool(hmm.vocabulary.words and len(hmm.tables.opening_counts))


def _transition_counts(hmm: HMMParts) -> Counts:
    absent = [None] * len(hmm.labels)
    columns = [hmm.labels.columns.get(name, absent) for name in TAGSETS]
    labels = [*zip(*columns, strict=True), BOUNDARY]
    counts, (trigrams, totals, *_) = Counts(), hmm.tables
    for trigram, total in zip(trigrams.tolist(), totals.tolist(), strict=True):
        counts.transitions[tuple(labels[state] for state in trigram)] = total
    return counts


def _word_counts(hmm: HMMParts) -> WordCounts:
    """A word is spelt "" if the model was saved with only its key."""
    keys, tables = hmm.vocabulary.keys, hmm.tables
    words = hmm.vocabulary.words or [""] * len(keys)
    return WordCounts(words, keys, tables.word_bounds, tables.word_states, tables.word_counts)
