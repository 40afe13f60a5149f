"""The estimator, in scikit-learn's own machinery."""

import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score

import tagger
from tagger.integrations.sklearn import TaggerEstimator


def test_a_clone_has_the_parameters_and_no_model(sample_words, sample_tags):
    fitted = TaggerEstimator(order=1, unknown="uniform").fit(sample_words, sample_tags)
    assert fitted.predict(sample_words[:1]) == sample_tags[:1]
    assert clone(fitted).get_params() == fitted.get_params()
    with pytest.raises(NotFittedError):
        clone(fitted).predict(sample_words)


def test_two_jobs_score_as_crossval_does(sample_corpus, sample_words, sample_tags):
    estimator = TaggerEstimator(unknown="uniform")
    scores = cross_val_score(estimator, sample_words, sample_tags, cv=5, n_jobs=2)
    folds = tagger.crossval(sample_corpus, 5, unknown="uniform", tagset="xpos").folds
    assert scores.tolist() == [fold.accuracy for fold in folds]


def test_grid_search_on_tagged_sentences(sample_corpus):
    estimator = TaggerEstimator(smoothing="laplace", unknown="uniform", tagset="upos")
    search = GridSearchCV(estimator, {"alpha": [100, 0.1]}, cv=2, n_jobs=2).fit(sample_corpus)
    assert search.best_params_ == {"alpha": 0.1}
    assert search.predict([["The", "ferry"]]) == [["DET", "NOUN"]]


@pytest.mark.parametrize(
    ("words", "tags"), [([["a"], ["b"]], [["A"]]), ([["a", "b"]], [["A"]]), (["to"], ["TO"])]
)
def test_words_and_tags_must_match(words, tags):
    with pytest.raises(tagger.InputError):
        TaggerEstimator().fit(words, tags)


@pytest.mark.parametrize("jobs", [1, 2])
def test_cross_val_predict_gives_each_sentence_its_tags(sample_words, sample_tags, jobs):
    estimator = TaggerEstimator(unknown="uniform")
    predicted = cross_val_predict(estimator, sample_words, sample_tags, cv=2, n_jobs=jobs)
    second_half = estimator.fit(sample_words[:20], sample_tags[:20]).predict(sample_words[20:])
    assert list(map(len, predicted)) == list(map(len, sample_words))
    assert list(predicted[20:]) == second_half


def test_cross_val_predict_when_a_fold_has_sentences_of_one_length():
    words, tags = [["Go"], ["Go"], ["Go", "!"], ["!"]], [["VB"], ["VB"], ["VB", "."], ["."]]
    predicted = cross_val_predict(TaggerEstimator(unknown="uniform"), words, tags, cv=2)
    assert list(predicted) == [["VB"], ["VB"], ["VB", "VB"], ["VB"]]


@pytest.mark.parametrize("as_pairs", [lambda sentence: sentence, lambda pairs: [*map(list, pairs)]])
def test_cross_val_predict_on_tagged_sentences(sample_corpus, sample_words, sample_tags, as_pairs):
    estimator = TaggerEstimator(unknown="uniform", tagset="xpos")
    predicted = cross_val_predict(estimator, list(map(as_pairs, sample_corpus)), cv=2)
    assert list(predicted) == list(cross_val_predict(estimator, sample_words, sample_tags, cv=2))
