"""An output file behaves as it would with the shell's `>`, and is still never half written."""

import errno
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tagger.files import write_atomically

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX owners and devices")

NOBODY = 65534
needs_root = pytest.mark.skipif(os.name != "posix" or os.geteuid(), reason="needs a second user")


def write(path, fails=False):
    with write_atomically(path) as stream:
        stream.write(b"new")
        if fails:
            raise KeyboardInterrupt


@contextmanager
def ordinary_user():
    """Permissions do not bind root, so root's tests give up its rights for a moment."""
    user = os.geteuid()
    os.seteuid(user or NOBODY)
    try:
        yield
    finally:
        os.seteuid(user)


@pytest.fixture
def old():
    with tempfile.TemporaryDirectory() as folder:  # other users cannot enter `tmp_path`
        Path(folder).chmod(0o777)
        path = Path(folder, "out")
        path.write_text("the old text")
        path.chmod(0o666)
        yield path


def check_replaced_only_when_whole(path):
    names, before = set(path.parent.iterdir()), path.stat()
    with pytest.raises(KeyboardInterrupt):
        write(path, fails=True)
    assert path.read_text() == "the old text"
    write(path)
    after = path.stat()
    assert (path.read_text(), set(path.parent.iterdir())) == ("new", names)
    assert (after.st_mode, after.st_uid, after.st_gid) == (
        before.st_mode,
        before.st_uid,
        before.st_gid,
    )


def test_an_ordinary_file_is_replaced_in_one_step(old):
    old.chmod(0o640)
    os.utime(old, (0, 0))
    with old.open() as reader:
        check_replaced_only_when_whole(old)
        assert reader.read() == "the old text"
    assert old.stat().st_mtime > 0


def test_a_symbolic_link_sees_the_new_text_and_a_hard_link_the_old(old):
    hard, soft = old.with_name("hard"), old.with_name("soft")
    hard.hardlink_to(old)
    soft.symlink_to(old)
    check_replaced_only_when_whole(soft)
    assert soft.is_symlink() and hard.read_text() == "the old text"


def test_a_read_only_file_is_refused_before_the_work(old):
    old.chmod(0o444)
    with ordinary_user(), pytest.raises(PermissionError) as error:
        write(old, fails=True)
    assert (str(error.value.filename), old.read_text()) == (str(old), "the old text")


def test_a_read_only_folder_allows_its_files_and_no_new_one(old):
    old.parent.chmod(0o555)
    with ordinary_user():
        check_replaced_only_when_whole(old)
        with pytest.raises(PermissionError) as error:
            write(old.with_name("new"))
    assert error.value.filename == str(old.with_name("new"))


@pytest.mark.parametrize("folder_mode", [0o777, 0o555])
def test_a_disk_that_fills_at_the_last_step_leaves_the_old_file(old, monkeypatch, folder_mode):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    old.with_name("hard").hardlink_to(old)
    old.parent.chmod(folder_mode)
    monkeypatch.setattr(os, "fsync", full)
    with ordinary_user(), pytest.raises(OSError, match="No space"), write_atomically(old) as stream:
        stream.write(b"a text that is longer than the old one")
    assert old.read_text() == "the old text"


@needs_root
def test_another_users_file_keeps_its_owner(old):
    with ordinary_user():
        check_replaced_only_when_whole(old)


@needs_root
def test_root_does_not_take_a_users_file(old):
    os.chown(old, NOBODY, NOBODY)
    check_replaced_only_when_whole(old)


@pytest.mark.parametrize("name", ["/dev/stderr", "/dev/fd/2"])
def test_a_redirected_stream_is_added_to(old, name):
    program = f"""
from tagger.files import write_atomically
with write_atomically({name!r}) as stream:
    stream.write(b", the output")
raise SystemExit(", a message")"""
    with old.open("ab") as log:
        subprocess.run([sys.executable, "-c", program], stderr=log)
    assert old.read_text() == "the old text, the output, a message\n"
