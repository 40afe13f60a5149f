"""`tagger tag`, called in this process."""

import gzip
import json

import pytest
from click.testing import CliRunner

import tagger
from tagger.cli import main
from tagger.formats import streams

FORMATS = ["slash", "tsv", "conllu", "jsonl", "vrt", "csv"]
INPUTS = {
    "text": "Time\nflies. Book that flight.\n",
    "lines": "Time flies.\nBook that flight.\n",
    "tokens": "Time flies .\nBook that flight .\n",
    "vertical": "Time\nflies\n.\n\nBook\nthat\nflight\n.\n",
}
SLASH = "Time/NN flies/VBZ ./.\nBook/VB that/DT flight/NN ./.\n"


@pytest.mark.parametrize("layout", INPUTS)
def test_every_input_gives_the_same_tags_tidy_or_not(run, layout):
    untidy = "\ufeff " + INPUTS[layout].replace("\n", " \r\n").rstrip()
    for text in (INPUTS[layout], untidy):
        assert run("--input", layout, "--format", "slash", stdin=text.encode()) == SLASH


@pytest.mark.parametrize("output_format", FORMATS)
@pytest.mark.parametrize("layout", [*INPUTS, "conllu"])
def test_empty_input_gives_empty_output(run, layout, output_format):
    options = ["--input", layout, "--format", output_format]
    assert run(*options, stdin="") == run(*options, "--probabilities", stdin="") == ""
    if layout not in ("lines", "tokens"):
        assert run(*options, "--probabilities", stdin=" \n\n") == ""


@pytest.mark.parametrize("layout", ["lines", "tokens"])
def test_with_one_line_formats_line_n_out_is_line_n_in(run, layout):
    text = "\nTime flies .\r\n \n\nBook that flight .\n\n"
    first, second = SLASH.splitlines(keepends=True)
    assert run("--input", layout, stdin=text) == f"\n{first}\n\n{second}\n"
    lines = run("--input", layout, "--format", "jsonl", "--nbest", 2, stdin=text).splitlines()
    records = [json.loads(line) for line in lines]
    assert [len(record["tokens"]) for record in records] == [0, 3, 0, 0, 4, 0]
    assert [bool(record["nbest"]) for record in records] == [0, 1, 0, 0, 1, 0]
    assert run("--input", layout, "--format", "tsv", stdin=text).count("\n") == 9


@pytest.mark.parametrize("extras", [[], ["--probabilities", "--nbest", "3"]])
@pytest.mark.parametrize("output_format", FORMATS)
def test_output_reads_back_in_and_ignores_chunk_size(
    run, samples, sample_model, monkeypatch, output_format, extras
):
    path = samples / "sample.txt"
    extras = extras[:1] if output_format in ("vrt", "csv") else extras
    whole = run(path, "--format", output_format, *extras)
    monkeypatch.setattr(streams, "CHUNK_BYTES", 7)
    assert run(path, "--format", output_format, *extras) == whole
    run(path, "--format", output_format, *extras, "-o", "out.gz")
    expected = sample_model.tag_text(path.read_text(encoding="utf-8"))
    assert tagger.read_corpus("out.gz") == [[(t.text, t.tag) for t in row] for row in expected]


@pytest.mark.parametrize("layout", [*INPUTS, "conllu"])
def test_offsets_point_into_the_file(run, samples, tmp_path, monkeypatch, layout):
    text = (samples / "sample.conllu").read_text(encoding="utf-8")
    text = (("é 😀\n\n" + INPUTS[layout]) * 3 if layout in INPUTS else text).replace("\n", "\r\n")
    (tmp_path / "in").write_bytes(text.encode("utf-16"))
    monkeypatch.setattr(streams, "CHUNK_BYTES", 51)
    written = run("in", "--input", layout, "--format", "jsonl", "--encoding", "utf-16")
    records = [json.loads(line) for line in written.splitlines()]
    tokens = [token for record in records for token in record["tokens"]]
    assert {record["source"] for record in records} == {"in"}
    assert [text[token["start"] : token["end"]] for token in tokens] == [t["text"] for t in tokens]


