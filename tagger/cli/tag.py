"""`tagger tag`: tag files or standard input."""

import sys
from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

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
from tagger.cli.tables import visible
from tagger.formats.inputs import INPUTS
from tagger.formats.outputs import COLUMNS, OUTPUTS
from tagger.progress import is_watched

if TYPE_CHECKING:
    from tagger.cli.pipeline import Pipeline
    from tagger.formats.inputs.passages import Source

MAX_NBEST = 1000
_PATH = click.Path(readable=False)


def _names(context: click.Context, option: click.Parameter, value: str | None) -> list[str]:
    names = list(dict.fromkeys((value or "").lower().replace(",", " ").split()))
    if option.name == "columns" and (unknown := [name for name in names if name not in COLUMNS]):
        raise click.BadParameter(f"{unknown[0]!r} is no column. Choose from {','.join(COLUMNS)}.")
    return names


def _field_names(
    context: click.Context, option: click.Parameter, value: str | None
) -> list[str] | None:
    return None if value is None else [name.strip() for name in value.split(",") if name.strip()]


@click.command(
    epilog="""\b
Examples:
  echo "Book that flight." | tagger tag
  tagger tag novel.txt --format tsv --columns form,tag,lemma -o novel.tsv
  tagger tag lettres/ --language fr --format conllu --output-dir tagged/ --jobs 4
  tagger tag reviews.csv --field text -o words.csv
  tagger tag corrected.conllu --keep -o completed.conllu
  tagger tag play.xml -o play.vrt
"""
)
@click.argument("files", nargs=-1, metavar="[FILE]...", type=_PATH)
@model_option
@language_option
@click.option(
    "--method",
    type=click.Choice(["crf", "hmm", "neural"]),
    help="Which model of --language to use. neural is the most accurate, and much the slowest.  "
    "[default: crf]",
)
@click.option(
    "--device",
    type=click.Choice(["cpu", "cuda", "mps"]),
    help="Where a neural model runs.  [default: the best that is present]",
)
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
    "given_format",
    type=click.Choice(list(INPUTS)),
    help="Running text, a sentence per line, the same split by spaces, a token per line, or the "
    "format of that name.  [default: by the extension, or text]",
)
@click.option("--field", metavar="NAME", help="The column or key that holds each record's text.")
@click.option(
    "--other-fields",
    metavar="NAMES",
    callback=_field_names,
    help="The other fields of each record to write, between commas, or '' for none.  "
    "[default: all]",
)
@click.option(
    "--blocks", metavar="NAMES", callback=_names, help="XML: more elements that end sentences."
)
@click.option("--inline", metavar="NAMES", callback=_names, help="XML: more elements that do not.")
@click.option("--skip", metavar="NAMES", callback=_names, help="XML: more elements not to tag.")
@click.option(
    "--format",
    "output_format",
    type=click.Choice(list(OUTPUTS)),
    help="[default: by the extension of -o; or slash for plain text, tsv for vertical, vrt for "
    "xml, and otherwise that of the input]",
)
@click.option(
    "--columns", metavar="NAMES", callback=_names, help=f"What to write, of {','.join(COLUMNS)}."
)
@click.option(
    "--no-formula-guard",
    is_flag=True,
    help="CSV: put no apostrophe before a cell that a spreadsheet would run as a formula. Use it "
    "for pandas and R.",
)
@click.option(
    "--keep",
    is_flag=True,
    help="Keep the tags, lemmas and FEATS that the input has, and choose the rest to fit them. "
    "The input is CoNLL-U, vertical text, or our own CSV or JSON Lines.",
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
    help="List the N words whose tags are least sure, as JSON with --format jsonl. With conllu or "
    "csv, write the N sentences that are most worth correcting, and mark their doubtful words.",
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
    jobs: int,
    review: int | None,
    **options: Any,
) -> None:
    """Tag text files, .gz files, folders or standard input (no FILE, or -)."""
    from tagger.cli import destinations  # These import NumPy, which would slow --help.
    from tagger.formats.inputs.paths import input_files, mirrored

    files = files or ("-",)
    if output_dir is not None and (output != "-" or review):
        raise click.UsageError("--output-dir does not go with -o or --review. Choose one.")
    if output_dir is not None and "-" in files:
        raise click.UsageError("--output-dir needs files or folders. For standard input, use -o.")
    only_conllu = options["given_format"] == "conllu"
    paths = [path for file in files for path in input_files(file, only_conllu, _notify)]
    named = [options[name] for name in ("model_path", "lexicon", "abbreviations")]
    destinations.protect(output, [*map(str, paths), *filter(None, named)])
    sources = _sources(paths, options, output if output_dir is None else None)
    pipeline = _pipeline(options, output)
    if pipeline.model.method == "neural":  # It uses every core itself, and is slow for each word.
        jobs = 1
        sources = [source._replace(shrink=max(source.shrink, 4)) for source in sources]
    if review:
        _review(pipeline, sources, review, options["output_format"], output)
        return

    to_terminal = output == "-" and output_dir is None and sys.stdout.isatty()
    pipeline = pipeline._replace(
        shows_progress=is_watched() and not to_terminal and "-" not in files
    )
    notice = _language_notice(pipeline.model, options)
    if output_dir is None:
        with closing(pipeline.run(sources, jobs, notice)) as results:
            destinations.write_together(results, pipeline.output.stream(sources), output)
        return
    extensions = {source.path: OUTPUTS[source.output_format].suffixes[0] for source in sources}
    targets = mirrored(files, extensions, Path(output_dir))
    sources = [source for source in sources if source.path in targets]
    with closing(pipeline.run(sources, jobs, notice)) as results:
        destinations.write_apart(results, pipeline.output, targets, Path(output_dir))


