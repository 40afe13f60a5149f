# mypy: disable-error-code="attr-defined, has-type, index, misc, no-any-return, operator"
# mypy: disable-error-code="untyped-decorator, valid-type"
"""Kernel: the CRF's scores for each word in its context, in training and in tagging alike.

    score(word, state) = step × (bias[state] + the weights of the word's features for its tags)

All weights live in one array of bytes. A feature's hash picks a *slot* in it, and the bytes from
there on are that feature's weights, one for each tag. Rows overlap, but few tags matter to most
features, so the overlap costs little and there is no index to store or search.

A word's own features are summed once for its `Type`, and pick its candidates. The context features
of each `Token` are then added for those candidates only.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.tagger.crf.weights import (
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
    Template,
    Token,
    Type,
    Window,
)
from cython.cimports.tagger.features.cache import Found, Store, TypeCache
from cython.cimports.tagger.features.words import (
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
from cython.cimports.tagger.hashing import Key, mix
from cython.cimports.tagger.lattice.trellis import Column, Trellis, address, new_trellis

from tagger.crf.templates import ATTRIBUTE_FEATURES

Index = cython.typedef(cython.Py_ssize_t)
Types = cython.typedef(cython.pointer[cython.pointer[cython.const[Type]]])

OUTSIDE = cython.declare(Type)  # what lies beyond the sentence
OUTSIDE.attributes = [1, 1, 1, 1, 1, 1, 1, 1]
LONG_WORK = cython.declare(Index, 256)  # words, for which it pays to let other threads run


class Weights:
    """A CRF's parameters, as C arrays."""

    def __init__(self, parameters: Any, tags: Any, templates: Any) -> None:
        """`tags` is `Labels.tag_numbers`, and `templates` what `templates.encode` gives."""
        self.size, self.columns = tags.shape
        reaches = np.maximum.accumulate(tags.max(axis=1))
        all_states = np.arange(self.size, dtype=np.int32)
        self.owner = parameters, tags, reaches, all_states
        self.weights = cython.cast(cython.p_schar, address(parameters.weights))
        self.slots, self.step = parameters.slots(), parameters.step
        self.pruning = parameters.pruning._asdict()
        self.tags = cython.cast(cython.p_int, address(tags))
        self.reaches = cython.cast(cython.p_int, address(reaches))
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
        self, slots: cython.p_const_int, count: cython.int, last: cython.int, row: cython.p_short
    ) -> None:
        """Set `row` to the sum of the rows at `slots`, as far as the states up to `last` need.

        Frequent states come first, so that is seldom far. Each block stays in vector registers.
        """
        block = cython.declare(cython.short[16])
        first: Index
        feature: Index
        tag: Index
        for first in range(0, self.reaches[last] + 1, 16):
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
        type.roles, type.width = word.roles, width
        states: cython.p_int = states_of(type)
        for at in range(width):
            states[at] = chosen[at]
            states[width + at] = self.biases[chosen[at]] + self.total(row, chosen[at])

    def context_slots(
        self, window: cython.pointer[cython.const[Window]], slots: cython.p_int
    ) -> None:
        """Write the slot of each template."""
        number: cython.int
        part: cython.int
        for number in range(self.template_count):
            template: cython.pointer[Template] = self.templates + number
            key: Key = 0
            for part in range(3):
                value: Key = window.around[template.places[part]].attributes[
                    template.attributes[part]
                ]
                key += value * template.multipliers[part]
            slots[number] = self.slot(key)

    def finish(self, tokens: cython.pointer[Token], count: cython.int) -> None:
        """Write the scores of some tokens."""
        row = cython.declare(cython.short[MOST_TAGS])
        at: cython.int
        index: cython.int
        # Waiting for memory is the main cost. Asking for all weights at once overlaps the waits.
        touched: cython.int = 0
        for at in range(count):
            for index in range(tokens[at].count):
                slot: Index = tokens[at].slots[index]
                touched += self.weights[slot] + self.weights[slot + 31]
        self.touched = touched  # never read: it keeps the compiler from dropping that loop
        for at in range(count):
            token: cython.pointer[Token] = tokens + at
            width: cython.int = token.type.width
            states: cython.p_int = states_of(token.type)
            self.add_rows(token.slots, token.count, states[width - 1], row)
            for index in range(width):
                steps: cython.int = states[width + index] + self.total(row, states[index])
                token.scores[index] = steps * self.step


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


