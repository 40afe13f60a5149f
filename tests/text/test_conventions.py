import json
from collections import Counter
from itertools import product

import pytest

from tagger.text import Conventions
from tagger.text.conventions import ADDED_LATER

FRENCH = "l' eau qu' il a vue -il -il -t-il -t-il cf. M. aujourd'hui peut-être Le le le"


def test_hyphens_and_slashes_follow_the_treebank(learn, cut):
    text = "the long-term buy/sell U.S.-based plan"
    assert cut(learn("the short-term input/output plan").split(text)) == text
    assert (
        cut(learn("the short - term input / output plan").split(text))
        == "the long - term buy / sell U.S. - based plan"
    )


def test_english_clitics_stay_if_the_treebank_keeps_them(learn, cut):
    assert cut(learn("the dog didn't bark").split("It wasn't Ann's")) == "It wasn't Ann's"


def test_a_fused_word_stays_if_the_treebank_keeps_it(learn, cut):
    assert cut(learn("the dog cannot bark").split("I cannot, I dont")) == "I cannot , I do nt"


def test_a_few_english_words_are_enough(learn, cut):
    assert cut(learn("Time flies like an arrow").split("Mr. Li didn't")) == "Mr. Li did n't"


def test_abbreviations_are_learned(learn, cut):
    tokenizer = learn("die hond bv. kat Die die")
    assert cut(tokenizer.split("Diere, bv. Rex. Die kat.")) == "Diere , bv. Rex . | Die kat ."


def test_another_language_has_no_english_clitics(learn, cut):
    tokenizer = learn("Ankara'da bir gün İzmir'e gitti .")
    assert cut(tokenizer.split("Paris'te John's 1990'da")) == "Paris'te John's 1990'da"


def test_french_elisions_and_pronouns(learn, cut):
    text = "Qu’a-t-elle vu aujourd'hui ? « L'eau, dit-il. » Peut-être M. Roy."
    assert cut(learn(FRENCH).split(text)) == (
        "Qu’ a -t-elle vu aujourd'hui ? | « L' eau , dit -il . » | Peut-être M. Roy ."
    )


def test_a_spaced_guillemet_closes_before_a_comma(learn, cut):
    assert cut(learn(FRENCH).split("« Bien ! », a dit Paul.")) == "« Bien ! » , a dit Paul ."


def test_the_afrikaans_article(learn, cut):
    tokenizer = learn("'n hond en 'n kat sê 10% Suid-Afrika")
    assert (
        cut(tokenizer.split("Dit is ’n 5% fooi. 'n Mens weet."))
        == "Dit is ’n 5% fooi . | 'n Mens weet ."
    )


def test_an_unknown_abbreviation_does_not_end_a_sentence(learn, cut):
    text = "Viz odst. 3 ze dne 1. ledna. Platí."
    assert cut(learn("účetní jednotka").split(text)) == "Viz odst . 3 ze dne 1 . ledna . | Platí ."


def test_ordinals_keep_their_stop_if_the_treebanks_do(learn, cut):
    tokenizer = learn("Der der 2. Zug fährt")
    assert cut(tokenizer.split("Am 3. Mai um 8. Der Zug")) == "Am 3. Mai um 8 . | Der Zug"


def test_known_compounds_are_joined(learn):
    vietnamese = learn(["gia đình", "công ty", "của"])
    assert vietnamese.split("Gia đình của công\nty").words == ["Gia đình", "của", "công\nty"]
    chinese = learn("我们 大学 大学生 是")
    assert chinese.split("我们是大学生吗？").words == ["我们", "是", "大学生", "吗", "？"]


def test_the_order_of_the_words_does_not_matter():
    words = FRENCH.split() + [
        f"{a}{b}x." for a in "bcdfghjklmnpqrstvwxz" for b in "bcdfghjklmnpqrst"
    ]
    assert Conventions.learn(Counter(words)) == Conventions.learn(Counter(reversed(words)))


def test_json_round_trip(english):
    record = json.loads(json.dumps(english.conventions.to_json()))
    assert Conventions.from_json(record) == english.conventions


def test_an_older_english_record_gets_the_newer_lists(english):
    record = english.conventions.to_json()
    older = {name: value for name, value in record.items() if name not in ADDED_LATER}
    assert Conventions.from_json(older) == english.conventions._replace(words="", recases=False)
    assert not Conventions.from_json(older | {"lowercase_openers": False}).linking


def test_common_words_keep_a_capital_only_if_they_often_have_one():
    counts = {"the": 90, "The": 9, "fox": 4, "Fox": 3, "Rome": 20, "rome": 2, "once": 1, "a.m": 5}
    assert Conventions.learn(counts).words == "Fox Rome fox the"


@pytest.mark.parametrize(
    "change", [{"clitics": "n't"}, {"clitics": [1]}, {"whole": True}, {"splits_hyphens": []}]
)
def test_a_malformed_record_is_refused(change):
    with pytest.raises(TypeError, match=next(iter(change))):
        Conventions.from_json(Conventions().to_json() | change)


def test_one_odd_word_sets_no_convention(learn):
    conventions = learn(["Zug"] * 9000 + ["3.", "New York"]).conventions
    assert not conventions.dotted_ordinals
    assert not conventions.compounds


def test_a_tiny_corpus_is_english_by_any_common_word(learn):
    assert learn("Where is Ann ?").conventions.is_english
    assert not learn("Where " + "Zug " * 300).conventions.is_english


def test_the_common_words_of_a_large_treebank_are_as_pinned(informed):
    assert len(informed.conventions.words.split()) == 8225


def test_rare_short_words_are_not_kept(learn):
    words = ["".join(letters) for letters in product("bcdfghjklm", repeat=4)]
    common = learn(["the"] * 3000 + 2 * [*words, "zzzzzz"]).conventions.words.split()
    assert "zzzzzz" in common
    assert "mmmm" not in common
