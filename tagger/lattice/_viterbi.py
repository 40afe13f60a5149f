# mypy: disable-error-code="valid-type, index, operator, attr-defined, misc, arg-type"
# mypy: disable-error-code="untyped-decorator, no-any-return"
"""Kernel: the Viterbi algorithm, with beam search and n-best lists.

A sequence becomes layers of nodes: one node for the start, a layer for each position, and one
node for the end. `sweep` goes forward and gives each node the score of the best path that reaches
it. `trace` goes back from the end, each time to the node that explains that score.

At order 1 a node is a candidate state. At order 2 a path must also remember the state before, so
the layer repeats its candidates in one *lane* for each candidate of the previous position:

    previous candidates    this layer, with candidates NN and VB
    DT                     lane 0:  (DT, NN)  (DT, VB)
    IN                     lane 1:  (IN, NN)  (IN, VB)

Order 1 is the case of a single lane, so the same code serves both.
"""

from bisect import insort
from typing import Any

import cython
import numpy as np
from cython.cimports.libc.math import INFINITY

from tagger.errors import NoPathError
from tagger.lattice._layout import measure

Index = cython.typedef(cython.Py_ssize_t)
Layer = cython.struct(
    first=Index,  # the number of its first node
    lanes=cython.int,
    width=cython.int,  # candidates, and so nodes in each lane
    states=cython.p_const_int,
)
# A node's state, and the range of the nodes that lead to it.
Entry = cython.struct(state=cython.int, first=Index, stop=Index, stride=Index)
Winner = cython.struct(source=Index, score=cython.double)


@cython.final
@cython.cclass
class Edges:
    """The arrays of a `Transitions`."""

    boundary: cython.int
    order: cython.int
    sparse: cython.bint
    scores: cython.const[cython.double][::1]
    contexts: cython.const[cython.int][:, ::1]
    bounds: cython.const[cython.longlong][::1]
    targets: cython.const[cython.int][::1]
    all_states: cython.const[cython.int][::1]

    def __init__(self, transitions: Any) -> None:
        self.boundary, self.order = transitions.size, transitions.order
        self.scores, self.contexts = transitions.scores, transitions.contexts
        self.bounds, self.targets = transitions.bounds, transitions.targets
        self.sparse = len(transitions.targets) > 0
        self.all_states = np.arange(transitions.size + 1, dtype=np.int32)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def row(self, previous: cython.int, state: cython.int) -> cython.int:
        """The row of edges out of `state`, when `previous` came before it."""
        return self.contexts[previous, state] if self.order == 2 else state

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def scores_of(self, row: Index) -> cython.p_const_double:
        """Dense only: the scores of a row's edges, by the state that they enter."""
        return cython.address(self.scores[row * (self.boundary + 1)])

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def score(self, row: Index, state: cython.int) -> cython.double:
        """The score of the edge from `row` into `state`."""
        if not self.sparse:
            return self.scores_of(row)[state]
        low: Index = self.bounds[row]
        high: Index = self.bounds[row + 1] - 1  # the edge to the boundary, which every row has
        while low < high:
            middle: Index = (low + high) // 2
            low, high = (middle + 1, high) if self.targets[middle] < state else (low, middle)
        return self.scores[low] if self.targets[low] == state else -INFINITY


