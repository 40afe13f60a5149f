import unicodedata

import pytest

import tagger
from tagger.text import MAX_SENTENCE_LENGTH
from tagger.words.spelling import normalize


def test_a_treebank_teaches_where_its_sentences_end(french, cut):
    text = "Zoé voit l'eau de 7 000 clés ; Paul voit le pain de M. René."
    expected = "Zoé voit l' eau de 7 000 clés ; | Paul voit le pain de M. René ."
    assert cut(french.split(text)) == expected
    assert "7 000" in french.split(text).words


def test_each_line_is_one_sentence_whatever_the_classifier_says(french, cut):
    text = "Zoé voit 2 000 clés ; Paul voit\nle pain du jardin"
    assert cut(french.split_lines(text)) == "Zoé voit 2 000 clés ; Paul voit | le pain de le jardin"


def test_ideographs_are_cut_into_words(chinese, cut):
    text = "大学生在大学研究生物。老师买书。"
    assert cut(chinese.split(text)) == "大学生 在 大学 研究 生物 。 | 老师 买 书 。"


def test_a_line_break_among_ideographs_is_no_boundary(chinese):
    assert chinese.split("学生喜\r\n欢\r\n历史。").words == ["学生", "喜\r\n欢", "历史", "。"]


def test_a_script_is_found_to_have_no_spaces(thai, cut):
    text = "เด็กซื้อน้ำ และข้าว ครูชอบผลไม้"
    assert cut(thai.split(text)) == "เด็ก ซื้อ น้ำ และ ข้าว | ครู ชอบ ผลไม้"


def test_words_may_hold_spaces(vietnamese):
    words = ["Học sinh", "học", "sinh học", "."]
    assert vietnamese.split("Học sinh học sinh học.").words == words
    assert vietnamese.split("HỌC SINH THÍCH ÂM\nNHẠC.").words[::2] == ["HỌC SINH", "ÂM\nNHẠC"]


@pytest.mark.parametrize("gap", ["\t", "   ", "\n\n"])
def test_no_word_runs_across_columns_or_paragraphs(vietnamese, gap):
    assert vietnamese.split(f"Tôi thích lịch{gap}sử.").words[2:4] == ["lịch", "sử"]


@pytest.mark.parametrize(
    "token", ["https://a.fr/l'eau-du?x=1", "l.du@au.fr", "3,14", "1.000.000", "👩‍👩‍👧", "🇫🇷", ":-)"]
)
def test_what_is_whole_by_its_form_stays_whole(learned, token):
    assert token in learned.split(f"Paul voit {token} 学生 ปลา").words


def test_a_users_abbreviations_overrule_the_treebank(french, cut):
    text = "Paul voit le jardin. Zoé mange des pommes."
    assert cut(french.split(text)).count("|") == 1
    told = french.with_abbreviations(["jardin."])
    assert cut(told.split(text)) == "Paul voit le jardin. Zoé mange des pommes ."


def test_lists_and_markup_are_as_the_rules_find_them(french, cut):
    document = french.split("Paul voit :\n- le **pain** du jardin\n- l'eau\n")
    assert cut(document) == "Paul voit : | - le ** pain ** de le jardin | - l' eau"
    assert [document.words[aside] for aside in document.asides].count("**") == 2


@pytest.mark.parametrize(
    "retyped",
    [
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("'", "’"),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace("3 0", "3\u202f0"),
        lambda text: text.replace("é des", "é\r\ndes").replace("u m", "u\nm"),
        lambda text: text.replace("moitié", "moi\u00adtié"),
    ],
    ids=["NFD", "curly", "no-break", "narrow", "wrapped", "soft hyphen"],
)
def test_typography_changes_no_decision(french, retyped):
    text = "René achète la moitié des clés au marché. Zoé voit l'eau de 13 000 clés ; Zoé voit."
    one, other = french.split(text), french.split(retyped(text))
    assert retyped(text) != text
    assert list(map(normalize, other.words)) == one.words
    assert other.offsets.tolist() == one.offsets.tolist() == [0, 11, 19, 22]


def test_sentences_in_capitals_are_not_taken_for_headings(taught, cut):
    tokenizer = taught(
        ["{word} {word}", "Zoé mange {thing}~."],
        200,
        word="AVIS NOTICE DOSE EFFETS",
        thing="peu tout bien",
    )
    assert cut(tokenizer.split("NOTICE DOSE Zoé mange peu.")) == "NOTICE DOSE | Zoé mange peu ."
    text = "ZOÉ MANGE NOTICE DOSE AVIS EFFETS."
    assert cut(tokenizer.split(text)) == "ZOÉ MANGE NOTICE DOSE AVIS EFFETS ."


def test_no_sentence_passes_the_greatest_length(thai):
    document = thai.split("ปลา และ" * 35_000)
    lengths = document.ends[document.offsets[1:] - 1] - document.starts[document.offsets[:-1]]
    assert MAX_SENTENCE_LENGTH - 10 < lengths.max() < MAX_SENTENCE_LENGTH + 10


def test_a_few_sentences_leave_the_rules_as_they_are(taught):
    assert not taught(["Ein Hund bellt ;", "Er ruft z.~B. laut~.", "Sie kam~."]).is_learned


def test_english_keeps_its_rules_if_they_fit(sample_model):
    assert not sample_model.tokenizer.is_learned


def test_english_that_is_cut_otherwise_is_learned(taught):
    tokenizer = taught(["The cat is in {city} and the dog is in the house~."], 40, city="New_York")
    assert tokenizer.split("The dog is in New York.").words[4] == "New York"


def test_a_corpus_without_its_text_gives_the_rules(french_corpus):
    assert tagger.train(french_corpus).tokenizer.is_learned
    assert not tagger.train([list(pairs) for pairs in french_corpus]).tokenizer.is_learned
