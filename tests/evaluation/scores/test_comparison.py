"""Two models on one corpus."""

import pytest

import tagger


def test_difference_is_what_was_fixed_less_what_was_introduced(
    half_model, weak_model, sample_corpus
):
    comparison = tagger.compare(half_model, weak_model, iter(sample_corpus))
    better, worse = (tagger.evaluate(model, sample_corpus) for model in (half_model, weak_model))
    assert comparison.difference == pytest.approx(better.accuracy - worse.accuracy)
    assert comparison.fixed - comparison.introduced == better.correct - worse.correct
    assert sum(row.tokens for row in comparison.top_fixed(1000)) == comparison.fixed
    assert sum(row.tokens for row in comparison.top_introduced(1000)) == comparison.introduced
    assert 0 < comparison.interval.low < comparison.difference < comparison.interval.high
    assert comparison.p_value < 0.01
    assert comparison.verdict.startswith("The model is better")
    reverse = tagger.compare(weak_model, half_model, sample_corpus)
    assert reverse.verdict.startswith("The baseline is better")


def test_a_model_does_not_differ_from_itself(half_model, sample_corpus):
    same = tagger.compare(half_model, half_model, sample_corpus)
    assert (same.difference, same.fixed, same.introduced, same.p_value) == (0, 0, 0, 1)
    assert same.verdict.startswith("Neither")


def test_models_are_compared_in_a_tag_set_that_both_have(half_model, sample_corpus):
    xpos, upos = (
        tagger.train(sample_corpus, tagset=tagset, unknown="uniform") for tagset in ("xpos", "upos")
    )
    assert tagger.compare(half_model, upos, sample_corpus).result.tagset == "upos"
    with pytest.raises(tagger.InputError, match="XPOS and UPOS"):
        tagger.compare(xpos, upos, sample_corpus)
