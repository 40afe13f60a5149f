# mypy: disable-error-code="valid-type, index, operator, attr-defined, misc, arg-type"
# mypy: disable-error-code="untyped-decorator, no-any-return"
"""Kernel: the forward-backward algorithm, over the layers and lanes that `_viterbi` describes.

It multiplies probabilities, rescaled at each position to sum to 1. A path so faint that it rounds
to zero usually does not matter. When it might, because little else reaches some later node, the
same code runs that sequence again with logarithms: see `plus`, `times` and `over`.
"""

from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY, exp, log, log1p

from tagger.errors import NoPathError
from tagger.lattice._layout import measure, rescale

# A mass below FAINT, or any mass times an edge below THIN, may lose digits. That loss is harmless
# while all that it is added to is above SAFE.
FAINT = cython.declare(cython.double, 1e-200)
THIN = 1e-100
SAFE = cython.declare(cython.double, 1e-50)

Index = cython.typedef(cython.Py_ssize_t)
Column = cython.struct(
    lanes=cython.int,
    width=cython.int,
    states=cython.p_const_int,
    scores=cython.p_const_double,
    weights=cython.p_const_double,  # as masses: the scores again, or exp(score - peak)
    peak=cython.double,
)
Fan = cython.struct(first=Index, count=Index, weights=cython.p_const_double, contiguous=cython.bint)
Hop = cython.struct(edge=Index, index=Index)  # within the fan; among the candidates, or -1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def plus(a: cython.double, b: cython.double, logs: cython.bint) -> cython.double:
    if not logs:
        return a + b
    return max(a, b) + log1p(exp(-abs(a - b))) if min(a, b) > -INFINITY else max(a, b)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def times(a: cython.double, b: cython.double, logs: cython.bint) -> cython.double:
    return a + b if logs else a * b


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def over(a: cython.double, b: cython.double, logs: cython.bint) -> cython.double:
    return a - b if logs else a / b


@cython.final
@cython.cclass
class Edges:
    """The arrays of a `Transitions`, and its scores as rescaled probabilities."""

    boundary: cython.int
    order: cython.int
    sparse: cython.bint
    thin: cython.bint
    peak: cython.double
    scores: cython.const[cython.double][::1]
    weights: cython.const[cython.double][::1]
    contexts: cython.const[cython.int][:, ::1]
    bounds: cython.const[cython.longlong][::1]
    targets: cython.const[cython.int][::1]
    all_states: cython.const[cython.int][::1]

    def __init__(self, transitions: Any) -> None:
        scores = transitions.scores
        weights, (self.peak,) = rescale(np.array([0, len(scores)], np.int64), scores)
        self.scores, self.weights = scores, weights
        self.thin = ((weights < THIN) & (scores > -INFINITY)).any()
        self.boundary, self.order = transitions.size, transitions.order
        self.contexts, self.bounds = transitions.contexts, transitions.bounds
        self.targets, self.sparse = transitions.targets, len(transitions.targets) > 0
        self.all_states = np.arange(self.boundary + 1, dtype=np.int32)


def run(edges: Edges, trellis: Any, backward: bool = False, count_edges: bool = False) -> Any:
    """Return the candidates' probabilities, the log likelihoods, and the edges' expected uses."""
    passes: Passes = Passes(edges, trellis, backward)
    result = (
        np.zeros(passes.cells if backward else 0),
        np.empty(passes.offsets.shape[0] - 1),
        np.zeros(edges.scores.shape[0] if count_edges else 0),
    )
    passes.posteriors, passes.log_likelihoods, passes.uses = result
    sequence: Index
    position: Index
    with cython.nogil:
        for sequence in range(passes.log_likelihoods.shape[0]):
            logs: cython.bint = passes.forward(sequence, False) >= 0
            if logs and (position := passes.forward(sequence, True)) >= 0:
                with cython.gil:
                    raise NoPathError(sequence, position)
            if passes.keep:
                passes.backward(sequence, logs)
    return result


