"""`train`, and the two commands that look into a model."""

import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

import tagger
from tagger.cli import main


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_train_writes_the_model_that_info_describes(samples, tmp_path):
    model = tmp_path / "model"
    trained = run("train", samples / "sample.conllu", "-o", model, "--smoothing", "laplace")
    assert (trained.exit_code, trained.stdout) == (0, "")
    info = json.loads(run("info", model, "--json").stdout)
    assert info["options"] == {"order": 1, "smoothing": "laplace", "alpha": 1, "unknown": "model"}
    assert info["corpora"][0]["sentences"] == 40
    assert "NOUN" in info["tags"]["upos"]
    text = run("info", model).stdout
    assert all(part in text for part in ("hmm", "laplace", "sample.conllu", "XPOS tags:", "NNS"))


def test_a_crf_reports_each_pass_and_can_be_continued(samples, tmp_path):
    corpus, model = samples / "sample.conllu", tmp_path / "model"
    assert run("train", corpus, "-o", model, "--dev", corpus).exit_code == 2
    dev = tmp_path / "dev.txt"
    dev.write_text("Time/NN flies/VBZ\n")
    trained = run("train", corpus, "-o", model, "--method", "crf", "--epochs", 2, "--dev", dev)
    assert "Pass 2: " in trained.stderr
    assert run("train", corpus, "-o", model, "--init", model).exit_code == 0
    assert len(tagger.load(model).info["corpora"]) == 2


def test_train_never_writes_over_a_corpus(samples, tmp_path):
    corpus = tmp_path / "corpus.txt"
    corpus.write_text("Time/NN flies/VBZ\n")
    result = run("train", samples / "sample.conllu", "-o", corpus)
    assert result.exit_code == 1
    assert "is not a model" in result.stderr
    assert corpus.read_text() == "Time/NN flies/VBZ\n"


def test_an_option_of_the_other_method_is_bad_usage(samples, tmp_path):
    result = run("train", samples / "sample.conllu", "-o", tmp_path / "model", "--epochs", 2)
    assert result.exit_code == 2
    assert "epochs is an option of the method crf" in result.stderr


def test_explain_marks_the_path_and_the_unknown_words(sample_model, sample_model_file):
    lines = run("explain", "The zorbs work.", "-m", sample_model_file).stdout.splitlines()
    table = lines[: lines.index("")]
    winners = [line.split("* ")[1].split()[0] for line in table if "* " in line]
    assert winners == sample_model.predict([["The", "zorbs", "work", "."]])[0]
    assert any(line.startswith("zorbs (unknown)") for line in table)


@pytest.mark.parametrize(("name", "start"), [("a.PNG", b"\x89PNG"), ("a.svg", b"<?xml")])
def test_explain_draws(sample_model_file, tmp_path, name, start):
    run("explain", r"It costs $\x$5.", "-m", sample_model_file, "-o", tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_tag_never_writes_over_a_model(samples, sample_model, tmp_path):
    sample_model.save(tmp_path / "model")
    result = run("tag", samples / "sample.txt", "-o", tmp_path / "model")
    assert (result.exit_code, "use -m" in result.stderr) == (1, True)
    assert tagger.load(tmp_path / "model").method == "hmm"


def test_dev_stdout_adds_to_a_redirected_file(samples, tmp_path):
    log = tmp_path / "log"
    log.write_text("precious\n")
    with log.open("a") as stream:
        command = [sys.executable, "-m", "tagger", "tag", samples / "sample.txt"]
        subprocess.run([*command, "-o", "/dev/stdout"], stdout=stream, check=True)
    assert log.read_text().startswith("precious\nThe/DT")


def test_train_names_the_columns_of_each_corpus_and_a_mistyped_tag(samples, tmp_path):
    table = tmp_path / "fixes.csv"
    table.write_text("word,gloss,upos,lemma\nkine,cattle,NUON,cow\nlow,moo,VERB,\n")
    said = run("train", samples / "sample.conllu", table, "-o", tmp_path / "model").stderr
    assert "Columns: form, xpos, upos" in said
    assert "Columns: form, upos, lemma (1 gap). Left out: gloss\n" in said
    assert "Are they mistyped? NUON\n" in said
