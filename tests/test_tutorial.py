"""The numbers and the code of the tutorial agree with the product."""

import itertools
import math
import re
from fractions import Fraction
from pathlib import Path

import pytest

import tagger

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "guides" / "tutorial.md").read_text(encoding="utf-8")
TRANSITIONS, EMISSIONS, TRELLIS, CONFUSION = (
    [[cell.strip() for cell in line.strip("|").split("|")] for line in table.splitlines()]
    for table in re.findall(r"^(?:\|.*\n)+", PAGE, re.M)
)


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


def working(model, given, outcome):
    rows = [*tagger.transitions(model, given), *tagger.emissions(model, outcome)]
    return next(row for row in rows if row.outcome == outcome and given in (row.given, "start"))


def test_counts_and_probabilities(tiny):
    for given, outcome, count in [*cells(TRANSITIONS), *cells(EMISSIONS)]:
        assert working(tiny, given, outcome).seen == count
    sums = re.findall(r"P\((\w+) \| (\w+)\).* = (\d+/\d+)$", PAGE, re.M)
    assert len(sums) == 2
    for outcome, given, value in sums:
        assert working(tiny, given, outcome).probability == pytest.approx(Fraction(value))


def test_the_trellis(tiny):
    steps, score = tagger.explain(tiny, "dogs can fish")
    found = {f"{step.word}/{one.label()}": one for step in steps for one in step.candidates}
    assert len(TRELLIS[2:]) == len(found)
    for name, source, product, best in TRELLIS[2:]:
        one, factors = found[name], list(map(Fraction, product.split(" × ")))
        assert math.prod(factors) == Fraction(best)
        scores = [one.earlier, one.transition, one.score, one.best]
        assert list(map(math.exp, scores)) == pytest.approx([*factors, Fraction(best)])
        assert source == (
            "start" if one.source is None else steps[0].candidates[one.source].label()
        )
    assert f"= 1/{1 / math.exp(score):.0f}." in PAGE
    assert f"is {score:.2f}" in PAGE


def test_its_viterbi_agrees_on_every_short_sentence(tiny, monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {}
    exec(re.search(r"```python\n(.*?)```", PAGE, re.S)[1], names)
    transition, emission = names["transition"], names["emission"]
    for length in range(1, 5):
        for words in itertools.product(EMISSIONS[0][1:], repeat=length):
            path, probability = names["viterbi"](words, tiny.tags(), transition, emission)
            assert math.log(probability) == pytest.approx(tagger.explain(tiny, words).score)
            for tags in (path, tiny.predict([words])[0]):  # Paths may tie, so both are rescored.
                steps = itertools.pairwise(["<s>", *tags, "</s>"])
                rescored = math.prod(map(transition.get, steps))
                rescored *= math.prod(map(emission.get, zip(tags, words, strict=True)))
                assert rescored == pytest.approx(probability)


def test_the_confusion_matrix(tiny, samples):
    result = tagger.evaluate(tiny, tagger.read_corpus(samples / "tutorial-test.txt"))
    assert list(result.tags) == CONFUSION[0][1:]
    assert result.confusion.ravel().tolist() == [value for *_, value in cells(CONFUSION)]
