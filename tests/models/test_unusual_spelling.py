"""What real text has and a treebank hardly does: capitals, new marks, wrapped compounds."""

import numpy as np
import pytest

import tagger
from tagger.document import Document
from tagger.models import flatten, from_bytes
from tagger.words.capitals import recased

SENTENCES = [
    "Kız/NOUN/kız ışığı/NOUN/ışık gördü/VERB/gör ./PUNCT/.",
    "Bir/DET/bir kız/NOUN/kız İzmir/PROPN/İzmir için/ADP/için geldi/VERB/gel ./PUNCT/.",
    "Bir/DET/bir ırmak/NOUN/ırmak ,/PUNCT/, sosyo-ekonomik/ADJ/sosyo-ekonomik ./PUNCT/.",
    "Irak/PROPN/Irak ile/CCONJ/ile NATO/PROPN/NATO geldi/VERB/gel !/PUNCT/!",
]


@pytest.fixture(scope="module", params=["hmm", "crf"])
def turkish(request, tmp_path_factory):
    lines = []
    for sentence in SENTENCES * 8:
        for number, item in enumerate(sentence.split(), 1):
            form, tag, lemma = item.split("/")
            lines.append(f"{number}\t{form}\t{lemma}\t{tag}\t_\t_\t_\t_\t_\t_\n")
        lines.append("\n")
    path = tmp_path_factory.mktemp("turkish") / "train.conllu"
    path.write_text("".join(lines), encoding="utf-8")
    return from_bytes(tagger.train(tagger.read_corpus(path), method=request.param).to_bytes())


def analysed(model, text):
    return [(token.tag, token.lemma) for tokens in model.tag_text(text) for token in tokens]


def test_a_sentence_in_capitals_gets_the_usual_answer(turkish):
    capitals = "BİR KIZ İZMİR İÇİN GELDİ."
    assert analysed(turkish, capitals) == analysed(turkish, "Bir kız İzmir için geldi.")
    assert [token.words[0].form for token in turkish.tag_text(capitals)[0]][:2] == ["BİR", "KIZ"]
    assert turkish.tag(["KIZ", "GELDİ"]) == [("KIZ", "NOUN"), ("GELDİ", "VERB")]


@pytest.mark.parametrize("words", [["Bir", "kız"], ["BİR", "KIZ"]])
def test_numpy_strings_get_lemmas_too(turkish, words):
    tagged = turkish.tag_batch(flatten([np.array(words)]), columns=["lemma"])
    assert tagged.columns["lemma"] == ["bir", "kız"]


def test_its_explanation_adds_up(turkish):
    for step in tagger.explain(turkish, "BİR KIZ YÜRÜDÜ.").steps:
        if terms := step.chosen.terms:
            assert sum(term.score for term in terms) == pytest.approx(step.chosen.score, abs=1e-4)


def test_a_lexicon_matches_capitals_as_they_are_written(turkish):
    assert turkish.with_lexicon({"KIZ": "ADJ"}).predict([["BİR", "KIZ"]]) == [["DET", "ADJ"]]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("ZORB SAW ANNA AND NATO , B12 FLIMS", "Zorb saw Anna and NATO , B12 flims"),
        ("NATO , BBC , A", "NATO , BBC , A"),
        ("we SAW ANNA", "we SAW ANNA"),
    ],
)
def test_only_whole_sentences_with_a_common_word_are_recased(given, expected):
    known = {"saw", "and", "a", "Anna", "NATO"}
    words = given.split()
    sentence = Document(words, [0, len(words)])
    assert recased(sentence.forms, sentence.offsets, known.__contains__, False) == expected.split()
    assert words == given.split()


def test_a_corpus_in_capitals_is_taken_as_it_is():
    corpus = [[("DOGS", "N"), ("BARK", "V")]] * 9 + [[("bark", "N")]]
    assert tagger.train(corpus).predict([["DOGS", "BARK"]]) == [["N", "V"]]


def test_the_small_letter_of_i_follows_the_language(turkish):
    [tokens] = turkish.annotate([["Işığı", "Irak"]], allowed=[["NOUN", "PROPN"]])
    assert [token.lemma for token in tokens] == ["ışık", "Irak"]


@pytest.mark.parametrize("mark", ["—", "•", "……", "？", "😀"])
def test_a_new_mark_gets_a_tag_that_marks_have(turkish, mark):
    assert turkish.predict([["Bir", mark, "geldi", "."]])[0][1] == "PUNCT"
    assert turkish.tag(["Bir", mark], allowed=[None, "NOUN"])[1] == (mark, "NOUN")


def test_a_file_cannot_name_a_state_that_the_model_lacks(turkish, monkeypatch):
    vocabulary = turkish.scorer.vocabulary
    monkeypatch.setattr(vocabulary, "settings", vocabulary.settings._replace(mark_states=[99]))
    with pytest.raises(tagger.ModelError, match="mark states"):
        from_bytes(turkish.to_bytes())


@pytest.mark.parametrize(
    ("wrapped", "plain"),
    [
        ("sosyo-\nekonomik", "sosyo-ekonomik"),
        ("sosyo-\r\n  ekonomik", "sosyo-ekonomik"),
        ("ır-\nmak", "ırmak"),
        ("ır\xad\nmak", "ırmak"),
    ],
)
def test_a_wrapped_word_keeps_its_hyphen_only_if_it_has_one(turkish, wrapped, plain):
    [[token], [expected]] = turkish.annotate([[wrapped], [plain]])
    assert (token.tag, token.lemma) == (expected.tag, plain)
    assert turkish.knows(wrapped)
