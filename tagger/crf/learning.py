# mypy: disable-error-code="attr-defined, index, misc, no-any-return, operator"
# mypy: disable-error-code="untyped-decorator, valid-type"
"""Kernel: one step of learning. It is AdaGrad on a small batch, with feature dropout.

The gradient of the negative log likelihood, for a feature and a tag, is the tag's probability
minus 1 if it is gold. For a transition it is the expected uses minus the gold ones.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import sqrt
from cython.cimports.tagger.crf.weights import (
    MOST_SLOTS,
    MOST_TAGS,
    Token,
    Type,
    Weights,
    Window,
    move,
    present,
    states_of,
    type_size,
)
from cython.cimports.tagger.lattice.forward_backward import sum_paths
from cython.cimports.tagger.lattice.transitions import Transitions
from cython.cimports.tagger.lattice.trellis import Candidates, Trellis, address, new_trellis
from cython.cimports.tagger.words.features import Word

Index = cython.typedef(cython.Py_ssize_t)
Types = cython.typedef(cython.pointer[cython.pointer[cython.const[Type]]])
Exact = cython.struct(weight=cython.float, squares=cython.float)  # unrounded; AdaGrad's sum
Example = cython.struct(  # a word of the batch, with the features that escaped the dropout
    gold=cython.int, own_count=cython.int, own_slots=cython.int[MOST_SLOTS]
)


@cython.final
@cython.cclass
class Learner:
    """Improves a CRF's parameters in place."""

    settings: Any
    model: Weights
    chain: Transitions
    own_features: cython.int
    threshold: cython.int  # a feature is dropped if its random byte is below this
    described: Any
    words: cython.pointer[Word]  # by type
    types: cython.const[cython.int][::1]
    gold: cython.const[cython.int][::1]
    offsets: cython.const[cython.longlong][::1]

    weights: cython.schar[::1]
    exact = cython.declare(object, visibility="readonly")
    exact_weights: cython.pointer[Exact]
    transitions: cython.float[::1]
    transition_squares: cython.float[::1]
    uses: cython.double[::1]  # the gradient of the transitions
    gradient: cython.float[::1]  # of one word, by tag
    chosen: cython.int[::1]

    memory: Any  # owns the batch at hand: the next four, with an item for each word
    capacity: Index
    examples: cython.pointer[Example]
    tokens: cython.pointer[Token]
    batch_types: Types
    records: cython.p_char

    def __init__(self, learnt: Any, examples: Any, settings: Any) -> None:
        labels, vocabulary, parameters = learnt
        spellings, self.types, self.gold, self.offsets = examples
        self.settings, self.threshold = settings, round(256 * settings.dropout)
        self.model, self.own_features = parameters.compiled(labels), vocabulary.rules.features
        self.described = vocabulary.describer.describe_all(spellings, [False] * len(spellings))
        self.words = cython.cast(cython.pointer[Word], address(self.described))
        self.weights, self.transitions = parameters.weights, parameters.transitions.ravel()
        self.chain = Transitions.of_rows(parameters.transitions)
        self.exact = np.full((len(self.weights), 2), settings.damping, np.float32)
        self.exact[:, 0] = parameters.weights * np.float32(parameters.step)
        self.exact_weights = cython.cast(cython.pointer[Exact], address(self.exact))
        self.transition_squares = np.full_like(self.transitions, settings.damping)
        self.uses = np.zeros(len(self.transitions))
        self.gradient = np.zeros(MOST_TAGS, np.float32)
        self.chosen = np.empty(len(labels) + 1, np.int32)

    def step(self, sentences: list[int], pace: float, random: Any) -> None:
        """Learn from some sentences at `pace` times the full rate."""
        count: Index = 0
        sentence: Index
        for sentence in sentences:
            count += self.offsets[sentence + 1] - self.offsets[sentence]
        self.make_room(count)
        draws: bytes = random.bytes(count * (self.own_features + self.model.template_count))
        trellis: Trellis = self.score(sentences, count, draws)
        chances = np.empty(count * (self.model.pruning.most_candidates + 1))
        cell: cython.p_double = cython.cast(cython.p_double, address(chances))
        sum_paths(self.chain, trellis, 1, cython.NULL, cell, cython.address(self.uses[0]))

        self.update_transitions(trellis, pace * self.settings.transition_rate)
        rate: cython.float = pace * self.settings.rate
        negligible: cython.float = self.settings.negligible
        at: Index
        for at in range(count):
            if trellis.columns[at].width > 1:
                self.update_weights(at, cell, rate, negligible)
            cell += trellis.columns[at].width

    @cython.cfunc
    def make_room(self, count: Index) -> cython.void:
        if count <= self.capacity:
            return
        size: Index = cython.sizeof(Example) + cython.sizeof(Token) + cython.sizeof(Types)
        size += type_size(self.model.pruning.most_candidates + 1)
        self.memory = np.empty(count * size, np.uint8)
        self.capacity = count
        self.tokens = cython.cast(cython.pointer[Token], address(self.memory))
        self.batch_types = cython.cast(Types, self.tokens + count)
        self.examples = cython.cast(cython.pointer[Example], self.batch_types + count)
        self.records = cython.cast(cython.p_char, self.examples + count)

    @cython.cfunc
    def score(self, sentences: list[int], count: Index, draws: cython.p_const_uchar) -> Trellis:
        """The batch's trellis, with the margin added to every wrong state."""
        model: Weights = self.model
        cells: Index = count * (model.pruning.most_candidates + 1)
        trellis: Trellis = new_trellis(model.size, len(sentences), count, cells)
        stride: Index = self.own_features + model.template_count
        scores: cython.p_double = trellis.scores
        window = cython.declare(Window)
        first: Index = 0
        number: Index
        at: Index
        for number in range(len(sentences)):
            sentence: Index = sentences[number]
            start: Index = self.offsets[sentence]
            length: Index = self.offsets[sentence + 1] - start
            trellis.offsets[number] = first
            for at in range(length):
                self.describe(first + at, start + at, draws + (first + at) * stride)
            for at in range(first, first + length):
                move(cython.address(window), self.batch_types + first, at - first, length)
                token: cython.pointer[Token] = self.tokens + at
                model.begin(token, self.batch_types[at], scores)
                if token.type.width > 1:
                    model.context_slots(
                        cython.address(window), 0, model.template_count, token.slots
                    )
                    token.count = self.drop(
                        token.slots, model.template_count, draws + at * stride + self.own_features
                    )
                trellis.columns[at] = Candidates(token.type.width, states_of(token.type), scores)
                scores += token.type.width
            model.add_context(self.tokens + first, length)
            first += length
        trellis.offsets[len(sentences)] = count

        margin: cython.double = self.settings.margin
        for at in range(count):
            column: Candidates = trellis.columns[at]
            for number in range(column.width):
                is_wrong: cython.bint = column.states[number] != self.examples[at].gold
                self.tokens[at].scores[number] += margin * is_wrong
        return trellis

    @cython.cfunc
    @cython.exceptval(check=False)
    def describe(self, at: Index, position: Index, draws: cython.p_const_uchar) -> cython.void:
        """Weights and dropout differ each time, so each word of a batch is a type of its own."""
        row = cython.declare(cython.short[MOST_TAGS])
        word: cython.pointer[Word] = self.words + self.types[position]
        example: cython.pointer[Example] = self.examples + at
        chosen: cython.p_int = cython.address(self.chosen[0])
        example.gold = self.gold[position]
        self.model.own_slots(word, example.own_slots)
        example.own_count = self.drop(example.own_slots, self.own_features, draws)
        self.model.add_rows(example.own_slots, example.own_count, self.model.last_tag, row)
        width: cython.int = _including(
            example.gold, chosen, self.model.shortlist(word, row, chosen)
        )
        size: Index = type_size(self.model.pruning.most_candidates + 1)
        type = cython.cast(cython.pointer[Type], self.records + at * size)
        self.model.fill(type, word, row, chosen, width)
        self.batch_types[at] = type

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def drop(
        self, slots: cython.p_int, count: cython.int, draws: cython.p_const_uchar
    ) -> cython.int:
        at: cython.int
        for at in range(count):
            slots[at] |= -cython.cast(cython.int, draws[at] < self.threshold)
        return present(slots, count)

    @cython.cfunc
    def update_transitions(self, trellis: Trellis, rate: cython.float) -> cython.void:
        boundary: Index = self.model.size
        sequence: Index
        at: Index
        for sequence in range(trellis.sequences):
            last: Index = boundary
            for at in range(trellis.offsets[sequence], trellis.offsets[sequence + 1]):
                self.uses[last * (boundary + 1) + self.examples[at].gold] -= 1
                last = self.examples[at].gold
            self.uses[last * (boundary + 1) + boundary] -= 1
        for at in range(self.uses.shape[0]):
            if self.uses[at]:
                slope: cython.float = self.uses[at]
                self.uses[at] = 0
                self.transition_squares[at] += slope * slope
                self.transitions[at] -= rate * slope / sqrt(self.transition_squares[at])
                self.chain.set_score(at, self.transitions[at])

    @cython.cfunc
    @cython.exceptval(check=False)
    def update_weights(
        self, at: Index, chances: cython.p_double, rate: cython.float, negligible: cython.float
    ) -> cython.void:
        """Move the weights of one word's features towards its gold tags."""
        example: cython.pointer[Example] = self.examples + at
        token: cython.pointer[Token] = self.tokens + at
        states: cython.p_int = states_of(token.type)
        columns: cython.int = self.model.columns
        cell: cython.int
        column: cython.int
        for cell in range(token.type.width):
            for column in range(columns):
                tag: cython.int = self.model.tags[states[cell] * columns + column]
                self.gradient[tag] += chances[cell] - (states[cell] == example.gold)
        for cell in range(token.type.width):
            for column in range(columns):
                tag = self.model.tags[states[cell] * columns + column]
                slope: cython.float = self.gradient[tag]
                self.gradient[tag] = 0
                if abs(slope) > negligible:
                    self.descend(example.own_slots, example.own_count, tag, slope, rate)
                    self.descend(token.slots, token.count, tag, slope, rate)

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def descend(
        self,
        slots: cython.p_int,
        count: cython.int,
        tag: cython.int,
        slope: cython.float,
        rate: cython.float,
    ) -> cython.void:
        step: cython.float = self.model.step
        feature: cython.int
        for feature in range(count):
            exact: cython.pointer[Exact] = self.exact_weights + slots[feature] + tag
            exact.squares += slope * slope
            weight: cython.float = exact.weight - rate * slope / sqrt(exact.squares)
            exact.weight = weight = min(max(weight, -127 * step), 127 * step)
            self.weights[slots[feature] + tag] = (
                cython.cast(cython.int, weight / step + 128.5) - 128
            )


@cython.cfunc
@cython.exceptval(check=False)
def _including(state: cython.int, states: cython.p_int, count: cython.int) -> cython.int:
    """Put a state in its place among rising ones, unless it is there, and return their count."""
    place: cython.int = 0
    while place < count and states[place] < state:
        place += 1
    if place < count and states[place] == state:
        return count
    at: cython.int
    for at in range(count, place, -1):
        states[at] = states[at - 1]
    states[place] = state
    return count + 1
