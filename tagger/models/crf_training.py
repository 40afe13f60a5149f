"""From corpora to a CRF: its vocabulary and dictionary, and the epochs of learning."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagger import lattice
from tagger.document import TAGSETS, Document
from tagger.errors import InputError
from tagger.lattice.checks import Indices
from tagger.models import _crf_scores, templates
from tagger.models._words import WordTypes
from tagger.models.base import Common
from tagger.models.counts import Counts, Label, Sentences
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
CLASS_COUNT = 6  # a rarer word's own class would give its gold tag away
DICTIONARY_COUNT = 40
DICTIONARY_SHARE = 0.002
SLOTS_PER_WORD = 32
FEWEST_SLOTS, MOST_SLOTS = 1 << 20, 13_000_000
TEMPERATURE = 1.75  # at 2,000 words for each state; the more there are, the larger the scores grow
TEMPERATURE_GROWTH = 0.05
SETTINGS = Settings()
ADAPTING = Settings(rate=0.1, transition_rate=0.03, damping=1.0)

_CONTINUED = "This model continues from one that had these notes: "


class _Corpus(NamedTuple):
    """All training sentences as numbers."""

    counts: Counts
    spellings: list[str]
    """Of each word type."""
    examples: Examples
    """Its `gold` numbers `labels`, until the states are known."""
    labels: list[Label]


def epochs_of(
    corpora: Iterable[Sentences],
    tagset: str | None,
    epochs: int = EPOCHS,
    seed: int = 0,
    init: CRFTagger | None = None,
) -> Iterator[CRFTagger]:
    """Train, and yield the model after each epoch. Only the last one stays as it is."""
    corpus = _read(corpora, tagset)
    if init:
        corpus = _completed(corpus, init)
    counts, spellings, examples, labels = corpus
    states, numbers = counts.states(init.common.states if init else None)
    gold = np.array([numbers[label] for label in labels], np.int32)[examples.gold]
    examples = examples._replace(gold=gold)
    words = WordCounts.of(counts.emissions, numbers)
    options = {"epochs": epochs, "seed": seed}
    info = {"method": CRFTagger.method, "options": options, "corpora": counts.corpora()}
    if init:
        vocabulary, parameters = _continued(init, words, states)
        info["corpora"] = [*init.info["corpora"], *counts.corpora()]
        if notes := init.info.get("notes"):
            info["notes"] = _CONTINUED + notes.removeprefix(_CONTINUED)
        common = init.common._replace(info=info, states=states, vocabulary=vocabulary)
    else:
        vocabulary, parameters = _untrained(words, states)
        temperature = TEMPERATURE * (len(gold) / len(states) / 2000) ** TEMPERATURE_GROWTH
        common = Common(info, states, vocabulary, counts.conventions(), round(temperature, 2))

    described = vocabulary.describer.describe(spellings, bytearray(len(spellings)))
    learner = Learner(parameters, states.parts, described, ADAPTING if init else SETTINGS, seed)
    for epoch in range(epochs):
        batches = learner.batches(examples)
        for number, sentences in enumerate(progress(batches, f"epoch {epoch + 1}", " batches")):
            learner.step(examples.take(sentences), 1 - (epoch + number / len(batches)) / epochs)
        yield CRFTagger(common, parameters)


def _read(corpora: Iterable[Sentences], tagset: str | None) -> _Corpus:
    counts, types = Counts(tagset=tagset), WordTypes(by_opening=False)
    labels: dict[Label, int] = {}
    spellings: list[str] = []
    chunks = []
    for corpus in corpora:
        for batch, given in counts.read(corpus):
            numbers, new, _ = types.number(batch.words, batch.offsets)
            spellings += (normalize(batch.words[at]) for at in new)
            gold = np.array([labels.setdefault(label, len(labels)) for label in given], np.int32)
            chunks.append((numbers, gold, np.diff(batch.offsets)))
    counts.labels()  # refuses an empty corpus
    numbers, gold, lengths = map(np.concatenate, zip(*chunks, strict=True))
    examples = Examples(numbers, gold, np.concatenate([[0], np.cumsum(lengths)]))
    return _Corpus(counts, spellings, examples, list(labels))


def _untrained(words: WordCounts, states: States) -> tuple[Vocabulary, Parameters]:
    totals = words.totals()
    allowed: list[Allowed] = [()] * len(totals)
    for word in np.flatnonzero(totals >= DICTIONARY_COUNT).tolist():
        cells = slice(words.bounds[word], words.bounds[word + 1])
        usual = words.counts[cells] >= DICTIONARY_SHARE * totals[word]  # not a slip of the pen
        allowed[word] = tuple(words.states[cells][usual].tolist())
    slots = min(max(SLOTS_PER_WORD * int(totals.sum()), FEWEST_SLOTS), MOST_SLOTS)
    return Vocabulary(words.keys, words.classes(states, CLASS_SHARES, CLASS_COUNT)), Parameters(
        templates.DEFAULT,
        Dictionary.of(allowed),
        np.zeros(slots + _crf_scores.PADDING, np.int8),
        _biases(np.bincount(words.states, words.counts), states),
        np.zeros((len(states) + 1,) * 2, np.float32),
    )


def _biases(counts: NDArray[Any], states: States) -> Indices:
    """The log of each pair's share of its rarer tag. With one tag set, they are all 0."""
    tag_counts = np.bincount(states.parts.ravel(), np.repeat(counts, len(states.tagsets)))
    shares = counts / tag_counts[states.parts].min(axis=1)
    return np.asarray(np.log(shares) / _crf_scores.STEP, np.int32)


