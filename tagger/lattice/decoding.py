"""Kernel: Viterbi for a batch. It finds the memory, picks the order, and reads the chart."""

from __future__ import annotations

from typing import Any

import cython
from cython.cimports.cpython.pyport import PY_SSIZE_T_MAX
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.string import memset
from cython.cimports.tagger.lattice.decoding import Layer
from cython.cimports.tagger.lattice.second_order import best_source, viterbi_over_pairs
from cython.cimports.tagger.lattice.transitions import Transitions
from cython.cimports.tagger.lattice.trellis import (
    FEWEST_CELLS_UNLOCKED,
    Index,
    Sequence,
    Trellis,
    address,
    allocate,
)
from cython.cimports.tagger.lattice.vectors import Sources
from cython.cimports.tagger.lattice.viterbi import Chart, viterbi

from tagger.errors import NoPathError


def best_paths(
    transitions: Transitions,
    trellis: Trellis,
    beam: Index,
    path: cython.p_int,
    totals: cython.p_double,
) -> int:
    """Write each position's state to `path`, and each sequence's score to `totals` unless NULL.

    A `beam` of 0 is none. The trellis must have as many states as the transitions.
    """
    decoder: Decoder = new_decoder(transitions, trellis, beam)
    if decoder.sizes.cells < FEWEST_CELLS_UNLOCKED:
        return decoder.decode(0, trellis.sequences, path, totals)
    with cython.nogil:
        decoder.decode(0, trellis.sequences, path, totals)
    return 0


def fill_best_paths(
    transitions: Transitions, trellis: Trellis, beam: Index, path: Any, totals: Any
) -> None:
    """`best_paths`, into arrays."""
    states: cython.p_int = cython.cast(cython.p_int, address(path))
    best_paths(transitions, trellis, beam, states, cython.cast(cython.p_double, address(totals)))


def working(transitions: Transitions, trellis: Trellis) -> list[Any]:
    """For each position, the fields of a `PartialPath` for each of its candidates."""
    decoder: Decoder = new_decoder(transitions, trellis, 0)
    path = allocate(decoder.sizes.longest * cython.sizeof(cython.int))
    positions: list[Any] = []
    number: Index
    depth: Index
    candidate: Index
    lane: Index
    for number in range(trellis.sequences):
        decoder.decode(number, number + 1, cython.cast(cython.p_int, address(path)), cython.NULL)
        end: Index = decoder.lay_out(number)
        winner: Index = decoder.back_pointer(end, 0)
        backwards = []
        for depth in range(end - 1, 0, -1):
            layer: Layer = decoder.layers[depth]
            width: Index = layer.column.width
            best: cython.p_double = decoder.chart.best + layer.first
            ways = []
            for candidate in range(width):
                # At order 2 a candidate has a node in each lane. Show the winner's, or the best.
                node: Index = candidate
                for lane in range(layer.lanes):
                    if best[lane * width + candidate] > best[node]:
                        node = lane * width + candidate
                if candidate == winner % width:
                    node = winner
                sources: Sources = decoder.sources(depth, node)
                source: Index = decoder.back_pointer(depth, node)
                transition = transitions.look_up(sources.rows[source], decoder.state(depth, node))
                before: Index = source % decoder.layers[depth - 1].column.width
                ways.append((sources.values[source], transition, best[node], before))
            backwards.append(ways)
            winner = decoder.back_pointer(depth, winner)
        positions += reversed(backwards)
    return positions


