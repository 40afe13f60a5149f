"""Tagging and training on Spark, for corpora beyond one machine."""

from collections.abc import Iterable, Iterator, Sequence, Sized
from itertools import chain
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
from tagger.models import flatten

_TOKEN = {"text": "string", "start": "long", "end": "long", "tag": "string"}
_ARROW = {"string": pa.string(), "long": pa.int64()}


def tag(
    frame: DataFrame,
    column: str,
    model: tagger.Tagger | None = None,
    *,
    output: str = "tags",
    tagset: str | None = None,
    columns: Sequence[str] = (),
) -> DataFrame:
    """Add the column `output`, with the bundled English model unless another is given.

    A column of word arrays, one sentence a row, gives arrays of tags. A column of text gives
    arrays of sentences, whose tokens have text, start, end and tag. Null gives null.
    `columns` adds fields, from "lemma", "feats", "upos" and "xpos". With words, the arrays then
    hold structs of `tag` and those fields.
    """
    is_text = frame.select(column).schema[0].dataType == StringType()
    if not is_text:
        _check_arrays(frame, column)
    if isinstance(columns, str):
        raise InputError(f"expected a list of columns, as in [{columns!r}].")
    columns = list(dict.fromkeys(columns))
    # This makes a tag set or a column that the model lacks fail here, and not in every task.
    (model or tagger.load()).tag_batch(flatten([]), tagset=tagset, columns=columns)
    # A worker unpickles a broadcast value once, and keeps it from one task to the next.
    # The bundled model is installed there already, so it is not sent.
    shared = frame.sparkSession.sparkContext.broadcast(model)

    def tag_rows(rows: pa.Array) -> pa.Array:
        ready = shared.value or tagger.load()
        return (_tag_texts if is_text else _tag_words)(ready, rows, tagset, columns)

    more = dict.fromkeys(columns, "string")
    if is_text:
        item = f"array<{_struct(_TOKEN | more)}>"
    else:
        item = _struct({"tag": "string"} | more) if columns else "string"
    return frame.withColumn(output, functions.arrow_udf(tag_rows, f"array<{item}>")(column))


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


def _tag_words(
    model: tagger.Tagger, rows: pa.Array, tagset: str | None, columns: Sequence[str]
) -> pa.Array:
    offsets = np.append(0, rows.value_lengths().fill_null(0).to_numpy().cumsum())
    words = rows.flatten().to_numpy(zero_copy_only=False).tolist()
    tagged = model.tag_batch(Document(words, offsets), tagset=tagset, columns=columns)
    items = pa.array(tagged.tags, pa.string())
    if columns:
        more = (pa.array(tagged.columns[name], pa.string()) for name in columns)
        items = pa.StructArray.from_arrays([items, *more], ["tag", *columns])
    return pa.ListArray.from_arrays(offsets, items, mask=rows.is_null())


def _tag_texts(
    model: tagger.Tagger, rows: pa.Array, tagset: str | None, columns: Sequence[str]
) -> pa.Array:
    texts = model.tag_texts(rows.fill_null("").to_pylist(), tagset=tagset)
    sentences = list(chain.from_iterable(texts))
    tokens = list(chain.from_iterable(sentences))
    # Arrow takes a flat column far faster than it takes nested lists.
    kinds = _TOKEN | dict.fromkeys(columns, "string")
    fields = [pa.array(list(map(attrgetter(name), tokens)), _ARROW[kinds[name]]) for name in kinds]
    items = pa.StructArray.from_arrays(fields, list(kinds))
    items = pa.ListArray.from_arrays(_offsets(sentences), items)
    return pa.ListArray.from_arrays(_offsets(texts), items, mask=rows.is_null())


def _offsets(groups: Sequence[Sized]) -> pa.Array:
    return pa.array(np.cumsum([0, *map(len, groups)]), pa.int32())


def _struct(kinds: dict[str, str]) -> str:
    return f"struct<{', '.join(f'{name}: {kind}' for name, kind in kinds.items())}>"


def _check_arrays(frame: DataFrame, *columns: str) -> None:
    for field in frame.select(*columns).schema:
        kind = field.dataType
        if not (isinstance(kind, ArrayType) and kind.elementType == StringType()):
            raise InputError(
                f"the column {field.name!r} holds {kind.simpleString()}. "
                "Use a column of type array<string>, with one sentence in each row."
            )
