# mypy: disable-error-code="valid-type, index, operator, attr-defined, misc, arg-type"
# mypy: disable-error-code="untyped-decorator, no-any-return"
"""Kernel: the CRF's scores for each word in its context, in training and in tagging alike.

All weights live in one array of bytes. A feature's hash picks a *slot* in it, and the bytes from
there on are that feature's weights, one for each tag. Rows overlap, but few tags matter to most
features, so the overlap costs little and there is no index to store or search. A state's score is
its bias plus the weights for its tag, or for its two tags, times STEP.

`add` sums a word type's own features once, and picks its candidates. `score` then adds the context
features of each token, for those candidates only.

Training passes both a `used` array of shape (word, feature), in which -1 drops a feature. The
other entries are replaced by the features' slots, which is where the update must go.
"""

from typing import Any

import cython
import numpy as np

from tagger.document import MAX_TAGS
from tagger.models.arrays import grown

STEP = 1.0 / 32
PADDING = 2 * MAX_TAGS + 16  # room for the widest row at the last slot
ATTRIBUTE_COUNT = 6
PLACES = ("-2", "-1", "0", "+1", "+2", "verb-before", "verb-after")

# Chosen on dev splits. Of the states that the dictionary allows a word, its candidates are those
# that its own features put within MARGIN steps of the best one.
MARGIN = cython.declare(cython.int, 8 * 32)
LISTED_MARGIN = cython.declare(cython.int, 14 * 32)  # for a word that the dictionary restricts
MOST_CANDIDATES = cython.declare(cython.int, 18)

Index = cython.typedef(cython.Py_ssize_t)
Key = cython.typedef(cython.ulonglong)
Attributes = cython.typedef(cython.pointer[cython.const[cython.uint]])
Weights = cython.typedef(cython.pointer[cython.const[cython.schar]])
Pending = cython.struct(  # a token whose context features are found, and not yet added
    cells=cython.p_int,  # of its type
    width=Index,
    states=cython.p_int,  # this and the next are its place in the result
    scores=cython.p_double,
    slots=cython.int[64],
    count=Index,  # of slots
)
STRIDE = cython.declare(Index, ATTRIBUTE_COUNT + 1)  # a type's attributes, then its verb flag
OUTSIDE = cython.declare(cython.uint[7], [1, 1, 1, 1, 1, 1, 0])  # those of no word


