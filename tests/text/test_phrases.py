"""A user's entries of several words, or with a hyphen, stay one token."""

import pytest

from tagger.text import Tokenizer

ENTRIES = ["New York", "New York City", "ad hoc", "well-known", "Windows 10", "can't stop", "cat"]
ENTRIES += ["Oops. Again", "-s", "van Gogh"]


@pytest.fixture(scope="module")
def told(english):
    return Tokenizer.load(english.with_phrases(ENTRIES).saved())


@pytest.mark.parametrize(
    "expected",
    [
        "New York City| is| in| New York|'s| south",
        "Ad hoc|,| AD HOC| and| ad\n  hoc",
        "a| new| york",
        "Van Gogh| is| well‐known|,| well|-|paid",
        "Windows 10|,| Windows| 11",
        "I| can’t stop|.| I| ca|n't| go",
        "New|\n\nYork",
        "New| Yorker",
        "New|\tYork",
        "cat|-|s",
    ],
)
def test_the_longest_entry_is_one_token(told, expected):
    words = [word.strip() for word in expected.split("|")]
    assert told.split(expected.replace("|", "")).words == words


def test_no_sentence_ends_inside_an_entry(told, cut):
    assert cut(told.split("I read Oops. Again today.")) == "I read Oops. Again today ."


def test_single_words_change_nothing(english):
    assert english.with_phrases(["cat", "dog"]) is english
