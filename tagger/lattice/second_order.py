# mypy: disable-error-code="attr-defined, has-type, index, no-any-return, operator, valid-type"
"""Kernel: the Viterbi algorithm when a transition depends on the two states before it.

It is the recurrence of `viterbi.py` over pairs of states:

    best[t][r, s] = max over q of (best[t-1][q, r] + transition[q, r][s])  +  emission[t][s]

A position's layer of nodes repeats its candidates, in one *lane* for each previous candidate:

    previous candidates    this layer, with the candidates NN and VB
    DT                     lane 0:  (DT, NN)  (DT, VB)
    IN                     lane 1:  (IN, NN)  (IN, VB)

So the ways into lane r are the r-th node of each lane in the layer before.
"""

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.tagger.lattice.beam import prune
from cython.cimports.tagger.lattice.transitions import Transitions
from cython.cimports.tagger.lattice.trellis import Column, Index, Sequence
from cython.cimports.tagger.lattice.vectors import FEWEST_LANES, Sources, max_of_rows
from cython.cimports.tagger.lattice.viterbi import NOT_RECORDED, Chart, Way


def viterbi_over_pairs(
    transitions: Transitions,
    sequence: Sequence,
    chart: cython.pointer[cython.const[Chart]],
    path: cython.p_int,
) -> cython.double:
    """Write the best path's states to `path`, and return its score."""
    best: cython.p_double = chart.best
    back: cython.p_int = chart.back
    rows: cython.p_int = chart.rows
    best[0], rows[0] = 0, transitions.contexts[transitions.side * transitions.side - 1]
    previous: Column = transitions.boundary
    nodes: Index = 1
    position: Index
    lane: Index
    candidate: Index
    way: Way
    for position in range(sequence.length):
        column: Column = sequence.columns[sequence.picks[position]]
        sources: Sources = Sources(best, rows, 0, nodes, previous.width)
        best += nodes
        back += nodes
        rows += nodes
        nodes = 0
        full: cython.bint = (
            column.width == transitions.size >= FEWEST_LANES and transitions.all_dense
        )
        for lane in range(previous.width):
            sources.first = lane
            contexts: cython.p_const_int = (
                transitions.contexts + previous.states[lane] * transitions.side
            )
            if full:
                max_of_rows(cython.address(sources), transitions.scores, column.width, best + nodes)
            for candidate in range(column.width):
                if full:
                    way = Way(best[nodes], NOT_RECORDED)
                else:
                    way = best_source(
                        transitions, cython.address(sources), column.states[candidate]
                    )
                best[nodes] = way.score + column.scores[candidate]
                back[nodes] = way.source
                rows[nodes] = contexts[column.states[candidate]]
                nodes += 1
        if nodes > chart.beam:
            prune(best, nodes, chart.beam, chart.spare)
        previous = column

    sources = Sources(best, rows, 0, nodes, 1)
    end: Way = best_source(transitions, cython.address(sources), transitions.size)
    best[nodes], back[nodes] = end.score, end.source
    node: cython.int = end.source
    for position in range(sequence.length - 1, -1, -1):
        column = sequence.columns[sequence.picks[position]]
        path[position] = column.states[node % column.width]
        if position == 0:
            break
        lanes: Index = sequence.columns[sequence.picks[position - 1]].width
        nodes = lanes * (
            sequence.columns[sequence.picks[position - 2]].width if position > 1 else 1
        )
        lane = node // column.width
        node = back[node]
        best -= nodes
        back -= nodes
        rows -= nodes
        if node == NOT_RECORDED:
            sources = Sources(best, rows, lane, nodes, lanes)
            node = best_source(transitions, cython.address(sources), path[position]).source
    return end.score


def best_source(
    transitions: Transitions, sources: cython.pointer[cython.const[Sources]], state: cython.int
) -> Way:
    """The best way into `state` from any of `sources`. Of equals, it is the first."""
    way: Way = Way(-INFINITY, sources.first)
    source: Index = sources.first
    while source < sources.stop:
        row: Index = sources.rows[source]
        score: cython.double = sources.values[source]
        if row < transitions.dense_rows:
            score += transitions.scores[row * transitions.side + state]
        else:
            score += transitions.look_up(row, state)
        way.source = source if score > way.score else way.source
        way.score = max(way.score, score)
        source += sources.stride
    return way
