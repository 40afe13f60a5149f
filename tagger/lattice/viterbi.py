"""Kernel: the Viterbi algorithm, which finds the most probable sequence of states.

Scores are log probabilities, so they add where probabilities would multiply. Let best[t][s] be the
score of the best path that ends in state s at position t. That path extends the best path to some
state r at the position before:

    best[t][s] = max over r of (best[t-1][r] + transition[r][s])  +  emission[t][s]
    back[t][s] = the r that gives this maximum

Fill both tables from left to right, then follow the back-pointers from the end to read off the
path. For n words and k tags that takes n·k² steps, although there are kⁿ paths.

A position's `column` lists only its candidates, such as the tags that a word may have, each with
its emission score. A sequence starts and ends in one extra state, the boundary, so the first and
last transitions are like all the others.

`beam.py` trades exactness for speed, `second_order.py` looks two states back, and `nbest.py` reads
further paths from the same tables. Types are Cython's. A `Candidates` has `width`, `states` and
`scores`, and a `Way` has a `score` and the `source` that it comes from.
"""

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.tagger.lattice.beam import prune
from cython.cimports.tagger.lattice.transitions import Transitions
from cython.cimports.tagger.lattice.trellis import Candidates, Index, Sequence
from cython.cimports.tagger.lattice.vectors import Sources, max_of_rows
from cython.cimports.tagger.lattice.viterbi import Chart, Way


def viterbi(
    transitions: Transitions, sequence: Sequence, chart: cython.pointer[Chart], path: cython.p_int
) -> cython.double:
    """Write the best path's states to `path`, and return its score."""
    # Each table is flat, with a row for each position. `best` and `back` point at the current row,
    # and adding a row's width to them moves on to the next.
    best: cython.p_double = chart.best
    back: cython.p_int = chart.back
    position: Index
    candidate: Index

    # Fill the tables from left to right.
    previous: Candidates = transitions.boundary
    best[0] = 0
    for position in range(sequence.length + 1):
        column: Candidates = column_at(transitions, sequence, position)
        earlier: cython.p_double = best
        best, back = best + previous.width, back + previous.width
        if has_shortcut(transitions, column):
            take_shortcut(transitions, previous, earlier, column, best, back, chart)
        else:  # the recurrence
            for candidate in range(column.width):
                way: Way = best_way_in(transitions, previous, earlier, column.states[candidate])
                emission: cython.double = column.scores[candidate]
                best[candidate] = way.score + emission
                back[candidate] = way.source
        if column.width > chart.beam:  # never, unless a beam was asked for
            prune(best, column.width, chart.beam, chart.spare)
        previous = column
    score: cython.double = best[0]

    # Follow the back-pointers from right to left.
    column, candidate = transitions.boundary, 0
    for position in reversed(range(sequence.length)):
        previous = column_at(transitions, sequence, position)
        earlier = best - previous.width
        if column.width == transitions.full_width:  # the shortcut left its back-pointer until now
            candidate = best_way_in(transitions, previous, earlier, column.states[candidate]).source
        else:
            candidate = back[candidate]
        path[position] = previous.states[candidate]
        column, best, back = previous, earlier, back - previous.width
    return score


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def best_way_in(
    transitions: Transitions, previous: Candidates, earlier: cython.p_double, state: cython.int
) -> Way:
    """The maximum over r of best[t-1][r] + transition[r][state], and the first r to reach it."""
    way: Way = Way(-INFINITY, 0)
    source: cython.int
    for source in range(previous.width):
        row: cython.p_double = transitions.scores + previous.states[source] * transitions.side
        transition: cython.double = row[state]
        score: cython.double = earlier[source] + transition
        # An `if` would say the same, but the processor would guess it wrong half the time.
        way.source = source if score > way.score else way.source
        way.score = max(way.score, score)
    return way


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def column_at(transitions: Transitions, sequence: Sequence, position: Index) -> Candidates:
    """A position's candidates. After the last position comes the boundary."""
    if position == sequence.length:
        return transitions.boundary
    return sequence.columns[sequence.picks[position]]


# The shortcuts find the same maxima as the recurrence, faster. A first reading can stop here.


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def has_shortcut(transitions: Transitions, column: Candidates) -> cython.bint:
    return column.width == transitions.full_width or transitions.is_sparse


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def take_shortcut(
    transitions: Transitions,
    previous: Candidates,
    earlier: cython.p_double,
    column: Candidates,
    best: cython.p_double,
    back: cython.p_int,
    chart: cython.pointer[Chart],
) -> cython.void:
    if transitions.is_sparse:  # few moves are possible, so try only those
        transitions.follow_lists(previous, earlier, column, best, back, chart.slots)
    else:  # every state is a candidate, so take several at once, without back-pointers
        rows: Sources = Sources(earlier, previous.states, 0, previous.width, 1)
        max_of_rows(cython.address(rows), transitions.scores, column.width, column.scores, best)
