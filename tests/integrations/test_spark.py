"""Spark's local mode gives what a single process gives."""

import os
import re
from operator import attrgetter
from pathlib import Path

import pytest

import tagger

pytestmark = pytest.mark.spark

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def spark():
    """Imported here, so that the other tests can be collected without PySpark."""
    from tagger.integrations import spark

    return spark


@pytest.fixture(scope="module", autouse=True)
def workers_import_this_checkout():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
        yield


@pytest.fixture(scope="class")
def session():
    from experiments.benchmarks.spark import local_session

    with local_session(2) as session:
        yield session


class TestInOneSession:
    def test_words(self, spark, session, half_model, sample_words):
        rows = list(enumerate([None, [], *sample_words, None]))
        frame = session.createDataFrame(rows, "id int, words array<string>").repartition(3)
        tagged = spark.tag(frame, "words", half_model, tagset="upos").collect()
        expected = [None, [], *half_model.predict(sample_words, "upos"), None]
        assert [row.tags for row in sorted(tagged)] == expected

    def test_text(self, spark, session, half_model):
        text = "The café 🙂 opens. Book that flight."
        frame = session.createDataFrame([(text,), ("",), (None,)], "text string")
        tagged = spark.tag(frame, "text", half_model, output="sentences").collect()
        fields = attrgetter("text", "start", "end", "tag")
        expected = [list(map(fields, tokens)) for tokens in half_model.tag_text(text)]
        assert [row.sentences for row in tagged] == [expected, [], None]

    def test_lemmas_and_features(self, spark, session, french_model):
        rows = [("Il parle du pays.", ["Il", "parle"]), (None, None)]
        frame = session.createDataFrame(rows, "text string, words array<string>")
        for name in frame.columns:
            frame = spark.tag(frame, name, french_model, output=name, columns=["lemma", "feats"])
        first, null = frame.collect()
        assert first.text[0][2] == ("du", 9, 11, "ADP+DET", "de+le", "_+Definite=Def|Gender=Masc")
        assert first.words[1].asDict() == {"tag": "VERB", "lemma": "parler", "feats": "Mood=Ind"}
        assert null == (None, None)

    def test_a_column_that_the_model_lacks_is_refused(self, spark, session, french_model):
        frame = session.createDataFrame([("Il",)], "text string")
        with pytest.raises(tagger.InputError, match="xpos"):
            spark.tag(frame, "text", french_model, columns=["xpos"])

    def test_training_with_an_empty_partition(self, spark, session, sample_words, sample_tags):
        rows = list(zip(sample_words, sample_tags, strict=True))
        parts = session.sparkContext.parallelize([rows[25:], [], rows[:25]], 3).flatMap(iter)
        frame = parts.toDF("words array<string>, tags array<string>")
        expected = tagger.train([list(zip(*row, strict=True)) for row in rows], order=1)
        assert spark.train(frame, order=1).to_bytes() == expected.to_bytes()

    def test_a_column_of_another_type_is_refused(self, spark, session, half_model):
        with pytest.raises(tagger.InputError, match="'id' holds bigint"):
            spark.tag(session.range(1), "id", half_model)

    def test_the_manuals_example(self, session):
        manual = (ROOT / "docs" / "guides" / "other-tools.md").read_text(encoding="utf-8")
        [example] = re.findall(r"```python\n(# needs Java\n.*?)```", manual, re.DOTALL)
        names = {}
        exec(example, names)
        assert names["tagged"].first().tags == ["PRP", "VBZ", "."]
        assert names["model"].tags() == (".", "PRP", "VBZ")


def test_the_benchmark_times_a_column(half_model, sample_words):
    from experiments.benchmarks.spark import time_workers

    assert time_workers({"words": sample_words}, 1, half_model)["words"] > 0
