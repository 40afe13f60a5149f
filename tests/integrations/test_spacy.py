"""The component, found by spaCy through the installed package's entry point."""

import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example

import tagger
from tagger.document import MAX_TOKEN_LENGTH
from tagger.integrations.given_tokens import _merged_features

TEXT = "The ferry leaves the harbour at noon. Book that flight."


@pytest.fixture
def pipeline(tmp_path):
    def build(model, **config):
        model.save(tmp_path / "model.tagger")
        nlp = spacy.blank("xx")
        nlp.add_pipe("treebank_tagger", config={"model": str(tmp_path / "model.tagger"), **config})
        return nlp

    return build


def tags_of(doc):
    return [(token.tag_, token.pos_) for token in doc]


def expected_tags(model, *sentences):
    xpos, upos = (sum(model.predict(sentences, tagset), []) for tagset in ("xpos", "upos"))  # noqa: RUF017
    return list(zip(xpos, upos, strict=True))


def test_the_default_is_the_bundled_model():
    nlp = spacy.blank("xx")
    nlp.add_pipe("treebank_tagger")
    assert tags_of(nlp("She sleeps.")) == [("PRP", "PRON"), ("VBZ", "VERB"), (".", "PUNCT")]


def test_sentences_are_found_and_set(pipeline, half_model):
    doc = pipeline(half_model)(TEXT)
    words = [token.text for token in doc]
    assert tags_of(doc) == expected_tags(half_model, words[:8], words[8:])
    assert [len(sentence) for sentence in doc.sents] == [8, 4]
    assert doc.has_annotation("SENT_START", require_complete=True)


def test_white_space_is_no_sentence_of_its_own(pipeline, half_model):
    docs = pipeline(half_model).pipe(["\nGo home.\n\nStop.\n", "", " ", "Go"])
    sentences = [[sentence.text for sentence in doc.sents] for doc in docs]
    assert sentences == [["\nGo home.\n\n", "Stop.\n"], [], [" "], ["Go"]]


def test_sentences_that_are_set_are_followed(pipeline, half_model, sample_words):
    nlp, words = pipeline(half_model), [word for words in sample_words for word in words]
    doc = nlp(Doc(nlp.vocab, words, sent_starts=[index % 3 == 0 for index in range(len(words))]))
    threes = [words[start : start + 3] for start in range(0, len(words), 3)]
    assert tags_of(doc) == expected_tags(half_model, *threes)
    assert [[token.text for token in sentence] for sentence in doc.sents] == threes


def test_white_space_does_not_disturb_its_neighbours(pipeline, half_model):
    nlp = pipeline(half_model)
    doc = nlp("\n " + TEXT.replace(" ", " \t ") + "\n\n")
    assert tags_of(token for token in doc if not token.is_space) == tags_of(nlp(TEXT))
    assert set(tags_of(token for token in doc if token.is_space)) == {("_SP", "SPACE")}
    assert list(map(tags_of, nlp.pipe(["", " "]))) == [[], [("_SP", "SPACE")]]


@pytest.mark.parametrize(("tagset", "tag"), [("xpos", "DT"), ("upos", "DET")])
def test_a_model_of_one_tag_set_fills_both(pipeline, sample_corpus, tagset, tag):
    model = tagger.train(sample_corpus, tagset=tagset, unknown="uniform")
    assert tags_of(pipeline(model)(TEXT))[0] == (tag, "DET")


def test_a_saved_pipeline_needs_no_other_file(pipeline, weak_model, tmp_path):
    nlp = pipeline(weak_model)
    expected, data = tags_of(nlp(TEXT)), nlp.to_bytes()
    nlp.to_disk(tmp_path / "saved")
    (tmp_path / "model.tagger").unlink()
    # Whether spaCy's own probe reaches this name depends on the hash seed.
    assert not hasattr(nlp.get_pipe("treebank_tagger"), "model")
    assert tags_of(spacy.load(tmp_path / "saved")(TEXT)) == expected
    assert tags_of(type(nlp).from_config(nlp.config).from_bytes(data)(TEXT)) == expected


