"""Fetching a file over HTTP, and where Universal Dependencies keeps its files."""

import io
import os

from tagger.errors import CorpusNotFoundError
from tagger.progress import is_watched

GITHUB = "https://raw.githubusercontent.com/UniversalDependencies"
TIMEOUT = (10, 60)  # seconds to connect, and between bytes
CHUNK = 1 << 16  # bytes


def treebank_url(repository: str, commit: str, file: str) -> str:
    """The address of a treebank's file, at TAGGER_UD_MIRROR if that is set."""
    mirror = os.environ.get("TAGGER_UD_MIRROR") or GITHUB
    return f"{mirror.rstrip('/')}/{repository}/{commit}/{file}"


def download(url: str, remedy: str) -> bytes:
    """Return a file's bytes. Nothing reaches the disk before the caller has checked them."""
    import pooch  # these two are slow to import
    import requests

    received = io.BytesIO()
    downloader = pooch.HTTPDownloader(progressbar=is_watched(), chunk_size=CHUNK, timeout=TIMEOUT)
    try:
        downloader(url, received, None)
    except requests.RequestException as error:
        if error.response is not None:
            reason = f"the server answered {error.response.status_code}"
        elif isinstance(error, ValueError):
            reason = "this is not an HTTP address"
        else:
            reason = "no connection, or it broke"
        raise CorpusNotFoundError(f"could not download {url} ({reason}). {remedy}") from error
    return received.getvalue()