@cython.final
@cython.cclass
class ScoreCache(TypeCache):
    """Tagging: a word's record is its `Type`."""

    weights: Weights
    chosen: cython.int[::1]

    def __init__(self, describer: Any, weights: Weights) -> None:
        TypeCache.__init__(self, describer, False)
        self.weights, self.chosen = weights, np.empty(weights.size + 1, np.int32)

    @cython.cfunc
    def record(self, word: cython.pointer[Word], allowed: Any, store: Store) -> cython.p_void:
        slots = cython.declare(cython.int[MOST_SLOTS])
        row = cython.declare(cython.short[MOST_TAGS])
        chosen: cython.p_int = cython.address(self.chosen[0])
        self.weights.own_slots(word, slots)
        self.weights.add_rows(slots, present(slots, FEATURES), self.weights.size - 1, row)
        width: cython.int = 0
        if allowed is None:
            width = self.weights.shortlist(word, row, chosen)
        else:
            for state in allowed:
                chosen[width] = state
                width += 1
        type = cython.cast(cython.pointer[Type], store.allocate(type_size(width)))
        self.weights.fill(type, word, row, chosen, width)
        return type

    def trellis(self, words: list[str], offsets: list[int], allowed: Any = None) -> Trellis:
        found: Found = self.look_up(words, offsets, allowed)
        types: Types = cython.cast(Types, found.records)
        cells: Index = 0
        at: Index
        for at in range(len(words)):
            cells += types[at].width
        trellis: Trellis = new_trellis(self.weights.size, len(offsets) - 1, len(words), cells)
        trellis.owner = found.store
        for at in range(len(offsets)):
            trellis.offsets[at] = offsets[at]
        if len(words) < LONG_WORK:
            _score(self.weights, types, trellis)
        else:
            with cython.nogil:
                _score(self.weights, types, trellis)
        return trellis

    def slots(self, words: list[str], position: Index) -> tuple[list[int], list[int]]:
        """The slots of one word's own features, and of its templates, in a sentence."""
        word = cython.declare(Word)
        window = cython.declare(Window)
        own = cython.declare(cython.int[MOST_SLOTS])
        context = cython.declare(cython.int[MOST_SLOTS])
        spelling = self.describer.spelling(words[position])
        self.describer.describe(spelling, False, cython.address(word))
        self.weights.own_slots(cython.address(word), own)
        found: Found = self.look_up(words, [0, len(words)], None)
        at: Index
        for at in range(position + 1):
            move(cython.address(window), cython.cast(Types, found.records), at, len(words))
        self.weights.context_slots(cython.address(window), context)
        return (
            [own[at] for at in range(FEATURES)],
            [context[at] for at in range(self.weights.template_count)],
        )


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _score(weights: Weights, types: Types, trellis: Trellis) -> cython.void:
    """Give each position its column."""
    window = cython.declare(Window)
    pending = cython.declare(Token[32])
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
            trellis.columns[first + at] = Column(type.width, states_of(type), scores)
            scores[0] = 0  # for a lone candidate, whose score could not change the path
            if type.width > 1:
                token: cython.pointer[Token] = pending + held
                token.type, token.scores, token.count = type, scores, weights.template_count
                weights.context_slots(cython.address(window), token.slots)
                held += 1
                if held == 32:
                    weights.finish(pending, held)
                    held = 0
            scores += type.width
    weights.finish(pending, held)
