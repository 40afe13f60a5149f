"""Running a command, and finding what it cost."""

import os
import subprocess
import sys
from pathlib import Path

from experiments.benchmarks.timing import Usage, wants_another_try

# A child inherits its parent's peak memory, so a small go-between starts it and reports.
_GO_BETWEEN = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
seconds = time.perf_counter() - start
unit = 1 if sys.platform == "darwin" else 1024
print(seconds, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * unit / 1e6)
"""


def python_once(*arguments: object, checkout: Path | None = None) -> Usage:
    """Run Python with these arguments, and with the package that is in `checkout` if given."""
    command = [sys.executable, "-S", "-c", _GO_BETWEEN, sys.executable, *map(str, arguments)]
    # An installed package has its bytecode, so the first try may write it for the others.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    result = subprocess.run(command, cwd=checkout, env=environment, capture_output=True, text=True)
    if result.returncode:
        raise RuntimeError(f"{command[4:]} failed:\n{result.stderr}")
    return Usage(*map(float, result.stdout.split()))


def python(*arguments: object, checkout: Path | None = None) -> Usage:
    """The quickest of a few tries."""
    tries: list[Usage] = []
    while wants_another_try([usage.seconds for usage in tries]):
        tries.append(python_once(*arguments, checkout=checkout))
    return min(tries)


def tagger(*arguments: object, checkout: Path | None = None) -> Usage:
    return python("-m", "tagger", *arguments, checkout=checkout)
