"""The model file: a zip of NumPy arrays and one JSON header. It is plain data, never pickle."""

import io
import json
import math
import zipfile
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from tagger.errors import ModelError
from tagger.files import PathLike, write_atomically
from tagger.storage.part import TooNew as TooNew
from tagger.storage.part import require as require

FORMAT = 1
SIGNATURE = "treebank-tagger"
HEADER = "tagger.json"
MAX_BYTES = 1 << 32  # unpacked
PACKED_BELOW = 1 << 22  # inflating a larger array would be most of a cold start

Model = TypeVar("Model")


class Contents(NamedTuple):
    """What a model file holds."""

    kind: str
    header: dict[str, Any]
    arrays: Mapping[str, NDArray[Any]]

    def array(
        self, name: str, dtype: DTypeLike, *shape: int | None, below: int | None = None
    ) -> NDArray[Any]:
        """Return a checked array. None in `shape` is any size; `below` bounds it as an index."""
        array = self.arrays[name]
        fits = array.ndim == len(shape) and all(
            wanted in (None, size) for wanted, size in zip(shape, array.shape, strict=True)
        )
        require(fits, f"{name} has shape {array.shape}, not {shape}")
        require(array.dtype == dtype, f"{name} holds {array.dtype}, not {np.dtype(dtype)}")
        if array.dtype.kind == "f":
            require(np.isfinite(array).all(), f"{name} is not finite")
        if below is not None and array.size:
            require(array.min() >= 0 and array.max() < below, f"{name} is out of range")
        return array


def save(path: PathLike, contents: Contents) -> None:
    """Write a model file atomically."""
    with write_atomically(path) as stream:
        write(stream, contents)


def write(stream: BinaryIO, contents: Contents) -> None:
    """Write a model to a stream. The same contents give the same bytes."""
    header = {"signature": SIGNATURE, "format": FORMAT, "kind": contents.kind}
    header |= {"arrays": sorted(contents.arrays), "model": contents.header}
    members = {HEADER: json.dumps(header).encode()}
    for name, array in sorted(contents.arrays.items()):
        buffer = io.BytesIO()
        np.save(buffer, np.ascontiguousarray(array), allow_pickle=False)
        members[f"{name}.npy"] = buffer.getvalue()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in members.items():
            packing = zipfile.ZIP_DEFLATED if len(data) < PACKED_BELOW else zipfile.ZIP_STORED
            archive.writestr(zipfile.ZipInfo(name), data, packing)


def load(path: PathLike, builders: Mapping[str, Callable[[Contents], Model]]) -> Model:
    """Read a model file and hand it to the builder for its kind, which checks what it takes."""
    try:
        stream: BinaryIO = Path(path).open("rb")  # noqa: SIM115
    except OSError as error:
        raise ModelError(
            f"{path}: cannot open this model ({error.strerror}). "
            "Check the path, or make one with `tagger train`."
        ) from None
    with stream:
        return read(stream if stream.seekable() else io.BytesIO(stream.read()), path, builders)


def read(
    stream: BinaryIO, path: PathLike, builders: Mapping[str, Callable[[Contents], Model]]
) -> Model:
    """Like `load`, from an open stream that messages call `path`."""
    try:
        contents = _unpack(path, stream)
        if contents.kind not in builders:
            raise ModelError(
                f"{path}: holds a model of kind {contents.kind!r}, not {' or '.join(builders)}. "
                "Open taggers with tagger.load and general HMMs with tagger.HMM.load."
            )
        return builders[contents.kind](contents)
    except TooNew as newer:
        raise ModelError(
            f"{path}: this model has {newer}, which is too new. Upgrade treebank-tagger."
        ) from None
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
        *(ArithmeticError, AttributeError, LookupError, TypeError, ValueError),
    ) as error:
        reason = f"no {error}" if isinstance(error, KeyError) else " ".join(str(error).split())
        raise ModelError(
            f"{path}: this model is damaged ({reason[:200]}). Copy it again, or train it again."
        ) from error


def is_model(path: PathLike) -> bool:
    """Whether a file is a model, whole or not."""
    with Path(path).open("rb") as stream:
        return _starts_like_a_model(stream)


def _starts_like_a_model(stream: BinaryIO) -> bool:
    """The header is the first member, so even a truncated model names it in its first bytes."""
    return HEADER.encode() in stream.read(64)


def _unpack(path: PathLike, stream: BinaryIO) -> Contents:
    if not _starts_like_a_model(stream):
        raise ModelError(f"{path}: this is not a tagger model. Make one with `tagger train`.")
    with zipfile.ZipFile(stream) as archive:
        members = archive.infolist()
        require(sum(member.file_size for member in members) <= MAX_BYTES, "too large")
        packings = {member.compress_type for member in members}
        require(packings <= {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}, "unknown compression")
        header = json.loads(archive.read(HEADER))
        require(header["signature"] == SIGNATURE and header["format"] >= 1, "wrong signature")
        if header["format"] > FORMAT:
            raise TooNew(f"format {header['format']}")
        arrays = {name: _array(archive.read(f"{name}.npy")) for name in header["arrays"]}
    return Contents(header["kind"], header["model"], arrays)


def _array(data: bytes) -> NDArray[Any]:
    """View .npy bytes as a read-only array, without the copy that `np.load` makes."""
    stream = io.BytesIO(data)
    np.lib.format.read_magic(stream)
    shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
    return np.frombuffer(data, dtype, math.prod(shape), stream.tell()).reshape(shape)
