"""The component, found by spaCy through the installed package's entry point."""

import pytest
import spacy
from spacy.tokens import Doc

import tagger

TEXT = "The ferry leaves the harbour at noon. Book that flight."


@pytest.fixture
def pipeline(tmp_path):
    def build(model):
        model.save(tmp_path / "model.tagger")
        nlp = spacy.blank("xx")
        nlp.add_pipe("treebank_tagger", config={"model": str(tmp_path / "model.tagger")})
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


def test_sentences_are_found_but_not_set(pipeline, half_model):
    doc = pipeline(half_model)(TEXT)
    words = [token.text for token in doc]
    assert tags_of(doc) == expected_tags(half_model, words[:8], words[8:])
    assert not doc.has_annotation("SENT_START")


def test_sentences_that_are_set_are_followed(pipeline, half_model, sample_words):
    nlp, words = pipeline(half_model), [word for words in sample_words for word in words]
    doc = nlp(Doc(nlp.vocab, words, sent_starts=[index % 3 == 0 for index in range(len(words))]))
    threes = [words[start : start + 3] for start in range(0, len(words), 3)]
    assert tags_of(doc) == expected_tags(half_model, *threes)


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
