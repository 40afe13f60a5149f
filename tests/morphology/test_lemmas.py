"""Lemmas."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagger.morphology import Lemmatizer

COLUMNS = ["upos", "feats"]
NOUNS = ["cat", "dog", "hat", "pin", "cup", "map", "bed", "pen", "log", "web", "car", "toy"]


@pytest.fixture
def lemmas(lemmatizer, document):
    return lambda *sentences: lemmatizer.predict(document(sentences, COLUMNS))


@pytest.fixture(scope="module")
def english(document):
    sentences = [
        f"{noun}s/NOUN/Number=Plur/{noun} {noun}/NOUN/Number=Sing/{noun}" for noun in NOUNS
    ]
    sentences += [
        "saw/VERB/Tense=Past/see saw/NOUN/Number=Sing/saw n't/PART/_/not finds/VERB/_/find",
        '-/PUNCT/_/- –/PUNCT/_/– “/PUNCT/_/" I/PRON/_/I',
        *["she/PRON/_/she 's/AUX/_/be late/ADJ/_/late"] * 9,
        *["she/PRON/_/she 's/AUX/_/have been/AUX/VerbForm=Part/be"] * 4,
    ]
    lemmatizer = Lemmatizer.train([document(sentences)])
    return lambda *sentences: lemmatizer.predict(document(sentences, COLUMNS))


def test_suffixes_prefixes_and_case_are_edited_in_new_words(lemmas):
    assert lemmas("fegori/NOUN/Case=Dat|Number=Plur") == ["fego"]
    assert lemmas("Nezoges/VERB/Polarity=Neg", "Zoges/VERB/Polarity=Pos") == ["zogar", "zogar"]


def test_an_inner_change_is_learnt(document):
    stems = ["ball", "gast", "hand", "wand", "kamm", "saft", "bank", "nacht"]
    corpus = [f"{stem.replace('a', 'ä')}e/NOUN/Number=Plur/{stem}" for stem in stems]
    lemmatizer = Lemmatizer.train([document(corpus)])
    assert lemmatizer.predict(document(["kräfte/NOUN/Number=Plur"], COLUMNS)) == ["kraft"]


def test_the_lemma_depends_on_the_tag(english):
    assert english("saw/VERB/Tense=Past saw/NOUN/Number=Sing") == ["see", "saw"]


def test_neighbours_decide_between_lemmas_of_one_label(english):
    perfect = "it/PRON/_ ’s/AUX/_ never/ADV/_ been/AUX/VerbForm=Part"
    assert english(perfect)[1] == "have"
    assert english("it/PRON/_ 's/AUX/_ red/ADJ/_")[1] == "be"
    assert english("it/PRON/_ 's/AUX/_", "been/AUX/VerbForm=Part")[1] == "be"


@pytest.mark.parametrize(
    ("word", "lemma"),
    [
        ("n’t/PART/_", "not"),
        ("ﬁnds/VERB/_", "find"),
        ("ﬂags/NOUN/Number=Plur", "flag"),
        ("cafe\u0301s/NOUN/Number=Plur", "café"),
        ("sea\u200cgulls/NOUN/Number=Plur", "sea\u200cgull"),
        ("a.org?x&copy=1/X/_", "a.org?x&copy=1"),
        ("👩\u200d🔬/SYM/_", "👩\u200d🔬"),
        ("–/PUNCT/_", "–"),
        ("-/PUNCT/_", "-"),
        ("“/PUNCT/_", '"'),
        ("_/SYM/_", "_"),
    ],
)
def test_spellings(english, word, lemma):
    assert english(word) == [lemma]


def test_a_missing_lemma_is_not_learnt(invented, document, lemmatizer):
    corpus = document(invented)
    assert "_" in corpus.columns["lemma"]
    assert "_" not in lemmatizer.predict(corpus)


def test_a_corpus_without_lemmas_gives_no_lemmatizer(document):
    assert Lemmatizer.train([]) is None
    assert Lemmatizer.train([document(["a/X/_"], COLUMNS)]) is None
    assert Lemmatizer.train([document(["a/X/_/_ _/X/_/_"])]) is None


def test_xpos_alone_will_do(document):
    corpus = document([f"{noun}s/NNS/{noun}" for noun in NOUNS], ["xpos", "lemma"])
    assert Lemmatizer.train([corpus]).predict(document(["rugs/NNS"], ["xpos"])) == ["rug"]


def test_a_lexicon_is_trusted_as_far_as_the_corpus_bears_it_out(document):
    verbs = dict(zip(NOUNS, reversed(NOUNS), strict=True))
    corpus = [
        f"{form}/VERB/Tense=Past/{lemma}o {form}/VERB/VerbForm=Inf/{form}"
        for form, lemma in verbs.items()
    ]
    lexicon = [(form, "VERB", f"{lemma}o") for form, lemma in verbs.items()]
    lexicon += [(form, "VERB", form) for form in [*verbs, "wound"]]
    lemmatizer = Lemmatizer.train([document(corpus)], [*lexicon, ("wound", "VERB", "wind")])
    asked = document(["wound/VERB/Tense=Past wound/VERB/VerbForm=Inf"], COLUMNS)
    assert lemmatizer.predict(asked) == ["wind", "wound"]


def test_a_listed_lemma_settles_which_edit_applies(document):
    stems = [noun + "e" * (number % 2) for number, noun in enumerate(NOUNS)]
    corpus = document([f"{stem.removesuffix('e')}ed/VERB/_/{stem}" for stem in stems])
    lexicon = [(stem, "VERB", stem) for stem in [*stems, "zume", "zim"]]
    asked = document(["zumed/VERB/_ zimed/VERB/_"], COLUMNS)
    assert Lemmatizer.train([corpus], lexicon).predict(asked) == ["zume", "zim"]


@given(st.text() | st.text("neorisİß \n", max_size=8), st.sampled_from(["VERB", "NOUN", "?"]))
def test_a_lemma_is_never_empty(lemmatizer, document, word, tag):
    asked = document([f"a/{tag}/Polarity=Neg"], COLUMNS).replace(words=[word])
    [lemma] = lemmatizer.predict(asked)
    assert lemma == lemma.strip() != ""


def test_no_lemma_is_made_up_for_an_irregular_form(document):
    corpus = document([f"{noun}s/NOUN/Number=Plur/{noun}" for noun in NOUNS])
    lemmatizer = Lemmatizer.train([corpus], [("loaves", "NOUN", "loaf")])
    asked = document(["loaves/NOUN/Number=Plur stoves/NOUN/Number=Plur"], COLUMNS)
    assert lemmatizer.predict(asked) == ["loaf", "stove"]


def test_the_lemma_of_a_wrongly_split_word_is_not_its_first_piece_s(document):
    corpus = document(["Ann/PROPN/_/AnnLee@work Lee@work/X/_/_ Bob/PROPN/_/Bob"])
    assert Lemmatizer.train([corpus]).predict(corpus)[0] == "Ann"


def test_fine_tags_that_repeat_the_tags_do_not_stop_edits(document):
    columns = ["upos", "xpos", "lemma"]
    corpus = [f"{noun}s/NOUN/NOUN/{noun}" for noun in NOUNS]
    corpus += [f"{number}/NUM/NUM/{number}" for number in range(300)]
    lemmatizer = Lemmatizer.train([document(corpus, columns)])
    assert lemmatizer.predict(document(["rugs/NOUN/NOUN"], columns[:2])) == ["rug"]


@pytest.mark.parametrize(
    "word",
    [
        *("https://example.org/pages", "www.example.org", "Example.fr/news", "Ann@example.es"),
        *("System.IO.Files", "@Cats", "#Dogs", "2020", "3,5", "?!", "§"),
    ],
)
def test_addresses_numbers_and_marks_are_their_own_lemmas(lemmatizer, document, word):
    for label in "NOUN/Number=Plur", "VERB/Polarity=Neg":
        asked = document([f"a/{label}"], COLUMNS).replace(words=[word])
        assert lemmatizer.predict(asked) == [word]


@pytest.mark.parametrize("word", ["ri", "ris", "vint", "mangeons"])
def test_an_edit_is_not_applied_where_it_does_not_fit(document, word):
    pairs = ["pris/prendre", "appris/apprendre", "joignent/joindre", "rend/rendre", "vend/vendre"]
    corpus = document([pair.replace("/", "/VERB/_/") for pair in pairs])
    [lemma] = Lemmatizer.train([corpus]).predict(document([f"{word}/VERB/_"], COLUMNS))
    assert not lemma.endswith("ndre")


def test_an_entry_with_another_tag_does_not_outrank_the_lexicon(document):
    corpus = [f"{noun}s/NOUN/_/{noun} {noun}s/VERB/_/{noun}" for noun in [*NOUNS, "wolve"]]
    corpus[-1] = "wolves/VERB/_/wolve"
    lemmatizer = Lemmatizer.train([document(corpus)], [("wolves", "NOUN", "wolf")])
    asked = document(["wolves/NOUN/_ wolves/VERB/_"], COLUMNS)
    assert lemmatizer.predict(asked) == ["wolf", "wolve"]


def test_numbers_are_edited_only_if_the_corpus_edits_many(document):
    for count, wanted in (5, "77,000"), (50, "77000"):
        corpus = document([f"{number},000/NUM/_/{number}000" for number in range(10, 10 + count)])
        assert Lemmatizer.train([corpus]).predict(document(["77,000/NUM/_"], COLUMNS)) == [wanted]
