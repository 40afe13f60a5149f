# mypy: disable-error-code="attr-defined, has-type, index, misc, no-any-return, operator"
# mypy: disable-error-code="untyped-decorator, valid-type"
"""Kernel: the CRF's scores for each word in its context, in training and in tagging alike.

    score(word, state) = step × (bias[state] + the weights of the word's features for its tags)

Each feature has a row of weights, with a column for each tag. Its *slot* is where that row begins
(see learn/weights.py). A state has one tag in each tag set, so states that share a tag also share
its weights.

A word's *own features* need no context (words/features.py). Their sums choose its candidate states,
and are kept in a `WordType`. An `Occurrence` is that word in one sentence. Its *context features*
come from the templates (templates.py), and are added for those candidates only.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.tagger.crf.scoring import (
    ATTRIBUTES,
    AUXILIARY_BEFORE,
    BEFORE_ADVERBS,
    BEFORE_NOMINALS,
    MOST_SLOTS,
    MOST_TAGS,
    PLACES,
    REACH,
    SENTENCE,
    VERB_AFTER,
    VERB_BEFORE,
    Input,
    Occurrence,
    Window,
    WordType,
)
from cython.cimports.tagger.hashing import Key, mix
from cython.cimports.tagger.lattice.trellis import Candidates, Trellis, address
from cython.cimports.tagger.learn.templates import MOST_INPUTS
from cython.cimports.tagger.learn.weights import HashedWeights
from cython.cimports.tagger.words.features import (
    IS_ADVERB,
    IS_AUXILIARY,
    IS_LONG_LOWER,
    IS_LOWER,
    IS_NOMINAL,
    IS_TITLE,
    IS_UPPER,
    IS_VERB,
    WordFeatures,
)

from tagger.crf import templates

Index = cython.typedef(cython.Py_ssize_t)
Int = cython.typedef(cython.int)
WordFeaturesPtr = cython.typedef(cython.pointer[cython.const[WordFeatures]])
Type = cython.typedef(cython.pointer[cython.const[WordType]])
Types = cython.typedef(cython.pointer[cython.pointer[cython.const[WordType]]])
Windows = cython.typedef(cython.pointer[cython.const[Window]])

OUTSIDE = cython.declare(WordType)  # what lies beyond the ends of a sentence
OUTSIDE.attributes = [1, 1, 1, 1, 1, 1, 1, 1]


class StateScorer:
    """A CRF's parameters as C arrays, and the steps from a word's features to its scores."""

    def __init__(self, parameters: Any, tags: Any) -> None:
        """`tags` is `Labels.tag_numbers`."""
        self.size, self.columns = tags.shape
        self.last_tag, self.step = tags.max(), parameters.step
        self.weights = HashedWeights(
            parameters.weights, self.last_tag + 1, parameters.slots(), step=parameters.step
        )
        self.templates = templates.compiled(parameters.templates)
        for number, (attribute, place) in enumerate(self.templates.inputs):
            self.inputs[number] = Input(attribute, templates.PLACES.index(place))
        self.attribute_features = templates.ATTRIBUTE_FEATURES
        self.pruning = parameters.pruning._asdict()
        self.pruning.first_templates = min(self.pruning.first_templates, self.templates.count)

        all_states, listed = np.arange(self.size, dtype=np.int32), parameters.tag_dictionary
        self.owner = parameters, tags, all_states
        self.tags = cython.cast(cython.p_int, address(tags))
        self.all_states = cython.cast(cython.p_int, address(all_states))
        self.biases = cython.cast(cython.p_int, address(parameters.biases))
        self.entries = cython.cast(cython.p_int, address(listed.entries))
        self.entry_bounds = cython.cast(cython.p_longlong, address(listed.bounds))
        self.entry_states = cython.cast(cython.p_int, address(listed.states))

    def own_slots(self, word: WordFeaturesPtr, slots: cython.p_int) -> int:
        """Write the slots of the features that a word has, and return their count."""
        keys = cython.declare(Key[MOST_SLOTS])
        count: Int = 0
        feature: Index
        for feature in range(word.count):
            keys[count] = word.features[feature]
            count += word.features[feature] != 0
        self.weights.locate(keys, count, self.last_tag, slots)
        return count

    def state_sum(self, row: cython.p_const_short, state: Int) -> int:
        """The sum, in a row of weights, of those for the state's one or two tags."""
        tags: cython.p_const_int = self.tags + state * self.columns
        return row[tags[0]] + (row[tags[1]] if self.columns > 1 else 0)

    def choose_candidates(
        self, word: WordFeaturesPtr, row: cython.p_const_short, chosen: cython.p_int
    ) -> int:
        """Write the best states by `row`, the sum of a word's own features. Return their count."""
        entry: Index = self.entries[word.place] if word.place >= 0 else 0
        count: Int = self.entry_bounds[entry + 1] - self.entry_bounds[entry]
        states: cython.p_const_int = self.entry_states + self.entry_bounds[entry]
        margin: Int = self.pruning.listed_margin
        if not count:
            count, states, margin = self.size, self.all_states, self.pruning.margin

        sums = cython.declare(Int[MOST_TAGS])
        top: Int = -(1 << 30)
        at: Int
        for at in range(count):
            sums[at] = self.biases[states[at]] + self.state_sum(row, states[at])
            top = max(top, sums[at])
        least: Int = top - margin
        count = _keep_at_least(least, sums, states, count, chosen)
        while least < top and count > self.pruning.most_candidates:
            least = min(least + self.pruning.narrowing, top)
            count = _keep_at_least(least, sums, chosen, count, chosen)
        return min(count, self.pruning.most_candidates)

    def fill_type(
        self,
        type: cython.pointer[WordType],
        word: WordFeaturesPtr,
        row: cython.p_const_short,
        chosen: cython.p_const_int,
        width: Int,
    ) -> None:
        """Record a word's attributes, its candidates, and their scores from its own `row`."""
        at: Int
        for at in range(ATTRIBUTES):
            type.attributes[at] = word.features[self.attribute_features[at]] >> 32
        type.roles, type.width, type.last_tag = word.roles, width, 0
        column: Int
        states: cython.p_int = states_of(type)
        for at in range(width):
            states[at] = chosen[at]
            states[width + at] = self.biases[chosen[at]] + self.state_sum(row, chosen[at])
            for column in range(self.columns):
                type.last_tag = max(type.last_tag, self.tags[chosen[at] * self.columns + column])

    def start(self, word: cython.pointer[Occurrence], type: Type, scores: cython.p_double) -> None:
        """Start an occurrence with the scores of its type."""
        word.type, word.scores, word.count = type, scores, 0
        at: Int
        for at in range(type.width):
            scores[at] = states_of(type)[type.width + at] * self.step

    def context_slots(
        self, window: Windows, first: Int, stop: Int, word: cython.pointer[Occurrence]
    ) -> None:
        """Give an occurrence the slots of the templates from `first` up to `stop`."""
        values = cython.declare(Key[MOST_INPUTS])
        keys = cython.declare(Key[MOST_SLOTS])
        number: Index
        for number in range(self.templates.items[stop - 1].needed):
            input: Input = self.inputs[number]
            values[number] = window.around[input.place].attributes[input.attribute]
        self.templates.make_keys(values, first, stop, keys)
        word.count = stop - first
        self.weights.locate(keys, word.count, word.type.last_tag | 15, word.slots)

    def add_context(self, words: cython.pointer[Occurrence], count: Int) -> None:
        """Add the weights at the slots of some occurrences to their scores."""
        row = cython.declare(cython.short[MOST_TAGS])
        at: Int
        index: Int
        for at in range(count):
            word: cython.pointer[Occurrence] = words + at
            states: cython.p_int = states_of(word.type)
            # Frequent tags have low numbers, so this seldom reads far along the rows.
            self.weights.add_rows(word.slots, word.count, 0, word.type.last_tag + 1, row)
            for index in range(word.type.width):
                word.scores[index] += self.state_sum(row, states[index]) * self.step

    def score_in_stages(
        self, words: cython.pointer[Occurrence], windows: Windows, count: Int
    ) -> int:
        """Add the first templates, and the later ones only to the words that are still in doubt.

        The words must have the slots of the first templates. Return how many were in doubt.
        """
        total: Int = self.templates.count
        first: Int = self.pruning.first_templates
        at: Int
        self.add_context(words, count)
        doubtful: Int = 0
        for at in range(count if first < total else 0):
            if not self.has_leader(words + at):
                words[doubtful].type, words[doubtful].scores = words[at].type, words[at].scores
                self.context_slots(windows + at, first, total, words + doubtful)
                doubtful += 1
        self.add_context(words, doubtful)
        return doubtful

    def has_leader(self, word: cython.pointer[cython.const[Occurrence]]) -> bool:
        """Whether one candidate is so far ahead that more context would not change the choice."""
        best: cython.double = word.scores[0]
        second: cython.double = -INFINITY
        at: Int
        for at in range(1, word.type.width):
            second = max(second, min(best, word.scores[at]))
            best = max(best, word.scores[at])
        return best - second >= self.pruning.lead * self.step

    def fill_trellis(self, types: Types, trellis: Trellis) -> None:
        """Give each position its scored candidates.

        Words are scored 32 at a time, so that the waits for their rows of weights overlap.
        """
        window = cython.declare(Window)
        pending = cython.declare(Occurrence[32])
        windows = cython.declare(Window[32])
        held: Int = 0
        first_templates: Int = self.pruning.first_templates
        scores: cython.p_double = trellis.scores
        sequence: Index
        at: Index
        for sequence in range(trellis.sequences):
            first: Index = trellis.offsets[sequence]
            length: Index = trellis.offsets[sequence + 1] - first
            for at in range(length):
                move(cython.address(window), types + first, at, length)
                type: Type = types[first + at]
                trellis.columns[first + at] = Candidates(type.width, states_of(type), scores)
                scores[0] = 0  # for a lone candidate, whose score could not change the path
                if type.width > 1:
                    self.start(pending + held, type, scores)
                    self.context_slots(cython.address(window), 0, first_templates, pending + held)
                    if first_templates < self.templates.count:
                        windows[held] = window
                        windows[held].around[SENTENCE] = cython.address(windows[held].sentence)
                    held += 1
                if held == 32:
                    self.score_in_stages(pending, windows, held)
                    held = 0
                scores += type.width
        self.score_in_stages(pending, windows, held)