def test_a_conllu_file_stays_conllu_and_keeps_the_other_column(run, tmp_path):
    line = "1\tferry\tferry\t{}\t{}\t_\t0\troot\t_\t_\n\n".format
    (tmp_path / "A.CONLLU.GZ").write_bytes(gzip.compress(line("_", "mine").encode()))
    assert run("A.CONLLU.GZ") == line("NOUN", "NN")
    assert run("A.CONLLU.GZ", "--tagset", "upos") == line("NOUN", "mine")
    assert run("A.CONLLU.GZ", "--format", "tsv") == "ferry\tNN\n\n"


def test_a_folder_is_read_in_order_and_files_do_not_run_together(run, tmp_path):
    (tmp_path / "in/deep").mkdir(parents=True)
    for name, text in {"deep/b.txt": "the beach", "a.txt": "the ferry", ".c": "hidden"}.items():
        (tmp_path / "in" / name).write_text(text)
    assert run("in") == "the/DT ferry/NN\nthe/DT beach/NN\n"


def test_tagset_beam_and_lexicon(run, tmp_path):
    (tmp_path / "lexicon").write_text("Time\tNNP\n")
    assert run("--tagset", "upos", stdin="Time flies.") == "Time/NOUN flies/VERB ./PUNCT\n"
    assert run("--beam", 1000, stdin=INPUTS["text"]) == SLASH
    assert run("--lexicon", "lexicon", stdin="Time flies.").startswith("Time/NNP ")
    assert "NOUN" in run("--lexicon", "lexicon", "--tagset", "upos", stdin="", status=1)


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(
    ("layout", "content", "message"),
    [
        ("text", b"fine\n\ncaf\xe9\n", "in, line 3: byte 0xe9 is not valid utf-8"),
        ("text", b"fine\n" + b"a" * 300_000, "in, line 2: a word is over the limit"),
        ("text", b"fine\n\n" * 40_000 + b"a" * 2_000_000, "in, line 80001: a word is over"),
        ("tokens", b"fine\n" + b"a" * 300_000, "in, line 2: a word is over the limit"),
        ("conllu", b"# fine\n1\tshort\n", "in, line 2: CoNLL-U has 10 columns"),
    ],
    ids=range(5),
)
def test_bad_input_is_one_line_and_leaves_the_old_output(
    run, tmp_path, layout, content, message, jobs
):
    (tmp_path / "in").write_bytes(content)
    (tmp_path / "out").write_text("old")
    error = run("in", "--input", layout, "-o", "out", "--jobs", jobs, status=1)
    assert message in error and error.count("\n") == 1
    assert {path.name for path in tmp_path.iterdir()} == {"in", "out"}
    assert (tmp_path / "out").read_text() == "old"


def test_the_output_cannot_be_an_input_under_any_name(run, tmp_path, sample_model_file):
    (tmp_path / "in").write_text("Time flies.")
    (tmp_path / "link").symlink_to("in")
    for source, output in [("in", "in"), ("in", "link"), (".", "in"), ("in", sample_model_file)]:
        assert "both an input and the output" in run(source, "-o", output, status=1)
    assert (tmp_path / "in").read_text() == "Time flies."


def test_a_missing_file_and_bad_usage(run):
    assert "missing.txt: there is no such file" in run("missing.txt", status=1)
    for usage in (["--format", "xml"], ["--jobs", 0], ["--nbest", 0], ["--encoding", "nonsense"]):
        assert usage[0] in run(*usage, status=2)


@pytest.mark.parametrize("layout", ["tokens", "vertical"])
def test_given_tokens_get_the_tags_of_the_python_call(run, sample_model, layout):
    words = ['"', "Please", "be", "quiet", ",", '"', "she", "said", "."]
    text = (" " if layout == "tokens" else "\n").join(words)
    rows = run("--input", layout, "--format", "tsv", stdin=text).strip().splitlines()
    assert [tuple(row.split("\t")) for row in rows] == sample_model.tag(words)


