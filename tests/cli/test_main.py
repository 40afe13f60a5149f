"""The command group."""

import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import tagger
from tagger.cli import COMMANDS, main


@pytest.mark.parametrize("command", COMMANDS)
def test_every_help_has_an_example(command):
    usage, _, example = CliRunner().invoke(main, [command, "--help"]).stdout.partition("Example")
    assert usage.startswith(f"Usage: tagger {command}")
    assert f"tagger {command}" in example


def test_help_lists_the_commands_without_importing_numpy():
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "tagger", "--help"],
        cwd=Path(tagger.__file__).parents[1],
        capture_output=True,
        text=True,
    )
    assert all(command in result.stdout for command in COMMANDS)
    assert "click" in result.stderr and "numpy" not in result.stderr


def test_version():
    assert CliRunner().invoke(main, ["--version"]).stdout == f"tagger {tagger.__version__}\n"


def test_an_unknown_command_is_bad_usage():
    assert CliRunner().invoke(main, ["options"]).exit_code == 2


def test_shell_completion():
    words = {"_TAGGER_COMPLETE": "bash_complete", "COMP_WORDS": "tagger tag --format j"}
    assert CliRunner().invoke(main, env=words | {"COMP_CWORD": "3"}).stdout == "plain,jsonl\n"


def test_an_error_shows_control_characters_and_does_not_send_them():
    message = CliRunner().invoke(main, ["info", "a\x1b]0;title\x07"], color=True).stderr
    assert message.startswith(r"Error: a\x1b]0;title\x07: ")
