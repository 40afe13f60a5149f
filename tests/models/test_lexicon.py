"""The user's lexicon has the last word on tags, FEATS and lemmas."""

import pickle

import pytest

import tagger

LEXICON = {
    "kine": {"lemma": "cow", "xpos": "NNS", "feats": "Number=Plur|Style=Arch"},
    "data": {"lemma": "datum"},
    "saw": [{"upos": "NOUN", "lemma": "SAW"}, {"upos": "VERB", "lemma": "SEE"}],
    "rose": {"upos": "VERB", "lemma": "RISE"},
}


@pytest.fixture(scope="module")
def taught():
    return tagger.load().with_lexicon(LEXICON)


def lemmas(model, text):
    return [token.lemma for sentence in model.tag_text(text) for token in sentence]


def test_an_entry_gives_its_tag_feats_and_lemma(taught):
    kine = taught.tag_text("The kine slept.")[0][1]
    assert (kine.xpos, kine.upos, kine.lemma) == ("NNS", "NOUN", "cow")
    assert kine.feats == "Number=Plur|Style=Arch"


def test_the_reading_that_fits_the_tag_is_taken(taught):
    assert lemmas(taught, "We saw a saw and data.") == [
        "we",
        "SEE",
        "a",
        "SAW",
        "and",
        "datum",
        ".",
    ]
    assert taught.annotate([["a", "rose"]], allowed=[[None, "NN"]])[0][1].lemma == "rose"


def test_a_capital_takes_the_lemma_only_with_the_same_tag(taught):
    assert taught.annotate([["Kine", "slept"]], allowed=[["NNS", None]])[0][0].lemma == "cow"
    assert lemmas(taught, "I met Rose.")[2] == "Rose"


def test_an_entry_of_several_words_or_with_a_hyphen_is_one_token():
    model = tagger.load().with_lexicon({"in spite of": {"xpos": "IN", "lemma": "despite"}})
    model = pickle.loads(pickle.dumps(model.with_lexicon({"ice-cream": "NN"})))
    (sentence,) = model.tag_text("We ate ice-cream in spite\nof it")
    assert [token.text for token in sentence] == ["We", "ate", "ice-cream", "in spite\nof", "it"]
    assert (sentence[2].tag, sentence[3].tag, sentence[3].lemma) == ("NN", "IN", "despite")


def test_it_is_saved_with_the_model(half_model):
    model = pickle.loads(pickle.dumps(half_model.with_lexicon({"kine": LEXICON["kine"]})))
    assert lemmas(model, "The kine")[1] == "cow"


def test_a_model_without_lemmas_gains_the_lexicons(sample_corpus):
    model = tagger.train(sample_corpus, columns=()).with_lexicon({"data": LEXICON["data"]})
    assert model.columns == ("xpos", "upos", "lemma")
    assert lemmas(model, "The data") == ["_", "datum"]


def test_a_later_lexicon_replaces_a_word_and_keeps_the_others(taught):
    model = taught.with_lexicon({"kine": "JJ"})
    assert lemmas(model, "kine data") == ["kine", "datum"]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"upos": "NUON"}, "entry 'a': the model has no tag 'NUON'"),
        ({"upos": "VERB", "xpos": "DT"}, "never seen DT with VERB"),
        ({"lema": "b"}, "keys are among tag, xpos"),
        ({"lemma": "b\nc"}, "dictionary of strings"),
        (3, "entry 'a' is 3"),
    ],
)
def test_a_bad_entry_is_named(entry, message):
    with pytest.raises(tagger.InputError, match=message):
        tagger.load().with_lexicon({"a": entry})
