"""Retries and the causes of failures, against servers on the loopback interface."""

import shutil
import ssl
import subprocess
import threading
import time
import traceback
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tagger import CorpusNotFoundError
from tagger.languages import downloads
from tagger.languages.catalogue import Treebank, blob_id

PASSWORD = "s3cret"


@contextmanager
def serving(*answers, tls=None):
    """Gives each (status, Retry-After) in turn, and then the last for ever. Yields its address."""
    waiting = list(answers)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, wait = waiting.pop(0) if len(waiting) > 1 else waiting[0]
            self.send_response(status)
            if wait:
                self.send_header("Retry-After", wait)
            self.send_header("Content-Length", "4")
            self.end_headers()
            self.wfile.write(b"data")

        do_CONNECT = do_GET

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    seconds = []
    monkeypatch.setattr(time, "sleep", seconds.append)
    return seconds


def failure(url):
    with pytest.raises(CorpusNotFoundError) as caught:
        downloads.download(url, "Remedy.")
    shown = "".join(traceback.format_exception(caught.value))
    assert PASSWORD not in shown
    return str(caught.value)


def test_a_busy_server_is_asked_again_when_it_says(waits, caplog):
    with serving((429, "7"), (503, None), (200, None)) as address:
        assert downloads.download(f"http://{address}/a", "") == b"data"
    assert waits == [7, 2]
    assert caplog.messages[0] == "Trying again in 7 s, since the server answered 429."


def test_retries_end(waits):
    with serving((503, "1")) as address:
        assert "the server answered 503" in failure(f"http://{address}/a")
    assert len(waits) == downloads.RETRIES


@pytest.mark.parametrize(("answer", "cause"), [((404, None), "404"), ((429, "3600"), "60 minutes")])
def test_what_waiting_cannot_mend_fails_at_once(waits, answer, cause):
    with serving(answer, (200, None)) as address:
        assert cause in failure(f"http://ann:{PASSWORD}@{address}/a")
    assert not waits


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
def test_a_bad_certificate_is_named(tmp_path):
    key, certificate = tmp_path / "key", tmp_path / "certificate"
    command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=toy"]
    subprocess.run([*command, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with serving((200, None), tls=tls) as address:
        assert "certificate verify failed" in failure(f"https://{address}/a")


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_proxy_that_wants_a_password_is_named(monkeypatch, scheme):
    with serving((407, None)) as address:
        monkeypatch.setenv(f"{scheme}_proxy", f"http://ann:{PASSWORD}@{address}")
        message = failure(f"{scheme}://{address}/a")
    assert "the proxy" in message and "407" in message


def test_a_socks_proxy_is_named(monkeypatch):
    with serving((200, None)) as address:
        monkeypatch.setenv("all_proxy", f"socks5://ann:{PASSWORD}@{address}")
        assert "SOCKS" in failure(f"http://{address}/a")


@pytest.mark.parametrize(
    "start", ["http://ann:{}@", "http://ann:{}@x@", "ftp://ann:{}@", "ann:{}@"]
)
def test_no_failure_shows_a_password(start):
    with serving((404, None)) as address:
        assert f"{address}/a" in failure(f"{start.format(PASSWORD)}{address}/a")


def test_no_notice_shows_a_password(monkeypatch, caplog):
    treebank = Treebank("xx_toy", "UD_Toy", "abc", "", 1, True, {"a": blob_id(b"other")})
    with serving((200, None)) as address, pytest.raises(CorpusNotFoundError) as caught:
        monkeypatch.setenv("TAGGER_UD_MIRROR", f"http://ann:{PASSWORD}@{address}")
        downloads.treebank_file(treebank, "a", "")
    assert caplog.messages == [f"Downloading http://{address}/UD_Toy/abc/a"]
    assert str(caught.value).startswith(f"http://{address}/UD_Toy/abc/a has the wrong checksum")