@cython.final
@cython.cclass
class Passes:
    """The working memory for one batch, a sequence at a time."""

    edges: Edges
    offsets: cython.const[cython.longlong][::1]
    columns: cython.const[cython.int][::1]
    bounds: cython.const[cython.longlong][::1]
    states: cython.const[cython.int][::1]
    scores: cython.const[cython.double][::1]
    weights: cython.const[cython.double][::1]
    peaks: cython.const[cython.double][::1]
    units: cython.double[2]  # the mass 1, as a probability and as a logarithm

    keep: cython.bint  # whether all layers are kept for the backward pass, or only two
    widest: Index
    cells: Index  # candidates in the batch
    done: Index  # candidates in the sequences finished so far
    end: Index  # the number of the end node
    alpha: cython.double[::1]  # (nodes,): the mass of the paths from the start to this node
    rows: cython.int[::1]  # (nodes,): the row of edges that leave this node
    totals: cython.double[::1]  # (length + 1,): what each layer's masses were divided by
    beta: cython.double[:, ::1]  # (2, widest): the mass from a node to the end, for two layers
    slots: cython.int[::1]  # (states,): each state's place among the candidates

    posteriors: cython.double[::1]
    log_likelihoods: cython.double[::1]
    uses: cython.double[::1]

    def __init__(self, edges: Edges, trellis: Any, keep: bool) -> None:
        self.edges, self.keep = edges, keep
        _, self.offsets, self.columns, self.bounds, self.states, self.scores = trellis
        self.weights, self.peaks = rescale(self.bounds, self.scores)
        self.units = [1, 0]
        sizes = measure(self.offsets, self.columns, self.bounds, edges.order)
        longest, nodes, self.widest, self.cells = sizes
        self.alpha = np.empty(nodes if keep else 2 * self.widest)
        self.rows = np.empty(self.alpha.shape[0], np.int32)
        self.totals = np.empty(longest + 1 if keep else 0)
        self.beta = np.empty((2, self.widest))
        self.slots = np.zeros(edges.boundary + 1, np.int32)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def column(self, sequence: Index, step: Index, logs: cython.bint) -> Column:
        """The candidates at a step. Before the first and after the last, only the boundary."""
        every: cython.p_const_int = cython.address(self.edges.all_states[0])
        position: Index = self.offsets[sequence] + step
        if step < 0 or position == self.offsets[sequence + 1]:
            units: cython.p_const_double = self.units
            return Column(1, 1, every + self.edges.boundary, units + 1, units + logs, 0)
        number: Index = self.columns[position]
        cell: Index = self.bounds[number]
        scores: cython.p_const_double = cython.address(self.scores[cell])
        column: Column = Column(1, self.bounds[number + 1] - cell, every, scores, scores, 0)
        if column.width < self.edges.boundary:
            column.states = cython.address(self.states[cell])
        if not logs:
            column.weights = cython.address(self.weights[cell])
            column.peak = self.peaks[number]
        if self.edges.order == 2 and step > 0:
            number = self.columns[position - 1]
            column.lanes = self.bounds[number + 1] - self.bounds[number]
        return column

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def forward(self, sequence: Index, logs: cython.bint) -> Index:
        """Fill `alpha` and the log likelihood. Return the position at which that failed, or -1."""
        zero: cython.double = -INFINITY if logs else 0
        boundary: cython.int = self.edges.boundary
        length: Index = self.offsets[sequence + 1] - self.offsets[sequence]
        before: Column = self.column(sequence, -1, logs)
        earlier: Index = 0  # the first node of the layer before
        self.alpha[0] = self.units[logs]
        self.rows[0] = (
            self.edges.contexts[boundary, boundary] if self.edges.order == 2 else boundary
        )
        result: cython.double = 0 if logs else (length + 1) * self.edges.peak
        product: cython.double = 1  # of totals whose log has not been taken yet
        was_faint: cython.bint = False
        step: Index
        node: Index
        lane: cython.int
        index: cython.int
        for step in range(length + 1):
            column: Column = self.column(sequence, step, logs)
            sources: Index = before.lanes * before.width
            first: Index = earlier + sources if self.keep else self.widest - earlier
            last: Index = first + column.lanes * column.width
            self.place(column)
            for node in range(first, last):
                self.alpha[node] = zero
            lane = 0
            done: Index = self.spread_by_fours(earlier, sources, column, first, logs)
            for node in range(earlier + done, earlier + sources):
                if self.alpha[node] != zero:
                    self.spread(node, column, first + lane * column.width, logs)
                lane = lane + 1 if lane + 1 < column.lanes else 0

            total: cython.double = zero
            least: cython.double = INFINITY
            faint: cython.bint = False
            node = first
            for lane in range(column.lanes):
                for index in range(column.width):
                    arriving: cython.double = self.alpha[node]
                    self.alpha[node] = times(arriving, column.weights[index], logs)
                    total = plus(total, self.alpha[node], logs)
                    least = min(least, arriving)
                    if self.alpha[node] < FAINT:
                        faint |= arriving > 0 and column.scores[index] > -INFINITY
                    self.rows[node] = column.states[index]
                    if self.edges.order == 2:
                        self.rows[node] = self.edges.contexts[before.states[lane], self.rows[node]]
                    node += 1
            doubtful: cython.bint = (faint and total < SAFE) or (
                (was_faint or self.edges.thin) and least < SAFE
            )
            if total == zero or (doubtful and not logs):
                return max(0, min(step, length - 1))

            scale: cython.double = over(self.units[logs], total, logs)
            for node in range(first, last):
                self.alpha[node] = times(self.alpha[node], scale, logs)
            if self.keep:
                self.totals[step] = total
            result += total if logs else column.peak
            product *= 1 if logs else total
            if not SAFE < product < 1 / SAFE:
                result, product = result + log(product), 1
            before, earlier, was_faint = column, first, faint

        self.end = earlier
        self.log_likelihoods[sequence] = result + log(product)
        return -1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def backward(self, sequence: Index, logs: cython.bint) -> cython.void:
        """Add a sequence's share to `posteriors` and `uses`, just after its forward pass."""
        zero: cython.double = -INFINITY if logs else 0
        length: Index = self.offsets[sequence + 1] - self.offsets[sequence]
        step: Index
        _: cython.int
        index: cython.int
        for step in range(length):
            self.done += self.column(sequence, step, logs).width
        cell: Index = self.done
        first: Index = self.end
        ahead: cython.p_double = cython.address(self.beta[0, 0])
        here: cython.p_double = cython.address(self.beta[1, 0])
        ahead[0] = over(self.units[logs], self.totals[length], logs)
        after: Column = self.column(sequence, length, logs)
        for step in range(length - 1, -2, -1):
            column: Column = self.column(sequence, step, logs)
            first -= column.lanes * column.width
            cell -= column.width
            self.place(after)
            scale: cython.double = over(self.units[logs], self.totals[max(step, 0)], logs)
            place: Index = 0
            for _ in range(column.lanes):
                for index in range(column.width):
                    alpha: cython.double = self.alpha[first + place]
                    beta: cython.double = zero
                    if alpha != zero:
                        onward: Index = index * after.width if after.lanes > 1 else 0
                        beta = self.collect(first + place, after, ahead + onward, logs)
                    if step >= 0:
                        self.posteriors[cell + index] += exp(alpha + beta) if logs else alpha * beta
                    here[place] = times(times(beta, column.weights[index], logs), scale, logs)
                    place += 1
            after, ahead, here = column, here, ahead

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def place(self, column: Column) -> cython.void:
        """Let sparse edges find their targets among the candidates of `column`."""
        index: cython.int
        for index in range(column.width if self.edges.sparse else 0):
            self.slots[column.states[index]] = index

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def spread(self, node: Index, column: Column, lane: Index, logs: cython.bint) -> cython.void:
        """Pass a node's mass along its edges, into the lane that begins at the node `lane`."""
        mass: cython.double = self.alpha[node]
        into: cython.p_double = cython.address(self.alpha[lane])
        fan: Fan = self.fan(node, column, logs)
        step: Index
        for step in range(fan.count):
            hop: Hop = self.hop(fan, step, column)
            if hop.index >= 0:
                share: cython.double = times(mass, fan.weights[hop.edge], logs)
                into[hop.index] = plus(into[hop.index], share, logs)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def spread_by_fours(
        self, node: Index, count: Index, column: Column, lane: Index, logs: cython.bint
    ) -> Index:
        """Spread as many of `count` nodes as a vector loop can, and return how many that was."""
        if count < 4 or column.lanes > 1 or not self.fan(node, column, logs).contiguous:
            return 0
        into: cython.p_double = cython.address(self.alpha[lane])
        mass = cython.declare(cython.double[4])
        rows = cython.declare(cython.p_const_double[4])
        group: Index
        at: Index
        for group in range(count // 4):
            for at in range(4):
                mass[at] = self.alpha[node + 4 * group + at]
                rows[at] = self.fan(node + 4 * group + at, column, logs).weights
            for at in range(column.width):
                one: cython.double = mass[0] * rows[0][at] + mass[1] * rows[1][at]
                into[at] += one + (mass[2] * rows[2][at] + mass[3] * rows[3][at])
        return count - count % 4

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def collect(
        self, node: Index, column: Column, ahead: cython.p_double, logs: cython.bint
    ) -> cython.double:
        """Sum the masses `ahead` over a node's edges, and count the edges' expected uses."""
        mass: cython.double = self.alpha[node]
        fan: Fan = self.fan(node, column, logs)
        uses: cython.p_double = cython.NULL
        if self.uses.shape[0]:
            uses = cython.address(self.uses[fan.first])
        step: Index
        if fan.contiguous:
            for step in range(fan.count if uses else 0):
                uses[step] += mass * (fan.weights[step] * ahead[step])
            return _dot(fan.weights, ahead, fan.count)
        total: cython.double = -INFINITY if logs else 0
        for step in range(fan.count):
            hop: Hop = self.hop(fan, step, column)
            if hop.index >= 0:
                share: cython.double = times(fan.weights[hop.edge], ahead[hop.index], logs)
                total = plus(total, share, logs)
                if uses:
                    uses[hop.edge] += exp(mass + share) if logs else mass * share
        return total

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def fan(self, node: Index, column: Column, logs: cython.bint) -> Fan:
        """The edges from a node towards `column`."""
        row: Index = self.rows[node]
        first: Index = row * (self.edges.boundary + 1)
        count: Index = column.width
        full: cython.bint = column.width == self.edges.boundary and column.states[0] == 0
        if self.edges.sparse:
            first, full = self.edges.bounds[row], False
            count = self.edges.bounds[row + 1] - first
        if logs:
            return Fan(first, count, cython.address(self.edges.scores[first]), False)
        return Fan(first, count, cython.address(self.edges.weights[first]), full)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def hop(self, fan: Fan, step: Index, column: Column) -> Hop:
        """Dense rows are visited candidate by candidate, and sparse ones edge by edge."""
        if not self.edges.sparse:
            return Hop(column.states[step], step)
        state: cython.int = self.edges.targets[fan.first + step]
        index: Index = self.slots[state]  # stale unless the state is a candidate
        return Hop(step, index if index < column.width and column.states[index] == state else -1)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _dot(a: cython.p_const_double, b: cython.p_const_double, count: Index) -> cython.double:
    """A dot product in four running sums: the compiler may not reorder a single one."""
    sums = cython.declare(cython.double[4], [0, 0, 0, 0])
    index: Index
    part: Index
    for index in range(count // 4):
        for part in range(4):
            sums[part] += a[4 * index + part] * b[4 * index + part]
    total: cython.double = (sums[0] + sums[2]) + (sums[1] + sums[3])
    for index in range(count - count % 4, count):
        total += a[index] * b[index]
    return total
