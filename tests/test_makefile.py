"""Which command gets OPTIONS."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
@pytest.mark.parametrize(
    ("arguments", "options", "expected"),
    [
        (["evaluate"], "--json", {"train": False, "evaluate": True}),
        (["report", "TRAIN=mine.conllu"], "--raw", {"train": False, "evaluate": True}),
        (["evaluate", "MODEL=mine.tagger"], "--json", {"evaluate": True}),
        (["evaluate"], "--method crf", {"train": True, "evaluate": False}),
        (["train", "report"], "--tagset upos", {"train": True, "evaluate": False}),
        ([], "--tagset upos", {"train": True, "evaluate": False}),
    ],
)
def test_options_reach_the_command_that_they_are_for(arguments, options, expected, tmp_path):
    for name in ("Makefile", "pyproject.toml", "setup.py"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "tagger").mkdir()
    # An outer make would pass its own variables on through the environment.
    command = ["env", "-u", "MAKEFLAGS", "make", "--dry-run", *arguments, f"OPTIONS={options}"]
    # The first `make` hides what its inner one prints.
    makefile = tmp_path / "Makefile"
    makefile.write_text(makefile.read_text().replace(">/dev/null", ""))
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    lines = re.findall(r"-m tagger (train|evaluate) (.*)", done.stdout + done.stderr)
    assert {name: options in rest for name, rest in lines} == expected
