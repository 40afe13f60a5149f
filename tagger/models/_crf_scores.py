# mypy: disable-error-code="valid-type, index, operator, attr-defined, misc, arg-type"
# mypy: disable-error-code="untyped-decorator, no-any-return"
"""Kernel: the CRF's scores for each word in its context, in training and in tagging alike.

All weights live in one array of bytes. A feature's hash picks a *slot* in it, and the bytes from
there on are that feature's weights, one for each tag. Rows overlap, but few tags matter to most
features, so the overlap costs little and there is no index to store or search.

A state's score is its bias plus the weights for its tag, or for its two tags, times STEP.
"""

from typing import Any

import cython
import numpy as np

from tagger.tokens import MAX_TAGS

STEP = 1.0 / 32
BLOCK = 16  # rows are added this many tags at a time, so a row's width is a multiple of it
PADDING = 2 * MAX_TAGS + BLOCK  # room for the widest row at the last slot
ATTRIBUTE_COUNT = 6
PLACES = ("-2", "-1", "0", "+1", "+2", "verb-before", "verb-after", "second-verb-before", "last")

# Chosen on dev splits. A word that the dictionary does not restrict takes as candidates the states
# that score within MARGIN steps of its best one.
MARGIN = cython.declare(cython.int, 7 * 32)
MOST_CANDIDATES = cython.declare(cython.int, 20)
VERB_REACH = cython.declare(cython.int, 12)  # words

Index = cython.typedef(cython.Py_ssize_t)
Key = cython.typedef(cython.ulonglong)
Attributes = cython.typedef(cython.pointer[cython.const[cython.uint]])
Types = cython.struct(  # the columns of `Table`, for use without the GIL
    attributes=Attributes,
    rows=cython.pointer[cython.const[cython.short]],
    bounds=cython.pointer[cython.const[cython.longlong]],
    states=cython.p_const_int,
)
STRIDE = cython.declare(Index, ATTRIBUTE_COUNT + 1)  # the attributes, then the verb flag


