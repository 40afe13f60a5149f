import json
import pickle
import random
import unicodedata
from itertools import cycle, islice
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagger.text import MAX_SENTENCE_LENGTH, Tokenizer
from tagger.words.spelling import normalize

LINES = (Path(__file__).parents[1] / "cases.jsonl").read_text(encoding="utf-8").splitlines()
CASES = [case for case in map(json.loads, LINES) if case["kind"] != "tag"]

WORDS = "the The I Ann said Mr No etc U.S 5 1987 cannot n't 's l' -il é 大学 http://a.b a@b.c :)"
FRAGMENTS = [
    *WORDS.split(),
    *".!?,:-—…。\"'’“«»()[]/*👍🇫\u0301\u200d\ufeff\0\r\n\u2029",
    *[" ", " ", " ", " ", ". ", ". ", "\n\n", "--------"],
]
texts = st.lists(st.sampled_from(FRAGMENTS) | st.characters(), max_size=40).map("".join)


@pytest.fixture(scope="module", params=["the cat", "l' eau -il -il", "大学 大学 好"])
def tokenizer(request, learn):
    return learn(request.param)


def visible(text):
    kinds = ("Cc", "Cf", "Zs", "Zl", "Zp")
    return "".join(letter for letter in text if unicodedata.category(letter) not in kinds)


def spans(tokenizer, pieces):
    """Each sentence's (start, end) pairs, counted from the start of the first piece."""
    sentences, base = [], 0
    for piece in pieces:
        batch = tokenizer.split(piece)
        pairs = list(zip((batch.starts + base).tolist(), (batch.ends + base).tolist(), strict=True))
        sentences += [pairs[a:b] for a, b in zip(batch.offsets, batch.offsets[1:], strict=False)]
        base += len(piece)
    return sentences


def chunks(text, size):
    return (text[start : start + size] for start in range(0, len(text), size))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["source"])
def test_faults_reported_against_other_taggers(english, case):
    text = case["text"]
    if case["kind"] == "tokens":
        assert english.split(text).words == case["expect"]
    else:
        assert [text[row[0][0] : row[-1][1]] for row in spans(english, [text])] == case["expect"]


@settings(max_examples=150)
@given(texts)
def test_words_are_slices_and_nothing_visible_is_lost(tokenizer, text):
    for batch in (tokenizer.split(text), tokenizer.split_lines(text)):
        assert batch.words == [text[a:b] for a, b in zip(batch.starts, batch.ends, strict=True)]
        assert visible("".join(batch.words)) == visible(text)
        assert all(word == word.strip() for word in batch.words)
        assert (batch.starts[1:] >= batch.ends[:-1]).all()
        assert (batch.offsets[1:] > batch.offsets[:-1]).all()
        assert batch.offsets[-1] == len(batch.words)


@given(texts, st.integers(1, 9))
def test_pieces_split_as_the_whole_does(tokenizer, text, size):
    pieces = list(tokenizer.pieces(chunks(text, size)))
    assert "".join(pieces) == text
    assert spans(tokenizer, pieces) == spans(tokenizer, [text])


@pytest.mark.parametrize(
    "fragments",
    [
        [part for part in FRAGMENTS if part.strip("\r\n\u2029")],
        ["Mr. Li and his dog left. ", "See No. 5 in the U.S. ", '"Why?" Ann asked. '],
        ["word ", "and, "],
        ["他来了。", "“好！”"],
        ["it ended.The cat "],
        ["word" + " " * 450_000],
    ],
    ids=["anything", "prose", "no stops", "no spaces", "no spaces at stops", "only spaces"],
)
def test_a_stream_without_blank_lines_comes_in_bounded_pieces(english, fragments):
    generator = random.Random(0)
    count = 11 * MAX_SENTENCE_LENGTH // 2 * len(fragments) // len("".join(fragments)) + 1
    text = "".join(generator.choices(fragments, k=count))
    pieces = list(english.pieces(chunks(text, 30_011)))
    assert "".join(pieces) == text
    assert max(map(len, pieces)) < 5 * MAX_SENTENCE_LENGTH
    assert spans(english, pieces) == spans(english, [text])


def test_a_paragraph_is_yielded_as_soon_as_its_blank_line_arrives(english):
    lines = iter(["One\r\n", "two.\r\n", " \r\n", "Three."])
    assert next(english.pieces(lines)) == "One\r\ntwo.\r\n \r\n"
    assert list(lines) == ["Three."]


def test_an_endless_stream_yields_pieces(english):
    assert all(islice(english.pieces(cycle(["on and on " * 1000])), 3))


def test_typography_changes_no_decision(english):
    plain = "\"Émile's café isn't open,\" said Mr. É. Roy. 'No?' Zoë asked."
    fancy = "“Émile’s café isn’t open,” said Mr.\u00a0É.\u00a0Roy. ‘No?’ Zoë asked."
    one, other = english.split(plain), english.split(unicodedata.normalize("NFD", fancy))
    assert list(map(normalize, other.words)) == one.words
    assert other.offsets.tolist() == one.offsets.tolist() == [0, 14, 21]


def test_a_tokenizer_can_be_sent_to_a_worker(english):
    assert pickle.loads(pickle.dumps(english)).split("don't").words == ["do", "n't"]


@given(st.lists(texts, max_size=5))
def test_many_texts_split_as_each_does_alone(tokenizer, many):
    document, firsts, starts = tokenizer.split_texts(many)
    assert len(firsts) == len(starts) + 1 == len(many) + 1
    for text, first, last, start in zip(many, firsts, firsts[1:], starts, strict=False):
        alone, offsets = tokenizer.split(text), document.offsets[first : last + 1]
        assert (offsets - offsets[0]).tolist() == alone.offsets.tolist()
        assert (document.starts[offsets[0] : offsets[-1]] - start).tolist() == alone.starts.tolist()


def test_a_saved_tokenizer_keeps_a_users_abbreviations(english, cut):
    text = "Ask Capo. Li."
    assert cut(english.split(text)) == "Ask Capo . | Li ."
    loaded = Tokenizer.load(english.with_abbreviations(["Capo."]).saved())
    assert cut(loaded.split(text)) == "Ask Capo. Li ."