def test_columns(run):
    options = ["--columns", "form,upos,tag"]
    assert run(*options, stdin="Time flies") == "Time/NOUN/NN flies/VERB/VBZ\n"
    assert run(*options, "--format", "tsv", stdin="ferry") == "ferry\tNOUN\tNN\n\n"
    (token,) = json.loads(run(*options, "--format", "jsonl", stdin="ferry"))["tokens"]
    assert token == {"text": "ferry", "start": 0, "end": 5, "tag": "NN", "upos": "NOUN"}
    assert "gives no lemma" in run("--columns", "form,lemma", stdin="", status=1)
    assert "'pos' is no column" in run("--columns", "pos", stdin="", status=2)


def test_markup_in_vertical_input_passes_through_and_ends_sentences(run):
    text = '<text id="a">\n<s>\nTime\n<g/>\nflies\n</s>\n<s>\nthe\nR&amp;D\n</s>\n</text>\n'
    for output_format in ("tsv", "vrt"):
        written = run("--input", "vertical", "--format", output_format, stdin=text)
        assert [line.split("\t")[0] for line in written.splitlines()] == text.splitlines()
        assert written.count("\t") == 4
    slash = run("--input", "vertical", "--format", "slash", stdin=text)
    assert slash.startswith("Time/NN flies/VBZ\nthe/DT R&D/")


def test_vrt_names_each_file_and_escapes(run, tmp_path):
    (tmp_path / "a&b").write_text("1 < 2")
    written = run("a&b", "--format", "vrt", "--columns", "form")
    assert written == '<text id="a_b" file="a&amp;b">\n<s>\n1\n&lt;\n2\n</s>\n</text>\n'


def test_csv_of_several_files_names_them(run, tmp_path):
    (tmp_path / "a,1").write_text("ferry\n\nbeach")
    written = run("a,1", "-", "--format", "csv", "--columns", "form", stdin="seals")
    assert written == 'source,sentence,form\n"a,1",1,ferry\n"a,1",2,beach\n<stdin>,1,seals\n'


def test_abbreviations(run, tmp_path):
    (tmp_path / "mine").write_bytes(b"\xef\xbb\xbf# titles\r\nSkipper.\r\n")
    text = "We met Skipper. Jones there."
    assert run("--columns", "form", stdin=text) == "We met Skipper .\nJones there .\n"
    assert run("--columns", "form", "--abbreviations", "mine", stdin=text).count("\n") == 1


@pytest.mark.parametrize("jobs", [1, 2])
def test_output_dir_mirrors_a_folder_and_finishes_the_good_files(run, tmp_path, jobs):
    (tmp_path / "in/deep").mkdir(parents=True)
    for name, data in {
        "a.txt": b"ferry",
        "b": b"caf\xe9",
        "deep/a.txt": b"beach",
        "e": b"",
    }.items():
        (tmp_path / "in" / name).write_bytes(data)
    for _ in range(2):  # the second run must not tag what the first wrote
        error = run("in", "--output-dir", "in/out", "--format", "tsv", "--jobs", jobs, status=1)
        assert "in/b, line 1: byte 0xe9" in error and "1 of 4 files were not tagged" in error
    out = tmp_path / "in/out"
    written = {path.relative_to(out).as_posix(): path.read_text() for path in out.rglob("*.*")}
    assert written == {"a.txt.tsv": "ferry\tNN\n\n", "deep/a.txt.tsv": "beach\tNN\n\n", "e.tsv": ""}
    run("in/a.txt", "in/deep/a.txt", "--output-dir", "named")
    assert (tmp_path / "named/deep/a.txt.txt").read_text() == "beach/NN\n"
    assert "standard input" in run("--output-dir", "out", status=2)


