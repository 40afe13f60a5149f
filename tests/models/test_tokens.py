"""Tokens, their columns, and the calls that make them."""

import pickle

import numpy as np
import pytest

import tagger
from tagger.document import Document
from tagger.models import texts as texts_module

FRENCH = """\
# text = Il parle du pays.
1	Il	il	PRON	_	Person=3	_	_	_	_
2	parle	parler	VERB	_	Mood=Ind	_	_	_	_
3-4	du	_	_	_	_	_	_	_	_
3	de	de	ADP	_	_	_	_	_	_
4	le	le	DET	_	Gender=Masc	_	_	_	_
5	pays	pays	NOUN	_	Gender=Masc	_	_	_	SpaceAfter=No
6	.	.	PUNCT	_	_	_	_	_	_

"""


@pytest.fixture(scope="module", params=["hmm", "crf"])
def french(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("french") / "french.conllu"
    path.write_text(FRENCH * 12, encoding="utf-8")
    return tagger.train(tagger.read_corpus(path), method=request.param)


def test_a_token_has_its_columns_and_its_words(french):
    (sentence,) = french.tag_text("Il parle du pays.")
    parle, du = sentence[1:3]
    assert (parle.lemma, parle.upos, parle.feats, parle.xpos) == (
        "parler",
        "VERB",
        "Mood=Ind",
        None,
    )
    assert (du.text, du.start, du.end, du.tag, du.lemma) == ("du", 9, 11, "ADP+DET", "de+le")
    assert [(word.form, word.tag) for word in du.words] == [("de", "ADP"), ("le", "DET")]
    copy = pickle.loads(pickle.dumps(du))
    assert (copy, copy.words, copy.feats) == (du, du.words, "_+Gender=Masc")


def test_annotate_gives_tokens_for_given_words(french):
    first, empty, last = french.annotate([["Il", "parle"], [], np.array(["le", "pays"])])
    assert [(token.text, token.start, token.end, token.lemma) for token in first + last] == [
        ("Il", 0, 2, "il"),
        ("parle", 3, 8, "parler"),
        ("le", 0, 2, "le"),
        ("pays", 3, 7, "pays"),
    ]
    assert empty == []


def test_a_column_that_nobody_asks_for_is_not_worked_out(french, monkeypatch):
    monkeypatch.setattr(type(french.features), "predict", None)
    (sentence,) = french.tag_text("Il parle.")
    assert [token.upos for token in sentence] == ["PRON", "VERB", "PUNCT"]
    with pytest.raises(TypeError):
        assert sentence[0].feats


def test_a_column_that_the_model_lacks_is_none_or_refused():
    model = tagger.train([[("Go", "VB")]])
    assert model.columns == ("xpos",)
    assert model.tag_text("Go")[0][0].lemma is None
    with pytest.raises(tagger.InputError, match="gives no 'lemma', only xpos"):
        model.tag_batch(model.tokenizer.split("Go"), columns=["lemma"])


@pytest.mark.parametrize("piece", [30, 10_000])
def test_many_texts_give_what_each_gives_alone(sample_model, monkeypatch, piece):
    texts = ["Time flies", "", '"Go!" she said. We', "went.\n\nThen " * 9, " \n", "etc.", "- a"]
    alone = [sample_model.tag_text(text) for text in texts]
    monkeypatch.setattr(texts_module, "PIECE", piece)
    assert sample_model.tag_texts(iter(texts)) == alone
    assert sample_model.tag_texts([]) == []


@pytest.mark.parametrize(
    ("texts", "message"),
    [("One text.", "not one string"), (["a", np.nan], "text 2 is nan.*fillna")],
)
def test_what_is_no_list_of_texts_is_refused(sample_model, texts, message):
    with pytest.raises(tagger.InputError, match=message):
        sample_model.tag_texts(texts)


def test_asides_leave_their_sentence_as_it_was(model):
    def tagged(words, offsets, asides=()):
        starts = np.arange(len(words)) * 9
        document = Document(words, np.array(offsets), starts, starts + 1, asides=asides)
        return model.tag_batch(document, probabilities=True, nbest=3)

    plain = tagged(["They", "work", "late"], [0, 3])
    marked = tagged(["*", "They", "*", "work", "*", "late"], [0, 1, 6], [0, 2, 4])
    assert marked.tags[1::2] == plain.tags
    assert marked.probabilities[1::2] == pytest.approx(plain.probabilities)
    assert [tagging.tags[::2] for tagging in marked.nbest[1]] == [t.tags for t in plain.nbest[0]]
    assert [tagging.tags for tagging in marked.nbest[0]] == [marked.tags[:1]]


def test_continuing_learns_the_lemmas_unless_they_are_left_out(tmp_path):
    (tmp_path / "a.conllu").write_text(FRENCH * 5, encoding="utf-8")
    (tmp_path / "b.conllu").write_text(FRENCH.replace("parler", "dire") * 5, encoding="utf-8")
    first, second = (tagger.read_corpus(tmp_path / f"{name}.conllu") for name in "ab")
    start = tagger.train([[("Il", "PRON")]], first, method="crf")
    for columns, lemma in ((None, "dire"), (["lemma"], "dire"), (["feats"], "parler")):
        adapted = tagger.train(second, init=start, columns=columns)
        assert adapted.annotate([["Il", "parle"]])[0][1].lemma == lemma
