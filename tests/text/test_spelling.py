import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagger.text import normalize


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("cafe\u0301", "café"),
        ("n’t", "n't"),
        ("„", '"'),
        ("”", '"'),
        ("-LRB-", "("),
        ("-RCB-", "}"),
        ("1\\/2", "1/2"),
        ("\\*", "*"),
        ("10\u202f000", "10 000"),
        ("co\u00adoperate", "cooperate"),
        ("\ufeffThe", "The"),
        ("—", "--"),
        ("–", "-"),
        ("…", "..."),
        ("``", "``"),
        ("''", "''"),
        ("\u200b", "\u200b"),
        ("", ""),
    ],
)
def test_spellings_are_unified(word, expected):
    assert normalize(word) == expected


@pytest.mark.parametrize("word", ["plain", "Straße", "naïve", "東京"])
def test_an_ordinary_word_is_not_copied(word):
    assert normalize(word) is word


@given(st.text(st.characters(exclude_characters="\\"), min_size=1))
def test_a_normal_spelling_is_stable_and_not_empty(word):
    assert normalize(normalize(word)) == normalize(word) != ""