def test_review_lists_the_least_sure_words_with_their_lines(run):
    text = "The ferry leaves.\n\nThe zorbing leaves."
    (found,) = json.loads(run("--review", 1, "--format", "jsonl", stdin=text))
    assert (found["word"], found["line"], found["sentence"]) == ("zorbing", 3, 2)


def test_the_bundled_model_says_once_that_text_is_not_english(tmp_path):
    path = tmp_path / "a"
    path.write_text("Il parle du pays et de la mer, mais elle ne dit rien.", encoding="utf-8")
    assert CliRunner().invoke(main, ["tag", str(path), str(path)]).stderr.count("--language") == 1
    assert not CliRunner().invoke(main, ["tag", "--language", "en", str(path)]).stderr
    assert not CliRunner().invoke(main, ["tag"], "He speaks of the sea.").stderr


def test_an_output_never_replaces_another_input(run, tmp_path):
    for name in ("notes", "notes.txt"):
        (tmp_path / name).write_text("Go.")
    assert "notes.txt is both an input and the output" in run(".", "--output-dir", ".", status=1)
    assert (tmp_path / "notes.txt").read_text() == "Go."


def test_each_file_of_a_folder_gets_its_own_format(run, tmp_path):
    (tmp_path / "in").mkdir()
    for name, text in {"a.txt": "ferry", "b.xml": "<p>ferry</p>", "c.csv": "n,t\n1,ferry"}.items():
        (tmp_path / "in" / name).write_text(text)
    run("in", "--output-dir", "out", "--field", "t", "--columns", "form")
    assert {path.name: path.read_text() for path in (tmp_path / "out").iterdir()} == {
        "a.txt.txt": "ferry\n",
        "b.xml.vrt": '<text id="b_xml" file="in/b.xml">\n<p>\n<s>\nferry\n</s>\n</p>\n</text>\n',
        "c.csv.csv": "n,sentence,form\n1,1,ferry\n",
    }
    assert run("in/a.txt", "in/b.xml") == "ferry/NN\n" * 2


@pytest.mark.parametrize("name", FORMATS)
def test_the_name_of_the_output_gives_its_format(run, tmp_path, name):
    run("-o", f"out.{name.upper()}.gz", stdin="ferry")
    written = gzip.decompress((tmp_path / f"out.{name.upper()}.gz").read_bytes()).decode()
    assert written == run("--format", name, stdin="ferry")
    run("-o", f"out.{name}", "--format", "slash", stdin="ferry")
    assert (tmp_path / f"out.{name}").read_text() == "ferry/NN\n"


@pytest.mark.parametrize("name", ["a.pdf", "a.RTF", "a.docx", "a.xlsx"])
def test_office_files_are_refused_with_the_remedy(run, tmp_path, name):
    (tmp_path / name).write_text("ferry")
    for options in ([], ["--field", "text"]):
        assert "Save it as plain text, or a table as CSV" in run(name, *options, status=1)
    assert run(name, "--input", "text") == "ferry/NN\n"


def test_sentence_ids_are_unique_over_a_folder(run, tmp_path):
    (tmp_path / "in/a").mkdir(parents=True)
    for name in ("a b", "a_b", "a/b"):
        (tmp_path / "in" / name).write_text("ferry")
    run("in", "--output-dir", "out", "--format", "conllu")
    lines = [line for path in tmp_path.rglob("*.conllu") for line in path.read_text().split("\n")]
    assert len({line for line in lines if "sent_id" in line}) == 3


def test_a_file_that_goes_bad_is_said_to_keep_its_output(run, tmp_path):
    (tmp_path / "a").write_text("ferry")
    run("a", "--output-dir", "out")
    (tmp_path / "a").write_bytes(b"caf\xe9")
    assert "a.txt is unchanged" in run("a", "--output-dir", "out", status=1)
    assert (tmp_path / "out/a.txt").read_text() == "ferry/NN\n"


