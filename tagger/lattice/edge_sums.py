# mypy: disable-error-code="attr-defined, has-type, index, no-any-return, operator, valid-type"
# mypy: disable-error-code="untyped-decorator"
"""Kernel: forward-backward's sums over edges, for all but short lists of candidates.

That leaves full columns, which go to the vector loops; transitions that are kept as lists; and
masses that are kept as logarithms.
"""

import cython
from cython.cimports.libc.math import INFINITY, exp, log1p
from cython.cimports.tagger.lattice.edge_sums import Step
from cython.cimports.tagger.lattice.transitions import Transitions, Weights
from cython.cimports.tagger.lattice.trellis import Column, Index
from cython.cimports.tagger.lattice.vectors import Sources, add_to_rows, sum_of_rows

# One edge: its place among the scores (-1 if it backs off), the candidate that it enters (-1 if
# none), and its mass.
Hop = cython.struct(edge=Index, candidate=Index, mass=cython.double)


def spread(
    transitions: Transitions,
    weights: Weights,
    step: cython.pointer[cython.const[Step]],
    into: cython.p_double,
) -> cython.void:
    """Pass the sources' masses along their edges, and sum what arrives at each candidate."""
    sources: Sources = step.sources
    column: Column = step.column
    logs: cython.bint = step.logs
    if transitions.all_dense and not logs:
        sum_of_rows(cython.address(step.sources), weights.values, column.width, into)
        return
    zero: cython.double = -INFINITY if logs else 0
    number: Index
    for number in range(column.width):
        into[number] = zero
    _place(transitions, column, step.slots)
    source: Index = sources.first
    while source < sources.stop:
        mass: cython.double = sources.values[source]
        row: Index = sources.rows[source]
        for number in range(_fan(transitions, row, column) if mass != zero else 0):
            hop: Hop = _hop(transitions, weights, step, row, number)
            if hop.candidate >= 0:
                share: cython.double = mass + hop.mass if logs else mass * hop.mass
                into[hop.candidate] = _plus(into[hop.candidate], share, logs)
        source += sources.stride


def collect(
    transitions: Transitions,
    weights: Weights,
    step: cython.pointer[cython.const[Step]],
    ahead: cython.p_const_double,
    beta: cython.p_double,
    uses: cython.p_double,
) -> cython.void:
    """Sum the masses `ahead` over each source's edges, and add to the edges' `uses` unless NULL."""
    sources: Sources = step.sources
    column: Column = step.column
    logs: cython.bint = step.logs
    if transitions.all_dense and not logs:
        targets: Sources = Sources(ahead, column.states, 0, column.width, 1)
        sum_of_rows(cython.address(targets), weights.reversed, column.width, beta)
        if uses:
            add_to_rows(cython.address(step.sources), weights.values, column.width, ahead, uses)
        return
    zero: cython.double = -INFINITY if logs else 0
    number: Index
    _place(transitions, column, step.slots)
    source: Index = sources.first
    while source < sources.stop:
        mass: cython.double = sources.values[source]
        row: Index = sources.rows[source]
        total: cython.double = zero
        for number in range(_fan(transitions, row, column) if mass != zero else 0):
            hop: Hop = _hop(transitions, weights, step, row, number)
            if hop.candidate >= 0:
                onward: cython.double = ahead[hop.candidate]
                share: cython.double = hop.mass + onward if logs else hop.mass * onward
                total = _plus(total, share, logs)
                if uses and hop.edge >= 0:
                    uses[hop.edge] += exp(mass + share) if logs else mass * share
        beta[source] = total
        source += sources.stride


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _plus(a: cython.double, b: cython.double, logs: cython.bint) -> cython.double:
    if not logs:
        return a + b
    return max(a, b) + log1p(exp(-abs(a - b))) if min(a, b) > -INFINITY else max(a, b)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _place(transitions: Transitions, column: Column, slots: cython.p_int) -> cython.void:
    """Let sparse edges find their targets among the candidates."""
    candidate: cython.int
    for candidate in range(column.width if transitions.is_sparse else 0):
        slots[column.states[candidate]] = candidate


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _fan(transitions: Transitions, row: Index, column: Column) -> Index:
    """How many hops a row has: a sparse one goes edge by edge, others candidate by candidate."""
    if transitions.is_sparse:
        return transitions.bounds[row + 1] - transitions.bounds[row]
    return column.width


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _hop(
    transitions: Transitions,
    weights: Weights,
    step: cython.pointer[cython.const[Step]],
    row: Index,
    number: Index,
) -> Hop:
    hop: Hop = Hop(-1, number, 0)
    if transitions.is_sparse:
        hop.edge = transitions.bounds[row] + number
        state: cython.int = transitions.targets[hop.edge]
        hop.candidate = step.slots[state]  # stale unless the state is a candidate
        if hop.candidate >= step.column.width or step.column.states[hop.candidate] != state:
            hop.candidate = -1
    elif row < transitions.dense_rows:
        hop.edge = row * transitions.side + step.column.states[number]

    if hop.edge < 0:
        score: cython.double = transitions.look_up(row, step.column.states[number])
        score = (score - weights.peak) / weights.temperature
        hop.mass = score if step.logs else exp(score)
    elif step.logs:
        hop.mass = (transitions.scores[hop.edge] - weights.peak) / weights.temperature
    else:
        hop.mass = weights.values[hop.edge]
    return hop
