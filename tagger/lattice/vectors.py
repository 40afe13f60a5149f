# mypy: disable-error-code="attr-defined, has-type, index, no-any-return, operator, valid-type"
# mypy: disable-error-code="no-untyped-def"
"""Kernel: the inner loops for columns in which every state is a candidate.

Such a column needs whole rows of transitions, which are contiguous, so the compiler turns these
loops into vector instructions. A `table` has rows of `width + 1` edges, the last to the boundary.
"""

import cython
from cython.cimports.libc.math import INFINITY, exp
from cython.cimports.tagger.lattice.vectors import Index


def max_of_rows(sources, table, width, into):
    at: Index
    source: Index = sources.first
    for at in range(width):
        into[at] = -INFINITY
    while source < sources.stop:
        value: cython.double = sources.values[source]
        row: cython.p_const_double = table + sources.rows[source] * (width + 1)
        for at in range(width):
            into[at] = max(into[at], value + row[at])
        source += sources.stride


def sum_of_rows(sources, table, width, into):
    at: Index
    source: Index = sources.first
    for at in range(width):
        into[at] = 0
    while source < sources.stop:
        value: cython.double = sources.values[source]
        row: cython.p_const_double = table + sources.rows[source] * (width + 1)
        for at in range(width):
            into[at] += value * row[at]
        source += sources.stride


def dot_rows(sources, table, width, vector, into):
    at: Index
    source: Index = sources.first
    while source < sources.stop:
        row: cython.p_const_double = table + sources.rows[source] * (width + 1)
        total: cython.double = 0
        for at in range(width):
            total += row[at] * vector[at]
        into[source] = total
        source += sources.stride


def add_to_rows(sources, table, width, vector, sums):
    at: Index
    source: Index = sources.first
    while source < sources.stop:
        value: cython.double = sources.values[source]
        first: Index = sources.rows[source] * (width + 1)
        for at in range(width):
            sums[first + at] += value * (table[first + at] * vector[at])
        source += sources.stride


def exponentiate(values, count):
    at: Index
    for at in range(count):
        values[at] = exp(values[at])