@cython.final
@cython.cclass
class Table:
    """A growing table of word types, and the scoring of sentences made of them."""

    weights: cython.const[cython.schar][::1]
    size: Key  # slots
    width: Index  # of a row
    parts: cython.const[cython.int][:, ::1]  # (states, tag sets): places in a row
    biases: cython.const[cython.int][::1]  # (states,)
    templates: cython.const[cython.int][:, :, ::1]
    multipliers: cython.const[Key][:, ::1]  # (templates, 3)
    entries: cython.const[cython.int][::1]  # (known words,): each one's entry in the dictionary
    entry_bounds: cython.const[cython.longlong][::1]
    entry_states: cython.const[cython.int][::1]
    nobody: cython.uint[7]  # the attributes of a place outside the sentence

    count: Index
    arrays = cython.declare(tuple, visibility="readonly")  # owns the next five, with room to grow
    attributes: cython.uint[:, ::1]  # (types, STRIDE)
    rows: cython.short[:, ::1]  # (types, width): the weights of the type's own features, added up
    slots: cython.int[:, ::1]  # (types, features): or, while weights change, where those are
    bounds: cython.longlong[::1]  # (types + 1,): into `states`; none means any state
    states: cython.int[::1]

    def __init__(self, parameters: Any, parts: Any, templates: Any, learning: bool) -> None:
        self.weights, self.biases, self.parts = parameters.weights, parameters.biases, parts
        self.width = (parts.max() // BLOCK + 1) * BLOCK
        self.size = self.weights.shape[0] - PADDING
        odd = np.arange(1, 2 * templates[..., 0].size, 2, dtype=np.uint64) ** 9 * 0x9E3779B97F4A7C15
        self.multipliers = odd.reshape(-1, 3) * (templates[..., 0] >= 0)
        self.templates = np.maximum(templates, 0)
        self.entries, self.entry_bounds, self.entry_states = parameters.dictionary
        self.nobody = [1, 1, 1, 1, 1, 1, 0]
        self.adopt(
            (
                np.empty((1, STRIDE), np.uint32),
                np.empty((1, 1 if learning else self.width), np.int16),
                np.empty((1, 0), np.int32),
                np.zeros(2, np.int64),
                np.empty(1, np.int32),
            )
        )

    @cython.cfunc
    def adopt(self, arrays: tuple[Any, ...]) -> cython.void:
        self.attributes, self.rows, self.slots, self.bounds, self.states = self.arrays = arrays

    def add(
        self,
        features: cython.const[Key][:, ::1],
        facts: cython.const[cython.int][:, ::1],
        allowed: list[tuple[int, ...] | None],
    ) -> None:
        """Append word types, as `Describer.describe` gives them."""
        learning: cython.bint = self.rows.shape[1] < self.width
        if self.count + features.shape[0] > self.attributes.shape[0] or not self.count:
            room = 3 * (self.count + features.shape[0]) // 2 + 1024
            shapes = STRIDE, self.rows.shape[1], features.shape[1] * learning
            grown = [np.resize(self.arrays[at], (room, shapes[at])) for at in range(3)]
            self.adopt((*grown, np.resize(self.arrays[3], room + 1), self.arrays[4]))
        slots = cython.declare(cython.int[32])
        word: Index
        column: Index
        for word in range(features.shape[0]):
            number: Index = self.count
            for column in range(STRIDE - 1):
                self.attributes[number, column] = features[word, column] >> 32
            self.attributes[number, STRIDE - 1] = facts[word, 1]
            present: Index = 0
            for column in range(features.shape[1]):
                slots[present] = self.slot(features[word, column])
                if learning:
                    self.slots[number, column] = slots[present] if features[word, column] else -1
                present += features[word, column] != 0
            if not learning:
                self.rows[number, :] = 0
                self.add_rows(slots, present, cython.address(self.rows[number, 0]))
            self.list_states(
                self.entries[facts[word, 0]] if facts[word, 0] >= 0 else 0, allowed[word]
            )
            self.count += 1

    @cython.cfunc
    def list_states(self, entry: Index, allowed: Any) -> cython.void:
        cell: Index = self.bounds[self.count]
        if cell + self.parts.shape[0] >= self.states.shape[0]:
            room = 2 * (cell + self.parts.shape[0]) + 4096
            self.adopt((*self.arrays[:4], np.resize(self.arrays[4], room)))
        listed: Index
        if allowed is None:
            for listed in range(self.entry_bounds[entry], self.entry_bounds[entry + 1]):
                self.states[cell] = self.entry_states[listed]
                cell += 1
        else:
            for state in allowed:
                self.states[cell] = state
                cell += 1
        self.bounds[self.count + 1] = cell

    def score(
        self,
        words: cython.const[cython.int][::1],
        offsets: cython.const[cython.longlong][::1],
        gold: cython.const[cython.int][::1] = None,
        kept: cython.const[cython.uchar][:, ::1] = None,
    ) -> tuple[Any, Any, Any, Any]:
        """Return a trellis's bounds, states and scores for sentences of type numbers.

        In training, the `gold` state is always a candidate, only the `kept` features of each word
        count, and the fourth result has their slots, with -1 for the others.
        """
        owner = self.arrays  # keeps these arrays alive if another thread makes the table grow
        types: Types = Types(
            cython.address(self.attributes[0, 0]),
            cython.address(self.rows[0, 0]),
            cython.address(self.bounds[0]),
            cython.address(self.states[0]),
        )
        room: Index = self.parts.shape[0]
        at: Index
        for at in range(words.shape[0]):
            listed: Index = types.bounds[words[at] + 1] - types.bounds[words[at]]
            room += (listed if listed else MOST_CANDIDATES) + 1
        own: Index = 0 if gold is None else self.slots.shape[1]
        features: Index = own + self.templates.shape[0]
        spare: Index = max(features, self.parts.shape[0])
        work_size: Index = features + spare + self.width // 2
        result = np.zeros(words.shape[0] + 1, np.int64), np.empty(room, np.int32), np.empty(room)
        used = np.empty(work_size + (0 if gold is None else words.shape[0] * features), np.int32)
        bounds: cython.longlong[::1] = result[0]
        states: cython.int[::1] = result[1]
        scores: cython.double[::1] = result[2]
        work: cython.int[::1] = used
        slots: cython.p_int = cython.address(work[0])
        sums: cython.p_int = slots + features
        row: cython.p_short = cython.cast(cython.p_short, sums + spare)
        step: cython.double = STEP

        sentence: Index
        column: Index
        with cython.nogil:
            for sentence in range(offsets.shape[0] - 1):
                for at in range(offsets[sentence], offsets[sentence + 1]):
                    word: Index = words[at]
                    cell: Index = bounds[at]
                    must: cython.int = -1 if gold is None else gold[at]
                    first: cython.int = types.states[types.bounds[word]]
                    if types.bounds[word + 1] - types.bounds[word] == 1 and must in (-1, first):
                        states[cell], scores[cell], bounds[at + 1] = first, 0, cell + 1
                        continue

                    sentence_words: cython.p_const_int = cython.address(words[offsets[sentence]])
                    length: Index = offsets[sentence + 1] - offsets[sentence]
                    self.context(types, sentence_words, length, at - offsets[sentence], slots + own)
                    present: Index = features
                    for column in range(self.width):
                        row[column] = types.rows[word * self.width + column] if must < 0 else 0
                    if must >= 0:
                        present = 0
                        for column in range(features):
                            slot: cython.int = (
                                self.slots[word, column] if column < own else slots[column]
                            )
                            slot = slot if kept[at, column] else -1
                            work[work_size + at * features + column] = slot
                            sums[present] = slot
                            present += slot >= 0
                    self.add_rows(slots if must < 0 else sums, present, row)

                    width: Index = self.choose(
                        types, word, row, must, sums, cython.address(states[cell])
                    )
                    for column in range(width):
                        scores[cell + column] = sums[states[cell + column]] * step
                    bounds[at + 1] = cell + width
        del owner
        cells: Index = bounds[words.shape[0]]
        return result[0], result[1][:cells], result[2][:cells], used[work_size:]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def slot(self, key: Key) -> cython.int:
        return ((key >> 32) * self.size) >> 32

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def context(
        self, types: Types, words: cython.p_const_int, length: Index, at: Index, slots: cython.p_int
    ) -> cython.void:
        """Write the slot of each template, for the word `at` of a sentence."""
        around = cython.declare(Attributes[9])  # in the order of PLACES
        other: Index
        for other in range(9):
            around[other] = self.nobody
        for other in range(max(at - 2, 0), min(at + 3, length)):
            around[other - at + 2] = types.attributes + words[other] * STRIDE
        for other in range(max(at - VERB_REACH, 0), at):
            word: Attributes = types.attributes + words[other] * STRIDE
            around[7] = around[5] if word[STRIDE - 1] else around[7]
            around[5] = word if word[STRIDE - 1] else around[5]
        for other in range(min(at + VERB_REACH, length - 1), at, -1):
            word = types.attributes + words[other] * STRIDE
            around[6] = word if word[STRIDE - 1] else around[6]
        around[8] = types.attributes + words[length - 1] * STRIDE

        template: Index
        part: Index
        for template in range(self.templates.shape[0]):
            key: Key = 0
            for part in range(3):
                word = around[self.templates[template, part, 0]]
                key += word[self.templates[template, part, 1]] * self.multipliers[template, part]
            slots[template] = self.slot(key)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def add_rows(self, slots: cython.p_int, count: Index, row: cython.p_short) -> cython.void:
        """Add the weights at each slot to `row`. A block's sums stay in vector registers."""
        block = cython.declare(cython.short[16])
        first: Index
        feature: Index
        tag: Index
        for first in range(0, self.width, 16):
            for tag in range(16):
                block[tag] = row[first + tag]
            for feature in range(count):
                weights: cython.pointer[cython.const[cython.schar]] = cython.address(
                    self.weights[slots[feature] + first]
                )
                for tag in range(16):
                    block[tag] += weights[tag]
            for tag in range(16):
                row[first + tag] = block[tag]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def choose(
        self,
        types: Types,
        word: Index,
        row: cython.p_short,
        must: cython.int,
        sums: cython.p_int,
        chosen: cython.p_int,
    ) -> Index:
        """Write a word's candidates and, by state, their `sums`. Return how many there are."""
        count: Index = types.bounds[word + 1] - types.bounds[word]
        index: Index
        state: cython.int
        for index in range(count):
            chosen[index] = state = types.states[types.bounds[word] + index]
            sums[state] = self.total(row, state)
        if not count:
            top: cython.int = -(1 << 30)
            for state in range(self.parts.shape[0]):
                sums[state] = self.total(row, state)
                top = max(top, sums[state])
            margin: cython.int = MARGIN
            while margin >= 0 and not 0 < count <= MOST_CANDIDATES:
                count = 0
                for state in range(self.parts.shape[0]):
                    chosen[count] = state
                    count += sums[state] >= top - margin
                margin -= 32
            count = min(count, MOST_CANDIDATES)

        index = 0
        while must >= 0 and index < count and chosen[index] < must:
            index += 1
        if must >= 0 and (index == count or chosen[index] != must):
            for state in range(count, index, -1):
                chosen[state] = chosen[state - 1]
            chosen[index], sums[must] = must, self.total(row, must)
            count += 1
        return count

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def total(self, row: cython.p_short, state: Index) -> cython.int:
        second: cython.int = row[self.parts[state, 1]] if self.parts.shape[1] == 2 else 0
        return row[self.parts[state, 0]] + second + self.biases[state]
