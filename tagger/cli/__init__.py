"""The command line: each command parses, calls the library and prints."""

import atexit
import gc
import io
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import FrameType
from typing import Any, cast

import click

from tagger import __version__
from tagger.cli.tables import visible
from tagger.errors import OptionError, TaggerError

# The command `name` is the function `name` in tagger/cli/name.py. It is imported only when it
# runs, so its summary stands here.
COMMANDS = {
    "tag": "Tag text files or standard input.",
    "train": "Train a model on tagged corpora.",
    "evaluate": "Score a model against a tagged corpus.",
    "crossval": "Cross-validate a training method on one corpus.",
    "suspects": "List the tags of a corpus that are most likely to be wrong.",
    "explain": "Show how the tags of one sentence were chosen.",
    "info": "Describe a model: method, corpora, licences and tags.",
    "languages": "List the languages that --language takes, or prepare one.",
}

# A shell reports these exit statuses for a program that SIGINT or SIGPIPE stops.
INTERRUPTED = 130
PIPE_CLOSED = 141
CLEANUP_SECONDS = 2  # For this long after a Ctrl-C, another one is ignored.


class Commands(click.Group):
    """Imports commands on demand, and turns their failures into one line and an exit status."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return cast("click.Command", getattr(import_module(f"tagger.cli.{cmd_name}"), cmd_name))

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        # No command multiplies large matrices, and idle BLAS threads spin for a while at start-up.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        # Imports make many objects and no garbage. The garbage collector would spend a tenth of a
        # short run on searching them, during the imports and again at exit.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
        _prepare_streams()
        try:
            with _cleaning_up_on_signals():
                super().invoke(ctx)
                sys.stdout.flush()
        except KeyboardInterrupt:
            _discard_output()
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:
            _discard_output()
            ctx.exit(PIPE_CLOSED)
        except OptionError as error:
            raise click.UsageError(_shown(error)) from error
        except TaggerError as error:
            raise click.ClickException(_shown(error)) from error
        except OSError as error:
            if error.filename is None:
                _discard_output()
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(_shown(f"{place}{error.strerror or error}.")) from error
        except MemoryError as error:
            raise click.ClickException("out of memory. Try a smaller input.") from error


def _shown(message: object) -> str:
    """Make control characters visible, since a message may quote a corpus or a file's name."""
    return "\n".join(map(visible, str(message).split("\n")))


def _prepare_streams() -> None:
    if sys.stdout is None:  # It was closed, which is an error only if something is written.
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    for stream, errors in ((sys.stdout, "surrogateescape"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=errors)


@contextmanager
def _cleaning_up_on_signals() -> Iterator[None]:
    """Turn Ctrl-C and `kill` into one exception, which ends workers and removes partial files."""
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    stopped_at: float | None = None

    def stop(number: int, frame: FrameType | None) -> None:
        nonlocal stopped_at
        if stopped_at is None:
            stopped_at = time.monotonic()
            raise KeyboardInterrupt if number == signal.SIGINT else SystemExit(128 + number)
        # A second exception would interrupt the clean-up, and leave the workers waiting for ever.
        if time.monotonic() - stopped_at > CLEANUP_SECONDS:
            os._exit(128 + number)

    for number, handler in handlers.items():
        if handler is not signal.SIG_IGN:  # A background job ignores Ctrl-C.
            signal.signal(number, stop)
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler if stopped_at is None else signal.SIG_IGN)


def _discard_output() -> None:
    """Keep Python from trying, and failing again, to flush standard output as it exits."""
    if sys.__stdout__ in (sys.stdout, None):  # A caller's own stream is left alone.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group(
    "tagger",
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="""\b
Examples:
  echo "Book that flight." | tagger tag
  tagger train treebank:train -o wsj.tagger
  tagger evaluate treebank:test -m wsj.tagger

\b
Shell completion (for zsh or fish, put its name in place of bash):
  eval "$(_TAGGER_COMPLETE=bash_source tagger)"
""",
)
@click.version_option(__version__, message="tagger %(version)s")
def main() -> None:
    """Tag text with parts of speech, and train and evaluate taggers."""
