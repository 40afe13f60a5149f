"""`tagger tag --field` on the tables and JSON Lines that people really have."""

import csv
import io
import json
import tracemalloc
from pathlib import Path

import pytest

import tagger
from tagger.formats import streams
from tagger.formats.inputs import jsonl
from tagger.formats.inputs.passages import Source


@pytest.fixture(params=[5, 1000])
def records(run, monkeypatch, request):
    """Read a table, in small chunks and in large ones, and return its records."""
    monkeypatch.setattr(streams, "CHUNK_BYTES", request.param)

    def records(text, field="text"):
        written = run("--input", "csv", "--field", field, "--format", "jsonl", stdin=text)
        return [list(json.loads(line).values())[:-1] for line in written.splitlines()]

    return records


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id,n,text\n1,a,We won.\n\nSource: us\n", [["1", "a", "We won."], ["Source: us", "", ""]]),
        ("text,label\nGo home.,pos\nStay here.", [["Go home.", "pos"], ["Stay here.", ""]]),
        ('id, text\n1, "We won, at last."\n2, Go\n', [["1", "We won, at last."], ["2", "Go"]]),
        ('id,text\n1, Go\n2, "We won,\nat last."\n', [["1", " Go"], ["2", "We won,\nat last."]]),
        ('id,text\n1,"Great" product\n2,ok\n', [["1", "Great product"], ["2", "ok"]]),
        (
            'id\ttext\tlabel\n1\t"Stop it\tpos\n2\tfine\n3\tsay no"\tneg\n4\tGo.\tpos\n',
            [
                ["1", '"Stop it', "pos"],
                ["2", "fine", ""],
                ["3", 'say no"', "neg"],
                ["4", "Go.", "pos"],
            ],
        ),
        ('text\tn\n"Stop\t1\nno"\t2\n', [['"Stop', "1"], ['no"', "2"]]),
    ],
    ids=range(7),
)
def test_a_table_is_read_as_a_spreadsheet_reads_it(records, text, expected):
    assert records(text) == expected


def test_short_rows_are_mentioned_once(run, records):
    assert len(records("id,text,stars\n1,Calm.\nNo waves.,5\n")) == 2
    assert run.stderr.startswith("<stdin>, line 2: this row has 2 cells, and the heading 3.")
    assert run.stderr.count("\n") == 1


@pytest.mark.parametrize(
    "title", ["Reviews\n\n", "reviews\n", "Reviews,\n,\n", "Reviews, May 2020\n\n", "A\nB\n\n"]
)
def test_a_title_is_not_the_heading(records, title):
    assert records(title + "id,reviews\n1,Go home.\n", "reviews") == [["1", "Go home."]]


def test_a_heading_may_have_two_rows(records):
    assert records("Post,,Votes\nid,text,up\n1,Go,5\n") == [["1", "Go", "5"]]


@pytest.mark.parametrize(
    "text",
    [
        "id,type,body\n1,image,Look here.\n2,text,Go home.\n",
        "id;type;body\nann;Text;Go home.\n",
        'id,type,body\nann,image,"Look\nhere."\nli,text,Go home.\n',
        "id,type,body\n\n2,text,Go home.\n",
        "Text\n\nid,type,body\n1,image,Go home.\n",
        "Posts\n\nid,type,body\n1,image,Go home.\n",
    ],
)
def test_without_the_field_in_the_heading_the_fields_are_listed(run, text):
    error = run("--input", "csv", "--field", "text", stdin=text, status=1)
    assert "there is no field 'text'. Its fields are 'id', 'type', 'body'" in error


def test_no_word_moves_to_another_record(run, need_data):
    corpus = tagger.read_corpus(need_data("fr_sequoia"), split="dev")
    tagger.train(corpus, columns=["text"]).save("french.tagger")
    text = "id,text\n1,Merci au Dr.\n2,Très bon accueil.\n3,Il pleut.\n"
    options = ["-m", "french.tagger", "--input", "csv", "--field", "text", "--columns", "form"]
    texts = dict.fromkeys("123", "")
    for row in csv.DictReader(io.StringIO(run(*options, stdin=text))):
        texts[row["id"]] += row["form"]
    assert texts == {"1": "MerciauDr.", "2": "Trèsbonaccueil.", "3": "Ilpleut."}


