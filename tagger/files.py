"""Writing a file as the shell's `>` would, except that a failure leaves the old one whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from tagger.errors import InputError

PathLike = str | os.PathLike[str]


@contextmanager
def write_atomically(path: PathLike) -> Iterator[BinaryIO]:
    """Open a stream whose bytes replace `path` only if the block ends without an exception.

    A file keeps its owner, its permissions and its symbolic links, and a read-only one is refused.
    A second hard link keeps the old bytes. Devices, pipes and open descriptors such as /dev/stderr
    cannot be replaced, so they are written at once.
    """
    given = Path(path)
    if given.is_dir():
        raise InputError(f"{given} is a folder. Name a file to write.")
    try:
        if (descriptor := _descriptor_named(given)) is not None:
            with os.fdopen(descriptor, "wb", closefd=False) as stream:
                yield stream
        elif given.exists() and not given.is_file():
            with given.open("wb") as stream:
                yield stream
        else:
            yield from _replacing(given)
    except OSError as error:
        if error.filename is None or str(error.filename).endswith(".partial"):
            error.filename = str(given)
        raise


def _descriptor_named(path: Path) -> int | None:
    """Return the open descriptor that a path such as /dev/stderr leads to, if there is one."""
    while path.exists():
        if path.parent.resolve() == Path("/dev/fd").resolve():
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _replacing(given: Path) -> Iterator[BinaryIO]:
    """Write a new file beside the old one, and then rename it."""
    target = Path(os.path.realpath(given))
    target.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileNotFoundError):
        os.close(os.open(given, os.O_WRONLY))  # A rename would ignore the file's permissions.
    partial = target.with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.partial")
    try:
        if not _create_like(partial, target):
            yield from _overwriting(target)
            return
        with partial.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(target)
    finally:
        if partial.exists():
            partial.unlink()


def _create_like(partial: Path, target: Path) -> bool:
    """Create `partial`, and return whether it could be given the owner and mode of `target`."""
    if not target.exists():
        partial.touch(exist_ok=False)
        return True
    old = target.stat()
    try:
        partial.touch(0o600, exist_ok=False)
        new = partial.stat()
        if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
            shutil.chown(partial, old.st_uid, old.st_gid)
        shutil.copystat(target, partial)  # This copies access control lists too, where it can.
    except OSError:  # The folder is read-only, or the file is another user's.
        return False
    return True


def _overwriting(target: Path) -> Iterator[BinaryIO]:
    """Keep the bytes aside until all are there, and then copy them into the old file."""
    import tempfile  # It is slow to import, and seldom needed.

    with tempfile.TemporaryFile() as aside:
        yield aside
        size, old_size = aside.seek(0, os.SEEK_END), target.stat().st_size
        # The file grows first, so that a full disk shows before any old byte has changed.
        try:
            with target.open("ab") as stream:
                aside.seek(old_size)
                shutil.copyfileobj(aside, stream)
                stream.flush()
                os.fsync(stream.fileno())
        except BaseException:
            os.truncate(target, old_size)
            raise
        with os.fdopen(os.open(target, os.O_WRONLY | getattr(os, "O_BINARY", 0)), "wb") as stream:
            aside.seek(0)
            shutil.copyfileobj(aside, stream)
            stream.truncate(size)
