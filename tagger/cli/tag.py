"""`tagger tag`: tag files or standard input."""

import gzip
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO, cast

import click

import tagger
from tagger.cli.options import (
    beam_option,
    encoding_option,
    lexicon_option,
    model_option,
    restricted,
    tagset_option,
)
from tagger.errors import InputError
from tagger.files import write_atomically
from tagger.progress import progress

MAX_JOBS = 256
MAX_NBEST = 1000
_DEFAULT_FORMATS = {"vertical": "tsv", "conllu": "conllu"}
_LONG_WORK = 1 << 24  # bytes of input; less is done before a progress bar could be imported


@click.command(
    epilog="""\b
Examples:
  echo "Book that flight." | tagger tag
  tagger tag novel.txt --format tsv -o novel.tsv
  tagger tag letters/ --format jsonl --probabilities --jobs 4
  tagger tag parsed.conllu -m french.tagger -o retagged.conllu
"""
)
@click.argument("files", nargs=-1, metavar="[FILE]...", type=click.Path(readable=False))
@model_option
@click.option(
    "-o",
    "--output",
    default="-",
    metavar="OUT",
    type=click.Path(readable=False),
    help="Write this file, once all is done. A .gz name compresses it.",
)
@click.option(
    "--input",
    "layout",
    type=click.Choice(["text", "lines", "tokens", "vertical", "conllu"]),
    help="Running text, a sentence per line, the same split by spaces, a token per line, or "
    "CoNLL-U.  [default: text; conllu for *.conllu]",
)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["slash", "tsv", "conllu", "jsonl"]),
    help="[default: slash; tsv for vertical input; conllu for conllu]",
)
@tagset_option
@encoding_option
@click.option(
    "--jobs",
    type=click.IntRange(1, MAX_JOBS),
    default=1,
    metavar="N",
    help="Tag in N processes. The output is the same.",
)
@click.option("--probabilities", is_flag=True, help="Add each tag's probability and alternatives.")
@click.option(
    "--nbest",
    type=click.IntRange(1, MAX_NBEST),
    metavar="K",
    help="Add the K best taggings of each sentence, with their log probabilities.",
)
@beam_option
@lexicon_option
def tag(
    files: tuple[str, ...],
    model_path: str | None,
    output: str,
    layout: str | None,
    output_format: str | None,
    tagset: str | None,
    encoding: str,
    jobs: int,
    probabilities: bool,
    nbest: int | None,
    beam: int | None,
    lexicon: str | None,
) -> None:
    """Tag text files, .gz files, folders or standard input (no FILE, or -)."""
    from tagger.cli.pipeline import Pipeline, Source  # NumPy would slow --help
    from tagger.formats.folders import input_files
    from tagger.formats.streams import suffix_of

    paths = [path for file in files or ["-"] for path in input_files(file, layout == "conllu")]
    sources = [
        Source(path, layout or ("conllu" if suffix_of(path) == ".conllu" else "text"))
        for path in paths
    ]
    if (target := _identity(output, sys.stdout)) and target == _identity("-", sys.stdout):
        output = "-"  # /dev/stdout must not replace a redirected file
    _protect([*paths, *(Path(name) for name in (model_path, lexicon) if name)], output)
    if not output_format:
        defaults = {_DEFAULT_FORMATS.get(source.layout, "slash") for source in sources}
        output_format = defaults.pop() if len(defaults) == 1 else "slash"

    model = restricted(tagger.load(model_path), lexicon, tagset, encoding)
    pipeline = Pipeline(model, output_format, tagset, beam, probabilities, nbest)
    is_long = sum(path.stat().st_size for path in paths if path.is_file()) > _LONG_WORK
    with _open_output(output) as stream, closing(pipeline.run(sources, encoding, jobs)) as parts:
        for part in (
            progress(parts, "Tagging", "batch") if is_long and not stream.isatty() else parts
        ):
            stream.write(part)
            stream.flush()


def _protect(inputs: list[Path], output: str) -> None:
    """Refuse to write to a file that is also being read, under whatever name, or to a model."""
    from tagger.storage.container import is_model

    target = _identity(output, sys.stdout)
    for path in inputs if target else ():
        if _identity(str(path), sys.stdin) == target:
            name = "standard input" if str(path) == "-" else path
            raise InputError(f"{name} is both an input and the output. Write to another file.")
    if target and output != "-" and is_model(output):
        raise InputError(f"{output} is a model, so it was left alone. To tag with it, use -m.")


def _identity(name: str, standard: TextIO) -> tuple[int, int] | None:
    """The device and inode of a regular file."""
    with suppress(OSError):
        status = os.fstat(standard.fileno()) if name == "-" else Path(name).resolve().stat()
        if stat.S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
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
        # With no name or time in the header, the same output gives the same bytes.
        with gzip.GzipFile("", "wb", compresslevel=3, fileobj=stream, mtime=0) as packed:
            yield cast("BinaryIO", packed)
