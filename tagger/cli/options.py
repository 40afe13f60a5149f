"""The options that several commands share."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar

import click

import tagger

Command = TypeVar("Command", bound=Callable[..., Any])

MAX_JOBS = 61 if sys.platform == "win32" else 256  # Python's pools take no more on Windows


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

_TRAINING_OPTIONS = (
    click.option(
        "--method",
        type=click.Choice(["hmm", "crf"]),
        help="The HMM trains fastest; the CRF is more accurate.  [default: hmm]",
    ),
    click.option(
        "--order",
        type=click.IntRange(1, 2),
        metavar="[1|2]",
        help="HMM: how many earlier tags a tag depends on.  [default: 2; 1 with laplace]",
    ),
    click.option(
        "--smoothing",
        type=click.Choice(["backoff", "laplace"]),
        help="HMM: laplace is the textbook add-alpha model.  [default: backoff]",
    ),
    click.option(
        "--alpha",
        type=click.FloatRange(min=0, min_open=True),
        metavar="A",
        help="HMM: the pseudo-count of Laplace smoothing.  [default: 1]",
    ),
    click.option(
        "--unknown",
        type=click.Choice(["model", "uniform"]),
        help="HMM: judge unseen words by their spelling, or not at all.  [default: model]",
    ),
    tagset_option,
    click.option(
        "--epochs",
        type=click.IntRange(min=1),
        metavar="N",
        help="CRF: passes over the corpus.  [default: 8]",
    ),
    click.option(
        "--seed", type=click.IntRange(min=0), metavar="N", help="CRF: the seed of its shuffling."
    ),
)


def restricted(
    model: "tagger.Tagger", lexicon: str | None, tagset: str | None, encoding: str
) -> "tagger.Tagger":
    """Apply `--lexicon`, if it was given. A tag set that the model lacks is refused either way."""
    tags = model.tags(tagset)
    if not lexicon:
        return model
    return model.with_lexicon(tagger.read_lexicon(lexicon, tags, encoding), tagset)


def training_options(command: Command) -> Command:
    """Add the options of `tagger.train`. Those that are not given arrive as None."""
    for option in reversed(_TRAINING_OPTIONS):
        command = option(command)
    return command
