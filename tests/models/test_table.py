"""`table` gives columns that data frames take as they are."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import tagger
from tagger.models import texts

TEXTS = ["Geese flew. We hid.", None, "", "Go"]


def test_it_has_a_row_for_each_word():
    table = tagger.load().table(TEXTS)
    assert " ".join(table) == "text sentence form lemma upos xpos feats start end"
    rows = list(zip(*table.values(), strict=True))
    assert rows[0] == (0, 0, "Geese", "goose", "NOUN", "NNS", "Number=Plur", 0, 5)
    assert rows[3][:3] + rows[3][-2:] == (0, 1, "We", 12, 14)
    assert rows[-1][:3] + rows[-1][-2:] == (3, 0, "Go", 0, 2)


@pytest.mark.parametrize(
    "column",
    [
        pd.Series(TEXTS, index=[9, 8, 7, 6]),
        pd.Series(TEXTS, dtype="string"),
        pd.Series(TEXTS, dtype="category"),
        pl.Series(TEXTS),
        pa.array(TEXTS),
        pa.chunked_array([TEXTS[:1], TEXTS[1:]]),
        np.array([np.nan if text is None else text for text in TEXTS], object),
        np.array([text or "" for text in TEXTS]),
    ],
    ids=lambda column: type(column).__module__,
)
def test_it_takes_series_and_arrays(column):
    assert tagger.load().table(column) == tagger.load().table(TEXTS)


def test_data_frames_take_it_even_if_a_column_is_lacking(sample_corpus):
    table = tagger.train(sample_corpus, tagset="upos", columns=()).table(TEXTS)
    assert table["lemma"] == table["xpos"] == [None] * 7
    assert pd.DataFrame(table).shape == pl.DataFrame(table).shape == pa.table(table).shape == (7, 9)
    assert pl.DataFrame(table)["start"].dtype == pl.Int64


def test_the_size_of_a_batch_changes_nothing(monkeypatch, sentences):
    given = ["Go.", "\n\n".join(map(" ".join, sentences)), "Stop.", "Now."]
    expected = tagger.load().table(given), tagger.load().tag_texts(given)
    monkeypatch.setattr(texts, "PIECE", 50)
    assert (tagger.load().table(given), tagger.load().tag_texts(given)) == expected


@pytest.mark.parametrize(
    ("given", "message"),
    [("One.", "not one string"), (pd.DataFrame({"a": ["b"]}), "not a table"), ([3], "text 1 is 3")],
)
def test_what_is_not_a_column_of_texts_is_refused(given, message):
    with pytest.raises(tagger.InputError, match=message):
        tagger.load().table(given)
