"""`tagger crossval`: cross-validate a training method."""

import json
from typing import Any

import click

import tagger
from tagger.cli.options import encoding_option, training_options
from tagger.cli.tables import echo_table


@click.command(
    epilog="""\b
Examples:
  tagger crossval treebank --folds 10
  tagger crossval UD_French-Sequoia/ --method crf --json
"""
)
@click.argument("source", metavar="CORPUS", type=click.Path(readable=False))
@click.option(
    "--folds",
    type=click.IntRange(min=2),
    default=5,
    show_default=True,
    metavar="K",
    help="How many parts to cut the corpus into.",
)
@training_options
@encoding_option
@click.option("--json", "as_json", is_flag=True, help="Print the scores as JSON.")
def crossval(source: str, folds: int, encoding: str, as_json: bool, **options: Any) -> None:
    """Train on all folds of CORPUS but one and score on that one, in turn.

    Each document stays in one fold. Of a folder with train, dev and test files, only the train
    file is used.
    """
    corpus = tagger.open_corpus(source, tagset=options["tagset"], encoding=encoding)
    click.echo(f"Cross-validating on {corpus.name}", err=True)
    result = tagger.crossval(corpus, folds, **options)
    if result.by_document:
        click.echo(f"Each of the {result.documents:,} documents is in one fold.", err=True)
    else:
        click.echo(
            "There are fewer documents than folds, so folds are runs of sentences.", err=True
        )
    if as_json:
        click.echo(json.dumps(result.to_json()))
        return
    echo_table(
        ["Fold", "Sentences", "Tokens", "Accuracy", "Known", "Unknown"],
        (
            [
                n,
                fold.sentences,
                fold.tokens,
                fold.accuracy,
                fold.known_accuracy,
                fold.unknown_accuracy,
            ]
            for n, fold in enumerate(result.folds, 1)
        ),
    )
    click.echo(
        f"Mean {result.folds[0].tagset.upper()} accuracy {result.mean:.2%}, "
        f"standard deviation {100 * result.standard_deviation:.2f} points"
    )
