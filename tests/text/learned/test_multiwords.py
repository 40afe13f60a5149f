import pickle
import random
import unicodedata
from itertools import product

import numpy as np
import pytest

import tagger
from tagger.document import Document
from tagger.words.dictionary import Dictionary

STEMS = "compr llev mand cant prepar cort lav mir pint guard pag tom busc dej firm cocin"


@pytest.fixture(scope="module")
def spanish(taught):
    patterns = ["Ana quiere el {noun}~.", "Ana da el {noun} del=de+el {noun}~."]
    for stem in STEMS.split():
        vowel = max(stem.rfind(letter) for letter in "aeiou")
        stressed = unicodedata.normalize("NFC", f"{stem[: vowel + 1]}\u0301{stem[vowel + 1 :]}")
        patterns += [
            f"Ana quiere {stem}arlo={stem}ar/VERB+lo/PRON~.",
            f"Ana {stem}a/VERB el {{noun}} para {stem}ar/VERB~.",
            f"Ahora {stressed}amelo={stem}a/VERB+me/PRON+lo/PRON~.",
        ]
    patterns.append("Ana enseña/VERB el {noun}~.")
    return taught(patterns * 2, noun="suelo/NOUN pelo/NOUN caramelo/NOUN cielo/NOUN libro/NOUN")


def test_the_words_of_a_token_share_its_span(french):
    document = french.split("Zoé voit la fin du pain.")
    assert document.words[4:6] == ["de", "le"]
    assert document.ranges.tolist() == [[4, 6]]
    assert document.starts[4:7].tolist() == [16, 16, 19]
    assert document.ends[4:7].tolist() == [18, 18, 23]


def test_context_decides_an_ambiguous_token(french, cut):
    text = "Zoé mange des clés. Zoé mange la fin des clés."
    assert cut(french.split(text)) == "Zoé mange des clés . | Zoé mange la fin de les clés ."


@pytest.mark.parametrize(
    ("token", "words"), [("Du", "De le"), ("DU", "DE LE"), ("Au", "À le"), ("au", "à le")]
)
def test_case_follows_the_token(french, token, words):
    assert french.split(f"{token} pain").words == [*words.split(), "pain"]


def test_one_example_is_enough_for_the_token_itself(taught, cut):
    tokenizer = taught(["Er geht zum=zu+dem Arzt~."])
    assert cut(tokenizer.split("Zum Zug, zumal.")) == "Zu dem Zug , zumal ."


@pytest.mark.parametrize(
    ("token", "words"),
    [
        ("regalarlo", "regalar lo"),
        ("dámelo", "da me lo"),
        ("Dámelo", "Da me lo"),
        ("da\u0301melo", "da me lo"),
        ("enséñamelo", "enseña me lo"),
        ("caramelo", "caramelo"),
        ("abuelo", "abuelo"),
    ],
)
def test_forms_that_were_never_seen(spanish, token, words):
    assert spanish.split(f"Ahora {token}.").words[1:-1] == words.split()


@pytest.mark.parametrize("stem", ["diseñar", "disen\u0303ar", "DISEÑAR"])
def test_words_that_spell_their_token_have_their_own_spans(spanish, stem):
    text = f"Ana quiere {stem}{'LO' if stem.isupper() else 'lo'}."
    document = spanish.split(text)
    assert document.words[2] == stem
    assert document.words == [
        text[a:b] for a, b in zip(document.starts, document.ends, strict=True)
    ]
    assert document.ranges.tolist() == [[2, 4]]


def test_prefixes_and_suffixes_combine_anew(taught):
    nouns = "كتاب قلم بيت باب درس طعام عمل سوق".split()  # noqa: SIM905
    patterns = [f"هذا {noun} و{noun}=و+{noun}~." for noun in nouns]
    patterns += [f"هذا {noun}ها={noun}+ها~." for noun in nouns]
    tokenizer = taught([*patterns, "هذا صديق~."] * 2)
    assert tokenizer.split("هذا وصديقها.").words == ["هذا", "و", "صديق", "ها", "."]


