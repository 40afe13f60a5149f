"""The counts, against scikit-learn and plain loops, and the choice of tag set."""

import json
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from sklearn import metrics

import tagger
from tagger.sentences import building


def words_of(corpus):
    return [[word for word, _ in sentence] for sentence in corpus]


def column(corpus, tagset):
    """The corpus as plain pairs."""
    pairs = zip(words_of(corpus), corpus, strict=True)
    return [list(zip(words, sentence.tagsets[tagset], strict=True)) for words, sentence in pairs]


@pytest.mark.parametrize("tagset", ["xpos", "upos"])
def test_counts_equal_scikit_learns(half_model, sample_corpus, tagset):
    result = tagger.evaluate(half_model, sample_corpus, tagset=tagset)
    gold = [tag for sentence in sample_corpus for tag in sentence.tagsets[tagset]]
    given = [tag for tags in half_model.predict(words_of(sample_corpus), tagset) for tag in tags]

    assert 0.5 < result.accuracy == metrics.accuracy_score(gold, given) < 1
    assert list(result.tags) == sorted({*gold, *given})
    assert result.confusion.tolist() == metrics.confusion_matrix(gold, given).tolist()
    expected = metrics.precision_recall_fscore_support(gold, given, average=None, zero_division=0)
    assert pytest.approx(np.array(expected)) == np.array(list(result.per_tag.values())).T


def test_breakdowns_equal_a_plain_count(half_model, sample_corpus):
    result = tagger.evaluate(half_model, sample_corpus)
    tagged = half_model.tag_sents(words_of(sample_corpus))
    pairs = list(zip(sample_corpus, tagged, strict=True))
    rows = [
        (word, gold, given)
        for sentence, output in pairs
        for (word, gold), (_, given) in zip(sentence, output, strict=True)
    ]
    known = [gold == given for word, gold, given in rows if half_model.knows(word)]
    unknown = [gold == given for word, gold, given in rows if not half_model.knows(word)]
    assert (result.known_tokens, result.unknown_tokens) == (len(known), len(unknown))
    assert (result.known_accuracy, result.unknown_accuracy) == (np.mean(known), np.mean(unknown))
    assert result.sentence_accuracy == np.mean([gold == given for gold, given in pairs])

    confusions = Counter((gold, given) for _, gold, given in rows if gold != given)
    top = result.top_confusions(1000)
    assert {(gold, given): count for gold, given, count in top} == confusions
    assert [count for *_, count in top] == sorted(confusions.values(), reverse=True)
    errors = Counter(word for word, gold, given in rows if gold != given)
    assert {row.word: row.errors for row in result.mistagged_words(1000)} == errors


def test_a_stream_in_small_batches_gives_the_same(half_model, sample_corpus, monkeypatch):
    whole = tagger.evaluate(half_model, sample_corpus).to_json()
    monkeypatch.setattr(building, "BATCH_WORDS", 3)
    stream = (each for sentence in sample_corpus for each in ([], sentence))
    assert tagger.evaluate(half_model, stream).to_json() == whole


def test_words_without_a_gold_tag_are_context_only(half_model, sample_corpus):
    gold = column(sample_corpus, "xpos")
    whole = tagger.evaluate(half_model, gold, probabilities=True)
    gold[0] = [(word, "_") for word, _ in gold[0]]
    gold[1][0] = (gold[1][0][0], "_")
    gaps = len(gold[0]) + 1
    result = tagger.evaluate(half_model, gold, probabilities=True)
    assert (result.unscored_words, result.sentences, "_" in result.tags) == (gaps, 39, False)
    assert result.right.tolist() == whole.right[gaps:].tolist()
    assert result.probabilities.tolist() == whole.probabilities[gaps:].tolist()


def test_edits_to_a_corpus_are_what_is_scored(sample_model, samples):
    corpus = tagger.read_corpus(samples / "sample.conllu")
    corpus[2][1] = ("flies", "FIXED")
    del corpus[3][-1]
    result = tagger.evaluate(sample_model, corpus)
    assert result.per_tag["FIXED"].support == 1
    assert result.to_json() == tagger.evaluate(sample_model, map(list, corpus)).to_json()
    assert tagger.evaluate(sample_model, corpus, raw=True).raw.words.gold == result.tokens


@pytest.mark.parametrize("method", ["hmm", "crf"])
def test_training_data_is_noticed(sample_corpus, method):
    model = tagger.train(sample_corpus[:30], method=method)
    for corpus in (sample_corpus[:30], sample_corpus[5:25], sample_corpus):
        assert tagger.evaluate(model, corpus).on_training_data
    assert not tagger.evaluate(model, sample_corpus[30:]).on_training_data