def _sources(paths: list[Path], options: Mapping[str, Any], output: str | None) -> list["Source"]:
    """Describe each input. `output` is the file that they all share, if they share one."""
    from tagger.formats.inputs.passages import Source
    from tagger.formats.outputs.output import choose_formats

    # Each option that is named like a field of Source is handed to the readers.
    reading = {name: options[name] for name in Source._fields if name in options}
    sources = [
        Source(path, shrink=options["nbest"] or 1, notify=_notify, **reading) for path in paths
    ]
    if output is None and any(source.has_records for source in sources):
        # Where each input has its own output, --field is only for those that have records.
        sources = [one if one.has_records else one._replace(field=None) for one in sources]
    inputs = {source.format for source in sources}
    if options["keep"] and (options["field"] or inputs <= {"text", "lines", "tokens"}):
        _notify("--keep finds no values in plain text. If it has columns, add --input vertical.")
    formats = choose_formats(options["output_format"], inputs, output, bool(options["nbest"]))
    sources = [source._replace(output_format=formats[source.format]) for source in sources]
    if formats.get("jsonl") != "csv" or not options["field"] or options["other_fields"] is not None:
        return sources
    from tagger.formats.inputs.jsonl import all_keys

    groups = [sources] if output else [[source] for source in sources]
    keys = [all_keys(one for one in group if one.format == "jsonl") for group in groups]
    pairs = zip(groups, keys, strict=True)
    return [one._replace(known_keys=known) for group, known in pairs for one in group]


def _notify(message: str) -> None:
    click.echo(visible(message), err=True)


def _pipeline(options: Mapping[str, Any], output_name: str) -> "Pipeline":
    from tagger.cli.pipeline import Pipeline
    from tagger.formats.cells import Dialect
    from tagger.formats.outputs.output import Output, format_named_by

    tagset, encoding = options["tagset"], options["encoding"]
    choice = {name: options[name] for name in ("language", "method", "device")}
    model = tagger.load(options["model_path"], **choice)
    if options["device"]:
        model = model.with_device(options["device"])
    model = restricted(model, options["lexicon"], tagset, encoding)
    if options["abbreviations"]:
        from tagger.formats.corpora.lexicon import read_abbreviations

        model = model.with_abbreviations(read_abbreviations(options["abbreviations"], encoding))
    has_tabs = format_named_by(output_name, options["output_format"]) == "tsv"
    dialect = Dialect("\t" if has_tabs else ",", not options["no_formula_guard"])
    output = Output(model.columns, options["columns"], tagset, dialect)
    output.check()
    return Pipeline(model, output, options["beam"], options["probabilities"], options["nbest"])


def _language_notice(model: "tagger.Tagger", options: Mapping[str, Any]) -> Callable[[str], None]:
    """Return a function that looks at the start of a text, and says once if it is foreign."""
    is_due = True

    def notice(text: str) -> None:
        nonlocal is_due
        if not is_due:
            return
        if options["language"] is None and options["model_path"] in (None, "bundled"):
            from tagger.languages import english

            message = english.NOT_ENGLISH if english.is_plainly_not_english(text) else None
        else:
            from tagger.languages.scripts import script_notice

            message = script_notice(model, text)
        if message:
            _notify(message)
            is_due = False

    return notice


def _review(
    pipeline: "Pipeline", sources: list["Source"], count: int, asked: str | None, output: str
) -> None:
    """Write the sentences that are most worth correcting, or list the least sure words."""
    from tagger.cli.destinations import write_together
    from tagger.formats.outputs.output import format_named_by

    pipeline = pipeline._replace(probabilities=True)
    output_format = asked or format_named_by(output, None)
    if output_format in ("conllu", "csv"):
        source, parts = pipeline.review(sources, count, output_format)
        write_together([(source, parts)], pipeline.output.stream([source]), output)
        return
    if output != "-":
        raise click.UsageError("--review writes a file only as conllu or csv. Add --format csv.")
    from tagger.cli.suspects import echo_suspects
    from tagger.evaluation.suspects.review import least_sure

    echo_suspects(least_sure(pipeline.documents(sources), count), as_json=asked == "jsonl")
