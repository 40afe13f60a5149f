import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagger.storage.part import Part
from tagger.words.dictionary import Dictionary

ENTRIES = [
    ("veux", "vouloir"),
    ("porte", "porte", "NOM"),
    ("porte", "porter", "VER:pres"),
    ("gemacht", "machen"),
    ("Häuser", "Haus"),
    ("aujourd’hui", "aujourd’hui"),
    ("ouf", "", "INT"),
]
WORDS = st.text("abcä語😀", min_size=1, max_size=9)


@pytest.fixture
def dictionary():
    return Dictionary.of(ENTRIES * 2, "small", "CC0")


def test_a_form_has_its_entries_in_order(dictionary):
    assert dictionary.entries("porte") == [("porte", "NOM"), ("porter", "VER:pres")]
    assert dictionary.entries("gemacht") == [("machen", "")]
    assert dictionary.entries("ouf") == [("", "INT")]
    assert dictionary.entries("aujourd'hui") == [("aujourd'hui", "")]
    assert dictionary.entries("Veux") == dictionary.entries("") == []
    assert dictionary.sources == [{"name": "small", "licence": "CC0", "entries": len(ENTRIES)}]


def test_forms_and_lemmas_are_found_in_other_cases(dictionary):
    assert all(map(dictionary.has_form, ["VEUX", "häuser"]))
    assert all(map(dictionary.has_lemma, ["vouloir", "Haus", "haus"]))
    assert not any(map(dictionary.has_form, ["vouloir", "x" * 500]))
    assert not any(map(dictionary.has_lemma, ["veux", "Vouloir", ""]))


@given(st.lists(st.tuples(WORDS, WORDS, st.sampled_from(["", "N", "V"])), max_size=8), WORDS)
def test_it_answers_as_a_list_of_the_entries_would(entries, other):
    dictionary = Dictionary.load(Dictionary.of(entries, "drawn").saved())
    for word in [other, *(form for form, _, _ in entries)]:
        expected = dict.fromkeys((lemma, tags) for form, lemma, tags in entries if form == word)
        assert dictionary.entries(word) == list(expected)
    assert dictionary.has_lemma(other) == any(other == lemma for _, lemma, _ in entries)


def test_a_large_one_is_compact_and_knows_no_other_word():
    endings = [f"a{letter}" for letter in "abcdefghijklmnopqrst"]
    entries = [(f"w{stem}{ending}", f"w{stem}x") for stem in range(3000) for ending in endings]
    dictionary = Dictionary.of(entries, "large")
    assert sum(array.nbytes for array in dictionary.saved().arrays.values()) < 5.5 * len(entries)
    assert all(dictionary.entries(form) == [(lemma, "")] for form, lemma in entries[::7])
    assert not any(dictionary.entries("v" + form) for form, _ in entries)


def test_dictionaries_add_up_with_the_later_one_first(dictionary):
    both = dictionary + Dictionary.of([("veux", "veux"), ("kine", "cow")], "mine") + dictionary
    both = Dictionary.load(both.saved())
    assert [source["name"] for source in both.sources] == ["mine", "small"]
    assert [lemma for lemma, _ in both.entries("veux")] == ["veux", "vouloir"]
    assert both.has_lemma("cow") and both.has_lemma("machen")


def test_an_empty_one_is_false():
    assert not Dictionary() and not Dictionary.of([("x" * 500, "x"), ("y", "")], "useless")
    assert Dictionary.load(Dictionary().saved()).entries("word") == []


def test_a_damaged_one_is_refused_or_harmless(dictionary):
    fields, arrays, _ = dictionary.saved()
    random, refused = np.random.default_rng(0), 0
    for name, array in list(arrays.items()) * 20:
        damaged = array.copy()
        damaged.flat[random.integers(array.size)] = random.integers(np.iinfo(array.dtype).max)
        for changed in (damaged, array[1:]):
            try:
                loaded = Dictionary.load(Part(fields, {**arrays, name: changed}))
            except ValueError:
                refused += 1
            else:
                assert all(len(loaded.entries(entry[0])) <= 2 for entry in ENTRIES)
    assert refused > 20 * len(arrays)
