"""Tokens that come already cut."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tagger
from tagger.document import Document


def one_sentence(words):
    return Document(words, [0, len(words)])


@pytest.mark.parametrize(
    "expected",
    [
        "Mr. Li left . | He did n't pay $ 4.50 . | Why ?",
        'She said , " Go . " | " No ! " he cried . | ( It rained . ) | So it went',
        "Opening hours | The shop opens at 9 . | We read of The Times .",
        "",
    ],
)
def test_sentence_ends_are_found(english, cut, expected):
    words = expected.replace("| ", "").split()
    assert cut(english.with_sentences(one_sentence(words))) == expected


words = st.sampled_from(["The", "cat", ".", '"', "?", "a b", "", "\n\n", "U.S.", "x.The", "。"])


@given(st.lists(st.lists(words, max_size=8), max_size=4))
def test_given_words_and_sentence_ends_stay(english, sentences):
    offsets = np.cumsum([0, *map(len, sentences)]).tolist()
    document = Document([word for sentence in sentences for word in sentence], offsets)
    found = english.with_sentences(document)
    assert found.words == document.words
    assert [offset for offset in found.offsets.tolist() if offset in offsets] == offsets


def test_tags_hardly_need_the_blank_lines(need_data):
    model, sentences = tagger.load(), list(tagger.read_corpus(need_data("en_ewt"), split="dev"))
    words = [word for sentence in sentences for word, _ in sentence]
    gold = np.array([tag for sentence in sentences for tag in sentence.tagsets["upos"]])
    marked = Document(words, np.cumsum([0, *map(len, sentences)]))
    found = model.tokenizer.with_sentences(one_sentence(words))
    best, ours = (
        np.mean(model.tag_batch(each).columns["upos"] == gold) for each in (marked, found)
    )
    assert ours > best - 0.001


def test_english_contractions_are_several_words(english):
    found = english.multiwords(one_sentence(["I", "don’t", "know", "O'Hara", "'s", "cannot", "'"]))
    assert found == {1: ["do", "n’t"], 5: ["can", "not"]}
