"""Finding an encoder's files: in a folder, in the model hub's cache, or on the hub itself."""

import logging
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import huggingface_hub
from tqdm import tqdm

from tagger.errors import ModelError
from tagger.progress import is_watched

VARIABLE = "TAGGER_ENCODER"
"""The environment variable that names an encoder's folder, for training and for tagging."""

# Weights in other formats are pickles, which can run code as they load.
FILES = ["config.json", "model*.safetensors*", "*token*.json", "vocab.*", "merges.txt", "*.model"]

# Notices are warnings, since Python shows those on standard error when logging is not set up.
log = logging.getLogger("tagger.neural")


def locate(name: str, revision: str | None) -> tuple[Path, str | None]:
    """Return an encoder's folder, and its commit if it comes from the hub.

    Nothing is downloaded if the encoder is already on this computer.
    """
    if (folder := Path(name).expanduser()).is_dir():
        if not _has_weights(folder):
            raise ModelError(
                f"{name} has no model.safetensors, and weights are loaded from nothing else. "
                "Give a folder that transformers wrote with save_pretrained."
            )
        return folder.resolve(), None
    if not re.fullmatch(r"(\w[\w.-]*/)?\w[\w.-]*", name):
        raise ModelError(
            f"there is no encoder in {name}. Check the name. If the folder has moved, set the "
            f"environment variable {VARIABLE} to where it is now."
        )
    folder = _cached(name, revision) or _downloaded(name, revision)
    return folder, folder.name


def _has_weights(folder: Path) -> bool:
    return any(folder.glob("model*.safetensors"))


def _cached(name: str, revision: str | None) -> Path | None:
    with suppress(OSError, ValueError):
        folder = _snapshot(name, revision, local_files_only=True)
        if _has_weights(folder):
            return folder
    return None


def _downloaded(name: str, revision: str | None) -> Path:
    try:
        card = huggingface_hub.model_info(name, revision=revision).card_data
        files = huggingface_hub.snapshot_download(
            name, revision=revision, allow_patterns=FILES, dry_run=True, tqdm_class=_NoBar
        )
        if not any(file.filename.endswith(".safetensors") for file in files):
            raise ModelError(
                f"the encoder {name} has no model.safetensors, and weights are loaded from "
                "nothing else. Choose another encoder."
            )
        megabytes = sum(file.file_size for file in files) / 1e6
        licence = getattr(card, "license", None) or "not stated"
        log.warning(
            f"Downloading the encoder {name} ({megabytes:,.0f} MB, licence: {licence}) from the "
            f"Hugging Face hub to {huggingface_hub.constants.HF_HUB_CACHE}. This happens once."
        )
        return _snapshot(name, revision, local_files_only=False)
    except ModelError:
        raise
    except Exception as error:  # The hub's errors, and those of its HTTP client, share no class.
        reason = str(error).strip().partition("\n")[0].rstrip(".")
        raise ModelError(
            f"the encoder {name} is not a folder, and could not be downloaded: {reason}. Check "
            "the name and the connection, or copy the encoder's files to a folder and set the "
            f"environment variable {VARIABLE} to it."
        ) from error


def _snapshot(name: str, revision: str | None, local_files_only: bool) -> Path:
    return Path(
        huggingface_hub.snapshot_download(
            name,
            revision=revision,
            allow_patterns=FILES,
            local_files_only=local_files_only,
            tqdm_class=None if is_watched() else _NoBar,
        )
    )


class _NoBar(tqdm):  # type: ignore[misc]
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options | {"disable": True})