def test_plain_text_that_a_large_model_knows_is_not_training_data(sample_corpus):
    model = tagger.load()
    known = [each for each in sample_corpus if all(model.knows(word) for word, _ in each)]
    assert not tagger.evaluate(model, known).on_training_data


def test_a_score_over_no_tokens_is_null(half_model, sample_corpus):
    result = tagger.evaluate(half_model, sample_corpus[::2])
    scores = json.loads(json.dumps(result.to_json(), allow_nan=False))
    assert (scores["unknown_tokens"], scores["unknown_accuracy"]) == (0, None)


def test_calibration_uses_the_models_probabilities(half_model, sample_corpus):
    assert tagger.evaluate(half_model, sample_corpus).calibration is None
    result = tagger.evaluate(half_model, sample_corpus, probabilities=True)
    batch = tagger.models.flatten(words_of(sample_corpus))
    chances = half_model.tag_batch(batch, probabilities=True).probabilities
    bands = result.calibration.bands
    assert sum(band.tokens * band.probability for band in bands) == pytest.approx(sum(chances))


def test_the_shared_tag_set_is_chosen(half_model, sample_corpus, samples):
    expected = tagger.evaluate(half_model, sample_corpus, tagset="upos").to_json()
    only_upos = tagger.read_corpus(samples / "sample.conllu", tagset="upos")
    assert tagger.evaluate(half_model, only_upos).to_json() == expected
    assert tagger.evaluate(half_model, column(sample_corpus, "upos")).to_json() == expected
    assert tagger.evaluate(half_model, sample_corpus).tagset == "xpos"

    result = tagger.evaluate(tagger.train(only_upos, unknown="uniform"), sample_corpus)
    assert (result.tagset, result.accuracy > 0.9) == ("upos", True)


def test_a_column_that_is_filled_only_in_places_is_refused(half_model, sample_corpus, samples):
    mixed = sample_corpus + tagger.read_corpus(samples / "sample.conllu", tagset="upos")
    with pytest.raises(tagger.InputError, match="sentences 1 and 41 has XPOS"):
        tagger.evaluate(half_model, mixed)
    assert tagger.evaluate(half_model, mixed, tagset="upos").sentences == 80


def test_another_tag_set_is_an_error_that_names_both(sample_corpus):
    model = tagger.train(column(sample_corpus, "xpos"), unknown="uniform")
    with pytest.raises(tagger.InputError, match=r"corpus's tag set \(UPOS: .*NOUN.*\(XPOS: .*NN"):
        tagger.evaluate(model, column(sample_corpus, "upos"))


def test_a_tag_set_that_only_overlaps_is_an_error(need_corpus, need_data):
    need_data("brown")
    model = tagger.train(need_corpus("treebank:dev"), unknown="uniform")
    brown = (sentence for sentence, _ in zip(tagger.open_corpus("brown"), range(200), strict=False))
    with pytest.raises(tagger.InputError, match=r"XPOS: AT .*XPOS: .*NNP"):
        tagger.evaluate(model, brown)


def test_tags_that_a_small_model_never_saw_are_only_mistakes(sample_corpus):
    model = tagger.train(sample_corpus[1:2])
    assert 0 < tagger.evaluate(model, sample_corpus * 5).accuracy < 0.5


@pytest.mark.parametrize(
    ("gold", "advice"),
    [
        ([], "nothing to score"),
        ([[], []], "nothing to score"),
        ("treebank", "read_corpus"),
        ([("to", "TO")], "sentence 1: expected a list"),
        ([[("to", "TO", "O")]], "sentence 1: expected a list"),
        ([[("to", None)]], "sentence 1: expected a list"),
        ([[("to", "")]], "'to' has no tag"),
        ([[("to", "_")]], "no word has a gold XPOS tag"),
        ([[("NN", f"word{index}") for index in range(5000)]], "word comes before its tag"),
    ],
)
def test_bad_gold_is_refused(half_model, gold, advice):
    with pytest.raises(tagger.InputError, match=advice):
        tagger.evaluate(half_model, gold)


def test_evaluating_imports_no_heavy_library(half_model, samples, tmp_path):
    half_model.save(tmp_path / "model")
    code = (
        "import sys, tagger\n"
        "tagger.evaluate(tagger.load(sys.argv[1]), tagger.read_corpus(sys.argv[2])).to_json()\n"
        "assert not {'jinja2', 'matplotlib', 'nltk', 'scipy', 'sklearn'} & set(sys.modules)"
    )
    command = [sys.executable, "-c", code, tmp_path / "model", samples / "sample.conllu"]
    assert subprocess.run(command, check=False).returncode == 0
