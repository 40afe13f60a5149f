from pathlib import Path

import numpy as np
import pytest

import tagger

RELEASED = sorted((Path(__file__).parents[1] / "storage" / "released").glob("*/[hl]*.tagger"))


@pytest.mark.parametrize("options", [{}, {"smoothing": "laplace", "unknown": "uniform"}])
def test_continuing_is_training_on_both(sample_corpus, sentences, options):
    first = tagger.train(sample_corpus[:10], columns=(), **options)
    first = tagger.Tagger.from_bytes(first.to_bytes())
    continued = tagger.train(sample_corpus[10:], init=first, columns=())
    afresh = tagger.train(sample_corpus, columns=(), **options)
    assert continued.info["options"] == afresh.info["options"]
    assert continued.labels.rows()[: len(first.labels)] == first.labels.rows()
    assert len(continued.labels) > len(first.labels)

    def by_name(table):
        return {(row.given, row.outcome): (row.seen, row.probability) for row in table}

    for name in ("the", "NN"):
        found, expected = (by_name(tagger.emissions(m, name)) for m in (continued, afresh))
        assert {key: seen for key, (seen, _) in found.items() if seen} == {
            key: seen for key, (seen, _) in expected.items() if seen
        }
    assert by_name(tagger.transitions(continued, "DT")) == by_name(tagger.transitions(afresh, "DT"))
    assert (continued.tables.opening_counts.sum()) == afresh.tables.opening_counts.sum() > 0
    unseen = [[word + "s" for word in words] for words in sentences]
    found, expected = (np.concatenate(model.predict(unseen)) for model in (continued, afresh))
    assert (found == expected).mean() > 0.9


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_released_model_continues(path):
    model = tagger.load(path)
    usual = model.labels.column(None)[0]
    corpus = [[("zorp", usual)] * 3 + [("blick", "NEW")]] * 50
    continued = tagger.train(corpus, init=model, columns=())
    continued = tagger.Tagger.from_bytes(continued.to_bytes())
    assert continued.predict([["zorp"] * 3 + ["blick"]]) == [[usual] * 3 + ["NEW"]]
    assert continued.tables.word_counts.sum() == model.tables.word_counts.sum() + 200
    assert len(continued.scorer.vocabulary.keys) == len(model.scorer.vocabulary.keys) + 2
    if model.format < 3:  # Such a file lacks the counts to fit the guesses again.
        assert (continued.scorer.unknown.keys == model.scorer.unknown.keys).all()


def test_counts_must_have_the_tag_sets_of_the_model(sample_corpus):
    model = tagger.train(sample_corpus, columns=())
    assert tagger.train(tagger.Counts(sample_corpus[:2]), init=model).tagsets == model.tagsets
    with pytest.raises(tagger.InputError, match="the counts have xpos tags, but the model"):
        tagger.train(tagger.Counts([[("a", "DT")]]), init=model)
