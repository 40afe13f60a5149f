# mypy: disable-error-code="attr-defined, has-type, index, misc, no-any-return, operator"
# mypy: disable-error-code="untyped-decorator, valid-type"
"""Kernel: the CRF's scores for each word in its context, in training and in tagging alike.

    score(word, state) = step × (bias[state] + the weights of the word's features for its tags)

All weights live in one array of bytes. A feature's hash picks a *slot* in it, and the bytes from
there on are that feature's weights, one for each tag. Rows overlap, but few tags matter to most
features, so the overlap costs little and there is no index to store or search.

A word's own features are summed once for its `Type`, and pick its candidates. The context features
of each `Token` are then added for those candidates only. Most words are settled by the first few
templates, so in tagging a model may keep the others for the words that are not.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.tagger.crf.weights import (
    ATTRIBUTES,
    AUXILIARY_BEFORE,
    BEFORE_ADVERBS,
    BEFORE_NOMINALS,
    MOST_TAGS,
    PLACES,
    REACH,
    SENTENCE,
    VERB_AFTER,
    VERB_BEFORE,
    Template,
    Token,
    Type,
    Window,
)
from cython.cimports.tagger.hashing import Key, mix, prefetch
from cython.cimports.tagger.lattice.trellis import Candidates, Trellis, address
from cython.cimports.tagger.words.features import (
    FEATURES,
    IS_ADVERB,
    IS_AUXILIARY,
    IS_LONG_LOWER,
    IS_LOWER,
    IS_NOMINAL,
    IS_TITLE,
    IS_UPPER,
    IS_VERB,
    Word,
)

from tagger.crf.templates import ATTRIBUTE_FEATURES

Index = cython.typedef(cython.Py_ssize_t)
Types = cython.typedef(cython.pointer[cython.pointer[cython.const[Type]]])
Windows = cython.typedef(cython.pointer[cython.const[Window]])

OUTSIDE = cython.declare(Type)  # what lies beyond the sentence
OUTSIDE.attributes = [1, 1, 1, 1, 1, 1, 1, 1]


class Weights:
    """A CRF's parameters, as C arrays."""

    def __init__(self, parameters: Any, tags: Any, templates: Any) -> None:
        """`tags` is `Labels.tag_numbers`, and `templates` what `templates.encode` gives."""
        self.size, self.columns = tags.shape
        self.last_tag = tags.max()
        all_states = np.arange(self.size, dtype=np.int32)
        self.owner = parameters, tags, all_states
        self.weights = cython.cast(cython.p_schar, address(parameters.weights))
        self.slots, self.step = parameters.slots(), parameters.step
        self.pruning = parameters.pruning._asdict()
        self.tags = cython.cast(cython.p_int, address(tags))
        self.all_states = cython.cast(cython.p_int, address(all_states))
        self.biases = cython.cast(cython.p_int, address(parameters.biases))
        self.entries = cython.cast(cython.p_int, address(parameters.dictionary.entries))
        self.entry_bounds = cython.cast(cython.p_longlong, address(parameters.dictionary.bounds))
        self.entry_states = cython.cast(cython.p_int, address(parameters.dictionary.states))
        self.attribute_features = ATTRIBUTE_FEATURES
        self.template_count = len(templates)
        for number in range(self.template_count):
            self.templates[number] = templates[number]._asdict()

    def slot(self, key: Key) -> cython.int:
        return ((key >> 32) * self.slots) >> 32

    def total(self, row: cython.p_const_short, state: cython.int) -> cython.int:
        """The sum, in a row of weights, of those for the state's tags."""
        tags: cython.p_const_int = self.tags + state * self.columns
        total: cython.int = row[tags[0]]
        column: cython.int
        for column in range(1, self.columns):
            total += row[tags[column]]
        return total

    def add_rows(
        self,
        slots: cython.p_const_int,
        count: cython.int,
        last_tag: cython.int,
        row: cython.p_short,
    ) -> None:
        """Set `row` to the sum of the rows at `slots`, as far as `last_tag`.

        Frequent tags come first, so that is seldom far. Each block stays in vector registers.
        """
        block = cython.declare(cython.short[16])
        first: Index
        feature: Index
        tag: Index
        for first in range(0, last_tag + 1, 16):
            for tag in range(16):
                block[tag] = 0
            for feature in range(count):
                weights: cython.p_const_schar = self.weights + slots[feature] + first
                for tag in range(16):
                    block[tag] += weights[tag]
            for tag in range(16):
                row[first + tag] = block[tag]

    def own_slots(self, word: cython.pointer[cython.const[Word]], slots: cython.p_int) -> None:
        """Write the slot of each of a word's features, or -1 if it lacks that one."""
        feature: cython.int
        for feature in range(FEATURES):
            slots[feature] = self.slot(word.features[feature]) if word.features[feature] else -1

    def shortlist(
        self,
        word: cython.pointer[cython.const[Word]],
        row: cython.p_const_short,
        chosen: cython.p_int,
    ) -> cython.int:
        """Write the candidates that the `row` of a word's own weights favours, and count them."""
        entry: Index = self.entries[word.place] if word.place >= 0 else 0
        count: cython.int = self.entry_bounds[entry + 1] - self.entry_bounds[entry]
        states: cython.p_const_int = self.entry_states + self.entry_bounds[entry]
        margin: cython.int = self.pruning.listed_margin
        if not count:
            count, states, margin = self.size, self.all_states, self.pruning.margin

        sums: cython.p_int = chosen  # which are read before they are overwritten
        top: cython.int = -(1 << 30)
        at: cython.int
        for at in range(count):
            sums[at] = self.biases[states[at]] + self.total(row, states[at])
            top = max(top, sums[at])
        least: cython.int = top - margin
        while least < top and _count_from(least, sums, count) > self.pruning.most_candidates:
            least = min(least + self.pruning.narrowing, top)
        width: cython.int = 0
        for at in range(count):
            is_chosen: cython.bint = sums[at] >= least
            chosen[width] = states[at]
            width += is_chosen
        return min(width, self.pruning.most_candidates)

    def fill(
        self,
        type: cython.pointer[Type],
        word: cython.pointer[cython.const[Word]],
        row: cython.p_const_short,
        chosen: cython.p_const_int,
        width: cython.int,
    ) -> None:
        """Record a word's attributes, its candidates, and their scores from its own `row`."""
        at: cython.int
        for at in range(ATTRIBUTES):
            type.attributes[at] = word.features[self.attribute_features[at]] >> 32
        type.roles, type.width, type.last_tag = word.roles, width, 0
        column: cython.int
        states: cython.p_int = states_of(type)
        for at in range(width):
            states[at] = chosen[at]
            states[width + at] = self.biases[chosen[at]] + self.total(row, chosen[at])
            for column in range(self.columns):
                type.last_tag = max(type.last_tag, self.tags[chosen[at] * self.columns + column])

    def context_slots(
        self, window: Windows, first: cython.int, stop: cython.int, slots: cython.p_int
    ) -> None:
        """Write the slot of each template from `first` up to `stop`."""
        last_tag: Index = window.around[REACH].last_tag
        number: Index
        part: Index
        for number in range(first, stop):
            template: cython.pointer[Template] = self.templates + number
            key: Key = 0
            for part in range(3):
                value: Key = window.around[template.places[part]].attributes[
                    template.attributes[part]
                ]
                key += value * template.multipliers[part]
            slot: Index = self.slot(key)
            slots[number - first] = slot
            prefetch(self.weights + slot)  # waiting for memory is the main cost
            prefetch(self.weights + slot + (last_tag | 15))

    def begin(
        self,
        token: cython.pointer[Token],
        type: cython.pointer[cython.const[Type]],
        scores: cython.p_double,
    ) -> None:
        """Give a token the scores of its type."""
        token.type, token.scores, token.count = type, scores, 0
        at: cython.int
        for at in range(type.width):
            scores[at] = states_of(type)[type.width + at] * self.step

    def add_context(self, tokens: cython.pointer[Token], count: cython.int) -> None:
        """Add the weights at some tokens' slots to their scores."""
        row = cython.declare(cython.short[MOST_TAGS])
        at: cython.int
        index: cython.int
        for at in range(count):
            token: cython.pointer[Token] = tokens + at
            width: cython.int = token.type.width
            states: cython.p_int = states_of(token.type)
            self.add_rows(token.slots, token.count, token.type.last_tag, row)
            for index in range(width):
                token.scores[index] += self.total(row, states[index]) * self.step

    def score(
        self, tokens: cython.pointer[Token], windows: Windows, count: cython.int
    ) -> cython.int:
        """Add the context of some tokens, and return how many needed the later templates."""
        first: cython.int = min(self.pruning.first_templates, self.template_count)
        at: cython.int
        for at in range(count):
            tokens[at].count = first
            self.context_slots(windows + at, 0, first, tokens[at].slots)
        self.add_context(tokens, count)
        unsure: cython.int = 0
        for at in range(count if first < self.template_count else 0):
            if not self.has_leader(tokens + at):
                token: cython.pointer[Token] = tokens + unsure
                token.type, token.scores = tokens[at].type, tokens[at].scores
                token.count = self.template_count - first
                self.context_slots(windows + at, first, self.template_count, token.slots)
                unsure += 1
        self.add_context(tokens, unsure)
        return unsure

    def has_leader(self, token: cython.pointer[cython.const[Token]]) -> cython.bint:
        best: cython.double = token.scores[0]
        second: cython.double = -INFINITY
        at: cython.int
        for at in range(1, token.type.width):
            second = max(second, min(best, token.scores[at]))
            best = max(best, token.scores[at])
        return best - second >= self.pruning.lead * self.step


