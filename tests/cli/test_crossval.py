"""`tagger crossval`."""

import json

from click.testing import CliRunner

import tagger
from tagger.cli import main


def test_training_options_reach_every_fold(samples, sample_corpus):
    expected = tagger.crossval(sample_corpus, 4, order=1, unknown="uniform", tagset="upos")
    options = ["--folds=4", "--order=1", "--unknown=uniform", "--tagset=upos"]
    command = ["crossval", str(samples / "sample.conllu"), *options]
    assert json.loads(CliRunner().invoke(main, [*command, "--json"]).stdout) == expected.to_json()

    outcome = CliRunner().invoke(main, command)
    assert "4 documents" in outcome.stderr
    assert f"Mean UPOS accuracy {expected.mean:.2%}" in outcome.stdout
    assert "Read 1 file, 40 sentences, 332 tokens" in outcome.stderr


def test_the_report_covers_all_folds(samples, sample_corpus, tmp_path):
    command = ["crossval", str(samples / "sample.conllu"), "--folds=4", f"--report={tmp_path}"]
    assert CliRunner().invoke(main, command).output.splitlines()[-1].startswith("Mean XPOS")
    expected = tagger.crossval(sample_corpus, 4, probabilities=True)
    page = (tmp_path / "report.html").read_text("utf-8")
    shares = [expected.mean, expected.pooled.accuracy, expected.pooled.calibration.error]
    assert all(f"{share:.2%}" in page for share in shares)
    assert "<dd>332 tokens" in page
