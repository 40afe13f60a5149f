"""Writing the output of `tagger tag` to standard output, to a file, or to a folder.

A *part* is what a format's writer made of one passage, and a `Stream` joins parts into one file.
"""

import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, TextIO, cast

import click

from tagger.errors import InputError
from tagger.files import write_atomically
from tagger.formats.inputs.passages import Source
from tagger.formats.inputs.records import distinct
from tagger.formats.outputs.output import Output
from tagger.formats.outputs.writing import Stream
from tagger.storage.container import is_model

Results = Iterable[tuple[Source, Iterator[Any]]]
"""Each input, with the parts of its output."""


def write_together(results: Results, stream: Stream, name: str) -> None:
    """Write the output of all the inputs to one file, or to standard output if `name` is `-`."""
    _write(results, stream, name)
    if name != "-":
        _echo_notices({Path(name): stream})


def write_apart(
    results: Results, output: Output, targets: Mapping[Path, Path], folder: Path
) -> None:
    """Write each input's output to its target. Report each that fails, and finish the others."""
    # A stream's name becomes part of its IDs, so it must be unique and hold no space.
    stems = (str(target.relative_to(folder).with_suffix("")) for target in targets.values())
    names = dict(zip(targets, distinct(re.sub(r"[\s/\\]", "_", s) for s in stems), strict=True))
    written = {}
    for source, parts in results:
        target = targets[source.path]
        try:
            stream = output.stream([source], names[source.path])
            protect(str(target))
            _write([(source, parts)], stream, str(target))
            written[target] = stream
        except (InputError, OSError) as error:
            reason = f"{target}: {error.strerror}." if isinstance(error, OSError) else error
            old = f" The earlier {target} is unchanged." if _status(str(target), None) else ""
            click.echo(f"Error: {reason}{old}", err=True)
    _echo_notices(written)
    if failures := len(targets) - len(written):
        raise InputError(f"{failures:,} of {len(targets):,} files were not tagged.")


def protect(output: str, inputs: Iterable[str] = ()) -> None:
    """Refuse to write to a model, or to a file that is also being read under any name."""
    if not (status := _status(output, sys.stdout)):
        return
    for name in inputs:
        if (other := _status(name, sys.stdin)) and os.path.samestat(status, other):
            shown = "standard input" if name == "-" else name
            raise InputError(f"{shown} is both an input and the output. Write to another file.")
    if output != "-" and is_model(output):
        raise InputError(f"{output} is a model, so it was left alone. To tag with it, use -m.")


def _write(results: Results, stream: Stream, name: str) -> None:
    chunks = (chunk for source, parts in results for chunk in stream.add(source, parts))
    with _open_output(name) as file:
        for chunk in chunks:
            file.write(chunk)
            file.flush()


def _echo_notices(written: Mapping[Path, Stream]) -> None:
    by_kind: dict[type[Stream], dict[Path, Stream]] = {}
    for path, stream in written.items():
        by_kind.setdefault(type(stream), {})[path] = stream
    for kind, streams in by_kind.items():
        if notice := kind.notice(streams):
            click.echo(notice, err=True)


def _status(name: str, standard: TextIO | None) -> os.stat_result | None:
    """Return a regular file's status, or else None. The name `-` means the stream `standard`."""
    with suppress(OSError):
        status = os.fstat(standard.fileno()) if name == "-" and standard else Path(name).stat()
        if stat.S_ISREG(status.st_mode):
            return status
    return None


@contextmanager
def _open_output(name: str) -> Iterator[BinaryIO]:
    if name == "-":
        yield sys.stdout.buffer
        return
    with write_atomically(name) as stream:
        if not name.lower().endswith(".gz"):
            yield stream
            return
        import gzip

        # With no name or time in the header, the same output gives the same bytes.
        with gzip.GzipFile("", "wb", compresslevel=3, fileobj=stream, mtime=0) as packed:
            yield cast("BinaryIO", packed)
