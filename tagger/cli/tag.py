"""`tagger tag`: tag files or standard input."""

import gzip
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, TextIO, cast

import click

import tagger
from tagger.cli.options import (
    MAX_JOBS,
    beam_option,
    encoding_option,
    language_option,
    lexicon_option,
    model_option,
    restricted,
    tagset_option,
)
from tagger.errors import InputError
from tagger.files import write_atomically
from tagger.progress import progress

if TYPE_CHECKING:
    from tagger.cli.pipeline import Pipeline
    from tagger.formats.inputs.passages import Source
    from tagger.formats.outputs.output import Output, Stream, Written

    Outputs = Iterable[tuple[Source, Iterator[Written]]]

MAX_NBEST = 1000
COLUMNS = ("form", "tag", "lemma", "upos", "xpos", "feats")
_LONG_WORK = 1 << 24  # bytes of input; less is done before a progress bar could be imported
_PATH = click.Path(readable=False)


def _names(context: click.Context, option: click.Parameter, value: str | None) -> list[str]:
    names = list(dict.fromkeys((value or "").lower().replace(",", " ").split()))
    if option.name == "columns" and (unknown := [name for name in names if name not in COLUMNS]):
        raise click.BadParameter(f"{unknown[0]!r} is no column. Choose from {','.join(COLUMNS)}.")
    return names


