# mypy: disable-error-code="attr-defined, has-type, index, no-any-return, operator, valid-type"
# mypy: disable-error-code="untyped-decorator"
"""Kernel: the forward-backward algorithm, which sums over all paths where Viterbi takes the best.

    alpha[t][s] = sum over r of (alpha[t-1][r] · transition[r][s])  ·  emission[t][s]
    beta[t][r]  = sum over s of (transition[r][s] · emission[t+1][s] · beta[t+1][s])
    P(state s at t) = alpha[t][s] · beta[t][s] / (the sum over all paths)

At order 2 the nodes are pairs of states, in the lanes that `second_order.py` describes.

It multiplies probabilities, and rescales them when they grow small. A path so faint that it rounds
to zero usually does not matter. When it might, because little else reaches some later node, the
same code runs that sequence again with logarithms: see `plus` and `times`. A *mass* is either.
"""

from typing import Any

import cython
from cython.cimports.libc.math import INFINITY, exp, log, log1p
from cython.cimports.libc.string import memset
from cython.cimports.tagger.lattice.transitions import Transitions, Weights
from cython.cimports.tagger.lattice.trellis import (
    FEWEST_CELLS_UNLOCKED,
    Column,
    Index,
    Sequence,
    Sizes,
    Trellis,
    address,
    allocate,
)
from cython.cimports.tagger.lattice.vectors import (
    FEWEST_LANES,
    Sources,
    add_to_rows,
    dot_rows,
    exponentiate,
    sum_of_rows,
)

from tagger.errors import NoPathError

# A mass below FAINT, or any mass times a thin edge, may lose digits. That loss is harmless while
# all that it is added to is above SAFE. A layer is rescaled when its sum drifts beyond DRIFT.
FAINT = cython.declare(cython.double, 1e-200)
SAFE = cython.declare(cython.double, 1e-100)
DRIFT = cython.declare(cython.double, 1e20)

# A column's scores as probabilities: exp((score - peak) / temperature).
Emissions = cython.struct(weights=cython.p_double, peak=cython.double)
Layer = cython.struct(lanes=Index, column=Column, emissions=Emissions)
# An edge: its place in the transitions, the candidate that it enters (or -1), and its mass.
Hop = cython.struct(edge=Index, candidate=Index, mass=cython.double)


def sum_paths(
    transitions: Transitions,
    trellis: Trellis,
    temperature: cython.double,
    log_likelihoods: cython.p_double,
    posteriors: cython.p_double,
    uses: cython.p_double,
) -> int:
    """Sum over all paths, with every score divided by `temperature`. Each output may be NULL.

    It writes each sequence's log likelihood, and each candidate's probability. It adds
    each edge's expected uses to `uses`, which is laid out as the scores and needs `posteriors`.
    """
    passes: Passes = Passes.__new__(Passes)
    passes.posteriors, passes.uses = posteriors, uses
    passes.both_ways = posteriors != cython.NULL or uses != cython.NULL
    passes.prepare(transitions, trellis, temperature)
    if passes.sizes.cells < FEWEST_CELLS_UNLOCKED:
        return passes.run(log_likelihoods)
    with cython.nogil:
        passes.run(log_likelihoods)
    return 0


def fill_sums(transitions: Transitions, trellis: Trellis, temperature: float, *arrays: Any) -> None:
    """`sum_paths`, into three arrays. An empty one is not wanted."""
    outputs = cython.declare(cython.p_double[3])
    for number, array in enumerate(arrays):
        outputs[number] = cython.cast(
            cython.p_double, address(array) if len(array) else cython.NULL
        )
    sum_paths(transitions, trellis, temperature, outputs[0], outputs[1], outputs[2])


def count_cells(trellis: Trellis) -> int:
    return trellis.measure(1).cells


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


