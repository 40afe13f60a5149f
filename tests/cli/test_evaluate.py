"""`tagger evaluate`."""

import json
import shutil

import pytest
from click.testing import CliRunner

import tagger
from tagger.cli import main
from tagger.evaluation.raw import evaluate_raw


@pytest.fixture
def evaluate(half_model, weak_model, samples, tmp_path, monkeypatch):
    """Run the command in a folder that has two models and a treebank."""
    monkeypatch.chdir(tmp_path)
    half_model.save("half.tagger")
    weak_model.save("weak.tagger")
    (tmp_path / "ud").mkdir()
    (tmp_path / "ud" / "en-ud-train.conllu").write_text("1\tGo\t_\tVERB\tVB\t_\t_\t_\t_\t_\n\n")
    shutil.copy(samples / "sample.conllu", "ud/en-ud-test.conllu")

    def run(*options, corpus="ud"):
        return CliRunner().invoke(main, ["evaluate", corpus, "-m", "half.tagger", *options])

    return run


def test_a_folder_means_its_test_file(evaluate, half_model, sample_corpus):
    outcome = evaluate("--json")
    assert "en-ud-test.conllu" in outcome.stderr
    expected = tagger.evaluate(half_model, sample_corpus).to_json()
    assert json.loads(outcome.stdout) == {"corpus": "ud/en-ud-test.conllu", **expected}


def test_the_table_has_the_scores_and_no_colour(evaluate, half_model, sample_corpus):
    result = tagger.evaluate(half_model, sample_corpus, tagset="upos", probabilities=True)
    text = evaluate("--tagset", "upos", "--probabilities").stdout
    lines = [line.split() for line in text.splitlines()]
    assert [
        "Unknown",
        "words",
        f"{result.unknown_accuracy:.2%}",
        str(result.unknown_tokens),
    ] in lines
    assert list(map(str, result.top_confusions()[0])) in lines
    assert f"calibration error: {result.calibration.error:.2%}" in text
    assert "\x1b" not in text


def test_against_a_baseline(evaluate, half_model, weak_model, sample_corpus):
    expected = tagger.compare(half_model, weak_model, sample_corpus)
    scores = json.loads(evaluate("--against", "weak.tagger", "--json").stdout)
    assert scores["against"] == expected.to_json()
    assert f"{100 * expected.difference:+.2f} points" in evaluate("--against", "weak.tagger").stdout


def test_the_report_names_what_was_scored_but_no_folder(evaluate, tmp_path):
    outcome = evaluate("--report", "out", "--json", corpus=str(tmp_path / "ud"))
    assert "calibration_error" in json.loads(outcome.stdout)
    page = (tmp_path / "out" / "report.html").read_text("utf-8")
    for fact in ("en-ud-test.conllu<", "test<", "half.tagger (HMM", "gold<"):
        assert f"<dd>{fact}" in page
    assert str(tmp_path) not in page


def test_raw_text_is_scored_and_reported(evaluate, half_model, sample_corpus, tmp_path):
    expected = evaluate_raw(half_model, sample_corpus)
    scores = json.loads(evaluate("--raw", "--json", "--report", "out").stdout)
    assert scores["raw"] == expected.to_json()
    assert scores["accuracy"] == expected.tags.recall
    assert "<dd>from raw text" in (tmp_path / "out" / "report.html").read_text("utf-8")
    assert f"{expected.sentences.f1:.2%}" in evaluate("--raw").stdout
    assert evaluate("--raw", "--beam", "2").exit_code == 2


def test_a_lexicon_is_read_in_the_corpus_tag_set(evaluate, tmp_path):
    (tmp_path / "gold.txt").write_text("The/VERB ferry/NOUN\n")
    (tmp_path / "lexicon.tsv").write_text("The\tVERB\nferry\tNOUN\n")
    outcome = evaluate("--json", "--lexicon", "lexicon.tsv", corpus="gold.txt")
    assert json.loads(outcome.stdout)["accuracy"] == 1


@pytest.mark.parametrize("options", [[], ["--raw"]])
def test_another_tag_set_is_bad_input(evaluate, tmp_path, options):
    (tmp_path / "gold.txt").write_text("Der/ART Hund/SUBST bellt/VVFIN\n")
    outcome = evaluate(*options, corpus="gold.txt")
    assert (outcome.exit_code, outcome.stdout) == (1, "")
    assert "ART SUBST VVFIN" in outcome.stderr