@click.command(
    epilog="""\b
Examples:
  echo "Book that flight." | tagger tag
  tagger tag novel.txt --format tsv --columns form,tag,lemma -o novel.tsv
  tagger tag lettres/ --language fr --format conllu --output-dir tagged/ --jobs 4
  tagger tag reviews.csv --field text -o words.csv
  tagger tag play.xml -o play.vrt
"""
)
@click.argument("files", nargs=-1, metavar="[FILE]...", type=_PATH)
@model_option
@language_option
@click.option(
    "-o",
    "--output",
    default="-",
    metavar="OUT",
    type=_PATH,
    help="Write this file, once all is done. A .gz name compresses it.",
)
@click.option("--output-dir", metavar="DIR", type=_PATH, help="Write a file there for each input.")
@click.option(
    "--input",
    "layout",
    type=click.Choice(["text", "lines", "tokens", "vertical", "conllu", "xml", "csv", "jsonl"]),
    help="Running text, a sentence per line, the same split by spaces, a token per line, or the "
    "format of that name.  [default: by the extension, or text]",
)
@click.option("--field", metavar="NAME", help="The column or key that holds each record's text.")
@click.option(
    "--blocks", metavar="NAMES", callback=_names, help="XML: more elements that end sentences."
)
@click.option("--inline", metavar="NAMES", callback=_names, help="XML: more elements that do not.")
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["slash", "tsv", "conllu", "jsonl", "vrt", "csv"]),
    help="[default: by the extension of -o; or slash for plain text, tsv for vertical, vrt for "
    "xml, and otherwise that of the input]",
)
@click.option(
    "--columns", metavar="NAMES", callback=_names, help=f"What to write, of {','.join(COLUMNS)}."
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
@click.option(
    "--review",
    type=click.IntRange(min=1),
    metavar="N",
    help="In place of the tagged text, list the N words whose tags are least sure.",
)
@beam_option
@lexicon_option
@click.option(
    "--abbreviations", metavar="FILE", type=_PATH, help="More words that keep their full stop."
)
def tag(
    files: tuple[str, ...],
    output: str,
    output_dir: str | None,
    layout: str | None,
    jobs: int,
    review: int | None,
    **options: Any,
) -> None:
    """Tag text files, .gz files, folders or standard input (no FILE, or -)."""
    from tagger.formats.inputs.paths import input_files, mirrored  # NumPy would slow --help
    from tagger.formats.outputs.output import Stream, choose_formats

    files = files or ("-",)
    if (output != "-") + (output_dir is not None) + (review is not None) > 1:
        raise click.UsageError("Choose one of -o, --output-dir and --review.")
    if output_dir is not None and "-" in files:
        raise click.UsageError("--output-dir needs files or folders. For standard input, use -o.")
    paths = [path for file in files for path in input_files(file, layout == "conllu")]
    sources = _sources(paths, layout, options, are_apart=output_dir is not None)
    named = [options[name] for name in ("model_path", "lexicon", "abbreviations")]
    _protect(output, [*map(str, paths), *filter(None, named)])
    layouts, shared = [source.layout for source in sources], output if output_dir is None else None
    formats = choose_formats(options["output_format"], layouts, shared, bool(options["nbest"]))
    pipeline = _pipeline(formats, options)
    if review:
        _review(pipeline, sources, review, as_json=options["output_format"] == "jsonl")
        return

    notice = _language_notice(options["model_path"], options["language"])
    is_long = sum(map(os.path.getsize, filter(os.path.isfile, paths))) > _LONG_WORK
    if output_dir is None:
        with closing(pipeline.run(sources, jobs, notice)) as results:
            _write(results, Stream(pipeline.outputs[layouts[0]], sources), output, is_long)
        return
    extensions = {source.path: pipeline.outputs[source.layout].extension for source in sources}
    targets = mirrored(files, extensions, Path(output_dir))
    sources = [source for source in sources if source.path in targets]
    with closing(pipeline.run(sources, jobs, notice)) as results:
        watched = progress(results, "Tagging", "file") if is_long else results
        _write_each(watched, pipeline.outputs, targets, Path(output_dir))


def _sources(
    paths: list[Path], layout: str | None, options: Mapping[str, Any], are_apart: bool
) -> list["Source"]:
    """Where each input has its own output, `--field` is only for those that are records."""
    from tagger.formats.inputs.passages import RECORDS, Source, layout_of

    reading = {name: options[name] for name in ("encoding", "field", "blocks", "inline")}
    sources = [
        Source(
            path, layout or layout_of(path, bool(options["field"]), options["encoding"]), **reading
        )
        for path in paths
    ]
    if are_apart and any(source.layout in RECORDS for source in sources):
        return [one if one.layout in RECORDS else one._replace(field=None) for one in sources]
    return sources


def _pipeline(formats: Mapping[str, str], options: Mapping[str, Any]) -> "Pipeline":
    from tagger.cli.pipeline import Pipeline
    from tagger.formats.corpora.lexicon import read_abbreviations
    from tagger.formats.outputs.output import Output

    tagset, encoding = options["tagset"], options["encoding"]
    model = tagger.load(options["model_path"], language=options["language"])
    model = restricted(model, options["lexicon"], tagset, encoding)
    if options["abbreviations"]:
        model = model.with_abbreviations(read_abbreviations(options["abbreviations"], encoding))
    outputs = {
        layout: Output.choose(name, options["columns"], model.columns, tagset)
        for layout, name in formats.items()
    }
    decoding = {name: options[name] for name in ("beam", "probabilities", "nbest")}
    return Pipeline(model, outputs, tagset, **decoding)


def _language_notice(model_path: str | None, language: str | None) -> Callable[[str], None]:
    """What says, once, that the English model is being given another language."""
    is_due = language is None and model_path in (None, "bundled")

    def notice(text: str) -> None:
        nonlocal is_due
        if is_due:
            from tagger.languages import english

            if english.is_plainly_not_english(text):
                click.echo(english.NOT_ENGLISH, err=True)
                is_due = False

    return notice


def _review(pipeline: "Pipeline", sources: list["Source"], top: int, as_json: bool) -> None:
    from tagger.cli.suspects import echo_suspects
    from tagger.evaluation.review import least_sure

    documents = pipeline._replace(probabilities=True).documents(sources)
    echo_suspects(least_sure(documents, top), as_json)


def _write(results: "Outputs", stream: "Stream", name: str, is_long: bool = False) -> None:
    parts = (part for source, written in results for part in stream.add(source, written))
    with _open_output(name) as file:
        for part in progress(parts, "Tagging", "batch") if is_long and not file.isatty() else parts:
            file.write(part)
            file.flush()


def _write_each(
    results: "Outputs", outputs: Mapping[str, "Output"], targets: dict[Path, Path], folder: Path
) -> None:
    """Report each input that fails, and finish the others."""
    from tagger.formats.outputs.output import Stream, stream_names

    relative = [target.relative_to(folder) for target in targets.values()]
    names = dict(zip(targets, stream_names(relative), strict=True))
    failures = 0
    for source, written in results:
        target = targets[source.path]
        stream = Stream(outputs[source.layout], [source], names[source.path])
        try:
            _protect(str(target))
            _write([(source, written)], stream, str(target))
        except (InputError, OSError) as error:
            reason = f"{target}: {error.strerror}." if isinstance(error, OSError) else error
            old = f" The earlier {target} is unchanged." if _status(str(target), None) else ""
            click.echo(f"Error: {reason}{old}", err=True)
            failures += 1
    if failures:
        raise InputError(f"{failures:,} of {len(targets):,} files were not tagged.")


def _protect(output: str, inputs: Iterable[str] = ()) -> None:
    """Refuse to write to a file that is also being read, under whatever name, or to a model."""
    from tagger.storage.container import is_model

    status = _status(output, sys.stdout)
    for name in inputs if status else ():
        if status and (other := _status(name, sys.stdin)) and os.path.samestat(status, other):
            shown = "standard input" if name == "-" else name
            raise InputError(f"{shown} is both an input and the output. Write to another file.")
    if status and output != "-" and is_model(output):
        raise InputError(f"{output} is a model, so it was left alone. To tag with it, use -m.")


def _status(name: str, standard: TextIO | None) -> os.stat_result | None:
    """That of a regular file."""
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
        # With no name or time in the header, the same output gives the same bytes.
        with gzip.GzipFile("", "wb", compresslevel=3, fileobj=stream, mtime=0) as packed:
            yield cast("BinaryIO", packed)