@cython.final
@cython.no_gc
@cython.cclass
class Passes:
    """The working memory for one batch, a sequence at a time."""

    transitions: Transitions
    weights: Weights
    trellis: Trellis
    sizes: Sizes
    posteriors: cython.p_double  # where the current sequence's go, or NULL
    uses: cython.p_double
    both_ways: cython.bint  # if not, only two layers are kept
    log_likelihood: cython.double
    one: cython.double  # the boundary's emission

    memory: object
    emissions: cython.pointer[Emissions]  # (distinct columns,)
    alpha: cython.p_double  # (nodes,): the mass of the paths from the start to this node
    rows: cython.p_int  # (nodes,), order 2 only: the row of edges that leave this node
    scales: cython.p_double  # (length + 1,): what each layer's masses were multiplied by
    beta: cython.p_double  # (2, widest): the mass from a node to the end, for two layers
    slots: cython.p_int  # (states + 1,), sparse only: each state's place among the candidates

    @cython.cfunc
    def prepare(
        self, transitions: Transitions, trellis: Trellis, temperature: cython.double
    ) -> None:
        self.transitions, self.trellis, self.one = transitions, trellis, 1
        self.weights = transitions.weights(temperature)
        self.sizes = trellis.measure(transitions.order)
        nodes: Index = self.sizes.nodes if self.both_ways else 2 * self.sizes.widest
        steps: Index = self.sizes.longest + 1 if self.both_ways else 0
        rows: Index = nodes if transitions.order == 2 else 0
        slots: Index = transitions.side if transitions.is_sparse else 0
        cells: Index = 0
        number: Index
        for number in range(trellis.distinct):
            cells += trellis.columns[number].width
        self.memory = allocate(
            trellis.distinct * cython.sizeof(Emissions)
            + (nodes + steps + 2 * self.sizes.widest + cells) * cython.sizeof(cython.double)
            + (rows + slots) * cython.sizeof(cython.int)
        )
        self.emissions = cython.cast(cython.pointer[Emissions], address(self.memory))
        self.alpha = cython.cast(cython.p_double, self.emissions + trellis.distinct)
        self.scales = self.alpha + nodes
        self.beta = self.scales + steps
        self.rows = cython.cast(cython.p_int, self.beta + 2 * self.sizes.widest + cells)
        self.slots = self.rows + rows
        memset(self.slots, 0, slots * cython.sizeof(cython.int))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def run(self, log_likelihoods: cython.p_double) -> cython.int:
        self.weigh_columns(self.beta + 2 * self.sizes.widest)
        number: Index
        position: Index
        for number in range(self.trellis.sequences):
            sequence: Sequence = self.trellis.at(number)
            logs: cython.bint = self.forward(sequence, False) >= 0
            if logs and (position := self.forward(sequence, True)) >= 0:
                with cython.gil:
                    raise NoPathError(number, position)
            if log_likelihoods:
                log_likelihoods[number] = self.log_likelihood
            if self.both_ways:
                self.backward(sequence, logs)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def weigh_columns(self, weights: cython.p_double) -> cython.void:
        coldness: cython.double = 1 / self.weights.temperature
        cell: Index = 0
        number: Index
        candidate: Index
        for number in range(self.trellis.distinct):
            column: Column = self.trellis.columns[number]
            peak: cython.double = -INFINITY
            for candidate in range(column.width):
                peak = max(peak, column.scores[candidate])
            peak = peak if peak > -INFINITY else 0
            self.emissions[number] = Emissions(weights + cell, peak)
            for candidate in range(column.width):
                weights[cell + candidate] = (column.scores[candidate] - peak) * coldness
            cell += column.width
        exponentiate(weights, cell)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def layer(self, sequence: Sequence, position: Index) -> Layer:
        """A position's nodes. Before the first and after the last, there is only the boundary."""
        if position < 0 or position == sequence.length:
            return Layer(1, self.transitions.boundary, Emissions(cython.address(self.one), 0))
        lanes: Index = 1
        if self.transitions.order == 2 and position > 0:
            lanes = sequence.columns[sequence.picks[position - 1]].width
        pick: Index = sequence.picks[position]
        return Layer(lanes, sequence.columns[pick], self.emissions[pick])

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def emission(self, layer: Layer, candidate: Index, logs: cython.bint) -> cython.double:
        if logs:
            return (
                layer.column.scores[candidate] - layer.emissions.peak
            ) / self.weights.temperature
        return layer.emissions.weights[candidate]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def sources(self, layer: Layer, first: Index, after: Layer) -> Sources:
        """The nodes of `layer`, from the node `first` on, that lead to lane 0 `after` it."""
        rows: cython.p_const_int = layer.column.states
        if self.transitions.order == 2:
            rows = self.rows + first
        return Sources(self.alpha + first, rows, 0, layer.lanes * layer.column.width, after.lanes)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def forward(self, sequence: Sequence, logs: cython.bint) -> Index:
        """Fill `alpha` and the log likelihood. Return the position at which that failed, or -1."""
        zero: cython.double = -INFINITY if logs else 0
        side: Index = self.transitions.side
        before: Layer = self.layer(sequence, -1)
        earlier: Index = 0  # the first node of the layer before
        self.alpha[0] = 0 if logs else 1
        if self.transitions.order == 2:
            self.rows[0] = self.transitions.contexts[side * side - 1]
        peaks: cython.double = (sequence.length + 1) * self.weights.peak
        rescaled: cython.double = 0  # the log of all that the masses were divided by
        was_faint: cython.bint = False
        position: Index
        lane: Index
        candidate: Index
        node: Index
        for position in range(sequence.length + 1):
            layer: Layer = self.layer(sequence, position)
            column: Column = layer.column
            sources: Sources = self.sources(before, earlier, layer)
            first: Index = earlier + sources.stop if self.both_ways else self.sizes.widest - earlier
            total: cython.double = zero
            least: cython.double = INFINITY
            faint: cython.bint = False
            for lane in range(layer.lanes):
                sources.first = lane
                node = first + lane * column.width
                alpha: cython.p_double = self.alpha + node
                self.spread(sources, column, alpha, logs)
                for candidate in range(column.width):
                    arriving: cython.double = alpha[candidate]
                    mass: cython.double = times(
                        arriving, self.emission(layer, candidate, logs), logs
                    )
                    alpha[candidate] = mass
                    total = plus(total, mass, logs)
                    least = min(least, arriving)
                    if mass < FAINT:
                        faint |= arriving > 0 and column.scores[candidate] > -INFINITY
                if self.transitions.order == 2:
                    contexts: cython.p_const_int = (
                        self.transitions.contexts + before.column.states[lane] * side
                    )
                    for candidate in range(column.width):
                        self.rows[node + candidate] = contexts[column.states[candidate]]
            doubtful: cython.bint = (faint and total < SAFE) or (
                (was_faint or self.weights.thin) and least < SAFE
            )
            if total == zero or (doubtful and not logs):
                return max(0, min(position, sequence.length - 1))

            scale: cython.double = 1
            if logs or position == sequence.length or not 1 / DRIFT < total < DRIFT:
                scale = -total if logs else 1 / total
                rescaled += total if logs else log(total)
                for node in range(first, first + layer.lanes * column.width):
                    self.alpha[node] = times(self.alpha[node], scale, logs)
            if self.both_ways:
                self.scales[position] = scale
            peaks += layer.emissions.peak
            before, earlier, was_faint = layer, first, faint
        self.log_likelihood = rescaled + peaks / self.weights.temperature
        return -1

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def backward(self, sequence: Sequence, logs: cython.bint) -> cython.void:
        """Write a sequence's `posteriors` and add to `uses`, just after its forward pass."""
        zero: cython.double = -INFINITY if logs else 0
        first: Index = 1
        position: Index
        lane: Index
        candidate: Index
        for position in range(sequence.length):
            layer: Layer = self.layer(sequence, position)
            first += layer.lanes * layer.column.width
            self.posteriors += layer.column.width
        posteriors: cython.p_double = self.posteriors
        # For each node of the layer after: its beta times its emission, in the scale of this layer.
        ahead: cython.p_double = self.beta
        beta: cython.p_double = self.beta + self.sizes.widest
        ahead[0] = self.scales[sequence.length]
        after: Layer = self.layer(sequence, sequence.length)
        for position in range(sequence.length - 1, -2, -1):
            layer = self.layer(sequence, position)
            width: Index = layer.column.width
            first -= layer.lanes * width
            sources: Sources = self.sources(layer, first, after)
            for lane in range(after.lanes):
                sources.first = lane
                self.collect(sources, after.column, ahead + lane * after.column.width, beta, logs)
            if position < 0:
                break
            posteriors -= width
            scale: cython.double = self.scales[position]
            for lane in range(layer.lanes):
                for candidate in range(width):
                    node: Index = lane * width + candidate
                    alpha: cython.double = sources.values[node]
                    # What cannot be reached may have a beta beyond all bounds.
                    onward: cython.double = beta[node] if alpha != zero else zero
                    chance: cython.double = exp(alpha + onward) if logs else alpha * onward
                    posteriors[candidate] = chance + (posteriors[candidate] if lane else 0)
                    onward = times(onward, self.emission(layer, candidate, logs), logs)
                    beta[node] = times(onward, scale, logs)
            after, ahead, beta = layer, beta, ahead

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def spread(
        self, sources: Sources, column: Column, into: cython.p_double, logs: cython.bint
    ) -> cython.void:
        """Pass the masses of `sources` along their edges, into one lane of candidates."""
        source: Index
        step: Index
        if self.transitions.all_dense and not logs:
            weights: cython.p_double = self.weights.values
            if column.width == self.transitions.size >= FEWEST_LANES:
                sum_of_rows(cython.address(sources), weights, column.width, into)
                return
            for step in range(column.width):
                total: cython.double = 0
                source = sources.first
                while source < sources.stop:
                    edge: Index = sources.rows[source] * self.transitions.side + column.states[step]
                    total += sources.values[source] * weights[edge]
                    source += sources.stride
                into[step] = total
            return
        zero: cython.double = -INFINITY if logs else 0
        self.place(column)
        for step in range(column.width):
            into[step] = zero
        source = sources.first
        while source < sources.stop:
            mass: cython.double = sources.values[source]
            for step in range(self.fan(sources.rows[source], column) if mass != zero else 0):
                hop: Hop = self.hop(sources.rows[source], step, column, logs)
                if hop.candidate >= 0:
                    into[hop.candidate] = plus(
                        into[hop.candidate], times(mass, hop.mass, logs), logs
                    )
            source += sources.stride

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def collect(
        self,
        sources: Sources,
        column: Column,
        ahead: cython.p_double,
        beta: cython.p_double,
        logs: cython.bint,
    ) -> cython.void:
        """Sum the masses `ahead` over the edges of each of `sources`, and count the edges' uses."""
        source: Index = sources.first
        step: Index
        mass: cython.double
        total: cython.double
        share: cython.double
        if self.transitions.all_dense and not logs:
            weights: cython.p_double = self.weights.values
            if column.width == self.transitions.size >= FEWEST_LANES:
                dot_rows(cython.address(sources), weights, column.width, ahead, beta)
                if self.uses:
                    add_to_rows(cython.address(sources), weights, column.width, ahead, self.uses)
                return
            while source < sources.stop:
                row: Index = sources.rows[source] * self.transitions.side
                mass, total = sources.values[source], 0
                for step in range(column.width):
                    share = weights[row + column.states[step]] * ahead[step]
                    total += share
                    if self.uses:
                        self.uses[row + column.states[step]] += mass * share
                beta[source] = total
                source += sources.stride
            return
        zero: cython.double = -INFINITY if logs else 0
        self.place(column)
        while source < sources.stop:
            mass, total = sources.values[source], zero
            for step in range(self.fan(sources.rows[source], column) if mass != zero else 0):
                hop: Hop = self.hop(sources.rows[source], step, column, logs)
                if hop.candidate >= 0:
                    share = times(hop.mass, ahead[hop.candidate], logs)
                    total = plus(total, share, logs)
                    if self.uses and hop.edge >= 0:
                        self.uses[hop.edge] += exp(mass + share) if logs else mass * share
            beta[source] = total
            source += sources.stride

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def place(self, column: Column) -> cython.void:
        """Let sparse edges find their targets among the candidates of `column`."""
        candidate: cython.int
        for candidate in range(column.width if self.transitions.is_sparse else 0):
            self.slots[column.states[candidate]] = candidate

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def fan(self, row: Index, column: Column) -> Index:
        """Sparse rows are visited edge by edge, and others candidate by candidate."""
        if self.transitions.is_sparse:
            return self.transitions.bounds[row + 1] - self.transitions.bounds[row]
        return column.width

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def hop(self, row: Index, step: Index, column: Column, logs: cython.bint) -> Hop:
        """One step of a row's `fan`."""
        hop: Hop = Hop(-1, step, 0)
        score: cython.double
        if self.transitions.is_sparse:
            hop.edge = self.transitions.bounds[row] + step
            state: cython.int = self.transitions.targets[hop.edge]
            hop.candidate = self.slots[state]  # stale unless the state is a candidate
            if hop.candidate >= column.width or column.states[hop.candidate] != state:
                hop.candidate = -1
        elif row < self.transitions.dense_rows:
            hop.edge = row * self.transitions.side + column.states[step]
        if hop.edge >= 0 and not logs:
            hop.mass = self.weights.values[hop.edge]
            return hop
        if hop.edge >= 0:
            score = self.transitions.scores[hop.edge]
        else:
            score = self.transitions.look_up(row, column.states[step])
        score = (score - self.weights.peak) / self.weights.temperature
        hop.mass = score if logs else exp(score)
        return hop
