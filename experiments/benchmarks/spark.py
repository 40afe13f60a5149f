"""Tagging on Spark's local mode with one worker and with two. It needs PySpark and Java."""

import os
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
from pyarrow import parquet
from pyspark.sql import SparkSession

import tagger
from tagger.integrations import spark

PARTITIONS = 2
WARM_UP = 200  # sentences


@contextmanager
def local_session(workers: int) -> Iterator[SparkSession]:
    """Start Spark on this machine, listening on the loopback interface only."""
    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    settings = {
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    builder = SparkSession.builder.master(f"local[{workers}]").config(map=dict(settings))
    with builder.getOrCreate() as session:
        yield session


def time_workers(
    sentences: Sequence[Sequence[str]],
    model: tagger.Tagger | None = None,
    workers: Sequence[int] = (1, 2),
) -> dict[int, float]:
    """Tokens per second of wall time for each number of workers, from Parquet to a tagged column.

    Each count has its own session. Starting it and its workers is not timed; sending them the
    model is, and the model has seen none of the text.
    """
    tokens = sum(map(len, sentences))
    speeds = {}
    with tempfile.TemporaryDirectory() as folder:
        text, warm_up = Path(folder, "text"), Path(folder, "warm-up")
        _write(sentences, text)
        _write(sentences[:WARM_UP], warm_up)
        for count in workers:
            with local_session(count) as session:
                _seconds(session, warm_up, model)
                speeds[count] = tokens / _seconds(session, text, model)
    return speeds


def _write(sentences: Sequence[Sequence[str]], folder: Path) -> None:
    folder.mkdir()
    for part in range(PARTITIONS):
        table = pa.table({"words": sentences[part::PARTITIONS]})
        parquet.write_table(table, folder / f"{part}.parquet")


def _seconds(session: SparkSession, folder: Path, model: tagger.Tagger | None) -> float:
    frame = session.read.parquet(str(folder))
    start = time.perf_counter()
    spark.tag(frame, "words", model).write.format("noop").mode("overwrite").save()
    return time.perf_counter() - start
