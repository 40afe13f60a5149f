"""Kernel: the sums over edges that `forward_backward.py` does not do in its own loops.

There are three such cases: columns in which every state is a candidate, which go to `vectors.py`;
transitions that are kept as lists; and masses that are kept as logarithms. `forward_backward.py`
defines a mass and the uses of an edge.
"""

import cython
from cython.cimports.libc.math import INFINITY, exp, log1p
from cython.cimports.tagger.lattice.edge_sums import LaneStep
from cython.cimports.tagger.lattice.transitions import EdgeWeights, Transitions
from cython.cimports.tagger.lattice.trellis import Candidates, Index
from cython.cimports.tagger.lattice.vectors import Sources, add_to_rows, sum_of_rows

# One edge: its place among the scores (-1 if it backs off), the candidate that it enters (-1 if
# none), and its mass.
EdgeMass = cython.struct(edge=Index, candidate=Index, mass=cython.double)
# Going forward, sums go `into` the candidates and the rest is NULL. Going back, into the sources.
Pass = cython.struct(ahead=cython.p_const_double, into=cython.p_double, uses=cython.p_double)


def spread(
    transitions: Transitions,
    weights: EdgeWeights,
    step: cython.pointer[cython.const[LaneStep]],
    into: cython.p_double,
) -> cython.void:
    """Pass the sources' masses along their edges, and sum what arrives at each candidate."""
    if transitions.all_dense and not step.logs:
        sum_of_rows(cython.address(step.sources), weights.values, step.column.width, into)
        return
    zero: cython.double = -INFINITY if step.logs else 0
    candidate: Index
    for candidate in range(step.column.width):
        into[candidate] = zero
    _walk(transitions, weights, step, Pass(cython.NULL, into, cython.NULL))


def collect(
    transitions: Transitions,
    weights: EdgeWeights,
    step: cython.pointer[cython.const[LaneStep]],
    ahead: cython.p_const_double,
    beta: cython.p_double,
    uses: cython.p_double,
) -> cython.void:
    """Sum the masses `ahead` over each source's edges, and add to the edges' `uses` unless NULL."""
    width: Index = step.column.width
    if transitions.all_dense and not step.logs:
        targets: Sources = Sources(ahead, step.column.states, 0, width, 1)
        sum_of_rows(cython.address(targets), weights.reversed, width, beta)
        if uses:
            add_to_rows(cython.address(step.sources), weights.values, width, ahead, uses)
    else:
        _walk(transitions, weights, step, Pass(ahead, beta, uses))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _walk(
    transitions: Transitions,
    weights: EdgeWeights,
    step: cython.pointer[cython.const[LaneStep]],
    job: Pass,
) -> cython.void:
    _place(transitions, step.column, step.slots)
    if transitions.is_sparse and not step.logs:  # Constant arguments make this case faster.
        _each_edge(transitions, weights, step, job, True, False)
    else:
        _each_edge(transitions, weights, step, job, transitions.is_sparse, step.logs)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _each_edge(
    transitions: Transitions,
    weights: EdgeWeights,
    step: cython.pointer[cython.const[LaneStep]],
    job: Pass,
    sparse: cython.bint,
    logs: cython.bint,
) -> cython.void:
    zero: cython.double = -INFINITY if logs else 0
    number: Index
    source: Index = step.sources.first
    while source < step.sources.stop:
        mass: cython.double = step.sources.values[source]
        row: Index = step.sources.rows[source]
        total: cython.double = zero
        # A sparse row goes edge by edge, and any other candidate by candidate.
        first: Index = transitions.bounds[row] if sparse else 0
        stop: Index = transitions.bounds[row + 1] if sparse else step.column.width
        for number in range(first, stop if mass != zero else first):
            found: EdgeMass = _edge_mass(transitions, weights, step, row, number, sparse, logs)
            if found.candidate < 0:
                continue
            other: cython.double = job.ahead[found.candidate] if job.ahead else mass
            share: cython.double = found.mass + other if logs else found.mass * other
            if not job.ahead:
                job.into[found.candidate] = _plus(job.into[found.candidate], share, logs)
                continue
            total = _plus(total, share, logs)
            if job.uses and found.edge >= 0:
                job.uses[found.edge] += exp(mass + share) if logs else mass * share
        if job.ahead:
            job.into[source] = total
        source += step.sources.stride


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
def _place(transitions: Transitions, column: Candidates, slots: cython.p_int) -> cython.void:
    """Let sparse edges find their targets among the candidates."""
    candidate: cython.int
    for candidate in range(column.width if transitions.is_sparse else 0):
        slots[column.states[candidate]] = candidate


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _edge_mass(
    transitions: Transitions,
    weights: EdgeWeights,
    step: cython.pointer[cython.const[LaneStep]],
    row: Index,
    number: Index,
    sparse: cython.bint,
    logs: cython.bint,
) -> EdgeMass:
    edge: Index = number
    candidate: Index = number
    state: cython.int
    if sparse:
        state = transitions.targets[edge]
        candidate = step.slots[state]  # This is stale unless the state is a candidate.
        if candidate >= step.column.width or step.column.states[candidate] != state:
            return EdgeMass(edge, -1, 0)
    elif row < transitions.dense_rows:
        edge = row * transitions.side + step.column.states[number]
    else:
        score: cython.double = transitions.look_up(row, step.column.states[number])
        score = (score - weights.peak) / weights.temperature
        return EdgeMass(-1, candidate, score if logs else exp(score))
    if logs:
        return EdgeMass(
            edge, candidate, (transitions.scores[edge] - weights.peak) / weights.temperature
        )
    return EdgeMass(edge, candidate, weights.values[edge])
