"""`tagger tag --field`: tables and JSON Lines."""

import csv
import io
import json

import pytest

import tagger
from tagger.formats import streams

ROWS = [
    ["id", "text", "note"],
    ["007", 'Time flies.\nBook "that".', "a, b; c"],
    ["2", "", 'say "so"'],
    ["-3", "ferry", ""],
]
WORDS = [
    ["id", "note", "sentence", "form"],
    *(["007", "a, b; c", "1", word] for word in ("Time", "flies", ".")),
    *(["007", "a, b; c", "2", word] for word in ("Book", '"', "that", '"', ".")),
    ["2", 'say "so"', "", ""],
    ["-3", "", "1", "ferry"],
]


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def parsed(text):
    return list(csv.reader(io.StringIO(text)))


FILES = {
    "plain.csv": saved(ROWS),
    "excel.csv": "\ufeff" + saved(ROWS, delimiter=";") + "\r\n  \r\n",
    "declared.csv": "sep=|\r\n" + saved(ROWS, delimiter="|"),
    "titled.csv": saved([["My reviews", "", ""], ["", "", ""], *ROWS], quoting=csv.QUOTE_ALL),
    "tabs.TSV": saved(ROWS, delimiter="\t"),
    "lines.jsonl": "".join(
        json.dumps(dict(zip(ROWS[0], r, strict=True))) + "\r\n" for r in ROWS[1:]
    ),
}


@pytest.mark.parametrize("chunk", [5, 1000])
@pytest.mark.parametrize("name", FILES)
def test_each_record_keeps_its_fields_and_its_place(run, tmp_path, monkeypatch, name, chunk):
    monkeypatch.setattr(streams, "CHUNK_BYTES", chunk)
    (tmp_path / name).write_bytes(FILES[name].encode())
    options = [name, "--field", "text", "--format"]
    assert parsed(run(*options, "csv", "--columns", "form")) == WORDS
    assert run(*options, "slash", "--columns", "form") == 'Time flies . Book " that " .\n\nferry\n'

    records = [json.loads(line) for line in run(*options, "jsonl").splitlines()]
    assert [[record[key] for key in ROWS[0]] for record in records] == ROWS[1:]
    assert [len(record["sentences"]) for record in records] == [2, 0, 1]
    token = {"text": "ferry", "start": 0, "end": 5, "tag": "NN"}
    assert records[2]["sentences"] == [{"tokens": [token]}]
    run(*options, "jsonl", "-o", "out.jsonl")
    assert list(map(len, tagger.read_corpus("out.jsonl"))) == [3, 5, 1]


def test_other_formats_keep_the_fields_too(run):
    options = ["--input", "csv", "--field", "text", "--format"]
    written = run(*options, "vrt", stdin=saved([ROWS[0], *ROWS[2:]]))
    assert written.splitlines() == [
        *('<text id="2" note="say &quot;so&quot;">', "</text>"),
        *('<text id="stdin_3" original_id="-3" note="">', "<s>", "ferry\tNN", "</s>", "</text>"),
    ]
    written = run(*options, "conllu", stdin=FILES["plain.csv"])
    assert written.startswith("# newdoc id = <stdin>:2\n# meta::id = 007\n")


def test_csv_output_is_a_corpus_and_holds_no_formula(run, tmp_path):
    rows = [["=name", "form", "text"], ["=1+1", "@x", "+ ferry"], [" -2+3", "-4", "=SUM"]]
    (tmp_path / "in.csv").write_text(saved(rows))
    run("in.csv", "--field", "text", "--probabilities", "-o", "out.csv")
    heading, *words = parsed((tmp_path / "out.csv").read_text())
    assert heading[:4] == ["'=name", "record_form", "sentence", "form"]
    assert [row[:2] for row in words[::2]] == [["'=1+1", "'@x"], ["' -2+3", "-4"]]
    assert not [cell for row in words for cell in row[2:] if cell.startswith(tuple("=+-@"))]
    corpus = tagger.read_corpus("out.csv")
    assert ["".join(word for word, _ in row) for row in corpus] == ["+ferry", "=SUM"]


def test_json_values_stay_as_they_were_written(run):
    lines = ['{"n": 1.10, "text": null}', "{}", '{"text": 12, "deep": {"a": [1]}}']
    lines += ['{"text": "half \\ud83d and \\u0000"}']
    options = ["--input", "jsonl", "--field", "text"]
    written = run(*options, "--nbest", 2, stdin="\n\n".join(lines)).splitlines()
    assert [line.partition('"sentences"')[0].rstrip(",") + "}" for line in written] == lines
    assert [len(json.loads(line)["sentences"]) for line in written] == [0, 0, 1, 1]
    table = parsed(run(*options, "--format", "csv", "--columns", "form", stdin="\n".join(lines)))
    assert table[3] == ["", '{"a":[1]}', "1", "12"]


