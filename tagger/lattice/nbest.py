"""Kernel: the n best paths, read from Viterbi's chart.

Each further path follows a better one back from the end, leaves it by one detour, and from there
takes the best way to the start. So take the cheapest detour, again and again.
"""

from bisect import insort
from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY
from cython.cimports.tagger.lattice.decoding import Decoder, new_decoder
from cython.cimports.tagger.lattice.transitions import Transitions
from cython.cimports.tagger.lattice.trellis import Index, Trellis, address
from cython.cimports.tagger.lattice.vectors import Sources


def ranked_paths(
    transitions: Transitions, trellis: Trellis, count: Index, beam: Index
) -> list[list[tuple[Any, float]]]:
    """Return (states, score) for the `count` best paths of each sequence."""
    decoder: Decoder = new_decoder(transitions, trellis, beam)
    return [_rank(decoder, number, count) for number in range(trellis.sequences)]


@cython.cfunc
def _rank(decoder: Decoder, number: Index, count: Index) -> list[tuple[Any, float]]:
    end: Index = decoder.lay_out(number)
    path = np.empty(end - 1, np.int32)
    states: cython.p_int = cython.cast(cython.p_int, address(path))
    total: cython.double = 0
    with cython.nogil:
        decoder.decode(number, number + 1, states, cython.address(total))

    found: list[tuple[Any, float]] = []
    # Each detour: its loss against the best path, the path that it leaves, and where it goes.
    detours: list[tuple[float, int, int, int]] = [(0.0, -1, end, 0)]
    loss: cython.double
    depth: Index
    node: Index
    while detours:
        loss, parent, depth, node = detours.pop(0)
        if found:
            path = found[parent][0].copy()
            states = cython.cast(cython.p_int, address(path))
        found.append((path, total - loss))

        wanted: Index = count - len(found)
        limit: cython.double = _limit(detours, wanted)
        while depth > 0:
            state: cython.int = decoder.state(depth, node)
            if depth < end:
                states[depth - 1] = state
            sources: Sources = decoder.sources(depth, node)
            node = decoder.back_pointer(depth, node)
            depth -= 1
            taken: cython.double = _arrival(decoder, sources, node, state)
            source: Index = sources.first
            while wanted and source < sources.stop:
                worse: cython.double = loss + (taken - _arrival(decoder, sources, source, state))
                if worse < limit and source != node:
                    insort(detours, (worse, len(found) - 1, depth, source))
                    del detours[wanted:]
                    limit = _limit(detours, wanted)
                source += sources.stride
        del detours[wanted:]
    return found


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _arrival(decoder: Decoder, sources: Sources, source: Index, state: cython.int) -> cython.double:
    """The score of the best path that enters `state` from `source`."""
    return sources.values[source] + decoder.transitions.look_up(sources.rows[source], state)


@cython.cfunc
def _limit(detours: list[tuple[float, int, int, int]], wanted: Index) -> cython.double:
    """The loss that a new detour must beat, if only `wanted` more will be taken."""
    return detours[wanted - 1][0] if 0 < wanted <= len(detours) else INFINITY
