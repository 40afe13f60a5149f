"""The manual's examples run, and its links lead somewhere."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=[page.name for page in pages])


@pytest.fixture
def folder(tmp_path, monkeypatch, samples):
    shutil.copytree(samples, tmp_path / "corpora" / "samples")
    monkeypatch.chdir(tmp_path)


@pages_with("python")
def test_python_examples(page, folder, capsys):
    """A line `print(...)  # text` must print that text."""
    namespace = {"__name__": "example"}
    for block in blocks(page, "python"):
        if not block.startswith("# needs Java"):
            exec(compile(block, page.name, "exec"), namespace)
            printed = capsys.readouterr().out
            for promised in re.findall(r"^print\(.*\)  +# (.*)", block, re.M):
                assert promised in printed


@pages_with("console")
def test_shell_examples(page, folder):
    """In a console block, each `$ command` must print the lines below it."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for block in blocks(page, "console"):
        for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
            run = subprocess.run(
                command,
                shell=True,
                env=os.environ | {"PATH": path},
                capture_output=True,
                check=True,
            )
            assert run.stdout.decode().split() == expected.split()


@pytest.mark.parametrize("page", PAGES, ids=[page.name for page in PAGES])
def test_links(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
