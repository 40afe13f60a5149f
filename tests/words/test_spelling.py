import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagger.words.spelling import normalize, respell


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


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("diﬃcult", "difficult"),
        ("Theſe", "These"),
        ("ｆｕｌｌ", "full"),
        ("𝐛𝐨𝐥𝐝", "bold"),
        ("⅓", "1/3"),
        ("&amp;", "&"),
        ("&amp;quot;", '"'),
        ("n&#x2019;t", "n't"),
        ("caf&eacute;", "café"),
        ("&mdash;", "--"),
        ("commit-\ntee", "committee"),
        ("diﬃ\xad\r\n  cult", "difficult"),
        ("anti-\nAmerican", "anti-American"),
        ("gia\nđình", "gia đình"),
        ("北\n极", "北极"),
        ("runnin’", "running"),
        ("**need**", "need"),
        ("_ﬁne_", "fine"),
    ],
)
def test_a_plainer_spelling(word, expected):
    assert respell(word) == expected


@pytest.mark.parametrize(
    "word", ["plain", "naïve", "***", "_", "&nbsp;", "&notes;", "AT&T", "น้ำ", "™", "in'", "a_b", ""]
)
def test_most_words_have_no_plainer_spelling(word):
    assert respell(word) == word


@given(st.lists(st.sampled_from([*"&#;x1-\n *_'", "amp", "in"]) | st.characters(), min_size=1))
def test_no_word_is_respelt_as_nothing(parts):
    assert respell("".join(parts))
