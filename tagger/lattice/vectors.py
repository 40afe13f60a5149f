"""Kernel: the inner loops for columns in which every state is a candidate.

Such a column needs whole rows of transitions, which are contiguous, so the compiler turns these
loops into vector instructions. A `table` has rows of `width + 1` edges, the last to the boundary.
A *strip* is a run of neighbouring states that is computed for all rows before the next run is.

This file is compiled a second time for wider vectors: see `tagger/processor.py`. Every sum spells
out the order of its terms, so both builds give the same bits.
"""

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.string import memcpy
from cython.cimports.tagger.lattice.vectors import Index, Sources

# A larger table leaves the cache, and is better read row by row.
WIDEST_IN_STRIPS = cython.declare(Index, 128)
SourceRow = cython.struct(value=cython.double, row=cython.p_const_double)


def max_of_rows(
    sources: cython.pointer[cython.const[Sources]],
    table: cython.p_const_double,
    width: Index,
    emissions: cython.p_const_double,
    into: cython.p_double,
) -> cython.void:
    """into[s] = the maximum over the sources of (value + row[s]), plus emissions[s]"""
    at: Index = 0
    # Compilers vectorise a maximum only in wide strips, which help if the last is nearly full.
    if 24 <= width <= WIDEST_IN_STRIPS and (width - 1) % 24 >= 15:
        while at < width:
            at = _strip(sources, table, width, into, at, 24, True)
    else:
        _by_fours(sources, table, width, into, True)
    for at in range(width):
        into[at] += emissions[at]


def sum_of_rows(
    sources: cython.pointer[cython.const[Sources]],
    table: cython.p_const_double,
    width: Index,
    into: cython.p_double,
) -> cython.void:
    """into[s] = the sum over the sources of value · row[s]"""
    if width > WIDEST_IN_STRIPS:
        _by_fours(sources, table, width, into, False)
        return
    done: Index = 0
    while done < width:  # A strip of a constant width stays in registers.
        if width - done > 16 and width >= 24:
            done = _strip(sources, table, width, into, done, 24, False)
        elif width - done > 8 and width >= 16:
            done = _strip(sources, table, width, into, done, 16, False)
        elif width - done > 4 and width >= 8:
            done = _strip(sources, table, width, into, done, 8, False)
        else:
            done = _strip(sources, table, width, into, done, 4, False)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _strip(
    sources: cython.pointer[cython.const[Sources]],
    table: cython.p_const_double,
    width: Index,
    into: cython.p_double,
    done: Index,
    strip: Index,
    maximum: cython.bint,
) -> Index:
    """Fill the next `strip` places, or the last `strip` if fewer are left. Return their end."""
    first: Index = min(done, width - strip)
    sums = cython.declare(cython.double[24])
    at: Index
    for at in range(strip):
        sums[at] = -INFINITY if maximum else 0
    source: Index = sources.first
    while source < sources.stop:
        row: cython.p_const_double = table + sources.rows[source] * (width + 1) + first
        for at in range(strip):
            if maximum:
                sums[at] = max(sums[at], sources.values[source] + row[at])
            else:
                sums[at] += sources.values[source] * row[at]
        source += sources.stride
    for at in range(strip):
        into[first + at] = sums[at]
    return first + strip


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _by_fours(
    sources: cython.pointer[cython.const[Sources]],
    table: cython.p_const_double,
    width: Index,
    into: cython.restrict[cython.p_double],
    maximum: cython.bint,
) -> cython.void:
    """Find the maximum or the sum. Taking four rows at a time spares most visits to `into`."""
    impossible: cython.double = -INFINITY if maximum else 0
    at: Index
    for at in range(width):
        into[at] = impossible
    source: Index = sources.first
    while source < sources.stop:
        a: SourceRow = _source_row(sources, source, table, width, impossible)
        b: SourceRow = _source_row(sources, source + sources.stride, table, width, impossible)
        c: SourceRow = _source_row(sources, source + 2 * sources.stride, table, width, impossible)
        d: SourceRow = _source_row(sources, source + 3 * sources.stride, table, width, impossible)
        source += 4 * sources.stride
        if max(a.value, b.value, c.value, d.value) == impossible:
            continue
        if maximum:
            for at in range(width):
                half: cython.double = max(a.value + a.row[at], b.value + b.row[at])
                into[at] = max(into[at], max(half, max(c.value + c.row[at], d.value + d.row[at])))
        else:
            for at in range(width):
                half = a.value * a.row[at] + b.value * b.row[at]
                into[at] += half + (c.value * c.row[at] + d.value * d.row[at])


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _source_row(
    sources: cython.pointer[cython.const[Sources]],
    source: Index,
    table: cython.p_const_double,
    width: Index,
    impossible: cython.double,
) -> SourceRow:
    if source >= sources.stop:
        return SourceRow(impossible, table)
    return SourceRow(sources.values[source], table + sources.rows[source] * (width + 1))


def add_to_rows(
    sources: cython.pointer[cython.const[Sources]],
    table: cython.p_const_double,
    width: Index,
    vector: cython.p_const_double,
    sums: cython.restrict[cython.p_double],
) -> cython.void:
    """Add value · row[s] · vector[s] to each source's row of `sums`, a table like `table`."""
    at: Index
    source: Index = sources.first
    while source < sources.stop:
        value: cython.double = sources.values[source]
        first: Index = sources.rows[source] * (width + 1)
        for at in range(width if value else 0):
            sums[first + at] += value * (table[first + at] * vector[at])
        source += sources.stride


def exponentiate(values: cython.p_double, count: Index) -> cython.void:
    """Replace each value, which is below 700, by its exponential; by 0 if that is under 1e-308.

    The C library's `exp` takes one value at a time, and its last bit depends on the processor.
    Here x = n·log(2) + r, with n whole and r small, so exp(x) is 2ⁿ times a short series in r.
    """
    rounder: cython.double = 6755399441055744.0  # 1.5·2⁵²: adding it leaves n in the lowest bits
    bits: cython.ulonglong = 0
    power: cython.double = 0
    at: Index
    term: cython.int
    for at in range(count):
        values[at] = max(values[at], -709.1)  # where n is -1023, and the bits of 2ⁿ are all 0
    for at in range(count):
        rounded: cython.double = values[at] * 1.4426950408889634 + rounder
        n: cython.double = rounded - rounder
        r: cython.double = values[at] - n * 0.6931471803691238 - n * 1.9082149292705877e-10
        series: cython.double = 0
        inverse_factorial: cython.double = 1 / 6227020800.0  # of 13
        for term in range(13, 0, -1):
            series = (series + inverse_factorial) * r
            inverse_factorial *= term
        memcpy(cython.address(bits), cython.address(rounded), 8)
        bits = (bits + 1023) << 52
        memcpy(cython.address(power), cython.address(bits), 8)
        values[at] = (1 + series) * power
