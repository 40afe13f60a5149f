"""The options of `tagger tag`, which tags files or standard input."""

from typing import Any

import click

from tagger.cli.options import (
    MAX_JOBS,
    beam_option,
    encoding_option,
    language_option,
    lexicon_option,
    model_option,
    tagset_option,
)
from tagger.formats.inputs import INPUTS
from tagger.formats.outputs import COLUMNS, OUTPUTS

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
  tagger tag play.xml -o tagged.xml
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
    help="Write this file, once all is done. A .gz name compresses it. It may not be an input.",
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
    "The input is CoNLL-U, XML, vertical text, or our own CSV or JSON Lines.",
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
def tag(files: tuple[str, ...], output: str, output_dir: str | None, **options: Any) -> None:
    """Tag text files, .gz files, folders or standard input (no FILE, or -)."""
    files = files or ("-",)
    if output_dir is not None and (output != "-" or options["review"]):
        raise click.UsageError("--output-dir does not go with -o or --review. Choose one.")
    if output_dir is not None and "-" in files:
        raise click.UsageError("--output-dir needs files or folders. For standard input, use -o.")
    from tagger.cli import tagging  # It imports NumPy, which would slow --help.

    tagging.run(files, output, output_dir, options)