def type_size(width: Int) -> Index:
    """The bytes that a `WordType` with `width` candidates takes."""
    return cython.sizeof(WordType) + 2 * width * cython.sizeof(Int)


def states_of(type: Type) -> cython.p_int:
    return cython.cast(cython.p_int, type + 1)


def move(window: cython.pointer[Window], types: Types, at: Index, length: Index) -> None:
    """Centre the window on a word of a sentence. It must visit them all, in order."""
    around: Types = window.around
    outside: Type = cython.address(OUTSIDE)
    place: Index
    if at == 0:
        _start_sentence(window, types, length)
    else:
        last: Type = types[at - 1]
        around[VERB_BEFORE] = last if last.roles & IS_VERB else around[VERB_BEFORE]
        around[AUXILIARY_BEFORE] = last if last.roles & IS_AUXILIARY else around[AUXILIARY_BEFORE]
        around[BEFORE_ADVERBS] = around[BEFORE_ADVERBS] if last.roles & IS_ADVERB else last
        around[BEFORE_NOMINALS] = around[BEFORE_NOMINALS] if last.roles & IS_NOMINAL else last
    for place in range(2 * REACH):
        around[place] = around[place + 1]
    around[2 * REACH] = types[at + REACH] if at + REACH < length else outside
    if window.verb <= at:
        window.verb = at + 1
        while window.verb < length and not types[window.verb].roles & IS_VERB:
            window.verb += 1
        around[VERB_AFTER] = types[window.verb] if window.verb < length else outside


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _start_sentence(window: cython.pointer[Window], types: Types, length: Index) -> cython.void:
    """Put the window just before a sentence, and note which letter cases its words are in."""
    at: Index
    for at in range(PLACES):
        window.around[at] = cython.address(OUTSIDE)
    for at in range(min(REACH, length)):
        window.around[REACH + 1 + at] = types[at]
    window.verb = 0
    cases: Int = 0
    for at in range(1, length):
        cases |= types[at].roles & (IS_LOWER | IS_LONG_LOWER | IS_TITLE | IS_UPPER)
    # A capital on the first word says less than one elsewhere, so that word counts apart.
    style: Key = mix(cases, 1 + (types[0].roles & IS_LOWER))
    for at in range(ATTRIBUTES):
        window.sentence.attributes[at] = style >> 32
    window.around[SENTENCE] = cython.address(window.sentence)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _keep_at_least(
    least: Int, sums: cython.p_int, states: cython.p_const_int, count: Int, kept: cython.p_int
) -> Int:
    """Copy the states whose sums reach `least` to `kept`, pack `sums` to match, and count them."""
    width: Int = 0
    at: Int
    for at in range(count):
        total: Int = sums[at]
        kept[width], sums[width] = states[at], total
        width += total >= least
    return width
