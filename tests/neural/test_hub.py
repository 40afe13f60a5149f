"""First and later uses of an encoder from the hub, which these tests replace with a mock."""

import shutil
from types import SimpleNamespace

import pytest

import tagger

pytestmark = pytest.mark.torch
COMMIT = "ab" * 20


@pytest.fixture
def hub(encoder, tmp_path, monkeypatch):
    """It notes the revision of each request that would need the network."""
    mock = SimpleNamespace(requests=[], files=["config.json", "model.safetensors"])
    snapshot = tmp_path / "snapshots" / COMMIT

    def model_info(name, revision):
        mock.requests.append(revision)
        if name != "some/encoder":
            raise OSError("404 Not Found.\nMore detail")
        return SimpleNamespace(card_data=SimpleNamespace(license="mit"))

    def snapshot_download(name, revision, local_files_only=False, dry_run=False, **_):
        if dry_run:
            return [SimpleNamespace(filename=file, file_size=6e6) for file in mock.files]
        if not local_files_only:
            mock.requests.append(revision)
            shutil.copytree(encoder, snapshot)
        if not snapshot.exists():
            raise FileNotFoundError
        return str(snapshot)

    monkeypatch.setattr("huggingface_hub.model_info", model_info)
    monkeypatch.setattr("huggingface_hub.snapshot_download", snapshot_download)
    return mock


def train(treebank, encoder):
    return tagger.train(treebank[:5], method="neural", encoder=encoder, epochs=1, columns=())


def test_only_the_first_use_needs_the_network(hub, treebank, tmp_path, caplog):
    saved = train(treebank, "some/encoder").to_bytes()
    assert "Downloading the encoder some/encoder (12 MB, licence: mit)" in caplog.text
    hub.requests.clear()
    tags = tagger.Tagger.from_bytes(saved).tag(["Hi"])
    assert hub.requests == [] and caplog.text.count("Downloading") == 1

    shutil.rmtree(tmp_path / "snapshots")  # On another computer, it asks for the same commit.
    assert tagger.Tagger.from_bytes(saved).tag(["Hi"]) == tags
    assert set(hub.requests) == {COMMIT}


def test_a_failed_download_gives_the_cause_and_a_remedy(hub, treebank):
    with pytest.raises(tagger.ModelError, match=r"downloaded: 404 Not Found\. .*TAGGER_ENCODER"):
        train(treebank, "some/typo")


def test_an_encoder_without_safetensors_is_not_downloaded(hub, treebank, tmp_path):
    hub.files = ["config.json"]
    with pytest.raises(tagger.ModelError, match=r"has no model\.safetensors"):
        train(treebank, "some/encoder")
    assert not (tmp_path / "snapshots").exists()