def test_words_that_touch_without_a_range_are_learned_as_one_token(taught):
    nouns = ["senatus", "populus", "arma", "virum", "terra"]
    patterns = [f"Venit heri {noun} cum magno gaudio ad urbem {noun}~que~." for noun in nouns]
    tokenizer = taught([*patterns, "Venit aqua~."] * 3)
    assert tokenizer.split("Venit terra aquaque.").words[2:] == ["aqua", "que", "."]


def test_a_model_tags_the_words(french_corpus):
    (sentence,) = tagger.train(french_corpus).tag_text("Zoé voit la fin du pain.")
    assert (sentence[4].text, sentence[4].tag) == ("du", "ADP+DET")


def test_given_tokens_are_split_by_their_context(french):
    tokens = "Zoé mange des clés . Au jardin Zoé voit la fin des clés du/au".split()  # noqa: SIM905
    found = french.multiwords(Document(tokens, [0, 5, 5, len(tokens)]))
    assert found == {5: ["À", "le"], 11: ["de", "les"]}
    assert french.multiwords(Document(["", "au", ""], [0, 3])) == {1: ["à", "le"]}
    assert french.multiwords(Document([], [0])) == {}


def test_a_word_of_a_given_multiword_token_is_not_split_again(french):
    assert not french.multiwords(Document(["au", "x"], [0, 2], ranges=np.array([[0, 2]])))


def test_a_users_phrase_is_not_split(french):
    found = french.with_phrases(["pain du jardin"]).split("Zoé voit le pain du jardin au marché.")
    assert found.words[3:6] == ["pain du jardin", "à", "le"]


def test_a_dictionary_shows_which_new_tokens_have_a_clitic(corpus_of):
    words = ["".join(letters) for letters in product("bcdfgmpt", "aeiou", "lnrs", "ao")]
    random.Random(0).shuffle(words)
    verbs, nouns = words[::2], [f"{word}lo" for word in words[1::2]]
    patterns = [f"Ana ve {verb}lo={verb}+lo~." for verb in verbs[10:]]
    patterns += [f"Ana ve {noun}~." for noun in nouns[10:]]
    random.Random(0).shuffle(patterns)
    dictionary = Dictionary.of([(word, word) for word in verbs + nouns], "words")
    model = tagger.train(corpus_of(patterns), dictionary=dictionary)
    for each in (
        pickle.loads(pickle.dumps(model)).tokenizer,
        pickle.loads(pickle.dumps(model.tokenizer)),
    ):
        assert [each.split(f"Ana ve {verb}lo.").words[2] for verb in verbs[:10]] == verbs[:10]
        assert [each.split(f"Ana ve {noun}.").words[2] for noun in nouns[:10]] == nouns[:10]


@pytest.fixture(scope="module")
def few_clitics(corpus_of):
    """`te` is seen with one stem and no accent, and the only pair of clitics is `me lo`."""
    patterns = ["Ana quiere ver/VERB el libro~.", "Ana quiere verte=ver/VERB+te/PRON~."]
    for stem in STEMS.split():
        patterns += [
            f"Ana quiere {stem}ar/VERB el libro~.",
            f"Ana quiere {stem}arlo={stem}ar/VERB+lo/PRON~.",
            f"Ana quiere {stem}ármelo={stem}ar/VERB+me/PRON+lo/PRON~.",
        ]
    entries = [("pintar", "pintar"), ("besar", "besar"), ("sienta", "sentar"), ("besarte", "besar")]
    entries += [("mar", "mar"), ("marte", "marte"), ("can", "can"), ("cante", "cantar")]
    return tagger.train(corpus_of(patterns), dictionary=Dictionary.of(entries, "words")).tokenizer


@pytest.mark.parametrize(
    ("token", "words"),
    [
        ("besarte", "besar te"),  # Only the dictionary has the stem.
        ("siéntate", "sienta te"),
        ("pintártelo", "pintar te lo"),
        ("marte", "marte"),  # The dictionary has these as other words.
        ("cante", "cante"),
        ("chocolate", "chocolate"),
    ],
)
def test_clitics_combine_in_new_ways_with_a_known_stem(few_clitics, token, words):
    assert few_clitics.split(f"Ana quiere {token}.").words[2:-1] == words.split()