def test_records_keep_their_fields_whatever_the_output_is_called(run, tmp_path):
    (tmp_path / "in.tsv").write_text("id\ttext\nx7\tferry\n")
    run("in.tsv", "--field", "text", "-o", "out.tsv")
    assert (tmp_path / "out.tsv").read_text().splitlines() == [
        "id\tsentence\tform\tupos\txpos",
        "x7\t1\tferry\tNOUN\tNN",
    ]


@pytest.mark.parametrize("name", ["z.xlsx", "z.PARQUET", "z.json", "z.json.gz", "z.csv.zip"])
def test_an_output_is_never_named_for_a_format_that_we_do_not_write(run, tmp_path, name):
    assert ".conllu, .jsonl, .vrt, .csv" in run("-o", name, stdin="ferry", status=2)
    assert not list(tmp_path.iterdir())
    run("-o", name, "--format", "jsonl", stdin="ferry", status=0 if ".json" in name else 2)


@pytest.mark.parametrize("chunk", [7, 300, 1 << 17])
@pytest.mark.parametrize("layout", ["text", "lines", "jsonl"])
@pytest.mark.parametrize(
    ("header", "data"),
    [("image/png;base64", "iVBORw0KGgo+/AAA"), ("image/svg+xml", "%3Cpath%20")],
)
def test_the_text_round_a_picture_is_tagged(run, monkeypatch, chunk, layout, header, data):
    monkeypatch.setattr(streams, "CHUNK_BYTES", chunk)
    text = f"We won. ![map](data:{header},{data * (12_000 if chunk > 300 else 90)}) Time flies."
    stdin = json.dumps({"t": text}) if layout == "jsonl" else text
    options = ["--input", layout, "--format", "jsonl", *["--field", "t"] * (layout == "jsonl")]
    records = map(json.loads, run(*options, stdin=stdin).splitlines())
    tokens = [t for r in records for one in r.get("sentences", [r]) for t in one["tokens"]]
    words = [token["text"] for token in tokens]
    assert "".join(words) == "Wewon.![map]()Timeflies."
    assert [text[token["start"] : token["end"]] for token in tokens] == words


def test_a_small_picture_stays_whole(run):
    tag = '<img src="data:image/png;base64,iVBOR/+x=">'
    written = run("--format", "tsv", "--columns", "form", stdin=f"See {tag} here")
    assert written == f"See\n{tag}\nhere\n\n"


def test_conllu_is_not_tagged_as_prose(run, tmp_path):
    text = "# text = ferry\n1\tferry\t_\t_\t_\t_\t_\t_\t_\t_\n\n"
    (tmp_path / "a.conll").write_text(text)
    assert run("a.conll") == text.replace("_\t_\t_", "_\tNOUN\tNN", 1)
    assert "Add --input conllu" in run(stdin=text, status=1)
    assert run("--input", "text", stdin=text).startswith("#/")


def test_files_of_a_folder_that_are_left_out_are_named(run, tmp_path):
    (tmp_path / "in/deep").mkdir(parents=True)
    for name in ("a.txt", "deep/letter.old", ".notes"):
        (tmp_path / "in" / name).write_text("ferry")
    assert run("in") == "ferry/NN\n"
    assert run.stderr.startswith("in: left out .notes, deep/letter.old. ")


def test_any_model_says_once_that_it_does_not_know_a_script(run, tmp_path):
    (tmp_path / "a").write_text("Он говорит о море.", encoding="utf-8")
    run("a", "a")
    assert run.stderr.count("Cyrillic script") == 1


def test_long_work_shows_how_much_is_left(run, tmp_path, monkeypatch):
    monkeypatch.setattr("tagger.cli.tagging.is_watched", lambda: True)
    (tmp_path / "a").write_text("Time flies.\n\n" * 2)
    assert (run("a", "a"), run.stderr) == ("Time/NN flies/VBZ ./.\n" * 4, "")
    monkeypatch.setattr("tagger.cli.pipeline._QUIET_SECONDS", -1)
    assert run("a", "a") == "Time/NN flies/VBZ ./.\n" * 4 and " 50%" in run.stderr
