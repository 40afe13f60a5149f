"""The shortest route through a layered graph, checked against SciPy."""

import csv
import math
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import block_diag, coo_array, csgraph

import tagger
from experiments.applications.command import INPUT_FILE, Application

COLUMNS = ["step", "from", "to", "cost"]


class Graph(NamedTuple):
    names: list[list[str]]
    """The nodes of each layer."""
    costs: list[NDArray[Any]]
    """A matrix for each step, with infinity where there is no edge."""


def read_graph(path: Path) -> Graph:
    """Read a CSV file of edges. Of two between the same nodes, the cheaper counts."""
    steps: dict[int, list[tuple[str, str, float]]] = defaultdict(list)
    text = path.read_text("utf-8-sig")
    delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    reader = csv.reader(text.splitlines(), delimiter=delimiter, skipinitialspace=True)
    rows = (row for row in ([cell.strip() for cell in row] for row in reader) if any(row))
    header = [name.lower() for name in next(rows, [])]
    if not set(COLUMNS) <= set(header):
        raise tagger.InputError(f"{path}: the first line must be {','.join(COLUMNS)}.")
    for row in rows:
        try:
            cells = dict(zip(header, row, strict=True))
            step, source, target, cost = (cells[name] for name in COLUMNS)
            steps[int(step)].append((source, target, float(cost)))
            sound = math.isfinite(float(cost)) and source and target
        except ValueError:
            sound = False
        if not sound:
            raise tagger.InputError(
                f"{path}, line {reader.line_num}: {','.join(row)!r} is not an edge. "
                "Give a whole step number, two names and a cost such as 2.5."
            )
    if not steps:
        raise tagger.InputError(f"{path} has no edges. Give one on each line.")

    ordered = [steps[step] for step in sorted(steps)]
    layers: list[dict[str, int]] = [{} for _ in range(len(ordered) + 1)]
    for edges, (here, there) in zip(ordered, pairwise(layers), strict=True):
        for source, target, _ in edges:
            here.setdefault(source, len(here))
            there.setdefault(target, len(there))
    costs = [np.full((len(here), len(there)), np.inf) for here, there in pairwise(layers)]
    for matrix, edges, (here, there) in zip(costs, ordered, pairwise(layers), strict=True):
        for source, target, price in edges:
            matrix[here[source], there[target]] = min(price, matrix[here[source], there[target]])
    return Graph(list(map(list, layers)), costs)


def random_graph(layers: int, width: int, seed: int) -> Graph:
    costs = np.random.default_rng(seed).uniform(1, 100, (layers - 1, width, width))
    return Graph([list(map(str, range(width)))] * layers, list(costs))


def scipy_cost(costs: list[NDArray[Any]]) -> float:
    """The same answer from a search that knows nothing of layers."""
    steps = [np.zeros((1, len(costs[0]))), *costs]  # from one source to all of the first layer
    edges = block_diag([csgraph_edges(step) for step in steps], "coo")
    size = edges.shape[1] + 1
    graph = coo_array((edges.data, (edges.row, edges.col + 1)), (size, size)).tocsr()
    return float(csgraph.shortest_path(graph, indices=0)[-costs[-1].shape[1] :].min())


def csgraph_edges(costs: NDArray[Any]) -> Any:
    """SciPy takes a stored zero for a free edge, and an absent entry for none."""
    return coo_array((costs[costs < np.inf], np.nonzero(costs < np.inf)), costs.shape)


@click.command(cls=Application)
@click.argument("edges", required=False, type=INPUT_FILE)
@click.option("--count", type=click.IntRange(1), default=3, help="Routes to show.")
def main(edges: Path | None, count: int) -> None:
    """Route through EDGES, a CSV file of step,from,to,cost, or through a random graph."""
    graph = read_graph(edges) if edges else random_graph(layers=12, width=200, seed=0)
    try:
        routes = tagger.shortest_paths(graph.costs, count)
    except tagger.NoPathError as error:
        stops = ", ".join(graph.names[error.position])
        raise tagger.InputError(f"no route reaches any of {stops}. Add an edge.") from None
    for route in routes:
        stops = " > ".join(map(list.__getitem__, graph.names, route.nodes))
        click.echo(f"{route.cost:.6g}\t{stops}")
    click.echo(f"{scipy_cost(graph.costs):.6g}\tSciPy's shortest path")


if __name__ == "__main__":
    main()