def new_decoder(transitions: Transitions, trellis: Trellis, beam: Index) -> Decoder:
    decoder: Decoder = Decoder.__new__(Decoder)
    decoder.transitions, decoder.trellis = transitions, trellis
    decoder.sizes = trellis.measure(transitions.order)
    nodes: Index = decoder.sizes.nodes
    spare: Index = decoder.sizes.widest if beam else 0
    rows: Index = nodes if transitions.order == 2 else 0
    slots: Index = transitions.side if transitions.is_sparse else 0
    decoder.memory = allocate(
        (nodes + spare) * cython.sizeof(cython.double)
        + (nodes + rows + slots) * cython.sizeof(cython.int)
    )
    decoder.chart.beam = beam or PY_SSIZE_T_MAX
    decoder.chart.best = cython.cast(cython.p_double, address(decoder.memory))
    decoder.chart.spare = decoder.chart.best + nodes
    decoder.chart.back = cython.cast(cython.p_int, decoder.chart.spare + spare)
    decoder.chart.rows = decoder.chart.back + nodes
    decoder.chart.slots = decoder.chart.rows + rows
    memset(decoder.chart.slots, 0, slots * cython.sizeof(cython.int))
    return decoder


class Decoder:
    """A chart that is large enough for any one sequence of a trellis.

    Its layers are numbered by `depth`, from 0 for the start. Nodes are counted within their layer.
    """

    def decode(self, first: Index, stop: Index, path: cython.p_int, totals: cython.p_double) -> int:
        """Run Viterbi on the sequences from `first` up to `stop`. The last stays in the chart."""
        chart: cython.pointer[Chart] = cython.address(self.chart)
        number: Index
        total: cython.double
        for number in range(first, stop):
            sequence: Sequence = self.trellis.at(number)
            if self.transitions.order == 1:
                total = viterbi(self.transitions, sequence, chart, path)
            else:
                total = viterbi_over_pairs(self.transitions, sequence, chart, path)
            if total == -INFINITY:
                with cython.gil:
                    raise NoPathError(number, self.dead_end(number))
            if totals:
                totals[number - first] = total
            path += sequence.length
        return 0

    def lay_out(self, number: Index) -> Index:
        """Find the `layers` of a sequence, and return the depth of its end."""
        if not self.layers:
            self.layer_memory = allocate((self.sizes.longest + 2) * cython.sizeof(Layer))
            self.layers = cython.cast(cython.pointer[Layer], address(self.layer_memory))
        sequence: Sequence = self.trellis.at(number)
        self.layers[0] = Layer(0, 1, self.transitions.boundary)
        position: Index
        for position in range(sequence.length + 1):
            before: Layer = self.layers[position]
            first: Index = before.first + before.lanes * before.column.width
            layer: Layer = Layer(first, 1, self.transitions.boundary)
            if position < sequence.length:
                layer.lanes = before.column.width if self.transitions.order == 2 else 1
                layer.column = sequence.columns[sequence.picks[position]]
            self.layers[position + 1] = layer
        return sequence.length + 1

    def dead_end(self, number: Index) -> Index:
        """The first position that no path gets past."""
        end: Index = self.lay_out(number)
        depth: Index
        node: Index
        for depth in range(1, end):
            for node in range(self.layers[depth].first, self.layers[depth + 1].first):
                if self.chart.best[node] > -INFINITY:
                    break
            else:
                return depth - 1
        return max(end - 2, 0)

    def state(self, depth: Index, node: Index) -> int:
        return self.layers[depth].column.states[node % self.layers[depth].column.width]

    def sources(self, depth: Index, node: Index) -> Sources:
        """The nodes of the layer before that lead to a node."""
        layer: Layer = self.layers[depth]
        before: Layer = self.layers[depth - 1]
        rows: cython.p_const_int = before.column.states
        if self.transitions.order == 2:
            rows = self.chart.rows + before.first
        best: cython.p_double = self.chart.best + before.first
        lane: Index = node // layer.column.width
        return Sources(best, rows, lane, layer.first - before.first, layer.lanes)

    def back_pointer(self, depth: Index, node: Index) -> Index:
        """Which of its `sources` the best path to a node comes from."""
        if self.layers[depth].column.width != self.transitions.full_width:
            return self.chart.back[self.layers[depth].first + node]
        sources: Sources = self.sources(depth, node)
        return best_source(self.transitions, sources, self.state(depth, node)).source
