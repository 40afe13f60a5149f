"""Writing a file so that a failure leaves the old one whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from tagger.errors import InputError

PathLike = str | os.PathLike[str]


@contextmanager
def write_atomically(path: PathLike) -> Iterator[BinaryIO]:
    """Open a stream whose bytes replace `path` only if the block ends without an exception."""
    given = Path(path)
    if given.is_dir():
        raise InputError(f"{given} is a folder. Name a file to write.")
    if given.exists() and not given.is_file():  # a device or a pipe cannot be replaced
        with given.open("wb") as stream:
            yield stream
        return

    target = given.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.partial")
    try:
        with partial.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, partial)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(target)
    except OSError as error:
        if error.filename in (None, str(partial)):
            error.filename = str(given)
        raise
    finally:
        partial.unlink(missing_ok=True)
