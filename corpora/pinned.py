"""Downloading the data sets that have an address and a checksum."""

import hashlib
import re
from pathlib import Path

import pooch

from corpora.registry import Genome, Treebank
from tagger import CorpusNotFoundError

GITHUB = "https://raw.githubusercontent.com/UniversalDependencies"
NCBI = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils/efetch.fcgi"
TIMEOUT = (5, 60)  # seconds to connect, and between bytes


def download(data: Treebank | Genome) -> None:
    """Put a data set in the data folder. A file that fails its checksum is not kept."""
    if isinstance(data, Treebank):
        for name, checksum in data.sha256.items():
            url = f"{GITHUB}/{data.repository}/{data.commit}/{name}"
            _retrieve(url, checksum, data.path / name)
        return

    url = f"{NCBI}?db=nuccore&id={data.version}&rettype=gbwithparts&retmode=text"
    unchecked = data.path.with_suffix(".unchecked")
    try:
        _retrieve(url, None, unchecked, data.path)
        bases = re.sub(rb"[^a-z]", b"", unchecked.read_bytes().partition(b"\nORIGIN")[2])
        if hashlib.sha256(bases).hexdigest() != data.bases_sha256:
            raise CorpusNotFoundError(_advice(url, data.path, "its checksum is wrong"))
        unchecked.replace(data.path)
    finally:
        unchecked.unlink(missing_ok=True)


def _retrieve(url: str, checksum: str | None, path: Path, final: Path | None = None) -> None:
    try:
        downloader = pooch.HTTPDownloader(timeout=TIMEOUT)
        pooch.retrieve(url, checksum, path.name, path.parent, downloader=downloader)
    except OSError as error:
        raise CorpusNotFoundError(_advice(url, final or path, type(error).__name__)) from error
    except ValueError as error:
        raise CorpusNotFoundError(_advice(url, final or path, "its checksum is wrong")) from error


def _advice(url: str, path: Path, reason: str) -> str:
    return f"could not get {path.name} ({reason}). Download {url} and save it as {path}."