def _continued(init: CRFTagger, words: WordCounts, states: States) -> tuple[Vocabulary, Parameters]:
    """Make room for new words and states. Classes stay, since the weights were fitted to them."""
    known, learnt = init.common.vocabulary, init.parameters
    keys = np.union1d(known.keys, words.keys)
    places = np.searchsorted(keys, known.keys)
    classes = np.zeros(len(keys), np.int32)
    classes[places] = known.classes
    allowed: list[Allowed] = [()] * len(keys)
    for place, entry in zip(places.tolist(), learnt.dictionary.allowed(), strict=True):
        allowed[place] = entry
    owners = np.searchsorted(keys, words.keys)[words.owners()]
    for place, state in zip(owners.tolist(), words.states.tolist(), strict=True):
        if allowed[place]:
            allowed[place] = tuple(sorted({*allowed[place], state}))

    before = [len(init.common.states)] * (len(states) - len(init.common.states))
    transitions = np.insert(np.insert(learnt.transitions, before, 0, axis=0), before, 0, axis=1)
    biases = np.insert(learnt.biases, before, 0)
    parameters = Parameters(
        learnt.templates, Dictionary.of(allowed), learnt.weights.copy(), biases, transitions
    )
    return Vocabulary(keys, classes), parameters


def _completed(corpus: _Corpus, init: CRFTagger) -> _Corpus:
    """Give the corpus the tag sets of `init`, which supplies the one that the corpus lacks."""
    counts, spellings, (types, gold, offsets), labels = corpus
    named, states = counts.labels(), init.common.states
    offered = {
        name: [named[labels[label]][name] for label in gold.tolist()] for name in named[labels[0]]
    }
    shared = [name for name, tags in offered.items() if states.cover(tags, name)]
    if not shared:
        name, tags = next(iter(offered.items()))
        raise InputError(
            f"the corpus has {name} tags such as {' '.join(sorted(set(tags))[:6])}, but the model "
            f"to continue from has {states.tagsets[0]} tags such as {' '.join(init.tags()[-6:])}. "
            "Use a corpus with the model's tags, or train from scratch."
        )
    words = [spellings[number] for number in types.tolist()]
    rows = [{name: offered[name][at] for name in shared} for at in range(len(words))]
    if len(shared) < len(states.tagsets):
        [given] = shared
        valid = {tag: states.matching(tag, given, "") for tag in init.tags(given)}
        allowed = {at: valid[row[given]] for at, row in enumerate(rows) if row[given] in valid}
        trellis = init.scorer.trellis(Document(words, offsets), allowed)
        guesses = [dict(zip(states.tagsets, row, strict=True)) for row in states.rows()]
        path = lattice.viterbi(init.transitions, trellis).states.tolist()
        rows = [guesses[state] | row for state, row in zip(path, rows, strict=True)]

    full: list[Label] = [(row.get(TAGSETS[0]), row.get(TAGSETS[1])) for row in rows]
    numbers = {label: number for number, label in enumerate(dict.fromkeys(full))}
    counts.tagset, counts.emissions = None, Counter(zip(words, full, strict=True))
    examples = Examples(types, np.array([numbers[label] for label in full], np.int32), offsets)
    return _Corpus(counts, spellings, examples, list(numbers))
