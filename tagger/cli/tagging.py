"""What `tagger tag` does once its options have been parsed."""

import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import Any

import click

import tagger
from tagger.cli.destinations import protect, write_apart, write_together
from tagger.cli.options import restricted
from tagger.cli.pipeline import FileTagger
from tagger.cli.tables import visible
from tagger.formats.cells import Dialect
from tagger.formats.inputs.passages import Source
from tagger.formats.inputs.paths import input_files, mirrored
from tagger.formats.outputs import OUTPUTS
from tagger.formats.outputs.output import Output, choose_formats, format_named_by
from tagger.formats.streams import suffix_of
from tagger.progress import is_watched

TagOptions = Mapping[str, Any]

# The language is checked in the first _SAMPLED files, and then in one file of every _SAMPLED.
_SAMPLED = 20


def run(files: Sequence[str], output: str, output_dir: str | None, options: TagOptions) -> None:
    """Tag the files, and write to `output` or into `output_dir`."""
    only_conllu = options["given_format"] == "conllu"
    paths = [path for file in files for path in input_files(file, only_conllu, _notify)]
    named = [options[name] for name in ("model_path", "lexicon", "abbreviations")]
    protect(output, [*map(str, paths), *filter(None, named)])
    sources = _sources(paths, options, output if output_dir is None else None)
    to_terminal = output == "-" and output_dir is None and sys.stdout.isatty()
    file_tagger = _file_tagger(options, output, not to_terminal and "-" not in files)
    jobs = options["jobs"]
    if file_tagger.model.method == "neural":
        # It uses every core itself, and is slow for each word, so it reads smaller chunks.
        jobs, sources = 1, [source._replace(shrink=max(source.shrink, 8)) for source in sources]
    if options["review"]:
        _review(file_tagger, sources, options["review"], options["output_format"], output)
        return

    notice = _language_notice(file_tagger.model, options)
    if output_dir is None:
        with closing(file_tagger.run(sources, jobs, notice)) as results:
            write_together(results, file_tagger.output.stream(sources), output)
        return
    extensions = {source.path: OUTPUTS[source.output_format].suffixes[0] for source in sources}
    targets = mirrored(files, extensions, Path(output_dir))
    sources = [source for source in sources if source.path in targets]
    with closing(file_tagger.run(sources, jobs, notice)) as results:
        write_apart(results, file_tagger.output, targets, Path(output_dir))


def _sources(paths: list[Path], options: TagOptions, output: str | None) -> list[Source]:
    """Describe each input. `output` is the file that they all share, if they share one."""
    # Each option that is named like a field of Source is handed to the readers.
    reading = {name: options[name] for name in Source._fields if name in options}
    # `shrink` divides the size of the chunks that are read, since n-best lists need more memory.
    reading |= {"shrink": options["nbest"] or 1, "notify": _notify}
    sources = [Source(path, **reading) for path in paths]
    if options["keep"] and not (options["given_format"] or options["field"]):
        sources = list(map(_as_tagged_file, sources))
    if output is None and any(source.has_records for source in sources):
        # Where each input has its own output, --field is only for tables and JSON Lines.
        sources = [one if one.has_records else one._replace(field=None) for one in sources]
    inputs = {source.format for source in sources}
    if options["keep"] and (options["field"] or inputs <= {"text", "lines", "tokens"}):
        _notify("--keep finds no values in plain text. If it has columns, add --input vertical.")
    formats = choose_formats(options["output_format"], inputs, output, bool(options["nbest"]))
    sources = [source._replace(output_format=formats[source.format]) for source in sources]
    if formats.get("jsonl") == "csv" and options["field"] and options["other_fields"] is None:
        from tagger.formats.inputs.jsonl import with_known_keys

        return with_known_keys(sources, share_a_table=output is not None)
    return sources


def _as_tagged_file(source: Source) -> Source:
    """For `--keep`, read a `.tsv` file, or text that has a row for each word, as columns."""
    from tagger.formats.inputs.table import has_a_row_for_each_word

    if source.format != "text":
        return source
    if has_a_row_for_each_word(source):
        return source._replace(given_format="csv")
    return source._replace(given_format="vertical") if suffix_of(source.path) == ".tsv" else source


def _file_tagger(options: TagOptions, output_name: str, may_show_progress: bool) -> FileTagger:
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
    decoding = {name: options[name] for name in ("beam", "probabilities", "nbest")}
    return FileTagger(model, output, shows_progress=may_show_progress and is_watched(), **decoding)


def _notify(message: str) -> None:
    click.echo(visible(message), err=True)


def _language_notice(model: "tagger.Tagger", options: TagOptions) -> Callable[[str], None]:
    """Return a function that looks at the start of a text, and says once if it is foreign."""
    is_due, texts = True, count()

    def notice(text: str) -> None:
        nonlocal is_due
        number = next(texts)
        if not is_due or (number > _SAMPLED and number % _SAMPLED):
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
    file_tagger: FileTagger, sources: list[Source], size: int, asked: str | None, output: str
) -> None:
    """Write the sentences that are most worth correcting, or list the least sure words."""
    file_tagger = file_tagger._replace(probabilities=True)
    output_format = asked or format_named_by(output, None)
    if output_format == "tsv" and not asked:  # The name of the file asks for a table with tabs.
        output_format = "csv"
    if output_format in ("conllu", "csv"):
        source, parts = file_tagger.review(sources, size, output_format)
        write_together([(source, parts)], file_tagger.output.stream([source]), output)
        return
    if output != "-":
        raise click.UsageError("--review writes a file only as conllu or csv. Add --format csv.")
    from tagger.cli.suspects import echo_suspects
    from tagger.evaluation.suspects.review import least_sure

    echo_suspects(least_sure(file_tagger.documents(sources), size), as_json=asked == "jsonl")
