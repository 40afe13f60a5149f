"""Tagging on Spark's local mode with one worker and with two. It needs PySpark and Java."""

import os
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow import parquet
from pyspark.sql import SparkSession

import tagger
from tagger.integrations import spark

PARTITIONS = 2
WARM_UP = 200  # rows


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
    columns: Mapping[str, Sequence[Any]], workers: int, model: tagger.Tagger | None = None
) -> dict[str, float]:
    """Seconds of wall time for each column of texts or of word lists, from Parquet to its tags.

    Starting the session and its workers is not timed. Sending them a `model` is. They have the
    bundled one already, and of the text it has seen only the rows of the warm-up.
    """
    times = {}
    with tempfile.TemporaryDirectory() as folder, local_session(workers) as session:
        for name, rows in columns.items():
            _seconds(session, rows[:WARM_UP], Path(folder, f"{name}-warm-up"), model)
            times[name] = _seconds(session, rows, Path(folder, name), model)
    return times


def _seconds(
    session: SparkSession, rows: Sequence[Any], folder: Path, model: tagger.Tagger | None
) -> float:
    folder.mkdir()
    for part in range(PARTITIONS):
        parquet.write_table(pa.table({"input": rows[part::PARTITIONS]}), folder / f"{part}.parquet")
    frame = session.read.parquet(str(folder))
    start = time.perf_counter()
    spark.tag(frame, "input", model).write.format("noop").mode("overwrite").save()
    return time.perf_counter() - start
