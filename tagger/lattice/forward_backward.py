"""Kernel: the forward-backward algorithm, which sums over all paths where Viterbi takes the best.

    alpha[t][s] = sum over r of (alpha[t-1][r] · transition[r][s])  ·  emission[t][s]
    beta[t][r]  = sum over s of (transition[r][s] · emission[t+1][s] · beta[t+1][s])
    P(state s at t) = alpha[t][s] · beta[t][s] / (the sum over all paths)

At order 2 the nodes are pairs of states, in the lanes that `second_order.py` describes.

It multiplies probabilities, and rescales them when they grow small. A path whose probability rounds
to zero usually does not matter. When it might, because little else reaches some later node, the
same code runs that sequence again with logarithms. A *mass* is a probability or its logarithm,
whichever is in use. The *uses* of an edge are its expected count.
"""

from typing import Any

import cython
from cython.cimports.libc.math import INFINITY, exp, log
from cython.cimports.libc.string import memset
from cython.cimports.tagger.lattice.edge_sums import LaneStep, collect, spread
from cython.cimports.tagger.lattice.transitions import EdgeWeights, Transitions
from cython.cimports.tagger.lattice.trellis import (
    FEWEST_CELLS_UNLOCKED,
    Candidates,
    Index,
    Sequence,
    Sizes,
    Trellis,
    address,
    allocate,
)
from cython.cimports.tagger.lattice.vectors import Sources, exponentiate

from tagger.errors import NoPathError

# A mass below TINY may lose digits, and so may any mass times a very small edge weight. The loss is
# harmless if the sum that it goes into is above SAFE. A layer is rescaled when its largest mass is
# above DRIFT or below 1 / DRIFT.
TINY = cython.declare(cython.double, 1e-200)
SAFE = cython.declare(cython.double, 1e-100)
DRIFT = cython.declare(cython.double, 1e20)
# A layer is not rescaled by a logarithm above this. That path may prove impossible later, and the
# subtraction would have cost the other paths their digits.
HUGE_LOG = cython.declare(cython.double, 1e6)

# A column's scores as probabilities: exp((score - peak) / temperature).
Weighted = cython.struct(weights=cython.p_double, peak=cython.double)
WeightedLayer = cython.struct(lanes=Index, column=Candidates, weighted=Weighted)


