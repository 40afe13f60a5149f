"""`tagger tag`, called in this process."""

import gzip
import json

import conllu
import pytest
from click.testing import CliRunner

import tagger
from tagger.cli import main
from tagger.formats import streams

FORMATS = ["slash", "tsv", "conllu", "jsonl"]
INPUTS = {
    "text": "Time\nflies. Book that flight.\n",
    "lines": "Time flies.\nBook that flight.\n",
    "tokens": "Time flies .\nBook that flight .\n",
    "vertical": "Time\nflies\n.\n\nBook\nthat\nflight\n.\n",
}
SLASH = "Time/NN flies/VBZ ./.\nBook/VB that/DT flight/NN ./.\n"


@pytest.fixture
def run(sample_model_file, tmp_path, monkeypatch):
    """Return standard output; or, for an expected failure, standard error."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=None, status=0):
        command = ["tag", "-m", str(sample_model_file), *map(str, arguments)]
        result = CliRunner().invoke(main, command, stdin, catch_exceptions=False)
        assert result.exit_code == status, result.stderr
        return result.stderr if status else result.stdout_bytes.decode()

    return run


@pytest.mark.parametrize("layout", INPUTS)
def test_every_input_gives_the_same_tags_tidy_or_not(run, layout):
    untidy = "\ufeff \r\n" + INPUTS[layout].replace("\n", " \r\n").rstrip()
    for text in (INPUTS[layout], untidy):
        assert run("--input", layout, "--format", "slash", stdin=text.encode()) == SLASH


@pytest.mark.parametrize("output_format", FORMATS)
@pytest.mark.parametrize("layout", [*INPUTS, "conllu"])
def test_empty_input_gives_empty_output(run, layout, output_format):
    options = ["--input", layout, "--format", output_format]
    assert run(*options, stdin="") == run(*options, "--probabilities", stdin=" \n\n") == ""


@pytest.mark.parametrize("extras", [[], ["--probabilities", "--nbest", "3"]])
@pytest.mark.parametrize("output_format", FORMATS)
def test_output_reads_back_in_and_ignores_chunk_size(
    run, samples, sample_model, monkeypatch, output_format, extras
):
    path = samples / "sample.txt"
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


def test_new_conllu_is_numbered_across_files_and_has_both_tag_sets(run, tmp_path):
    (tmp_path / "a").write_text("We didn't see the seals.")
    first, second = conllu.parse(run("a", "-", "--format", "conllu", stdin="Time flies."))
    assert first.metadata == {"sent_id": "1", "text": "We didn't see the seals."}
    assert (first[1]["id"], first[1]["form"]) == ((2, "-", 3), "didn't")
    assert second.metadata["sent_id"] == "2"
    assert (second[0]["upos"], second[0]["xpos"]) == ("NOUN", "NN")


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
