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
