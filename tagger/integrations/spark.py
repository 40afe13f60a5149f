"""Tagging and training on Spark, for corpora beyond one machine."""

from collections.abc import Iterable, Iterator
from operator import add, attrgetter
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, Row, functions
from pyspark.sql.types import ArrayType, StringType

import tagger
from tagger.document import Document
from tagger.errors import InputError
from tagger.integrations.columns import pair_up

_TOKENS = "array<array<struct<text: string, start: long, end: long, tag: string>>>"


def tag(
    frame: DataFrame,
    column: str,
    model: tagger.Tagger | None = None,
    *,
    output: str = "tags",
    tagset: str | None = None,
) -> DataFrame:
    """Add the column `output`, with the bundled English model unless another is given.

    A column of word arrays, one sentence a row, gives arrays of tags. A column of text gives
    arrays of sentences, whose tokens have text, start, end and tag. Null gives null.
    """
    is_text = frame.select(column).schema[0].dataType == StringType()
    if not is_text:
        _check_arrays(frame, column)
    model = tagger.load() if model is None else model
    model.tags(tagset)  # so that a wrong tag set fails here, and not in every task
    # A worker unpickles a broadcast value once, and keeps it from one task to the next.
    shared = frame.sparkSession.sparkContext.broadcast(model)

    def tag_rows(rows: pa.Array) -> pa.Array:
        return (_tag_texts if is_text else _tag_words)(shared.value, rows, tagset)

    function = functions.arrow_udf(tag_rows, _TOKENS if is_text else "array<string>")
    return frame.withColumn(output, function(column))


def train(
    frame: DataFrame, words: str = "words", tags: str = "tags", **options: Any
) -> tagger.Tagger:
    """Train the HMM on two array columns: each partition is counted, and the counts are added.

    The options are those of `tagger.train`. Rows in which both arrays are null are skipped.
    """
    _check_arrays(frame, words, tags)

    def count(rows: Iterable[Row]) -> Iterator[tagger.Counts]:
        yield tagger.Counts(pair_up(row[0] or [], row[1] or []) for row in rows)

    counts = frame.select(words, tags).rdd.mapPartitions(count)
    return tagger.train(counts.treeAggregate(tagger.Counts([]), add, add), **options)


def _tag_words(model: tagger.Tagger, rows: pa.Array, tagset: str | None) -> pa.Array:
    offsets = np.append(0, rows.value_lengths().fill_null(0).to_numpy().cumsum())
    words = rows.flatten().to_numpy(zero_copy_only=False).tolist()
    tags = model.tag_batch(Document(words, offsets), tagset=tagset).tags
    return pa.ListArray.from_arrays(offsets, pa.array(tags, pa.string()), mask=rows.is_null())


def _tag_texts(model: tagger.Tagger, rows: pa.Array, tagset: str | None) -> pa.Array:
    token = pa.struct(
        {"text": pa.string(), "start": pa.int64(), "end": pa.int64(), "tag": pa.string()}
    )
    fields = attrgetter(*token.names)

    def tag_one(text: str) -> list[list[Any]]:
        return [list(map(fields, tokens)) for tokens in model.tag_text(text, tagset=tagset)]

    tagged = [text if text is None else tag_one(text) for text in rows.to_pylist()]
    return pa.array(tagged, pa.list_(pa.list_(token)))


def _check_arrays(frame: DataFrame, *columns: str) -> None:
    for field in frame.select(*columns).schema:
        kind = field.dataType
        if not (isinstance(kind, ArrayType) and kind.elementType == StringType()):
            raise InputError(
                f"the column {field.name!r} holds {kind.simpleString()}. "
                "Use a column of type array<string>, with one sentence in each row."
            )
