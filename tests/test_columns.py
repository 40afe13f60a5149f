"""Columns of coded strings, and the Document's operations on them."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tagger
from tagger import columns
from tagger.columns import Choices, Column, Memo, Table, column_of, column_of_spans
from tagger.document import Document, Mark, Tagging

# These take one, two and four bytes in a Python string.
WORDS = st.lists(st.text("ab\0é中\uf600😀\U0002f600", max_size=9))


@given(WORDS)
def test_strings_have_the_same_code_just_if_they_are_equal(words):
    column = column_of(words, Table())
    assert column.tolist() == words
    assert len(set(column.codes.tolist())) == len(set(words))


@given(WORDS, st.sampled_from(["", "中", "😀"]))
def test_a_word_has_the_same_code_in_any_text(words, widening):
    ends = np.cumsum([0, *map(len, words)], dtype=np.int64)
    spans = column_of_spans("".join(words) + widening, ends[:-1], ends[1:])
    assert spans.codes.tolist() == column_of(words, spans.table).codes.tolist()


def test_what_would_mislead_a_kernel_is_refused():
    with pytest.raises(ValueError, match="not in the table"):
        Column([0], Table())
    with pytest.raises(ValueError, match="outside the text"):
        column_of_spans("ab", np.array([1]), np.array([3]))
    with pytest.raises(IndexError, match="no choice 1"):
        Choices(["a"]).column(np.array([1], np.int32), Table())
    with pytest.raises(tagger.InputError, match="not 3, among"):
        column_of(["a", 3])


def test_a_memo_calls_its_function_once_for_each_string():
    calls = []
    memo = Memo(lambda word: calls.append(word) or {"a": "A"}.get(word))
    column = column_of("abab", Table())
    assert memo.column(column) == list("AbAb")
    assert memo.column(column, column_of("wxyz")) == list("AxAz")
    assert memo.values(column, [1, None, None, None]) == [1, None, "A", None]
    assert memo.positions(column) == [0, 2]
    assert calls == ["a", "b"]


def test_replacing_the_shared_table_changes_no_result(monkeypatch, sentences):
    model = tagger.load()

    def answers():
        tokens = [token for words in sentences for token in model.annotate([words])[0]]
        return [token.words for token in tokens]

    expected, table = answers(), columns.shared_table()
    monkeypatch.setattr(columns, "TABLE_BYTES", 2000)
    assert answers() == expected
    assert columns.shared_table() is not table


@pytest.fixture
def document():
    return Document(
        ["*", "de", "le", "vin", "Oui"],
        [0, 4, 5],
        np.array([0, 1, 1, 4, 8]),
        np.array([1, 3, 3, 7, 11]),
        "*du vin Oui",
        ranges=np.array([[1, 3]]),
        asides=[0],
        marks=[Mark(4, "paragraph")],
        columns={"upos": ["SYM", "ADP", "DET", "NOUN", "INTJ"]},
        probabilities=[1, 0.5, 0.5, 1, 1],
        nbest=[[Tagging(["SYM", "ADP", "DET", "NOUN"], -1)], [Tagging(["INTJ"], 0)]],
    )


def test_take_keeps_every_field_in_step(document):
    taken = document.take([1, 2, 4])
    assert (taken.words, taken.tags) == (["de", "le", "Oui"], ["ADP", "DET", "INTJ"])
    assert (taken.offsets.tolist(), taken.ranges.tolist()) == ([0, 2, 3], [[0, 2]])
    assert (taken.asides, taken.marks) == ([], [Mark(2, "paragraph")])
    assert (taken.starts.tolist(), taken.nbest[0][0].tags) == ([1, 1, 8], ["ADP", "DET"])
    second = document.take_sentences([1])
    assert (second.words, second.offsets.tolist(), len(second.nbest)) == (["Oui"], [0, 1], 1)


def test_merge_makes_one_word_of_a_group(document):
    merged = document.merge(document.ranges, ["du"])
    assert merged.words == ["*", "du", "vin", "Oui"]
    assert merged.tags[:3] == merged.nbest[0][0].tags == ["SYM", "ADP+DET", "NOUN"]
    assert (merged.probabilities[1], len(merged.ranges)) == (0.25, 0)
    assert document.merge([[1, 4]], ["du vin"]).ends.tolist() == [1, 7, 11]


def test_splice_makes_a_multiword_token_or_lengthens_one(document):
    spliced = document.splice([2, 4], [["l", "e"], ["O", "ui"]])
    assert spliced.words == ["*", "de", "l", "e", "vin", "O", "ui"]
    assert (spliced.ranges.tolist(), spliced.offsets.tolist()) == ([[1, 4], [5, 7]], [0, 5, 7])


def test_a_pickled_document_has_one_table(document, monkeypatch):
    monkeypatch.setattr(columns, "TABLE_BYTES", 0)
    copy = pickle.loads(pickle.dumps(document))
    assert (copy.words, copy.columns) == (document.words, document.columns)
    assert copy.coded["upos"].table is copy.forms.table