@cython.final
@cython.cclass
class Table:
    """A growing table of word types, and the scoring of sentences made of them."""

    weights: cython.const[cython.schar][::1]
    size: Key  # slots
    parts: cython.const[cython.int][:, ::1]  # (states, tag sets): places in a row of weights
    reaches: cython.const[cython.int][::1]  # (states,): the last place used by it or an earlier one
    biases: cython.const[cython.int][::1]  # (states,)
    templates: cython.const[cython.int][:, :, ::1]  # as `templates.encode` gives them
    multipliers: cython.const[Key][:, ::1]  # (templates, 3): for hashing; 0 for an unused part
    entries: cython.const[cython.int][::1]  # this and the next two are the `Dictionary`
    entry_bounds: cython.const[cython.longlong][::1]
    entry_states: cython.const[cython.int][::1]
    step: cython.double
    touched: cython.int  # never read: it keeps the compiler from dropping a loop
    all_states: cython.const[cython.int][::1]
    sums: cython.int[::1]  # (states,): room for choosing candidates

    count: Index
    arrays: tuple[Any, ...]  # owns the next three, with room to grow
    attributes: cython.uint[:, ::1]  # (types, STRIDE)
    bounds: cython.longlong[::1]  # (types + 1,): into `cells`
    cells: cython.int[:, ::1]  # (cells, 2): a candidate, and its score from the word's own features

    def __init__(self, parameters: Any, parts: Any, templates: Any) -> None:
        self.weights, self.biases, self.parts = parameters.weights, parameters.biases, parts
        self.step = STEP
        self.size = self.weights.shape[0] - PADDING
        odd = np.arange(1, 2 * templates[..., 0].size, 2, dtype=np.uint64) ** 9 * 0x9E3779B97F4A7C15
        self.multipliers = odd.reshape(-1, 3) * (templates[..., 0] >= 0)
        self.templates = np.maximum(templates, 0)
        self.entries, self.entry_bounds, self.entry_states = parameters.dictionary
        self.reaches = np.maximum.accumulate(parts.max(axis=1))
        self.all_states = np.arange(len(parts), dtype=np.int32)
        self.sums = np.empty(len(parts), np.int32)
        self.arrays = np.ones((1, STRIDE), np.uint32), np.zeros(1, np.int64), np.ones((1, 2), "i")
        self.attributes, self.bounds, self.cells = self.arrays

    def clear(self) -> None:
        """Forget all types."""
        self.count = 0

    def add(
        self,
        features: cython.const[Key][:, ::1],
        facts: cython.const[cython.int][:, ::1],
        allowed: list[tuple[int, ...] | None],
        gold: cython.const[cython.int][::1] = None,
        used: cython.int[:, ::1] = None,
    ) -> None:
        """Append word types, as `Describer.describe` gives them. `gold` is always a candidate."""
        slots = cython.declare(cython.int[64])
        row = cython.declare(cython.short[8208])  # PADDING
        word: Index
        column: Index
        for word in range(features.shape[0]):
            self.make_room()
            for column in range(STRIDE - 1):
                self.attributes[self.count, column] = features[word, column] >> 32
            self.attributes[self.count, STRIDE - 1] = facts[word, 1]
            count: Index = 0
            for column in range(features.shape[1]):
                slots[count] = self.slot(features[word, column]) if features[word, column] else -1
                count += slots[count] >= 0 or used is not None
            if used is not None:
                count = _drop(slots, count, cython.address(used[word, 0]))
            self.add_rows(slots, count, self.parts.shape[0] - 1, row)

            entry: Index = self.entries[facts[word, 0]] if facts[word, 0] >= 0 else 0
            stop: Index = self.list_states(row, entry, allowed[word])
            if gold is not None:
                stop = self.include(gold[word], stop)
            for column in range(self.bounds[self.count], stop):
                state: Index = self.cells[column, 0]
                self.cells[column, 1] = self.biases[state] + self.total(row, state)
            self.count += 1
            self.bounds[self.count] = stop

    def score(
        self,
        words: cython.const[cython.int][::1],
        offsets: cython.const[cython.longlong][::1],
        used: cython.int[:, ::1] = None,
    ) -> tuple[Any, Any, Any]:
        """Return a trellis's bounds, states and scores for sentences of type numbers."""
        # These local views stay valid if another thread makes the table grow.
        attributes: cython.uint[:, ::1] = self.attributes
        type_bounds: cython.longlong[::1] = self.bounds
        cells: cython.int[:, ::1] = self.cells
        starts = np.empty(words.shape[0] + 1, np.int64)
        bounds: cython.longlong[::1] = starts
        bounds[0] = 0
        at: Index
        for at in range(words.shape[0]):
            bounds[at + 1] = bounds[at] + type_bounds[words[at] + 1] - type_bounds[words[at]]
        result = (
            starts,
            np.empty(bounds[words.shape[0]], np.int32),
            np.empty(bounds[words.shape[0]]),
        )
        states: cython.int[::1] = result[1]
        scores: cython.double[::1] = result[2]

        known: Attributes = cython.address(attributes[0, 0])
        around = cython.declare(Attributes[7])  # in the order of PLACES
        pending = cython.declare(Pending[32])
        held: Index = 0
        sentence: Index
        other: Index
        with cython.nogil:
            for sentence in range(offsets.shape[0] - 1):
                first: Index = offsets[sentence]
                stop: Index = offsets[sentence + 1]
                verb: Index = first  # the next one
                for other in range(7):
                    around[other] = OUTSIDE
                for at in range(first - 2, stop):
                    if around[2][STRIDE - 1]:
                        around[5] = around[2]
                    for other in range(4):
                        around[other] = around[other + 1]
                    around[4] = known + words[at + 2] * STRIDE if at + 2 < stop else OUTSIDE
                    if at < first:
                        continue
                    token: cython.pointer[Pending] = cython.address(pending[held])
                    token.cells = cython.address(cells[type_bounds[words[at]], 0])
                    token.width = bounds[at + 1] - bounds[at]
                    token.states = cython.address(states[bounds[at]])
                    token.scores = cython.address(scores[bounds[at]])
                    if token.width == 1:  # no score could change the path
                        token.states[0], token.scores[0] = token.cells[0], 0
                        continue

                    while verb < stop and (verb <= at or not attributes[words[verb], STRIDE - 1]):
                        verb += 1
                    around[6] = known + words[verb] * STRIDE if verb < stop else OUTSIDE
                    token.count = self.templates.shape[0]
                    for other in range(self.templates.shape[0]):
                        token.slots[other] = self.template_slot(other, around)
                    if used is not None:
                        token.count = _drop(token.slots, token.count, cython.address(used[at, 0]))
                    held += 1
                    if held == 32:
                        self.finish(pending, held)
                        held = 0
            self.finish(pending, held)
        return result

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def finish(self, tokens: cython.pointer[Pending], count: Index) -> cython.void:
        """Write the states and scores of some tokens."""
        row = cython.declare(cython.short[8208])  # PADDING
        token: cython.pointer[Pending]
        at: Index
        index: Index
        # Waiting for memory is the main cost. Asking for all weights at once overlaps the waits.
        touched: cython.int = 0
        for at in range(count):
            for index in range(tokens[at].count):
                slot: Index = tokens[at].slots[index]
                touched += self.weights[slot] + self.weights[slot + 31]
        self.touched = touched
        for at in range(count):
            token = tokens + at
            self.add_rows(token.slots, token.count, token.cells[2 * token.width - 2], row)
            for index in range(token.width):
                token.states[index] = token.cells[2 * index]
                context: cython.int = self.total(row, token.states[index])
                token.scores[index] = (token.cells[2 * index + 1] + context) * self.step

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
    def template_slot(self, template: Index, around: cython.pointer[Attributes]) -> cython.int:
        key: Key = 0
        part: Index
        for part in range(3):
            word: Attributes = around[self.templates[template, part, 0]]
            key += word[self.templates[template, part, 1]] * self.multipliers[template, part]
        return self.slot(key)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def total(self, row: cython.p_short, state: Index) -> cython.int:
        other: cython.int = row[self.parts[state, 1]] if self.parts.shape[1] == 2 else 0
        return row[self.parts[state, 0]] + other

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def add_rows(
        self, slots: cython.p_int, count: Index, last: Index, row: cython.p_short
    ) -> cython.void:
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
                weights: Weights = cython.address(self.weights[slots[feature] + first])
                for tag in range(16):
                    block[tag] += weights[tag]
            for tag in range(16):
                row[first + tag] = block[tag]

    @cython.cfunc
    def list_states(self, row: cython.p_short, entry: Index, allowed: Any) -> Index:
        """Write the next type's candidates, and return where they stop."""
        first: Index = self.bounds[self.count]
        cell: Index = first
        index: Index
        if allowed is not None:
            for state in allowed:
                self.cells[cell, 0] = state
                cell += 1
            return cell

        count: Index = self.entry_bounds[entry + 1] - self.entry_bounds[entry]
        states: cython.p_const_int = cython.address(self.all_states[0])
        if count:
            states = cython.address(self.entry_states[self.entry_bounds[entry]])
        margin: cython.int = LISTED_MARGIN if count else MARGIN
        count = count or self.all_states.shape[0]
        sums: cython.p_int = cython.address(self.sums[0])
        top: cython.int = -(1 << 30)
        for index in range(count):
            sums[index] = self.biases[states[index]] + self.total(row, states[index])
            top = max(top, sums[index])
        least: cython.int = top - margin
        while least < top and _count_from(least, sums, count) > MOST_CANDIDATES:
            least += 16
        for index in range(count):
            self.cells[cell, 0] = states[index]
            cell += sums[index] >= least
        return min(cell, first + MOST_CANDIDATES)

    @cython.cfunc
    @cython.exceptval(check=False)
    def include(self, state: cython.int, stop: Index) -> Index:
        """Put a state among the next type's candidates, and return where they now stop."""
        place: Index = self.bounds[self.count]
        while place < stop and self.cells[place, 0] < state:
            place += 1
        if place < stop and self.cells[place, 0] == state:
            return stop
        cell: Index
        for cell in range(stop, place, -1):
            self.cells[cell, 0] = self.cells[cell - 1, 0]
        self.cells[place, 0] = state
        return stop + 1

    @cython.cfunc
    def make_room(self) -> cython.void:
        cells: Index = self.bounds[self.count] + self.parts.shape[0] + 1
        attributes, bounds, listed = self.arrays
        if self.count + 2 > self.bounds.shape[0]:
            attributes, bounds = [grown(old, 2 * self.count + 1024) for old in (attributes, bounds)]
        elif cells <= self.cells.shape[0]:
            return
        if cells > self.cells.shape[0]:
            listed = grown(listed, 2 * cells + 4096)
        self.attributes, self.bounds, self.cells = self.arrays = attributes, bounds, listed

    def bytes_used(self) -> int:
        return self.count * (4 * STRIDE + 8) + 8 * self.bounds[self.count]


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _drop(slots: cython.p_int, count: Index, used: cython.p_int) -> Index:
    """Keep the slots that are there and not marked -1 in `used`, and note them in it."""
    kept: Index = 0
    at: Index
    for at in range(count):
        used[at] |= slots[at]
        slots[kept] = used[at]
        kept += used[at] >= 0
    return kept


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _count_from(least: cython.int, values: cython.p_int, count: Index) -> cython.int:
    found: cython.int = 0
    at: Index
    for at in range(count):
        found += values[at] >= least
    return found