def test_lemmas_and_features_with_a_multiword_token(pipeline, french_model):
    doc = pipeline(french_model)("Il parle  du pays.")
    assert [(t.text, t.tag_, t.pos_, t.lemma_, str(t.morph)) for t in doc] == [
        ("Il", "PRON", "PRON", "il", "Person=3"),
        ("parle", "VERB", "VERB", "parler", "Mood=Ind"),
        (" ", "_SP", "SPACE", " ", ""),
        ("du", "ADP+DET", "ADP", "de+le", "Definite=Def|Gender=Masc"),
        ("pays", "NOUN", "NOUN", "pays", "Gender=Masc"),
        (".", "PUNCT", "PUNCT", ".", ""),
    ]
    assert doc.has_annotation("MORPH", require_complete=True)


def test_the_features_of_a_tokens_words_are_merged():
    assert _merged_features(["Case=Dat|Number=Sing", "_", "Case=Acc"]) == "Case=Acc,Dat|Number=Sing"


def test_columns_that_are_not_wanted_are_left_alone(pipeline, french_model):
    nlp = pipeline(french_model, columns=["feats"])
    doc = nlp(Doc(nlp.vocab, ["Il", "parle"], lemmas=["mine", "mine"]))
    assert (doc[1].lemma_, str(doc[1].morph)) == ("mine", "Mood=Ind")


@pytest.mark.parametrize("name", ["half_model", "french_model"])
def test_a_batch_gives_what_each_doc_gives_alone(pipeline, request, name):
    nlp = pipeline(request.getfixturevalue(name))

    def docs():
        texts = ["", TEXT, "Il parle du pays", " ", "du", "I don't mind", "the", "ferry", ""]
        cut = Doc(nlp.vocab, ["the", "ferry", "du", "pays"], sent_starts=[True, True, False, True])
        return [*map(nlp.make_doc, texts[:4]), cut, *map(nlp.make_doc, texts[4:])]

    assert [doc.to_json() for doc in nlp.pipe(docs())] == [nlp(doc).to_json() for doc in docs()]


def test_spacy_can_evaluate_it(pipeline, french_model):
    nlp = pipeline(french_model)
    gold = {
        "tags": ["PRON", "NOUN"],
        "pos": ["PRON", "VERB"],
        "lemmas": ["lui", "parler"],
        "morphs": ["Person=3", "Mood=Ind"],
    }
    scores = nlp.evaluate([Example.from_dict(nlp.make_doc("Il parle"), gold)])
    assert [scores[f"{name}_acc"] for name in ("tag", "pos", "lemma", "morph")] == [0.5, 1, 0.5, 1]
    assert nlp.pipe_labels == {"treebank_tagger": list(french_model.tags())}


def test_a_component_that_was_in_use_can_load_another_model(pipeline, half_model, french_model):
    nlp = pipeline(half_model)
    assert nlp("Il parle")[1].lemma_ == ""
    nlp.get_pipe("treebank_tagger").from_bytes(french_model.to_bytes())
    assert nlp("Il parle")[1].lemma_ == "parler"


@pytest.mark.parametrize("is_set_first", [True, False])
def test_the_error_handler_gets_only_the_doc_that_fails(is_set_first):
    failures, too_long = [], "a" * (MAX_TOKEN_LENGTH + 1)

    def handler(name, component, docs, error):
        failures.append((name, [doc.text for doc in docs], type(error)))

    nlp = spacy.blank("xx")
    steps = [lambda: nlp.set_error_handler(handler), lambda: nlp.add_pipe("treebank_tagger", "t")]
    for step in steps if is_set_first else reversed(steps):
        step()
    docs = [Doc(nlp.vocab, [word], [False]) for word in ("She", too_long, "the")]
    assert [doc[0].tag_ for doc in nlp.pipe(docs)] == ["PRP", "DT"]
    assert nlp(docs[1])[0].tag_ == ""
    assert failures == [("t", [too_long], tagger.InputError)] * 2


def test_without_an_error_handler_a_failure_is_raised(pipeline, half_model):
    nlp = pipeline(half_model)
    with pytest.raises(tagger.InputError):
        list(nlp.pipe(["Go", Doc(nlp.vocab, ["a" * (MAX_TOKEN_LENGTH + 1)])]))
