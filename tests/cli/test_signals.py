"""Every command stops cleanly, however impatiently it is asked to."""

import os
import signal
import subprocess
import sys
import time

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")

PATIENCE = 60  # seconds


def test_a_burst_of_ctrl_c_ends_busy_workers_quietly(sample_model_file, tmp_path):
    (tmp_path / "in").write_text("The old ferry leaves at noon, and we like it. " * 200_000)
    command = [sys.executable, "-m", "tagger", "tag", tmp_path / "in", "-m", sample_model_file]
    with subprocess.Popen(
        [*command, "--jobs", "2"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        # A background job ignores Ctrl-C, and its children would inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            process.stdout.readline()
            for _ in range(20):  # it is not waited for until afterwards, so its id stays its own
                os.killpg(process.pid, signal.SIGINT)
                time.sleep(0.002)
            assert (process.wait(PATIENCE), process.stderr.read()) == (130, b"")
        finally:
            process.kill()


def test_a_closed_standard_output_is_one_line():
    result = subprocess.run(
        [sys.executable, "-m", "tagger", "info"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: os.close(1),
    )
    assert (result.returncode, result.stderr) == (1, b"Error: Bad file descriptor.\n")


def test_the_limit_on_jobs_follows_the_platform():
    program = (
        "import sys, click, tagger; sys.platform = 'win32'; "
        "from tagger.cli.options import MAX_JOBS; print(MAX_JOBS)"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b"61"
