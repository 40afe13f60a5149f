import numpy as np
import pytest

import tagger
from experiments.applications import route

HEADER = "step,from,to,cost\n"


@pytest.mark.parametrize("seed", range(5))
def test_agrees_with_scipy_on_free_missing_and_negative_edges(seed):
    generator = np.random.default_rng(seed)
    prices = [-seed, 0, 2.5, 7, np.inf]
    costs = [generator.choice(prices, shape) for shape in [(2, 5), (5, 4), (4, 6), (6, 3)]]
    assert tagger.shortest_path(costs).cost == pytest.approx(route.scipy_cost(costs))


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "1,home,hill,1\n1,home,vale,2\n2,hill,town,9\n2,vale,town,3\n",
        "step;from;to;cost\n1;home;hill;1\n1;home;vale;2\n2;hill;town;9\n2;vale;town;3",
        "\ufeffCost, Step, From, To\r\n\r\n3, 20, vale, town\r\n9, 20, hill, town\r\n"
        "1, 3, home, hill\r\n2, 3, home, vale \r\n8, 3, home, vale\r\n,,,\r\n",
    ],
)
def test_own_graph(run, tmp_path, text):
    (tmp_path / "edges.csv").write_bytes(text.encode())
    assert run(route, "edges.csv").splitlines() == [
        "5\thome > vale > town",
        "10\thome > hill > town",
        "5\tSciPy's shortest path",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,a,b,1\n", "first line"),
        (HEADER, "no edges"),
        (HEADER + "1,a,b,1\n2,b,c,far\n", "line 3"),
        (HEADER + "1,a,b,1,5\n", "line 2"),
        (HEADER + "1,a,b,1\n2,x,c,1\n", "no route reaches any of c"),
    ],
)
def test_bad_graph(run, tmp_path, text, message):
    (tmp_path / "edges.csv").write_text(text)
    assert message in run(route, "edges.csv", status=1)
