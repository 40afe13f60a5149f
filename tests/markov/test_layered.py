"""Shortest paths through layered graphs."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagger import InputError, NoPathError, shortest_path, shortest_paths


@given(widths=st.lists(st.integers(1, 4), min_size=2, max_size=5), seed=st.integers(0, 1000))
def test_agrees_with_enumeration(widths, seed):
    generator = np.random.default_rng(seed)
    costs = [generator.choice([-2, 0, 1, 3, np.inf], shape) for shape in itertools.pairwise(widths)]

    def cost_of(nodes):
        return sum(step[edge] for step, edge in zip(costs, itertools.pairwise(nodes), strict=True))

    totals = map(cost_of, itertools.product(*map(range, widths)))
    cheapest = sorted(total for total in totals if total < np.inf)[:5]
    if not cheapest:
        with pytest.raises(NoPathError):
            shortest_path(costs)
        return
    routes = shortest_paths(costs, 5)
    assert [route.cost for route in routes] == cheapest
    assert [cost_of(route.nodes) for route in routes] == cheapest
    assert shortest_path(costs).nodes.tolist() == routes[0].nodes.tolist()


@pytest.mark.parametrize(
    ("costs", "message"),
    [
        ([], "costs is empty"),
        ([[1, 2]], r"costs\[0\] has shape \(2,\)"),
        ([[[1, 2]], [[1]]], r"costs\[1\] has 1 rows.*2 nodes"),
        ([[[1]], [[1, np.nan]]], r"costs\[1\]\[0, 1\] is nan"),
        ([[[-np.inf]]], r"costs\[0\]\[0, 0\] is -inf"),
        ([[["near"]]], "matrix of numbers"),
        ([[[1]], [[np.inf]], [[1]]], "position 2"),
    ],
)
def test_bad_graphs_name_the_place(costs, message):
    with pytest.raises(InputError, match=message):
        shortest_path(costs)
