"""The neural method from the command line, and inside the tools that take any model."""

import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

import tagger
from tagger.cli import main

needs_torch = pytest.mark.torch
MARK = "# model_labelled = yes\n"


def run(*arguments, status=0, **options):
    outcome = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)
    assert outcome.exit_code == status, outcome.stderr
    return outcome


@pytest.fixture(scope="module")
def model_file(treebank_file, encoder, tmp_path_factory):
    path = tmp_path_factory.mktemp("neural") / "neural.tagger"
    options = "--method", "neural", "--encoder", encoder, "--epochs", 3, "--device", "cpu"
    run("train", treebank_file, *options, "-o", path)
    return path


def test_without_the_extra_one_line_says_how_to_install_it(treebank_file, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    outcome = run("train", treebank_file, "--method", "neural", "-o", tmp_path / "m", status=1)
    assert outcome.stderr.splitlines()[-1].endswith("Run: pip install 'treebank-tagger[neural]'")


def test_other_methods_take_no_device_and_mark_nothing(sample_model, sample_model_file):
    with pytest.raises(tagger.InputError, match="only a neural model"):
        sample_model.with_device("cpu")
    outcome = run("tag", "-m", sample_model_file, "--format", "conllu", input="Hi.")
    assert MARK not in outcome.stdout


@needs_torch
def test_a_model_is_described_without_torch_but_does_not_tag(model_file):
    def without_torch(*arguments):
        program = "import sys; sys.modules['torch'] = None; from tagger.cli import main; main()"
        command = [sys.executable, "-c", program, *arguments]
        return subprocess.run(command, input="Hi.", capture_output=True, text=True)

    info = json.loads(without_torch("info", model_file, "--json").stdout)
    assert info["method"] == "neural" and info["columns"][-2:] == ["feats", "lemma"]
    [line] = without_torch("tag", "-m", model_file).stderr.splitlines()
    assert "treebank-tagger[neural]" in line


@needs_torch
def test_two_commands_teach_a_fast_model(
    model_file, treebank_file, samples, tmp_path, faults_of_conllu
):
    labelled, fast = tmp_path / "labelled.conllu", tmp_path / "fast.tagger"
    run("tag", samples / "sample.txt", "-m", model_file, "--device", "cpu", "-o", labelled)
    text = labelled.read_text(encoding="utf-8")
    assert text.count(MARK) == text.count("# sent_id") and faults_of_conllu(text) == []
    assert run("tag", labelled, "-m", model_file).stdout == text

    assert (
        "model-labelled"
        in run("train", treebank_file, labelled, "--method", "crf", "-o", fast).stderr
    )
    assert "labelled.conllu (model-labelled)" in run("info", fast).stdout


@needs_torch
@pytest.mark.parametrize("options", [["--keep"], ["--review", 2, "--format", "conllu"]])
def test_sentences_that_people_work_on_are_not_marked(model_file, treebank_file, options):
    written = run("tag", treebank_file, "-m", model_file, *options).stdout
    assert "\tNOUN\t" in written and MARK not in written


@needs_torch
def test_jobs_change_nothing(model_file, samples):
    command = "tag", samples / "sample.txt", "-m", model_file, "--probabilities", "--format", "tsv"
    assert run(*command, "--jobs", 2).stdout == run(*command).stdout


@needs_torch
def test_evaluate_explain_and_crossval(model_file, treebank_file, encoder, tmp_path):
    command = "evaluate", treebank_file, "-m", model_file, "--probabilities"
    assert "FEATS" in run(*command, "--report", tmp_path).stdout
    assert (tmp_path / "report.html").is_file()
    assert "the network's log probability" in run("explain", "Time flies.", "-m", model_file).stdout
    options = "--method", "neural", "--encoder", encoder, "--epochs", 1, "--folds", 2
    assert "%" in run("crossval", treebank_file, *options).stdout


@needs_torch
def test_integrations(model_file, encoder):
    import spacy

    from tagger.integrations.nltk import NltkTagger
    from tagger.integrations.sklearn import TaggerEstimator

    model, words = tagger.load(model_file), ["The", "ferry", "leaves"]
    [tokens] = model.annotate([words])
    assert NltkTagger(model).tag(words) == model.tag(words)
    assert model.table([" ".join(words)])["feats"] == [token.feats for token in tokens]
    pipeline = spacy.blank("en")
    pipeline.add_pipe("treebank_tagger", config={"model": str(model_file)})
    assert str(pipeline(" ".join(words))[1].morph) == tokens[1].feats
    fitted = TaggerEstimator(method="neural", encoder=encoder, epochs=9).fit([words], [[*"DNV"]])
    assert fitted.predict([words]) == [[*"DNV"]]