def type_size(width: cython.int) -> Index:
    return cython.sizeof(Type) + 2 * width * cython.sizeof(cython.int)


def states_of(type: cython.pointer[cython.const[Type]]) -> cython.p_int:
    return cython.cast(cython.p_int, type + 1)


def present(slots: cython.p_int, count: cython.int) -> cython.int:
    """Move the slots that are not -1 to the front, and count them."""
    kept: cython.int = 0
    at: cython.int
    for at in range(count):
        slots[kept] = slots[at]
        kept += slots[at] >= 0
    return kept


def move(window: cython.pointer[Window], types: Types, at: Index, length: Index) -> None:
    """Centre the window on a word of a sentence. It must visit them all, in order."""
    around: Types = window.around
    outside: cython.pointer[cython.const[Type]] = cython.address(OUTSIDE)
    place: Index
    if at == 0:
        _open(window, types, length)
    else:
        last: cython.pointer[cython.const[Type]] = types[at - 1]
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
def _open(window: cython.pointer[Window], types: Types, length: Index) -> cython.void:
    """Put the window just before a sentence, and note which cases its words are in."""
    at: Index
    for at in range(PLACES):
        window.around[at] = cython.address(OUTSIDE)
    for at in range(min(REACH, length)):
        window.around[REACH + 1 + at] = types[at]
    window.verb = 0
    cases: cython.int = 0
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
def _count_from(least: cython.int, values: cython.p_int, count: cython.int) -> cython.int:
    found: cython.int = 0
    at: cython.int
    for at in range(count):
        found += values[at] >= least
    return found


def fill_trellis(weights: Weights, types: Types, trellis: Trellis) -> None:
    """Give each position its column."""
    window = cython.declare(Window)
    pending = cython.declare(Token[32])
    windows = cython.declare(Window[32])
    held: cython.int = 0
    scores: cython.p_double = trellis.scores
    sequence: Index
    at: Index
    for sequence in range(trellis.sequences):
        first: Index = trellis.offsets[sequence]
        length: Index = trellis.offsets[sequence + 1] - first
        for at in range(length):
            move(cython.address(window), types + first, at, length)
            type: cython.pointer[cython.const[Type]] = types[first + at]
            trellis.columns[first + at] = Candidates(type.width, states_of(type), scores)
            scores[0] = 0  # for a lone candidate, whose score could not change the path
            if type.width > 1:
                weights.begin(pending + held, type, scores)
                windows[held] = window
                windows[held].around[SENTENCE] = cython.address(windows[held].sentence)
                held += 1
            if held == 32:
                weights.score(pending, windows, held)
                held = 0
            scores += type.width
    weights.score(pending, windows, held)
