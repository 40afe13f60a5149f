"""Kernel: beam search, which lets only the best few partial paths survive each position."""

import cython
from cython.cimports.libc.math import INFINITY
from cython.cimports.tagger.lattice.trellis import Index


def prune(best: cython.p_double, count: Index, beam: Index, spare: cython.p_double) -> cython.void:
    """Make all but the `beam` highest of `count` scores impossible. Of equals, the first stay."""
    node: Index
    for node in range(count):
        spare[node] = best[node]
    cut: cython.double = _select(spare, count, beam - 1)
    ties: Index = beam
    for node in range(count):
        ties -= best[node] > cut
    for node in range(count):
        ties -= best[node] == cut
        if best[node] < cut or (best[node] == cut and ties < 0):
            best[node] = -INFINITY


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _select(values: cython.p_double, count: Index, rank: Index) -> cython.double:
    """Hoare's quickselect: the value that has `rank` larger ones. It reorders `values`."""
    low: Index = 0
    high: Index = count - 1
    while low < high:
        pivot: cython.double = values[rank]
        left: Index = low
        right: Index = high
        while left <= right:
            while values[left] > pivot:
                left += 1
            while values[right] < pivot:
                right -= 1
            if left <= right:
                values[left], values[right] = values[right], values[left]
                left += 1
                right -= 1
        low = left if right < rank else low
        high = right if rank < left else high
    return values[rank]
