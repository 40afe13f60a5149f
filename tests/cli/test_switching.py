"""What the table in docs/guides/switching.md tells people to run does run."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import tagger
from tagger.cli import main

PAGE = (Path(__file__).parents[2] / "docs/guides/switching.md").read_text(encoding="utf-8")
OURS = re.findall(r"`([^`]+)`", " ".join(re.findall(r"(?m)^\| `.*? \| (.*) \|$", PAGE)))
COMMANDS = [code for code in OURS if code.startswith(("tagger ", "--"))]
TEXT = "The ferry sank."


@pytest.fixture
def folder(tmp_path, monkeypatch, samples):
    """The files that the table names."""
    monkeypatch.chdir(tmp_path)
    for name in ("CORPUS", "a.conllu", "train.conllu", "test.conllu"):
        shutil.copy(samples / "sample.conllu", name)
    shutil.copy(samples / "lexicon.tsv", "FILE")
    tagger.load().save("MODEL")
    Path("LEXICON").write_text("ferry\tNN ferry\nseals\tNNS seal\tVBZ seal\n")
    Path("a.txt").write_text(TEXT)


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_runs(folder, command):
    if command.startswith("--"):
        command = f"tagger tag -m MODEL --input vertical {command}"
    if is_training := "-o MODEL" in command:
        Path("MODEL").unlink()
    # The French model would have to be downloaded.
    arguments = shlex.split(command.replace("--language fr", "--language en"))[1:]
    result = CliRunner().invoke(main, arguments, "The\nferry\nsank\n", catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    if is_training:
        assert tagger.load("MODEL").tag(["The", "ferry"])[0] == ("The", "DT")
    else:
        assert "DT" in result.stdout or "UPOS" in result.stdout


def test_each_line_of_python_runs():
    token = tagger.load().tag_text(TEXT)[0][2]
    names = {"tagger": tagger, "text": TEXT, "texts": [TEXT], "token": token}
    for code in OURS:
        if code not in COMMANDS:
            exec(re.sub(r"^\.", "token.", code).replace('"fr"', '"en"'), names)
    assert names["pos_tag"](["The"]) == [("The", "DT")] and token.lemma == "sink"
    assert len(COMMANDS) > 5