def test_tabs_need_no_quoting_and_one_column_no_separator(run):
    options = ["--input", "csv", "--field", "text", "--format", "slash", "--columns", "form"]
    text = 'id\ttext\n1\t"Go," he said\n2\t"Open\n3\tshut"\n4\t"last\n'
    assert run(*options, stdin=text) == '" Go , " he said\n" Open\nshut "\n" last\n'
    assert run(*options, stdin='Text\none, two\n\n"a, b"\n') == "one , two\n\na , b\n"


@pytest.mark.parametrize(
    ("name", "text", "field", "message"),
    [
        (
            "a.csv",
            "id;body\n1;Go\n",
            None,
            "a.csv: this is a file of records. Its fields are 'id', 'body'",
        ),
        ("a.jsonl", '{"id": 1, "body": "Go"}\n', None, "Its fields are 'id', 'body'"),
        ("a.csv", "id,body\n1,Go\n", "text", "there is no field 'text'. Its fields are 'id'"),
        ("a.csv", 'id,text\n1,"a\nb"\n2,Go, on\n', "text", "line 4: this row has 3 cells"),
        ("a.csv", 'id,text\n1,Go\n2,"Go\n3,on\n', "text", "line 3: this row is not CSV"),
        ("a.jsonl", '{"text": "Go"}\n{"text": }\n', "text", "line 2: this is not JSON"),
        ("a.jsonl", '{"text": "Go"}\n[1]\n', "text", "line 2: each line should be an object"),
        ("a.jsonl", '{"text": ["Go"]}\n', "text", "line 1: 'text' is not text"),
        ("a.jsonl", '{"text": "Go", "sentences": 1}\n', "text", 'have a field "sentences"'),
        (
            "a.jsonl",
            '{"text": ""}\n{"text": "' + "a" * 300_000 + '"}\n',
            "text",
            "line 2: a word is over",
        ),
        ("a.txt", "Go", "text", "--field needs records"),
    ],
    ids=range(11),
)
def test_bad_records(run, tmp_path, name, text, field, message):
    (tmp_path / name).write_text(text)
    assert message in run(name, *["--field", field] * bool(field), status=1)


def test_a_table_can_still_be_prose(run, tmp_path):
    (tmp_path / "a.csv").write_text("the ferry")
    assert run("a.csv", "--input", "text") == "the/DT ferry/NN\n"


def test_columns_of_one_name_are_kept_apart(run):
    options = ("--input", "csv", "--format", "jsonl", "--field")
    table = "a,a,text\n1,2,\n"
    assert run(*options, "text", stdin=table) == '{"a":"1","a_":"2","text":"","sentences":[]}\n'
    assert "line 1: two columns are named 'a'" in run(*options, "a", stdin=table, status=1)


def texts_of(run, text, layout="csv"):
    written = run("--input", layout, "--field", "text", "--format", "jsonl", stdin=text)
    return [json.loads(line)["text"] for line in written.splitlines()]


@pytest.mark.parametrize("chunk", [5, 1000])
@pytest.mark.parametrize("cell", ["Likes:\nfast\tcalm", "Go.\tNow.\nYes", "a\nb\tc\nd\te"])
def test_a_quoted_cell_between_tabs_may_hold_tabs_and_lines(run, monkeypatch, chunk, cell):
    monkeypatch.setattr(streams, "CHUNK_BYTES", chunk)
    rows = [["id", "text"], ["1", cell], ["2", "Go."]]
    assert texts_of(run, saved(rows, delimiter="\t", lineterminator="\n")) == [cell, "Go."]


def test_stray_quotes_between_tabs_join_no_rows(run):
    assert texts_of(run, 'by\ttext\nAnn\t"Go.\nLi\tNow."\n') == ['"Go.', 'Now."']


def test_a_row_may_lack_its_empty_last_cells(run):
    assert texts_of(run, "id,text,n\n1,Go\n2,On\n,,\n3,Up,1\n") == ["Go", "On", "", "Up"]
    assert texts_of(run, "by,text,n\nAnn,Go\nLi,On\n") == ["Go", "On"]
    assert texts_of(run, "id,text\n1\n2,On\n") == ["", "On"]


def test_nan_is_empty(run):
    options = ["--input", "jsonl", "--field", "text", "--format", "csv", "--columns", "form"]
    assert run(*options, stdin='{"n": NaN, "text": NaN}') == "n,sentence,form\n,,\n"


@pytest.mark.parametrize(
    ("text", "field", "message"),
    [
        ('[{"text": "Go"}]', "text", "JSON Lines is needed"),
        ('{\r\n  "text": "Go"\r\n}', "text", "JSON Lines is needed"),
        ('{"post": {"text": "Go"}}', "post.text", "Only top-level keys"),
        ('{"post": {"text": "Go"}}', "post", "Only top-level keys"),
    ],
)
def test_other_json_gets_its_remedy(run, tmp_path, text, field, message):
    (tmp_path / "a.json").write_bytes(text.encode())
    assert message in run("a.json", "--field", field, status=1)


def test_excels_unicode_text_is_a_table(run, tmp_path):
    (tmp_path / "a.txt").write_bytes(FILES["tabs.TSV"].encode("utf-16"))
    written = run("a.txt", "--field", "text", "--encoding", "UTF16", "--columns", "form")
    assert parsed(written) == WORDS
