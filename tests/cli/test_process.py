"""`tagger tag` as a process: pipes, signals, locales and full disks."""

import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import tagger

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and devices")

PATIENCE = 60  # seconds before a process that hangs is killed, which fails its test
PARAGRAPH = b"Time flies. Book that flight.\n\n"


@pytest.fixture
def start(sample_model_file):
    started = []
    # A background job ignores Ctrl-C, and its children would inherit that.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)

    def start(*arguments, python=(), environment=(), **options):
        command = [sys.executable, *python, "-m", "tagger", "tag", "-m", sample_model_file]
        process = subprocess.Popen(
            [*command, *arguments],
            cwd=Path(tagger.__file__).parents[1],
            env=os.environ | dict(environment),
            start_new_session=True,
            **dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE) | options,
        )
        watchdog = threading.Timer(PATIENCE, os.killpg, [process.pid, signal.SIGKILL])
        watchdog.start()
        started.append((process, watchdog))
        return process

    yield start
    signal.signal(signal.SIGINT, inherited)
    for process, watchdog in started:
        watchdog.cancel()
        process.kill()
        process.wait()


def ask(process, text):
    process.stdin.write(text)
    process.stdin.flush()
    return process.stdout.readline()


@pytest.mark.parametrize(
    ("layout", "question", "jobs"),
    [
        ("text", b"Time flies.\n\n", "1"),
        ("lines", b"Time flies.\n", "2"),
        ("tokens", b"Time flies .\n", "1"),
        ("vertical", b"Time\nflies\n.\n\n", "1"),
    ],
)
def test_a_co_process_answers_at_once_and_ctrl_c_is_quiet(start, layout, question, jobs):
    process = start("--input", layout, "--format", "slash", "--jobs", jobs)
    assert ask(process, question) == ask(process, question) == b"Time/NN flies/VBZ ./.\n"
    os.killpg(process.pid, signal.SIGINT)
    assert (process.wait(), process.stderr.read()) == (130, b"")


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_closed_pipe_is_quiet(start, tmp_path, jobs):
    (tmp_path / "in").write_bytes(PARAGRAPH * 40_000)
    process = start(tmp_path / "in", "--jobs", jobs)
    process.stdout.readline()
    process.stdout.close()
    assert (process.wait(), process.stderr.read()) == (141, b"")


def test_jobs_do_not_change_the_output(start, samples, tmp_path):
    (tmp_path / "in").write_bytes((samples / "sample.txt").read_bytes() * 1500)
    one, three = (
        start(tmp_path / "in", "--format", "conllu", "--jobs", jobs).communicate()[0]
        for jobs in "13"
    )
    assert one == three and b"# sent_id = 10000\n" in one


def test_workers_end_with_a_killed_parent(start):
    process = start("--jobs", "2")
    assert ask(process, PARAGRAPH)
    process.kill()
    # The pipe ends only when no worker holds it; the watchdog's kill would come too late.
    reader = threading.Thread(target=process.stderr.read)
    reader.start()
    reader.join(PATIENCE / 2)
    assert not reader.is_alive()


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_a_kill_leaves_the_old_output_whole(start, tmp_path, stop):
    (tmp_path / "out").write_text("old")
    process = start("-o", tmp_path / "out")
    process.stdin.write(PARAGRAPH * 20_000)  # more than a pipe holds, so writing has begun
    process.send_signal(stop)
    assert process.wait() != 0
    assert (tmp_path / "out").read_text() == "old"
    assert stop == signal.SIGKILL or [path.name for path in tmp_path.iterdir()] == ["out"]


def test_a_full_disk_leaves_the_old_output_whole(start, tmp_path):
    import resource

    (tmp_path / "out").write_text("old")
    process = start(
        *("-o", tmp_path / "out"),
        python=["-B"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )
    error = process.communicate(PARAGRAPH * 500)[1].decode()
    assert (process.returncode, error) == (1, f"Error: {tmp_path / 'out'}: File too large.\n")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_redirection_cannot_destroy_or_endlessly_extend_an_input(start, tmp_path):
    path = tmp_path / "in"
    path.write_bytes(PARAGRAPH)
    with path.open("rb") as source, path.open("ab") as target:
        assert start("-o", path, stdin=source).wait() == start(path, stdout=target).wait() == 1
    assert path.read_bytes() == PARAGRAPH


def test_an_ascii_locale_changes_nothing_and_few_libraries_are_imported(start, tmp_path):
    (tmp_path / "é.txt").write_bytes("“Café”".encode())
    process = start(
        *(tmp_path / "é.txt", "--format", "jsonl"),
        python=["-X", "importtime"],
        environment={"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
    )
    output, imports = map(bytes.decode, process.communicate())
    assert '/é.txt"' in output and '"text":"Café"' in output
    imported = {line.rpartition(" ")[2] for line in imports.splitlines()}
    assert "numpy" in imported
    assert not imported & {"nltk", "sklearn", "scipy", "matplotlib", "jinja2", "tqdm"}


def test_closed_standard_input_is_one_line(start):
    process = start(stdin=None, preexec_fn=lambda: os.close(0))
    error = process.communicate()[1].decode()
    assert error == "Error: standard input is closed. Name a file, or pipe text in.\n"
