"""What the benchmarks make of their figures. No timing is tested."""

import pytest

from experiments.benchmarks.__main__ import page, tables
from experiments.benchmarks.timing import AtLeast, AtMost, Growth, Row, Usage

PEERS = {"slow": 1e3, "fast": 5e5, "absent": None}


def test_a_row_names_the_best_of_the_others():
    assert Row("job", "input", 2e6, PEERS).cells()[2:] == [
        "2M tokens/s",
        "fast: 500k tokens/s",
        "4.0×",
    ]
    assert Row("job", "input", 2, {"slow": 9, "fast": 1}, "s").cells()[3:] == ["fast: 1 s", "0.50×"]
    assert Row("job", "input", 2e6, {"absent": None}).cells()[3:] == ["absent: missing", ""]


@pytest.mark.parametrize(
    ("target", "verdict"),
    [
        (AtLeast(4), ["4× fast", "4.0×", "yes"]),
        (AtLeast(5), ["5× fast", "4.0×", "NO"]),
        (AtLeast(5, "slow"), ["5× slow", "2000×", "yes"]),
        (AtLeast(5, "absent"), ["5× absent", "missing", ""]),
        (AtMost(1e6), ["at most 1M tokens/s", "2M tokens/s", "NO"]),
    ],
)
def test_verdicts(target, verdict):
    assert Row("job", "input", 2e6, PEERS, target=target).verdict()[2:] == verdict


def test_headlines_lead_and_each_row_stands_once():
    growth = Growth("grows", "input", Usage(1, 50), Usage(9, 1200))
    results = {
        "shell": [Row("plain", "", 1), growth],
        "tagging": [Row("lead", "", 1, headline=True)],
    }
    lines = [" ".join(line.split()) for line in tables(results).splitlines()]
    assert [line for line in lines if line and not line.startswith(("| Job", "| -"))] == [
        "## The rows to choose by",
        "| lead | | 1 tokens/s | | |",
        "## The command",
        "| plain | | 1 tokens/s | | |",
        "## From one sentence to all of an input",
        "| grows | input | | | 1 s | 9 s | 50 MB | 1,200 MB |",
    ]


def test_the_page_has_the_targets_and_the_method():
    text = " ".join(page({"shell": [Row("job", "", 2e6, PEERS, target=AtLeast(5))]}).split())
    assert "| job | | 5× fast | 4.0× | NO |" in text
    assert text.index("## Targets") < text.index("## Method")
