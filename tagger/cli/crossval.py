"""`tagger crossval`: cross-validate a training method."""

import json
from typing import Any

import click

import tagger
from tagger.cli.options import corpus_options
from tagger.cli.scores import (
    corpus_facts,
    json_option,
    made_by,
    note,
    note_corpus,
    note_gaps,
    report_option,
)
from tagger.cli.tables import echo_table
from tagger.cli.training import training_options


@click.command(
    epilog="""\b
Examples:
  tagger crossval treebank --folds 10
  tagger crossval UD_French-Sequoia/ --method crf --report report/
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
@corpus_options
@json_option
@report_option
def crossval(
    source: str,
    folds: int,
    reading: dict[str, Any],
    as_json: bool,
    report: str | None,
    **options: Any,
) -> None:
    """Train on all folds of CORPUS but one and score on that one, in turn.

    Each document stays in one fold. Of a folder with train, dev and test files, only the train
    file is used.
    """
    from tagger.languages.dictionaries import read_dictionaries  # NumPy would slow --help.

    corpus = tagger.open_corpus(source, tagset=options["tagset"], **reading)
    note(f"Cross-validating on {corpus.name}")
    read = {"dictionary": read_dictionaries(options["dictionary"], reading["encoding"])}
    result = tagger.crossval(corpus, folds, probabilities=report is not None, **options | read)
    note_corpus(corpus)
    note_gaps(result.pooled)
    if result.by_document:
        note(f"Each of the {result.documents:,} documents is in one fold.")
    else:
        note("There are fewer documents than folds, so folds are runs of sentences.")

    if as_json:
        click.echo(json.dumps(result.to_json()))
    else:
        titles = list(result.pooled.headline)
        numbered = [*enumerate(result.folds, 1), ("All", result.pooled)]
        echo_table(
            ["Fold", "Sentences", "Tokens", *titles],
            (
                [number, fold.sentences, fold.tokens, *map(fold.headline.get, titles)]
                for number, fold in numbered
            ),
        )
    if report is not None:
        given = [f"{name} {value}" for name, value in options.items() if value is not None]
        facts = corpus_facts(corpus) | {"Training": ", ".join(given) or "the default options"}
        facts |= {"Folds": f"{folds}, of {'documents' if result.by_document else 'sentences'}"}
        note(f"Wrote {tagger.write_report(result, report, facts=facts | made_by())}")
    if not as_json:
        click.secho(
            f"Mean {result.pooled.tagset.upper()} accuracy {result.mean:.2%}, "
            f"standard deviation {100 * result.standard_deviation:.2f} points",
            bold=True,
        )
