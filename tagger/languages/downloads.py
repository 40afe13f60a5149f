"""Fetching a file over HTTP, and where Universal Dependencies keeps its files."""

import logging
import os
import re
from typing import Any

import requests
from urllib3.response import BaseHTTPResponse
from urllib3.util import Retry

from tagger.errors import CorpusNotFoundError
from tagger.languages.catalogue import Treebank
from tagger.progress import progress

GITHUB = "https://raw.githubusercontent.com/UniversalDependencies"
TIMEOUT = (10, 60)  # seconds to connect, and between bytes
CHUNK = 1 << 20  # bytes
RETRIES = 4
LONGEST_WAIT = 300  # seconds; if a server asks for more, the download fails at once
BUSY = (429, 500, 502, 503, 504)  # the HTTP statuses that are worth another try

log = logging.getLogger("tagger.languages")


def treebank_url(repository: str, commit: str, file: str) -> str:
    """The address of a treebank's file, at TAGGER_UD_MIRROR if that is set."""
    mirror = os.environ.get("TAGGER_UD_MIRROR") or GITHUB
    return f"{mirror.rstrip('/')}/{repository}/{commit}/{file}"


def without_password(url: str) -> str:
    """An address as it may be printed, with no user name or password."""
    return re.sub(r"^(\w+://)?.*@", r"\1", url, flags=re.DOTALL)


def treebank_file(treebank: Treebank, file: str, remedy: str) -> bytes:
    """Download one of a treebank's files, and check that it is the pinned one."""
    url = treebank_url(treebank.repository, treebank.commit, file)
    log.warning("Downloading %s", without_password(url))
    data = download(url, remedy)
    if not treebank.has_file(file, data):
        raise CorpusNotFoundError(
            f"{without_password(url)} has the wrong checksum, so it was not kept. {remedy}"
        )
    return data


def download(url: str, remedy: str) -> bytes:
    """Return a file's bytes. Nothing reaches the disk before the caller has checked them."""
    # A missing network or a bad certificate will not mend itself, so those are not tried again.
    retry = _AnnouncedRetry(
        RETRIES, connect=0, other=0, status_forcelist=BUSY, backoff_factor=1, raise_on_status=False
    )
    with requests.Session() as session:
        for scheme in ("http://", "https://"):
            session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=retry))
        try:
            with session.get(url, stream=True, timeout=TIMEOUT) as response:
                response.raise_for_status()
                return b"".join(progress(response.iter_content(CHUNK), "Downloading", " MB"))
        except (OSError, ValueError) as error:
            reason = _cause(error)
    # This is raised outside the handler, since a traceback of `error` could show a password.
    raise CorpusNotFoundError(f"could not download {without_password(url)} ({reason}). {remedy}")


class _AnnouncedRetry(Retry):
    """Says why it waits, so that a pause does not look like a hang."""

    def sleep(self, response: BaseHTTPResponse | None = None) -> None:
        if response is not None:
            seconds = self.get_retry_after(response) or self.get_backoff_time()
            answer = f"the server answered {response.status}"
            if seconds > LONGEST_WAIT:
                raise _WaitTooLong(f"{answer}, and asks to be left for {seconds / 60:.0f} minutes")
            log.warning("Trying again in %.0f s, since %s.", seconds, answer)
        super().sleep(response)


class _WaitTooLong(ValueError):
    """The server wants a longer wait than a user would."""


def _cause(error: Exception) -> str:
    """Why a download failed. A library's own message may quote a password, so few are used."""
    failures = requests.exceptions
    if isinstance(error, _WaitTooLong):
        return str(error)
    if isinstance(error, failures.HTTPError) and error.response is not None:
        status, words = error.response.status_code, error.response.reason
        return f"the {'proxy' if status == 407 else 'server'} answered {status} {words}"
    if isinstance(error, failures.InvalidSchema) and "SOCKS" in str(error):
        return "a SOCKS proxy is set, which needs `pip install PySocks`"
    if isinstance(error, failures.InvalidProxyURL):
        return "the proxy's address is malformed"
    if isinstance(error, ValueError):
        return "this address, or the proxy's, is not a valid HTTP address"
    detail = _first_error(error)
    if isinstance(error, failures.SSLError):
        return f"TLS failed: {detail}; REQUESTS_CA_BUNDLE can name the certificates to trust"
    if isinstance(error, failures.ProxyError):
        return f"the proxy failed: {detail}"
    return f"no connection, or it broke: {detail}"


def _first_error(error: Any) -> str:
    """The message of the system's error, which requests and urllib3 wrap in several of theirs."""
    while (inner := error.__cause__ or error.__context__) is not None:
        error = inner
    return str(getattr(error, "strerror", None) or error)
