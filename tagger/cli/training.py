"""The options of `tagger.train`, for the commands that train."""

import click

from tagger.cli.options import Command, tagset_option
from tagger.models.methods import METHODS

_TRAINING_OPTIONS = (
    click.option(
        "--method",
        type=click.Choice(list(METHODS)),
        help="; ".join(f"{name} {method.summary}" for name, method in METHODS.items())
        + ".  [default: hmm]",
    ),
    click.option(
        "--dictionary",
        multiple=True,
        metavar="CODE|FILE",
        help="Also learn from the open dictionary of a language, such as fr, or from a list of "
        "forms and lemmas. The model keeps it. Repeat the option for several.",
        callback=lambda context, option, sources: list(sources) or None,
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
        help="CRF and neural: passes over the corpus.  [default: 8; neural: by its size]",
    ),
    click.option(
        "--seed", type=click.IntRange(min=0), metavar="N", help="CRF and neural: the random seed."
    ),
    click.option(
        "--encoder",
        metavar="NAME|FOLDER",
        help="Neural: a pretrained encoder of BERT's family, on the Hugging Face hub or in a "
        "folder.  [default: $TAGGER_ENCODER, or FacebookAI/xlm-roberta-base]",
    ),
    click.option(
        "--device",
        type=click.Choice(["cpu", "cuda", "mps"]),
        help="Neural: where to train.  [default: the best that is present]",
    ),
)


def training_options(command: Command) -> Command:
    """Add the options of `tagger.train`. Those that are not given arrive as None."""
    for option in reversed(_TRAINING_OPTIONS):
        command = option(command)
    return command
