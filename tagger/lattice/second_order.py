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
from cython.cimports.tagger.lattice.trellis import Candidates, Index, Sequence
from cython.cimports.tagger.lattice.vectors import Sources, max_of_rows
from cython.cimports.tagger.lattice.viterbi import Chart, Way

# The chart from some node on.
Nodes = cython.struct(best=cython.p_double, back=cython.p_int, rows=cython.p_int)


def viterbi_over_pairs(
    transitions: Transitions, sequence: Sequence, chart: cython.pointer[Chart], path: cython.p_int
) -> cython.double:
    """Write the best path's states to `path`, and return its score."""
    layer: Nodes = Nodes(chart.best, chart.back, chart.rows)
    layer.best[0] = 0
    layer.rows[0] = _row(transitions, transitions.size, transitions.size)
    previous: Candidates = transitions.boundary
    count: Index = 1  # of the nodes in `layer`
    position: Index
    for position in range(sequence.length):
        column: Candidates = sequence.columns[sequence.picks[position]]
        sources: Sources = Sources(layer.best, layer.rows, 0, count, previous.width)
        layer = _moved(layer, count)
        if not transitions.all_dense:
            _fill(transitions, sources, previous, column, layer, False)
        elif column.width == transitions.full_width:
            _fill_with_vectors(transitions, sources, previous, column, layer)
        else:
            _fill(transitions, sources, previous, column, layer, True)
        count = previous.width * column.width
        if count > chart.beam:
            prune(layer.best, count, chart.beam, chart.spare)
        previous = column

    end: Way = best_source(
        transitions, Sources(layer.best, layer.rows, 0, count, 1), transitions.size
    )
    layer.best[count], layer.back[count] = end.score, end.source
    node: cython.int = end.source
    for position in reversed(range(sequence.length)):
        column = sequence.columns[sequence.picks[position]]
        lane: cython.int = node // column.width
        path[position] = column.states[node - lane * column.width]
        lanes: Index = _width(sequence, position - 1)
        count = _width(sequence, position - 2) * lanes
        node = layer.back[node]
        layer = _moved(layer, -count)
        if column.width == transitions.full_width:
            sources = Sources(layer.best, layer.rows, lane, count, lanes)
            node = best_source(transitions, sources, path[position]).source
    return end.score


def best_source(transitions: Transitions, sources: Sources, state: cython.int) -> Way:
    """The best way into `state` from any of `sources`. Of equals, it is the first."""
    return _best_way_in(transitions, sources, state, False)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _fill(
    transitions: Transitions,
    sources: Sources,
    previous: Candidates,
    column: Candidates,
    layer: Nodes,
    all_dense: cython.bint,
) -> cython.void:
    """The recurrence. `all_dense` is a constant, so the usual case is compiled with no search."""
    candidate: Index
    lane: Index
    for candidate in range(column.width):
        state: cython.int = column.states[candidate]
        emission: cython.double = column.scores[candidate]
        for lane in range(previous.width):
            sources.first = lane
            way: Way = _best_way_in(transitions, sources, state, all_dense)
            node: Index = lane * column.width + candidate
            layer.best[node] = way.score + emission
            layer.back[node] = way.source
            layer.rows[node] = _row(transitions, previous.states[lane], state)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _best_way_in(
    transitions: Transitions, sources: Sources, state: cython.int, all_dense: cython.bint
) -> Way:
    way: Way = Way(-INFINITY, sources.first)
    source: Index = sources.first
    while True:
        row: Index = sources.rows[source]
        score: cython.double = sources.values[source]
        if all_dense or row < transitions.dense_rows:
            score += transitions.scores[row * transitions.side + state]
        else:
            score += transitions.look_up(row, state)
        way.source = source if score > way.score else way.source
        way.score = max(way.score, score)
        source += sources.stride
        if source >= sources.stop:
            return way


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _fill_with_vectors(
    transitions: Transitions,
    sources: Sources,
    previous: Candidates,
    column: Candidates,
    layer: Nodes,
) -> cython.void:
    """As in `viterbi.py`, a full column keeps no back-pointers."""
    lane: Index
    state: Index
    for lane in range(previous.width):
        sources.first = lane
        max_of_rows(
            cython.address(sources), transitions.scores, column.width, column.scores, layer.best
        )
        for state in range(column.width):
            layer.rows[state] = _row(transitions, previous.states[lane], state)
        layer = _moved(layer, column.width)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _row(transitions: Transitions, before: Index, state: Index) -> cython.int:
    """The row of transitions out of a pair of states."""
    return transitions.contexts[before * transitions.side + state]


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _moved(nodes: Nodes, count: Index) -> Nodes:
    return Nodes(nodes.best + count, nodes.back + count, nodes.rows + count)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _width(sequence: Sequence, position: Index) -> Index:
    return sequence.columns[sequence.picks[position]].width if position >= 0 else 1