@cython.final
@cython.cclass
class Decoder:
    """The working memory for decoding one batch, a sequence at a time."""

    edges: Edges
    beam: Index
    offsets: cython.const[cython.longlong][::1]
    columns: cython.const[cython.int][::1]
    bounds: cython.const[cython.longlong][::1]
    states: cython.const[cython.int][::1]
    scores: cython.const[cython.double][::1]

    memory: object  # owns what the next five point into
    layers: cython.pointer[Layer]  # (length + 2,)
    path: cython.pointer[Index]  # (length + 2,): a node of each layer
    best: cython.p_double  # (nodes,): the score of the best path from the start to this node
    rows: cython.p_int  # (nodes,): the row of edges that leave this node
    spare: cython.p_double  # (widest layer,): room for choosing the beam
    slots: cython.int[::1]  # sparse only, (states,): each state's place among the candidates

    def __init__(self, edges: Edges, trellis: Any, beam: int) -> None:
        self.edges, self.beam = edges, beam
        _, self.offsets, self.columns, self.bounds, self.states, self.scores = trellis
        longest: Index
        nodes: Index
        widest: Index
        longest, nodes, widest, _ = measure(self.offsets, self.columns, self.bounds, edges.order)
        depth: Index = longest + 2
        size: Index = depth * (cython.sizeof(Layer) + 8) + nodes * 12 + widest * 8
        memory: cython.uchar[::1] = np.empty(size, np.uint8)
        self.memory = memory
        self.best = cython.cast(cython.p_double, cython.address(memory[0]))
        self.spare = self.best + nodes
        self.layers = cython.cast(cython.pointer[Layer], self.spare + widest)
        self.path = cython.cast(cython.pointer[Index], self.layers + depth)
        self.rows = cython.cast(cython.p_int, self.path + depth)
        if edges.sparse:
            self.slots = np.zeros(edges.boundary + 1, np.int32)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1, check=False)
    def sweep(self, sequence: Index) -> Index:
        """Score every node of a sequence, and return the number of its last layer."""
        boundary: cython.int = self.edges.boundary
        length: Index = self.offsets[sequence + 1] - self.offsets[sequence]
        nothing: cython.double = 0
        before: Layer = Layer(0, 1, 1, cython.address(self.edges.all_states[boundary]))
        self.layers[0] = before
        self.best[0] = 0
        self.rows[0] = self.edges.row(boundary, boundary)

        step: Index
        lane: cython.int
        index: cython.int
        for step in range(length + 1):
            layer: Layer = self.layers[0]  # the end, like the start, is the boundary state alone
            layer.first = before.first + before.lanes * before.width
            scores: cython.p_const_double = cython.address(nothing)
            if step < length:
                column: Index = self.columns[self.offsets[sequence] + step]
                cell: Index = self.bounds[column]
                layer.lanes = before.width if self.edges.order == 2 else 1
                layer.width = self.bounds[column + 1] - cell
                layer.states = cython.address(self.edges.all_states[0])
                if layer.width < boundary:
                    layer.states = cython.address(self.states[cell])
                scores = cython.address(self.scores[cell])

            for lane in range(layer.lanes):
                node: Index = layer.first + lane * layer.width
                entry: Entry = Entry(0, before.first + lane, layer.first, layer.lanes)
                pushed: cython.bint = self.push(entry, layer, self.best + node)
                for index in range(layer.width):
                    # The recurrence: the best way in, plus the candidate's own score.
                    entry.state = layer.states[index]
                    way_in: cython.double = self.best[node] if pushed else self.winner(entry).score
                    self.best[node] = way_in + scores[index]
                    self.rows[node] = self.edges.row(before.states[lane], entry.state)
                    node += 1
            if layer.lanes * layer.width > self.beam:
                self.prune(self.best + layer.first, layer.lanes * layer.width)
            self.layers[step + 1] = before = layer

        if self.best[before.first] == -INFINITY:
            with cython.gil:
                raise NoPathError(sequence, self.dead_end(length))
        self.path[length + 1] = before.first
        return length + 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def trace(self, depth: Index, states: cython.p_int) -> cython.void:
        """Complete `path` back from layer `depth`, and write the states that it passes.

        Finding one predecessor again costs less than storing a back-pointer for every node.
        """
        while depth > 0:
            entry: Entry = self.entry(depth)
            if entry.state != self.edges.boundary:
                states[depth - 1] = entry.state
            depth -= 1
            self.path[depth] = self.winner(entry).source

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def winner(self, entry: Entry) -> Winner:
        """The best way into a node. Of equals, it is the first."""
        winner: Winner = Winner(entry.first, self.arrival(entry.first, entry.state))
        source: Index = entry.first + entry.stride
        while source < entry.stop:
            score: cython.double = self.arrival(source, entry.state)
            winner.source = source if score > winner.score else winner.source
            winner.score = max(winner.score, score)
            source += entry.stride
        return winner

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def entry(self, depth: Index) -> Entry:
        """How the path enters the node `path[depth]`."""
        layer: Layer = self.layers[depth]
        place: cython.int = self.path[depth] - layer.first
        lane: cython.int = place // layer.width if self.edges.order == 2 else 0
        state: cython.int = layer.states[place - lane * layer.width]
        return Entry(state, self.layers[depth - 1].first + lane, layer.first, layer.lanes)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def arrival(self, source: Index, state: cython.int) -> cython.double:
        """The score of the best path that enters `state` from the node `source`."""
        return self.best[source] + self.edges.score(self.rows[source], state)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def push(self, entry: Entry, layer: Layer, into: cython.p_double) -> cython.bint:
        """Find the ways into a whole lane at once, by following the edges out of each live source.

        That pays only for sparse edges and for full layers. Return whether this is such a case.
        """
        index: Index
        if not self.edges.sparse and (layer.width < 6 or layer.width < self.edges.boundary):
            return False
        for index in range(layer.width):
            into[index] = -INFINITY
        if self.edges.sparse:
            self.push_sparse(entry, layer, into)
        else:
            self.push_full(entry, into)
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def push_full(self, entry: Entry, into: cython.p_double) -> cython.void:
        """Rows are contiguous, so this vectorises. Four at a time spares most visits to `into`."""
        best = cython.declare(cython.double[4])
        rows = cython.declare(cython.p_const_double[4])
        source: Index = entry.first
        at: Index
        while source < entry.stop:
            for at in range(4):
                while self.best[source] == -INFINITY and source + entry.stride < entry.stop:
                    source += entry.stride
                best[at], rows[at] = self.best[source], self.edges.scores_of(self.rows[source])
                if at == 3 or source + entry.stride < entry.stop:  # else the last one repeats
                    source += entry.stride
            for at in range(self.edges.boundary):
                one: cython.double = max(best[0] + rows[0][at], best[1] + rows[1][at])
                two: cython.double = max(best[2] + rows[2][at], best[3] + rows[3][at])
                into[at] = max(into[at], max(one, two))

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def push_sparse(self, entry: Entry, layer: Layer, into: cython.p_double) -> cython.void:
        index: Index
        source: Index
        edge: Index
        for index in range(layer.width):
            self.slots[layer.states[index]] = index
        for source in range(entry.first, entry.stop):
            best: cython.double = self.best[source]
            row: Index = self.rows[source]
            for edge in range(self.edges.bounds[row], self.edges.bounds[row + (best > -INFINITY)]):
                index = self.slots[self.edges.targets[edge]]  # stale unless it is a candidate
                if index < layer.width and layer.states[index] == self.edges.targets[edge]:
                    into[index] = max(into[index], best + self.edges.scores[edge])

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def prune(self, best: cython.p_double, count: Index) -> cython.void:
        """Make all but the `beam` best of `count` nodes impossible."""
        node: Index
        for node in range(count):
            self.spare[node] = best[node]
        cut: cython.double = _select(self.spare, count, self.beam - 1)
        ties: Index = self.beam
        for node in range(count):
            ties -= best[node] > cut
        for node in range(count):
            ties -= best[node] == cut
            if best[node] < cut or (best[node] == cut and ties < 0):
                best[node] = -INFINITY

    @cython.cfunc
    def dead_end(self, length: Index) -> Index:
        """The first position that no path gets past."""
        node: Index = 1
        position: Index = 0
        while position < length - 1:
            while node < self.layers[position + 2].first and self.best[node] == -INFINITY:
                node += 1
            if node == self.layers[position + 2].first:
                break
            position += 1
            node = self.layers[position + 1].first
        return position

    def best_paths(self) -> tuple[Any, Any]:
        """Return the state at each position, and the score of each sequence."""
        result = np.empty(self.columns.shape[0] + 1, np.int32), np.empty(self.offsets.shape[0] - 1)
        states: cython.int[::1] = result[0]
        totals: cython.double[::1] = result[1]
        sequence: Index
        with cython.nogil:
            for sequence in range(totals.shape[0]):
                depth: Index = self.sweep(sequence)
                totals[sequence] = self.best[self.path[depth]]
                self.trace(depth, cython.address(states[self.offsets[sequence]]))
        return result[0][: self.columns.shape[0]], result[1]

    def partial_paths(self) -> list[tuple[float, int]]:
        """Return each candidate's best score, and the previous candidate on the path to it."""
        found: list[tuple[float, int]] = []
        for sequence in range(self.offsets.shape[0] - 1):
            for depth in range(1, self.sweep(sequence)):
                layer: Layer = self.layers[depth]
                before: Layer = self.layers[depth - 1]
                for node in range(layer.first, layer.first + layer.width):
                    lanes = [self.best[node + lane * layer.width] for lane in range(layer.lanes)]
                    self.path[depth] = node + lanes.index(max(lanes)) * layer.width
                    source: Index = self.winner(self.entry(depth)).source
                    found.append((max(lanes), (source - before.first) % before.width))
        return found

    def ranked_paths(self, count: Index) -> list[list[tuple[Any, float]]]:
        """Return (states, score) for the `count` best paths of each sequence."""
        return [self.rank(sequence, count) for sequence in range(self.offsets.shape[0] - 1)]

    @cython.cfunc
    def rank(self, sequence: Index, count: Index) -> list[tuple[Any, float]]:
        """Each further path follows a better one back from the end, leaves it by one detour, and
        is the best way to the start from there. So take the cheapest detour, again and again.
        """
        last: Index = self.sweep(sequence)
        total: cython.double = self.best[self.path[last]]
        found: list[tuple[Any, float]] = []
        # Each detour: its loss against the best path, the path it leaves, and where it goes.
        detours: list[tuple[float, int, int, int]] = [(0.0, -1, last, self.path[last])]
        loss: cython.double
        depth: Index
        while detours:
            loss, parent, depth, node = detours.pop(0)
            path = found[parent][0].base.copy() if found else np.empty(last, np.int32)
            states: cython.int[::1] = path
            self.path[depth] = node
            self.trace(depth, cython.address(states[0]))
            found.append((path[: last - 1], total - loss))

            wanted: Index = count - len(found)
            limit: cython.double = (
                detours[wanted - 1][0] if 0 < wanted <= len(detours) else INFINITY
            )
            while wanted and depth > 1:
                entry: Entry = self.entry(depth)
                source: Index = entry.first
                depth -= 1
                taken: cython.double = self.arrival(self.path[depth], entry.state)
                while source < entry.stop:
                    worse: cython.double = loss + (taken - self.arrival(source, entry.state))
                    if worse < limit and source != self.path[depth]:
                        insort(detours, (worse, len(found) - 1, depth, source))
                        del detours[wanted:]
                        limit = detours[wanted - 1][0] if len(detours) == wanted else INFINITY
                    source += entry.stride
        return found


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
