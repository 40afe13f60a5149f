"""The model file: a zip of NumPy arrays and one JSON header. It is plain data, never pickle."""

import io
import json
import math
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from tagger.errors import ModelError
from tagger.files import PathLike, write_atomically
from tagger.storage import upgrade
from tagger.storage.part import Part, TooNew, require

FORMAT = 3
SIGNATURE = "treebank-tagger"
HEADER = "tagger.json"
# Only a zip member of fewer bytes than this is compressed. So a small file cannot take much memory
# or time to open, and a large one opens quickly.
PACKED_BELOW = 1 << 22
MOST_INFLATION = 1 << 26  # All members together may be this many bytes larger than the file.
_CHUNK = 1 << 18
_ALIGNMENT = 64  # Each member begins at a multiple of this many bytes in memory.
_LONGEST_NPY_HEADER = 1 << 10

Built = TypeVar("Built")


class Contents(NamedTuple):
    """What a model file holds."""

    kind: str
    """"tagger" or "general-hmm"."""
    parts: Mapping[str, Part]
    format: int = FORMAT
    """The format of the file that was read. The parts are always in the current format."""
    source: str = ""
    """The name of that file, for error messages."""


def save(path: PathLike, contents: Contents) -> None:
    """Write a model file atomically."""
    with write_atomically(path) as stream:
        write(stream, contents)


def write(stream: BinaryIO, contents: Contents) -> None:
    """Write a model to a stream. The same contents give the same bytes."""
    parts = {
        name: {"version": part.version, "fields": part.fields, "arrays": sorted(part.arrays)}
        for name, part in contents.parts.items()
    }
    header = {"signature": SIGNATURE, "format": FORMAT, "kind": contents.kind, "parts": parts}
    members = {HEADER: json.dumps(header).encode()}
    for owner, part in contents.parts.items():
        for name, array in sorted(part.arrays.items()):
            buffer = io.BytesIO()
            np.save(buffer, np.ascontiguousarray(array), allow_pickle=False)
            members[f"{owner}/{name}.npy"] = buffer.getvalue()
    room = MOST_INFLATION
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in members.items():
            is_packed = len(data) < min(PACKED_BELOW, room) and _compresses_well(data)
            room -= len(data) * is_packed
            packing = zipfile.ZIP_DEFLATED if is_packed else zipfile.ZIP_STORED
            archive.writestr(zipfile.ZipInfo(name), data, packing)


def _compresses_well(data: bytes) -> bool:
    """Whether compression saves a tenth. If it saves less, inflating only delays the start."""
    return len(zlib.compress(data, 1)) < 0.9 * len(data)


def load(path: PathLike, kind: str, build: Callable[[Contents], Built]) -> Built:
    """Read a model file of this kind and hand it to `build`, which checks what it takes."""
    try:
        stream: BinaryIO = Path(path).open("rb")  # noqa: SIM115
    except OSError as error:
        raise ModelError(
            f"{path}: cannot open this model ({error.strerror}). "
            "Check the path, or make one with `tagger train`."
        ) from None
    with stream:
        return read(stream if stream.seekable() else io.BytesIO(stream.read()), path, kind, build)


def read(stream: BinaryIO, path: PathLike, kind: str, build: Callable[[Contents], Built]) -> Built:
    """Like `load`, from an open stream that messages call `path`."""
    if not _starts_like_a_model(stream):
        raise ModelError(f"{path}: this is not a tagger model. Make one with `tagger train`.")
    with checking(path):
        contents = _unpack(stream)
        if contents.kind != kind:
            raise ModelError(
                f"{path}: holds a model of kind {contents.kind!r}, not {kind}. "
                "Open taggers with tagger.load and general HMMs with tagger.HMM.load."
            )
        return build(contents._replace(source=str(path)))


@contextmanager
def checking(path: PathLike) -> Iterator[None]:
    """Turn whatever a part raises as it loads into an error that names the file."""
    try:
        yield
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
    """Whether a file is a model, even a damaged one."""
    with Path(path).open("rb") as stream:
        return _starts_like_a_model(stream)


def _starts_like_a_model(stream: BinaryIO) -> bool:
    """The header is the first member, so even a truncated model names it in its first bytes."""
    return HEADER.encode() in stream.read(64)


def _unpack(stream: BinaryIO) -> Contents:
    size = stream.seek(0, io.SEEK_END)
    with zipfile.ZipFile(stream) as archive:
        _check_sizes(archive.infolist(), size)
        unread = _allocated(archive.infolist())

        def take(name: str) -> NDArray[np.uint8]:
            return _inflate(archive, *unread.pop(name))  # This way no member is read twice.

        def arrays(folder: str, names: list[str]) -> dict[str, NDArray[Any]]:
            return {name: _array(take(f"{folder}{name}.npy")) for name in names}

        header = json.loads(take(HEADER).tobytes())
        require(header["signature"] == SIGNATURE and header["format"] >= 1, "wrong signature")
        if header["format"] > FORMAT:
            raise TooNew(f"format {header['format']}")
        if header["format"] == 1:
            return Contents(*upgrade.from_format_1(header, arrays("", header["arrays"])), format=1)
        parts = {
            name: Part(part["fields"], arrays(f"{name}/", part["arrays"]), part["version"])
            for name, part in header["parts"].items()
        }
    return Contents(header["kind"], parts, header["format"])


def _check_sizes(members: list[zipfile.ZipInfo], file_size: int) -> None:
    for member in members:
        if member.compress_type != zipfile.ZIP_STORED:
            require(member.compress_type == zipfile.ZIP_DEFLATED, "unknown compression")
            fault = f"{member.filename} inflates past the limit of {PACKED_BELOW >> 20} MiB"
            require(member.file_size <= PACKED_BELOW, fault)
    inflation = sum(member.file_size for member in members) - file_size
    require(inflation <= MOST_INFLATION, f"it inflates by over {MOST_INFLATION >> 20} MiB")


def _allocated(members: list[zipfile.ZipInfo]) -> dict[str, tuple[zipfile.ZipInfo, NDArray[Any]]]:
    """Return each member by name, with its share of one block of memory.

    NumPy asks for huge pages for a large block. They are quicker to fill than small ones, and
    scattered weights are quicker to reach in them.
    """
    sizes = [math.ceil(member.file_size / _ALIGNMENT) * _ALIGNMENT for member in members]
    block = np.empty(sum(sizes), np.uint8)
    return {
        member.filename: (member, block[start : start + member.file_size])
        for member, start in zip(members, accumulate(sizes, initial=0), strict=False)
    }


def _inflate(archive: zipfile.ZipFile, member: zipfile.ZipInfo, data: NDArray[Any]) -> NDArray[Any]:
    """Fill `data` with a member's bytes, and read no further than its declared size."""
    with archive.open(member) as opened:
        for start in range(0, len(data), _CHUNK):
            data[start : start + _CHUNK] = np.frombuffer(opened.read(_CHUNK), np.uint8)
    data.flags.writeable = False
    return data


def _array(data: NDArray[np.uint8]) -> NDArray[Any]:
    """View the bytes of a .npy file as an array."""
    stream = io.BytesIO(data[:_LONGEST_NPY_HEADER].tobytes())
    np.lib.format.read_magic(stream)
    shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
    return np.frombuffer(data, dtype, math.prod(shape), stream.tell()).reshape(shape)
