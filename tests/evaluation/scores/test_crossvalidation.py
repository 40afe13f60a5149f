"""Folds."""

import statistics

import pytest

import tagger
from tagger.sentences import Sentence


def documents(count):
    """Interleaved documents, each with a word that no other has."""
    corpus = []
    for index in range(count * 4):
        corpus.append(Sentence([("the", "DT"), (f"word{index % count}", "NN")]))
        corpus[-1].document = f"document{index % count}"
    return corpus


def test_no_document_is_in_both_training_and_test():
    result = tagger.crossval(documents(6), 3, unknown="uniform")
    assert (result.by_document, result.documents) == (True, 6)
    assert [(fold.sentences, fold.unknown_tokens) for fold in result.folds] == [(8, 8)] * 3


def test_with_too_few_documents_folds_are_runs_of_sentences(sample_corpus):
    result = tagger.crossval(iter(sample_corpus), 5, unknown="uniform", tagset="upos")
    model = tagger.train(sample_corpus[8:], unknown="uniform", tagset="upos")
    assert not result.by_document
    assert result.folds[0].to_json() == tagger.evaluate(model, sample_corpus[:8]).to_json()

    accuracies = [fold.accuracy for fold in result.folds]
    assert result.mean == pytest.approx(statistics.mean(accuracies))
    assert result.standard_deviation == pytest.approx(statistics.stdev(accuracies))


def test_the_pooled_result_is_the_sum_of_the_folds(sample_corpus):
    result = tagger.crossval(sample_corpus, 4, unknown="uniform")
    for count in ("sentences", "tokens", "correct", "known_tokens"):
        assert getattr(result.pooled, count) == sum(getattr(fold, count) for fold in result.folds)


def test_folds_that_share_no_tag_score_zero():
    assert tagger.crossval([[("a", "A")], [("b", "B")]], 2).mean == 0


@pytest.mark.parametrize("folds", [1, 9])
def test_an_impossible_number_of_folds_is_refused(folds):
    with pytest.raises(tagger.InputError, match=f"{folds} folds of 8 sentences"):
        tagger.crossval(documents(2), folds)


def test_sentences_that_nobody_has_tagged_are_in_no_fold():
    corpus = [[("a", "A")], [("a", "A")], *[[("b", "_")]] * 8]
    assert [fold.tokens for fold in tagger.crossval(corpus, 2).folds] == [1, 1]
