"""The fetcher, against a local server and stand-ins for NLTK's downloader and conda."""

import functools
import gzip
import hashlib
import sys
import threading
import zipfile
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import nltk
import pytest
from click.testing import CliRunner

import corpora
from corpora import nltk_packages, pinned
from corpora.__main__ import main
from corpora.registry import DevFiles, Genome, TreebankFolder
from tagger import CorpusNotFoundError
from tagger.languages import catalogue

CONDA = """#!{python}
import pathlib, sys
root = pathlib.Path(sys.argv[sys.argv.index("--prefix") + 1], "lib/nltk_data/corpora")
for name in ("treebank", "brown", "timit"):
    (root / name).mkdir(parents=True)
    (root / name / "README").write_text(name)
with open(sys.argv[0] + ".log", "a") as log:
    print("called", file=log)
"""


def checksum(data):
    return hashlib.sha256(data).hexdigest()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A computer with no data, no conda and no route to NLTK's server."""
    home = tmp_path / "nltk_data"
    home.mkdir()
    monkeypatch.setenv("TAGGER_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(nltk.data, "path", [str(home)])
    monkeypatch.setattr(nltk_packages, "_downloader_is_reachable", lambda: False)
    return home


@pytest.fixture
def served(tmp_path, monkeypatch):
    folder = tmp_path / "served"
    (folder / "UD_Toy" / "abc").mkdir(parents=True)
    handler = functools.partial(SimpleHTTPRequestHandler, directory=folder)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("TAGGER_UD_MIRROR", address)
        monkeypatch.setattr(pinned, "NCBI", f"{address}/genome")
        toy = TreebankFolder("toy", "ours", "UD_Toy", "abc", {"a.conllu": checksum(b"right")}, 1)
        monkeypatch.setitem(corpora.DATA_SETS, "toy", toy)
        monkeypatch.setitem(corpora.DATA_SETS, "bug", Genome("bug", "", "1", checksum(b"acgt"), 1))
        yield folder
        server.shutdown()


def test_a_treebank_is_kept_only_if_its_checksum_is_right(served):
    with pytest.raises(CorpusNotFoundError, match=r"http.*UD_Toy/abc/a\.conllu.*404.*save it as"):
        corpora.fetch("toy")
    (served / "UD_Toy/abc/a.conllu").write_text("wrong")
    with pytest.raises(CorpusNotFoundError, match="checksum"):
        corpora.fetch("toy")
    with pytest.raises(CorpusNotFoundError, match="python -m corpora toy"):
        corpora.locate("toy")
    (served / "UD_Toy/abc/a.conllu").write_text("right")
    assert (corpora.fetch("toy") / "a.conllu").read_text() == "right"


def test_dev_files_come_from_the_commits_of_the_catalogue(served, monkeypatch):
    parts = {"xx_toy-ud-train.conllu": b"one ", "xx_toy-ud-dev.conllu": b"two"}
    files = {name: catalogue.blob_id(data) for name, data in parts.items()}
    entry = {"repository": "UD_Toy", "commit": "abc", "licence": "ours", "files": files}
    listed = catalogue.Treebank("xx_toy", train_words=1, default=True, **entry)
    for name in ("xx_toy", "yy_toy"):
        monkeypatch.setitem(catalogue.treebanks(), name, listed)
    data = DevFiles("ud-dev", "", 1, ["xx_toy"], {"yy_toy": ["train", "dev"]}, {"zz_toy": entry})
    monkeypatch.setitem(corpora.DATA_SETS, "ud-dev", data)
    (served / "UD_Toy/abc/xx_toy-ud-dev.conllu").write_text("wrong")
    with pytest.raises(CorpusNotFoundError, match="checksum"):
        corpora.fetch("ud-dev")
    for name, contents in parts.items():
        (served / "UD_Toy/abc" / name).write_bytes(contents)
    found = [
        gzip.decompress(path.read_bytes()) for path in sorted(corpora.fetch("ud-dev").iterdir())
    ]
    assert found == [b"two", b"one two", b"one two"]


def test_a_genome_is_checked_by_its_bases(served, tmp_path):
    (served / "genome").write_text("LOCUS old\nORIGIN\n  1 ac ga\n//\n")
    with pytest.raises(CorpusNotFoundError, match="checksum"):
        corpora.fetch("bug")
    assert not list(tmp_path.glob("data/dna/*"))
    (served / "genome").write_text("LOCUS new\nORIGIN\n  1 ac gt\n//\n")
    assert corpora.fetch("bug").read_text().startswith("LOCUS new")


def test_the_downloader_comes_first(home, monkeypatch):
    def download(name, download_dir):
        Path(download_dir, "corpora", name).mkdir(parents=True)

    monkeypatch.setattr(nltk_packages, "_downloader_is_reachable", lambda: True)
    monkeypatch.setattr(nltk, "download", download)
    assert corpora.fetch("brown") == home / "corpora/brown"


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for conda is a script")
def test_conda_runs_once_and_only_the_wanted_corpora_stay(home, tmp_path):
    program = tmp_path / "mamba"
    program.write_text(CONDA.format(python=sys.executable))
    program.chmod(0o755)
    first, second = (CliRunner().invoke(main, ["treebank", "brown"]) for _ in range(2))
    assert first.stderr.startswith("Downloading treebank (2 MB; LDC") and "500 MB" in first.stderr
    assert f"treebank: {home / 'corpora/treebank.zip'}" in second.stdout
    assert (tmp_path / "mamba.log").read_text() == "called\n"
    assert {path.name for path in home.rglob("*")} == {"corpora", "brown.zip", "treebank.zip"}
    assert zipfile.Path(home / "corpora/brown.zip", "brown/README").read_text() == "brown"


def test_the_data_folder_is_found_and_fetching_shares_it(home, tmp_path):
    folder = tmp_path / "data/nltk_data/corpora/brown"
    folder.mkdir(parents=True)
    assert corpora.locate("brown") == folder
    assert corpora.fetch("brown") == home / "corpora/brown.zip"


def test_with_no_route_it_says_what_to_download_and_where_to_put_it(home):
    result = CliRunner().invoke(main, ["treebank"])
    assert result.exit_code == 1
    assert f"/packages/corpora/treebank.zip into {home / 'corpora'}" in result.stderr


def test_a_zip_file_that_was_cut_short_is_fetched_again(home, tmp_path):
    (tmp_path / "data/nltk_data/corpora/brown").mkdir(parents=True)
    (home / "corpora").mkdir()
    (home / "corpora/brown.zip").write_bytes(b"PK\x03\x04")
    assert zipfile.is_zipfile(corpora.fetch("brown"))
