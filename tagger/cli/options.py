"""The options that several commands share."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

import click

import tagger

Command = TypeVar("Command", bound=Callable[..., Any])

MAX_JOBS = 61 if sys.platform == "win32" else 256  # Python's pools take no more on Windows.


def _check_encoding(context: click.Context, option: click.Parameter, name: str) -> str:
    try:
        "".encode(name)
    except (LookupError, ValueError):
        raise click.BadParameter(f"{name!r} is not a text encoding. Try cp1252.") from None
    return name


model_option = click.option(
    "-m",
    "--model",
    "model_path",
    type=click.Path(readable=False),
    metavar="MODEL",
    help="A model file.  [default: the bundled English model]",
)
language_option = click.option(
    "--language",
    metavar="CODE",
    help="Use the model of a language such as fr, which is downloaded and trained on first use. "
    "`tagger languages` lists the codes.",
)
tagset_option = click.option(
    "--tagset",
    type=click.Choice(["xpos", "upos"], case_sensitive=False),
    help="The treebank's own tags (xpos) or the universal ones (upos).",
)
encoding_option = click.option(
    "--encoding",
    default="utf-8",
    show_default=True,
    metavar="NAME",
    callback=_check_encoding,
    help="The encoding of the input files.",
)
corpus_format_option = click.option(
    "--input",
    "corpus_format",
    metavar="FORMAT",
    help="The format of the corpus: conllu, jsonl, xml, tsv, csv, vrt, vertical, columns, slash, "
    "underscore, wrapped, brackets or penn-pos.  [default: by the extension or the first lines]",
)
layout_option = click.option(
    "--layout",
    metavar="NAMES",
    help="The columns of a table in order, of sentence, id, form, lemma, upos, xpos, tag and "
    "feats, with _ for one to pass over.  [default: by the heading, or form,tag]",
)
beam_option = click.option(
    "--beam",
    type=click.IntRange(min=1),
    metavar="N",
    help="Keep only the N best paths at each word.  [default: an exact search]",
)
lexicon_option = click.option(
    "--lexicon",
    metavar="FILE",
    type=click.Path(readable=False),
    help="Lines of a word and the tags that it may have.",
)


def corpus_options(command: Command) -> Command:
    """Add the options that say how to read a corpus, and pass them on as one dictionary.

    The command gets it as `reading`, and its keys are arguments of `tagger.open_corpus`.
    """

    @wraps(command)
    def gather(corpus_format: str | None, layout: str | None, encoding: str, **others: Any) -> Any:
        reading = {"format": corpus_format, "layout": layout, "encoding": encoding}
        return command(reading=reading, **others)

    return cast("Command", corpus_format_option(layout_option(encoding_option(gather))))


def restricted(
    model: "tagger.Tagger", lexicon: str | None, tagset: str | None, encoding: str
) -> "tagger.Tagger":
    """Apply `--lexicon`, if it was given. A tag set that the model lacks is refused either way."""
    tags = model.tags(tagset)
    if not lexicon:
        return model
    return model.with_lexicon(tagger.read_lexicon(lexicon, tags, encoding), tagset)