def sum_paths(
    transitions: Transitions,
    trellis: Trellis,
    temperature: cython.double,
    log_likelihoods: cython.p_double,
    posteriors: cython.p_double,
    uses: cython.p_double,
) -> int:
    """Sum over all paths, with every score divided by `temperature`. Each output may be NULL.

    It writes each sequence's log likelihood and each candidate's probability. With `posteriors`,
    it can add each edge's expected uses to `uses`, which is laid out as the transitions' scores.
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
    """Call `sum_paths` with three output arrays. An empty array stands for NULL."""
    outputs = cython.declare(cython.p_double[3])
    for number, array in enumerate(arrays):
        items: cython.p_void = address(array) if len(array) else cython.NULL
        outputs[number] = cython.cast(cython.p_double, items)
    sum_paths(transitions, trellis, temperature, outputs[0], outputs[1], outputs[2])


def count_cells(trellis: Trellis) -> int:
    return trellis.measure(1).cells


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def sum_in(sources: Sources, into_state: cython.p_double, side: Index) -> cython.double:
    """The sum over r of alpha[t-1][r] · transition[r][s]."""
    source: Index = sources.first
    total: cython.double = sources.values[source] * into_state[sources.rows[source] * side]
    while (source := source + sources.stride) < sources.stop:
        total += sources.values[source] * into_state[sources.rows[source] * side]
    return total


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
    """The forward and backward passes over a batch, with memory for one sequence at a time."""

    transitions: Transitions
    weights: EdgeWeights
    trellis: Trellis
    sizes: Sizes
    posteriors: cython.p_double  # where to write the current sequence's probabilities, or NULL
    uses: cython.p_double
    both_ways: cython.bint  # whether a backward pass follows; if not, only two layers are kept
    log_likelihood: cython.double  # this and the next two come from the last forward pass
    end: Index  # the number of the end's node
    cells: Index
    one: cython.double  # the boundary's emission

    memory: object
    weighted: cython.pointer[Weighted]  # (distinct columns,)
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
        full: cython.bint = self.sizes.widest == transitions.full_width
        if self.both_ways and full and transitions.order == 1:
            self.weights.reverse(transitions.side)
        nodes: Index = self.sizes.nodes if self.both_ways else 2 * self.sizes.widest
        steps: Index = self.sizes.longest + 1 if self.both_ways else 0
        rows: Index = nodes if transitions.order == 2 else 0
        slots: Index = transitions.side if transitions.is_sparse else 0
        cells: Index = 0
        number: Index
        for number in range(trellis.distinct):
            cells += trellis.columns[number].width
        self.memory = allocate(
            trellis.distinct * cython.sizeof(Weighted)
            + (nodes + steps + 2 * self.sizes.widest + cells) * cython.sizeof(cython.double)
            + (rows + slots) * cython.sizeof(cython.int)
        )
        self.weighted = cython.cast(cython.pointer[Weighted], address(self.memory))
        self.alpha = cython.cast(cython.p_double, self.weighted + trellis.distinct)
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
            # With constant arguments, the compiler makes a faster copy of the usual passes.
            order: cython.int = self.transitions.order
            if order == 1:
                position = self.forward(sequence, 1, False)
            else:
                position = self.forward(sequence, 2, False)
            logs: cython.bint = position >= 0
            if logs and (position := self.forward(sequence, order, True)) >= 0:
                with cython.gil:
                    raise NoPathError(number, position)
            if log_likelihoods:
                log_likelihoods[number] = self.log_likelihood
            if self.both_ways and order == 1 and not logs:
                self.backward(sequence, 1, False)
            elif self.both_ways:
                self.backward(sequence, order, logs)
        return 0

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def weigh_columns(self, weights: cython.p_double) -> cython.void:
        inverse_temperature: cython.double = 1 / self.weights.temperature
        cell: Index = 0
        number: Index
        candidate: Index
        for number in range(self.trellis.distinct):
            column: Candidates = self.trellis.columns[number]
            peak: cython.double = -INFINITY
            for candidate in range(column.width):
                peak = max(peak, column.scores[candidate])
            peak = peak if peak > -INFINITY else 0
            self.weighted[number] = Weighted(weights + cell, peak)
            for candidate in range(column.width):
                weights[cell + candidate] = (column.scores[candidate] - peak) * inverse_temperature
            cell += column.width
        exponentiate(weights, cell)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def layer(self, sequence: Sequence, position: Index, order: cython.int) -> WeightedLayer:
        """A position's nodes. Before the first and after the last, there is only the boundary."""
        if position < 0 or position == sequence.length:
            return WeightedLayer(
                1, self.transitions.boundary, Weighted(cython.address(self.one), 0)
            )
        lanes: Index = 1
        if order == 2 and position > 0:
            lanes = sequence.columns[sequence.picks[position - 1]].width
        pick: Index = sequence.picks[position]
        return WeightedLayer(lanes, sequence.columns[pick], self.weighted[pick])

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def emission(self, layer: WeightedLayer, candidate: Index, logs: cython.bint) -> cython.double:
        if not logs:
            return layer.weighted.weights[candidate]
        return layer.column.scores[candidate] / self.weights.temperature

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def sources(self, layer: WeightedLayer, first: Index, order: cython.int) -> Sources:
        """All the nodes of a layer that begins at the node `first`."""
        rows: cython.p_const_int = layer.column.states
        if order == 2:
            rows = self.rows + first
        return Sources(self.alpha + first, rows, 0, layer.lanes * layer.column.width, 1)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def forward(self, sequence: Sequence, order: cython.int, logs: cython.bint) -> Index:
        """Fill `alpha` and the log likelihood. Return the position at which that failed, or -1."""
        zero: cython.double = -INFINITY if logs else 0
        dense: cython.bint = self.transitions.all_dense and not logs
        side: Index = self.transitions.side
        before: WeightedLayer = self.layer(sequence, -1, order)
        first: Index = 0  # the current layer's first node
        self.alpha[0] = 0 if logs else 1
        if order == 2:
            self.rows[0] = self.transitions.contexts[side * side - 1]
        peaks: cython.double = (sequence.length + 1) * self.weights.peak
        rescaled: cython.double = 0  # the log of all that the masses were divided by
        cells: Index = 0
        had_tiny: cython.bint = False
        arriving: cython.double
        mass: cython.double
        position: Index
        lane: Index
        candidate: Index
        for position in range(sequence.length + 1):
            layer: WeightedLayer = self.layer(sequence, position, order)
            column: Candidates = layer.column
            sources: Sources = self.sources(before, first, order)
            sources.stride = layer.lanes
            first = first + sources.stop if self.both_ways else self.sizes.widest - first
            # Short lists of candidates are summed right here, where no call slows them down.
            plain: cython.bint = dense and column.width != self.transitions.full_width
            top: cython.double = zero
            least: cython.double = INFINITY
            has_tiny: cython.bint = False
            node: Index = first
            for lane in range(layer.lanes):
                sources.first = lane
                if not plain:
                    step: LaneStep = LaneStep(sources, column, logs, self.slots)
                    spread(self.transitions, self.weights, cython.address(step), self.alpha + node)
                for candidate in range(column.width):
                    state: Index = column.states[candidate]
                    if plain:
                        arriving = sum_in(sources, self.weights.values + state, side)
                    else:
                        arriving = self.alpha[node]
                    mass = times(arriving, self.emission(layer, candidate, logs), logs)
                    self.alpha[node] = mass
                    top, least = max(top, mass), min(least, arriving)
                    if mass < TINY:
                        has_tiny |= arriving > 0 and column.scores[candidate] > -INFINITY
                    if order == 2:
                        pair: Index = before.column.states[lane] * side + state
                        self.rows[node] = self.transitions.contexts[pair]
                    node += 1
            is_inexact: cython.bint = (has_tiny and top < SAFE) or (
                (had_tiny or self.weights.thin) and least < SAFE
            )
            if top == zero or (is_inexact and not logs):
                return max(0, min(position, sequence.length - 1))

            scale: cython.double = 1
            if logs or position == sequence.length or not 1 / DRIFT < top < DRIFT:
                if logs and top > HUGE_LOG and position < sequence.length:
                    top = 0
                scale = -top if logs else 1 / top
                rescaled += top if logs else log(top)
                for node in range(first, first + layer.lanes * column.width):
                    self.alpha[node] = times(self.alpha[node], scale, logs)
            if self.both_ways:
                self.scales[position] = scale
            peaks += 0 if logs else layer.weighted.peak
            cells += column.width
            before, had_tiny = layer, has_tiny
        self.log_likelihood = rescaled + peaks / self.weights.temperature
        self.end, self.cells = first, cells - 1
        return -1

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def backward(self, sequence: Sequence, order: cython.int, logs: cython.bint) -> cython.void:
        """Write `posteriors` and add to `uses`, just after the sequence's forward pass."""
        zero: cython.double = -INFINITY if logs else 0
        dense: cython.bint = self.transitions.all_dense and not logs
        full_width: Index = self.transitions.full_width
        uses: cython.p_double = self.uses
        first: Index = self.end
        self.posteriors += self.cells
        posteriors: cython.p_double = self.posteriors
        # For each node of the layer after: its beta times its emission, in the scale of this layer.
        ahead: cython.p_double = self.beta
        beta: cython.p_double = self.beta + self.sizes.widest
        ahead[0] = self.scales[sequence.length]
        after: WeightedLayer = self.layer(sequence, sequence.length, order)
        position: Index
        lane: Index
        candidate: Index
        for position in range(sequence.length - 1, -2, -1):
            layer: WeightedLayer = self.layer(sequence, position, order)
            first -= layer.lanes * layer.column.width
            posteriors -= layer.column.width if position >= 0 else 0
            sources: Sources = self.sources(layer, first, order)
            narrowest: Index = min(layer.column.width, after.column.width)
            plain: cython.bint = dense and (narrowest != full_width or order == 2)
            for lane in range(0 if plain else after.lanes):
                step: LaneStep = LaneStep(sources, after.column, logs, self.slots)
                step.sources.first, step.sources.stride = lane, after.lanes
                onward: cython.p_double = ahead + lane * after.column.width
                collect(self.transitions, self.weights, cython.address(step), onward, beta, uses)

            scale: cython.double = self.scales[max(position, 0)]
            lane_size: Index = after.column.width if after.lanes > 1 else 0
            node: Index = 0
            for lane in range(layer.lanes):
                for candidate in range(layer.column.width):
                    alpha: cython.double = sources.values[node]
                    mass: cython.double = beta[node]
                    if alpha == zero:  # The beta of a node that no path reaches may overflow.
                        mass = zero
                    elif plain:
                        onward = ahead + candidate * lane_size
                        mass = self.sum_out(alpha, sources.rows[node], after.column, onward)
                    if position >= 0:
                        posterior: cython.double = exp(alpha + mass) if logs else alpha * mass
                        posteriors[candidate] = (
                            posteriors[candidate] + posterior if lane else posterior
                        )
                    mass = times(mass, self.emission(layer, candidate, logs), logs)
                    beta[node] = times(mass, scale, logs)
                    node += 1
            after, ahead, beta = layer, beta, ahead

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def sum_out(
        self, alpha: cython.double, row: Index, column: Candidates, ahead: cython.p_double
    ) -> cython.double:
        """Sum the masses `ahead` over a node's edges, and count the edges' expected uses."""
        total: cython.double = 0
        candidate: Index
        for candidate in range(column.width):
            edge: Index = row * self.transitions.side + column.states[candidate]
            share: cython.double = self.weights.values[edge] * ahead[candidate]
            total += share
            if self.uses:
                self.uses[edge] += alpha * share
        return total