def test_formulas_are_guarded_unless_that_is_turned_off(run):
    text = 'a,b,c,d,e,text\n@ann,+44 20,"x;=1+1","\t=1+1",＝1,=\n'
    options = ["--input", "csv", "--field", "text", "--columns", "form"]
    assert run(*options, stdin=text).endswith("\n'@ann,'+44 20,\"x;=1+1\",\"'\t=1+1\",'＝1,1,'=\n")
    written = run(*options, "--no-formula-guard", stdin=text)
    assert written.endswith('\n@ann,+44 20,"x;=1+1","\t=1+1",＝1,1,=\n')


LATE = '{"id":1,"text":"Go"}\n{"id":2,"text":"On","reply_to":1}\n'
AS_TABLE = ["--field", "text", "--format", "csv", "--columns", "form"]


def test_a_key_that_comes_late_has_its_column(run, tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "CHUNK_BYTES", 5)
    (tmp_path / "a.jsonl").write_text(LATE)
    (tmp_path / "b.jsonl").write_text('{"text":"Up","by":"Li"}\n')
    assert run("a.jsonl", "b.jsonl", *AS_TABLE).splitlines() == [
        *("id,reply_to,by,sentence,form", "1,,,1,Go", "2,1,,1,On", ",,Li,1,Up")
    ]
    run("a.jsonl", "b.jsonl", *AS_TABLE, "--output-dir", "out")
    assert (tmp_path / "out/b.jsonl.csv").read_text() == "by,sentence,form\nLi,1,Up\n"


def test_a_late_key_in_a_pipe_is_named(run, monkeypatch):
    monkeypatch.setattr(streams, "CHUNK_BYTES", 5)
    assert run("--input", "jsonl", *AS_TABLE, stdin=LATE) == "id,sentence,form\n1,1,Go\n2,1,On\n"
    assert "leaves out 'reply_to'" in run.stderr
    written = run("--input", "jsonl", *AS_TABLE, "--other-fields", "reply_to", stdin=LATE)
    assert (written, run.stderr) == ("reply_to,sentence,form\n,1,Go\n1,1,On\n", "")


@pytest.mark.parametrize(
    ("layout", "text"),
    [("csv", "a,text,b,c\n1,Go,2,3\n"), ("jsonl", '{"a":"1","text":"Go","b":"2","c":"3"}')],
)
def test_the_other_fields_can_be_chosen(run, layout, text):
    options = ["--input", layout, *AS_TABLE, "--other-fields"]
    assert run(*options, "c, a", stdin=text) == "c,a,sentence,form\n3,1,1,Go\n"
    assert run(*options, "", stdin=text) == "sentence,form\n1,Go\n"
    record = json.loads(run(*options, "b", "--format", "jsonl", stdin=text))
    assert list(record) == ["text", "b", "sentences"]
    run(*options, "d", stdin=text, status=int(layout == "csv"))
    assert "'d'" in run.stderr


@pytest.mark.parametrize("output_format", ["conllu", "csv", "vrt", "jsonl"])
def test_a_key_may_hold_what_is_no_character(run, output_format):
    text = '{"a\\ud83d\\u0000":"\\ud83d","text":"Go \\ud83d."}'
    written = run("--input", "jsonl", "--field", "text", "--format", output_format, stdin=text)
    assert "ud83d" in written and "\ufffd" in written


def test_a_wide_record_is_written_in_little_memory(run, tmp_path):
    (tmp_path / "a.csv").write_text(f"html,text\n{'x' * 30_000},{'Time flies. ' * 1000}\n")
    tracemalloc.start()
    run("a.csv", "--field", "text", "-o", "out.csv")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6 and (tmp_path / "out.csv").stat().st_size > 90e6
    (tmp_path / "out.csv").unlink()


def test_records_with_many_keys_are_written_a_few_at_a_time(run, monkeypatch):
    text = "".join(json.dumps({"text": "Go.", f"key{n}": n}) + "\n" for n in range(9))
    options = ["--input", "jsonl", "--field", "text", "--format", "csv"]
    together = run(*options, stdin=text)
    monkeypatch.setattr(jsonl, "_MOST_VALUES", 20)
    assert run(*options, stdin=text) == together
    Path("keys.jsonl").write_text(text)
    passages = jsonl.passages(Source(Path("keys.jsonl"), field="text"), None)
    assert [len(passage.records.rows) for passage in passages] == [2, 2, 2, 2, 1]
