"""The numbers that the tutorial works out by hand are the product's."""

import math
import re
from fractions import Fraction
from pathlib import Path

import pytest

import tagger

PAGE = (Path(__file__).parents[1] / "docs" / "tutorial.md").read_text(encoding="utf-8")
TABLES = [
    [[cell.strip() for cell in line.strip("|").split("|")] for line in table.splitlines()]
    for table in re.findall(r"^(?:\|.*\n)+", PAGE, re.M)
]


@pytest.fixture(scope="module")
def tiny(samples):
    corpus = tagger.read_corpus(samples / "tutorial-train.txt")
    return tagger.train(corpus, smoothing="laplace", unknown="uniform")


def cells(table):
    heading, _, *rows = table
    for given, *values in rows:
        for outcome, value in zip(heading[1:], values, strict=True):
            if value:
                yield given, outcome.replace("end", "</s>"), Fraction(value)


@pytest.mark.parametrize(("field", "first"), [("seen", 0), ("probability", 2)])
def test_counts_and_probabilities(tiny, field, first):
    for given, outcome, value in cells(TABLES[first]):
        found = {row.outcome: getattr(row, field) for row in tagger.transitions(tiny, given)}
        assert found.get(outcome, sum(found.values())) == pytest.approx(value)
    for given, word, value in cells(TABLES[first + 1]):
        rows = tagger.emissions(tiny, given if word == "Total" else word)
        assert sum(getattr(row, field) for row in rows if row.given == given) == pytest.approx(
            value
        )


def test_the_trellis(tiny):
    steps, score = tagger.explain(tiny, "dogs can fish")
    found = {(step.word, one.label()): one for step in steps for one in step.candidates}
    assert len(TABLES[4][2:]) == len(found)
    for word, tag, source, product, best in TABLES[4][2:]:
        one, factors = found[word, tag], list(map(Fraction, product.split(" × ")))
        assert math.prod(factors) == Fraction(best)
        scores = [one.earlier, one.transition, one.score, one.best]
        assert list(map(math.exp, scores)) == pytest.approx([*factors, Fraction(best)])
        assert source == (
            "start" if one.source is None else steps[0].candidates[one.source].label()
        )
    assert f"= 1/{1 / math.exp(score):.0f}." in PAGE
    assert f"is {score:.2f}" in PAGE


def test_the_confusion_matrix(tiny, samples):
    result = tagger.evaluate(tiny, tagger.read_corpus(samples / "tutorial-test.txt"))
    assert list(result.tags) == TABLES[5][0][1:]
    assert result.confusion.ravel().tolist() == [value for *_, value in cells(TABLES[5])]
