"""Which replacements a treebank gets, and how words and texts are respelt with them."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagger.text import Tokenizer
from tagger.words.alphabets import learn_orthography
from tagger.words.orthography import Orthography

SERBIAN = "Naš đak je rekao da će ljubav i konj doći u džep ."
HEBREW = "הילד אכל את הלחם ."
PERSIAN = "یک کتاب سال ۱ را خرید ."
GREEK = "καὶ ἦλθε δὲ παῤ αὐτοῦ δ̓ ."
LATIN = "et quod uidet iam amat aer ."
GERMAN = "der Mann und die Straße heißt Masse Maße ."


def learned(text):
    return learn_orthography(Counter(text.split()))


def tokenizer(text):
    return Tokenizer.train(Counter(text.split()))


@pytest.mark.parametrize(
    ("treebank", "word", "spelling"),
    [
        (SERBIAN, "Љубави", "Ljubavi"),
        (SERBIAN, "ЉУБАВ", "LJUBAV"),
        (SERBIAN, "#љубав", "#љубав"),
        (HEBREW, "הַיֶּלֶד", "הילד"),
        (PERSIAN, "يك", "یک"),
        (PERSIAN, "كِتابي", "کتابی"),
        (PERSIAN, "1", "۱"),
        (GREEK, "παρ’", "πα\u1fe4"),
        (GREEK, "’", "’"),
        ("el și ea în țară", "Ţările", "Țările"),
        (LATIN, "vidētis", "uidetis"),
        (LATIN, "http://vatican.example", "http://vatican.example"),
        (GERMAN, "Strasse", "Straße"),
        (GERMAN, "Masse", "Masse"),
        (GERMAN, "Wasser", "Wasser"),
        ("он идет домой или нет", "идёт", "идет"),
        ("ذهب إلى البيت في الصباح من هنا", "الى", "إلى"),
        ("он идет домой или нет", "дома́ми", "домами"),
        ("we like jazz", "Tōkyō", "Tōkyō"),
    ],
)
def test_a_word_is_looked_up_in_the_treebanks_spelling(treebank, word, spelling):
    assert learned(treebank).spelling(word, treebank.split().__contains__) == spelling


def test_a_treebank_that_has_both_spellings_keeps_both():
    assert "ş" not in learned("el și ea şi în țară").letters
    assert not learned(f"{SERBIAN} Он је дошао").second_script
    assert "\u05b7" not in learned(f"{HEBREW} הַיֶּלֶד").letters


def test_capitals_are_dropped_only_for_a_large_treebank_without_any():
    assert learned(f"{LATIN} " * 200).spelling("Videt", lambda _: False) == "uidet"
    assert learned(LATIN).spelling("Amat", lambda _: False) == "Amat"
    assert not learned(f"{HEBREW} " * 200).lacks_capitals


@pytest.mark.parametrize(
    ("word", "lemma", "written"),
    [
        ("коњи", "konj", "коњ"),
        ("Људи", "čovek", "човек"),
        ("инјекције", "injekcija", "инјекција"),
        ("ЊЕГОША", "Njegoš", "Његош"),
        ("Google-а", "Google", "Google"),
        ("konji", "konj", "konj"),
    ],
)
def test_a_lemma_is_in_the_script_of_its_word(word, lemma, written):
    assert learned(SERBIAN).lemma_in_script_of(word, lemma) == written


@pytest.mark.parametrize(
    ("treebank", "text", "words"),
    [
        (SERBIAN, "Љубав, коњ и џеп.", "Љубав , коњ и џеп ."),
        (HEBREW, "הַיֶּלֶד אָכַל.", "הַיֶּלֶד אָכַל ."),
        (PERSIAN, "يك ـ كتــاب", "يك ـ كتــاب"),
        (GREEK, "παρ’ αὐτοῦ ‘λόγος’", "παρ’ αὐτοῦ ‘ λόγος ’"),
    ],
)
def test_words_are_cut_in_one_spelling_and_shown_in_their_own(treebank, text, words):
    assert tokenizer(treebank).split(text).words == words.split()


@pytest.mark.parametrize("treebank", [SERBIAN, HEBREW, PERSIAN, GREEK, LATIN])
@given(st.text("љЏаl יֶדַ־ يـَۀ1δ’'æv\u0304.,\n", max_size=30))
def test_no_character_is_lost_or_repeated(treebank, text):
    document = tokenizer(treebank).split(text)
    assert document.text == text
    spans = zip(document.starts, document.ends, strict=True)
    assert document.words == [text[start:end] for start, end in spans]
    assert "".join("".join(document.words).split()) == "".join(text.split())


def test_a_corpus_is_respelt_with_its_spans():
    corpus = (
        tokenizer(SERBIAN).split("Љубав и коњ.").with_columns({"lemma": ["љубав", "и", "коњ", "."]})
    )
    converted = learned(SERBIAN).converted(corpus)
    spans = zip(converted.starts, converted.ends, strict=True)
    assert [converted.text[start:end] for start, end in spans] == converted.words
    assert (
        converted.words[:3] == ["Ljubav", "i", "konj"] and converted.columns["lemma"][0] == "ljubav"
    )


def test_the_replacements_are_saved_and_an_older_file_has_none():
    part = tokenizer(SERBIAN).saved()
    assert Tokenizer.load(part).orthography == learned(SERBIAN) != Orthography()
    del part.fields["orthography"]
    assert not Tokenizer.load(part).orthography.changes_words
