"""`tagger evaluate`."""

import json
import shutil

import pytest
from click.testing import CliRunner

import tagger
from tagger.cli import main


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
    expected = tagger.evaluate(half_model, sample_corpus, raw=True).raw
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


def test_it_says_what_it_read_and_ends_with_the_headline(evaluate, half_model, sample_corpus):
    result = tagger.evaluate(half_model, sample_corpus)
    outcome = evaluate("--against", "weak.tagger", "--report", "out")
    assert "Read 1 file, 40 sentences, 332 tokens, " in outcome.stderr
    assert "The model is better than the baseline." in outcome.stdout
    assert outcome.output.splitlines()[-1].startswith(f"XPOS accuracy {result.accuracy:.2%}")
    assert "Sentence F1" in evaluate("--raw").output.splitlines()[-1]


def test_of_many_tags_the_worst_are_listed(evaluate, tmp_path):
    tagger.train([[(f"w{index}", f"T{index}")] for index in range(60)] * 30).save("half.tagger")
    lines = [f"w{index}/T{index}" for index in range(60)]
    (tmp_path / "gold.txt").write_text("\n".join([*lines, "w58/T59"]))
    printed = evaluate(corpus="gold.txt").stdout.splitlines()
    assert "The 20 of 60 tags" in printed[0]
    assert [line.split()[0] for line in printed[2:4]] == ["T58", "T59"]
    assert len(printed) < 40


def test_control_characters_are_shown_and_not_sent(evaluate, tmp_path):
    (tmp_path / "gold\x07.tsv").write_text("The\tDT\nferry\t\x1b]0;hi\x07NN\nleaves\tVBZ\n")
    output = evaluate(corpus="gold\x07.tsv").output
    assert r"\x1b]0;hi\x07NN" in output
    assert not {"\x1b", "\x07"} & set(output)


def test_an_error_does_not_send_control_characters_either(evaluate, tmp_path):
    (tmp_path / "gold.tsv").write_text("Der\t\x1b]0;hi\x07\nHund\tSUBST\nbellt\tVVFIN\n")
    outcome = evaluate(corpus="gold.tsv")
    assert (outcome.exit_code, r"\x1b]0;hi\x07" in outcome.stderr) == (1, True)


def test_scoring_the_training_data_is_never_silent(evaluate, sample_corpus, tmp_path):
    (tmp_path / "parts").mkdir()
    for name, part in (("learn.txt", sample_corpus[:30]), ("heldout.txt", sample_corpus[30:])):
        blocks = ("".join(f"{word}\t{tag}\n" for word, tag in sentence) for sentence in part)
        (tmp_path / "parts" / name).write_text("\n".join(blocks), "utf-8")
    tagger.train(tagger.read_corpus("parts/learn.txt")).save("half.tagger")

    assert "Warning" not in evaluate(corpus="parts/heldout.txt").stderr
    outcome = evaluate("--json", "--report", "out", corpus="parts/learn.txt")
    assert "seems to be its training data" in outcome.stderr
    assert json.loads(outcome.stdout)["on_training_data"]
    assert "scores are too high" in (tmp_path / "out" / "report.html").read_text("utf-8")
    outcome = evaluate(corpus="parts")
    assert (outcome.exit_code, outcome.stdout) == (1, "")
    assert "Name the file to score" in outcome.stderr


def test_a_language_stands_for_a_model(samples):
    command = ["evaluate", str(samples / "sample.conllu"), "--json"]
    chosen = CliRunner().invoke(main, [*command, "--language", "en"])
    assert (chosen.exit_code, chosen.stdout) == (0, CliRunner().invoke(main, command).stdout)


def test_a_tag_without_tokens_has_no_recall_and_is_not_among_the_weakest(evaluate, tmp_path):
    tagger.train([[(f"w{index}", f"T{index}")] for index in range(60)] * 30).save("half.tagger")
    lines = [f"w{index}/T{index}" for index in range(59)] + [f"w59/T{index}" for index in range(25)]
    (tmp_path / "gold.txt").write_text("\n".join(lines))
    scores = json.loads(evaluate("--json", corpus="gold.txt").stdout)["per_tag"]["T59"]
    assert (scores["support"], scores["recall"]) == (0, None)
    printed = evaluate(corpus="gold.txt").stdout
    assert "\nT59" not in printed and "The 10 commonest of 25 kinds of error" in printed
