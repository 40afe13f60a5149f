import json

import pytest
from click.testing import CliRunner

import tagger
from tagger.cli import main

OPTIONS = [{}, {"order": 1}, {"smoothing": "laplace"}, {"smoothing": "laplace", "order": 2}]


def worked_out(row):
    return eval(row.sum.replace("×", "*"))


@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_each_sum_gives_its_probability(options, sample_corpus):
    model = tagger.train(sample_corpus, tagset="xpos", columns=(), alpha=0.5, **options)
    tables = [tagger.transitions(model, tag) for tag in ("DT", "start")]
    if model.info["options"]["order"] == 2:
        tables += [tagger.transitions(model, *pair) for pair in (("DT", "NN"), ("DT", "DT"))]
    for rows in tables:
        assert sum(row.probability for row in rows) == pytest.approx(1)
    tables += [tagger.emissions(model, name) for name in ("the", "zorbs", "NN", "THE", ",")]
    for row in (row for rows in tables for row in rows):
        assert worked_out(row) == pytest.approx(row.probability, rel=1e-4)


def test_the_counts_are_the_corpus_s():
    model = tagger.train([[("a", "D"), ("cat", "N")], [("a", "D"), ("<b>", "N")], [("a", "N")]])
    assert tagger.transitions(model, "N")[0][:3] == ("N", "</s>", 3)
    assert [(row.given, row.seen) for row in tagger.emissions(model, "a")] == [("D", 2), ("N", 1)]
    words = tagger.emissions(model, "N")
    assert sorted(row.outcome for row in words) == ["<b>", "a", "cat"]
    assert "<td>&lt;b&gt;</td>" in words._repr_html_()


def test_a_tag_stands_for_all_its_states(sample_model):
    givens = {row.given for row in tagger.transitions(sample_model, "NOUN")}
    assert givens == {"NN NOUN", "NNS NOUN"}


def test_misuse_is_refused_with_advice(models):
    with pytest.raises(tagger.InputError, match="only an HMM has counts"):
        tagger.emissions(models["crf"], "the")
    with pytest.raises(tagger.InputError, match=r"no tag 'XX'. Choose from <s> .* DT "):
        tagger.transitions(models["hmm"], "XX")
    with pytest.raises(tagger.InputError, match="order 1"):
        tagger.transitions(models["laplace"], "DT", "NN")


def test_the_command_prints_and_draws_them(sample_model_file, sample_model, tmp_path):
    def info(*options):
        result = CliRunner().invoke(main, ["info", str(sample_model_file), *options])
        assert result.exit_code == 0, result.output
        return result.stdout

    assert tagger.transitions(sample_model, "DT", "NN")[0].sum in info("--transitions", "DT NN")
    assert info("--transitions", "DT, NN") == info("--transitions", "DT NN")
    rows = json.loads(info("--emissions", "the", "--json"))["emissions"]
    assert rows == [row._asdict() for row in tagger.emissions(sample_model, "the")]
    info("-o", str(tmp_path / "matrix.svg"))
    assert "<svg" in (tmp_path / "matrix.svg").read_text(encoding="utf-8")
