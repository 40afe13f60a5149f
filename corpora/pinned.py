"""Downloading the data sets that have an address and a checksum."""

import gzip
import hashlib
import logging
import re
from collections.abc import Callable
from pathlib import Path

from corpora.registry import DevFiles, Genome, TreebankFolder
from tagger import CorpusNotFoundError
from tagger.files import write_atomically
from tagger.languages import catalogue, downloads

NCBI = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils/efetch.fcgi"

log = logging.getLogger("corpora")


def download(data: TreebankFolder | DevFiles | Genome) -> None:
    """Put a data set in the data folder. A file that fails its checksum is not kept."""
    log.info("Downloading %s (%s MB; %s).", data.name, data.megabytes, data.licence)
    if isinstance(data, Genome):
        url = f"{NCBI}?db=nuccore&id={data.version}&rettype=gbwithparts&retmode=text"
        _retrieve(url, data.path, data.bases_sha256, _bases)
    elif isinstance(data, DevFiles):
        for name, path in zip(data.members, data.files, strict=True):
            if not path.is_file():
                _retrieve_joined(*data.source(name), path)
    else:
        for name, checksum in data.sha256.items():
            if not (data.path / name).is_file():
                url = downloads.treebank_url(data.repository, data.commit, name)
                _retrieve(url, data.path / name, checksum)


def _retrieve_joined(treebank: catalogue.Treebank, files: list[str], path: Path) -> None:
    remedy = f"Get {' and '.join(files)} another way, and save that text with gzip as {path}."
    contents = b"".join(downloads.treebank_file(treebank, file, remedy) for file in files)
    with write_atomically(path) as stream:
        stream.write(gzip.compress(contents, mtime=0))


def _retrieve(
    url: str, path: Path, sha256: str, checked_part: Callable[[bytes], bytes] = bytes
) -> None:
    remedy = f"Get it another way, and save it as {path}."
    contents = downloads.download(url, remedy)
    if hashlib.sha256(checked_part(contents)).hexdigest() != sha256:
        raise CorpusNotFoundError(
            f"{downloads.without_password(url)} has the wrong checksum. {remedy}"
        )
    with write_atomically(path) as stream:
        stream.write(contents)


def _bases(record: bytes) -> bytes:
    """Return the DNA sequence of a GenBank record, without its annotation."""
    return re.sub(rb"[^a-z]", b"", record.partition(b"\nORIGIN")[2])
