"""FEATS."""

import random

import numpy as np
import pytest

from tagger.errors import InputError
from tagger.morphology import FeaturePredictor
from tagger.morphology.feats.inventory import tidy


@pytest.fixture
def feats(predictor, document):
    return lambda *sentences: predictor.predict(document(sentences, ["upos"]))


def test_new_words_get_features_from_their_affixes(feats):
    assert feats("Nezogues/VERB", "Zogues/VERB") == ["Polarity=Neg", "Polarity=Pos"]


@pytest.mark.parametrize("gap", ["", "vo/ADV vo/ADV vo/ADV"])
@pytest.mark.parametrize(("preposition", "case"), [("po", "Dat"), ("ze", "Gen")])
@pytest.mark.parametrize(("noun", "number"), [("fego", "Sing"), ("fegori", "Plur")])
def test_words_are_governed_and_agree_at_a_distance(feats, gap, preposition, case, noun, number):
    found = feats(f"Bakes/VERB {preposition}/ADP hefy/ADJ {gap} {noun}/NOUN")
    assert (found[2], found[-1]) == (f"Number={number}", f"Case={case}|Number={number}")


def test_a_bundle_suits_the_tag_whatever_the_word(feats):
    assert feats("bakori/ADV bakori/INTJ") == ["_", "_"]
    assert feats("bakori/VERB")[0].startswith("Polarity=")


def test_sentences_do_not_see_each_other(feats):
    sentences = ["po/ADP hefy/ADJ", "", "fegori/NOUN ze/ADP", "hefy/ADJ", "fego/NOUN"]
    assert feats(*sentences) == [bundle for sentence in sentences for bundle in feats(sentence)]
    assert feats() == []


def test_context_skips_markup(predictor, document):
    for preposition, case in ("po", "Dat"), ("ze", "Gen"):
        marked = document([f"{preposition}/ADP {'*/PUNCT ' * 20} hefy/ADJ fego/NOUN"], ["upos"])
        found = predictor.predict(marked.replace(asides=range(1, 21)))
        assert found[1:] == ["_"] * 20 + ["Number=Sing", f"Case={case}|Number=Sing"]


def test_odd_spellings_are_read_as_plain_ones(feats):
    assert feats("Ｎｅzogues/VERB", "N\xadezogues/VERB") == ["Polarity=Neg"] * 2


def test_xpos_alone_will_do(invented, document):
    predictor = FeaturePredictor.train([document(invented, ["xpos", "feats"])])
    assert predictor.predict(document(["Nezogues/VERB"], ["xpos"])) == ["Polarity=Neg"]
    with pytest.raises(InputError, match="no xpos tags"):
        predictor.predict(document(["Nezogues/VERB"], ["upos"]))


def test_xpos_decides_what_nothing_else_shows(document, bare):
    columns = ["upos", "xpos", "feats"]
    corpus = document(["put/VERB/VBD/Tense=Past", "put/VERB/VBP/Tense=Pres"] * 200, columns)
    predictor = FeaturePredictor.train([corpus])
    assert predictor.predict(bare(corpus)) == corpus.columns["feats"]


def test_a_corpus_without_features_gives_no_predictor(document):
    assert FeaturePredictor.train([]) is None
    assert FeaturePredictor.train([document(["a/X"], ["upos"])]) is None
    assert FeaturePredictor.train([document(["a/X/_"], ["upos", "feats"])]) is None


def test_sentences_that_were_never_given_features_teach_nothing(invented, document, predictor):
    bare = document(invented * 3)
    blank = bare.replace(columns=bare.columns | {"feats": ["_"] * len(bare.words)})
    mixed = FeaturePredictor.train([document(invented), blank, document(invented, ["upos"])])
    assert mixed.saved().fields == predictor.saved().fields
    assert np.array_equal(mixed.saved().arrays["weights"], predictor.saved().arrays["weights"])


def test_a_sentence_may_rightly_have_no_features(document, bare):
    sentences = ["no/INTJ/Polarity=Neg oh/INTJ/_", "hello/INTJ/_"] * 5
    corpus = document(sentences, ["upos", "feats"])
    assert FeaturePredictor.train([corpus]).predict(bare(corpus)) == corpus.columns["feats"]


def test_one_huge_sentence_is_learnt(invented, document, bare):
    corpus = document([" ".join(invented)])
    found = FeaturePredictor.train([corpus], epochs=10).predict(bare(corpus))
    assert np.mean(np.array(found) == corpus.columns["feats"]) > 0.99


def test_the_weights_keep_within_their_size(invented, document):
    predictor = FeaturePredictor.train([document(invented * 5)], epochs=1, max_bytes=100_000)
    assert predictor.saved().arrays["weights"].nbytes == 100_000


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ("NumType=Card|Number=Sing", "Number=Sing|NumType=Card"),
        ("Number[psor]=Sing|Number=Plur", "Number=Plur|Number[psor]=Sing"),
        ("PronType=Rel,Int", "PronType=Int,Rel"),
        ("Case=Nom|Case=Acc|Case=Nom", "Case=Acc,Nom"),
        (" Case = Nom ||_", "Case=Nom"),
        ("sg|nom", "nom|sg"),
        ("", "_"),
    ],
)
def test_bundles_are_tidied(given, wanted):
    assert tidy(given) == wanted


def test_untidy_bundles_come_out_tidy(document, bare):
    corpus = document(["a/X/B=1|A=2", "a/X/A=2|B=1"], ["upos", "feats"])
    assert FeaturePredictor.train([corpus]).predict(bare(corpus)) == ["A=2|B=1"] * 2


def test_a_new_form_has_the_gender_of_its_lemma(document, bare):
    draw = random.Random(0)
    lemmas = {"".join(draw.choices("abdegiklmnu", k=6)): draw.choice("FM") for _ in range(400)}

    def forms(ending, chosen):
        return [f"{lemma}{ending}/NOUN/Gender={lemmas[lemma]}/{lemma}" for lemma in chosen]

    seen, unseen = list(lemmas)[:300], list(lemmas)[300:]
    corpus = document(forms("", lemmas) + forms("ovima", seen))
    asked = document(forms("ovima", unseen))
    assert FeaturePredictor.train([corpus]).predict(bare(asked)) == asked.columns["feats"]
