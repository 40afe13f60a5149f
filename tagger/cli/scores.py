"""Printing the scores of `evaluate` and `crossval`, and listing the facts for their reports."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

import tagger
from tagger.cli.tables import echo_table, visible

if TYPE_CHECKING:
    from tagger.evaluation import Comparison, Evaluation
    from tagger.evaluation.scores.mistakes import Mistakes
    from tagger.sentences import CorpusStream

MOST_TAGS = 50  # Up to this many tags are all listed, which is enough for the Penn Treebank.
TAGS_OF_MANY = 20
MISTAKES = 5

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON in place of tables.")
report_option = click.option(
    "--report",
    metavar="DIR",
    type=click.Path(readable=False),
    help="Also write a web page, a heat map and CSV tables to this folder.",
)


def note(message: str) -> None:
    """Say something on standard error."""
    click.echo(visible(message), err=True)


def note_corpus(corpus: "CorpusStream") -> None:
    """Say how much was read, which columns were found, and which were left out."""
    note(f"Read {corpus.summary()}")
    note(corpus.summary().describe_columns())


def note_gaps(result: "Evaluation") -> None:
    """Say how many words could not be scored."""
    if result.unscored_words:
        note(f"Words without a gold tag, which are not scored: {result.unscored_words:,}")
    lemmas = result.lemmas
    if lemmas and lemmas.gaps and (others := lemmas.tokens - lemmas.gaps):
        share = (
            ""
            if result.raw
            else f" Of the others, {(lemmas.correct - lemmas.gaps) / others:.2%} are right."
        )
        note(f"Words without a gold lemma, which count as right: {lemmas.gaps:,}.{share}")


def corpus_facts(corpus: "CorpusStream") -> dict[str, str]:
    """Describe a corpus for a report. Reports get passed on, so this leaves out the folders."""
    from tagger.training_data import without_folders  # NumPy would slow --help

    name = without_folders(corpus.name)
    splits = re.findall(r"(?<![a-z])(?:train|dev|test)(?![a-z])", name.lower())
    return {"Corpus": name, "Split": splits[-1] if splits else "whole corpus"}


def made_by() -> dict[str, str]:
    return {"Made by": f"tagger {tagger.__version__}"}


def echo_details(result: "Evaluation") -> None:
    """Print the tables from the finest to the coarsest, so that the main one stays in view."""
    tags = result.without_missed()
    _echo_tags(tags)
    _echo_top(["Gold", "Predicted", "Errors"], tags.top_confusions(), tags.kinds_of_confusion)
    if result.feats:
        _echo_mistakes("Gold feature", result.feats.mistakes)
        rows = [[*row, row.errors / row.tokens] for row in result.feats.per_feature if row.errors]
        _echo_top(["Feature", "Errors", "Out of", "Wrong"], rows, len(rows), labels=1)
    if result.lemmas:
        _echo_mistakes("Gold lemma", result.lemmas.mistakes)
    if result.raw:
        _echo_mistakes("Gold words", result.raw.wrong_words)

    low, high = tags.interval
    overall = "Words that were found" if result.raw else "Overall"
    echo_table(
        [result.tagset.upper(), "Accuracy", "Out of", "95% interval"],
        [
            [overall, tags.accuracy, tags.tokens, f"{low:.2%} to {high:.2%}"],
            ["Known words", tags.known_accuracy, tags.known_tokens, ""],
            ["Unknown words", tags.unknown_accuracy, tags.unknown_tokens, ""],
            ["Whole sentences", result.sentence_accuracy, result.sentences, ""],
        ],
    )
    if result.calibration:
        click.echo(f"Expected calibration error: {result.calibration.error:.2%}\n")
    if result.raw:
        echo_table(
            ["From raw text", "Precision", "Recall", "F1"],
            (
                [name.capitalize(), found.precision, found.recall, found.f1]
                for name, found in result.raw.scores.items()
            ),
        )


def echo_comparison(comparison: "Comparison") -> None:
    for name, find in ("Fixed", comparison.top_fixed), ("Introduced", comparison.top_introduced):
        confusions = find(None)
        _echo_top(["Gold", "Mistaken for", name], confusions[:MISTAKES], len(confusions))
    rows = ([title, *both] for title, both in comparison.scores.items())
    echo_table(["", "Model", "Baseline"], rows)
    low, high = comparison.interval
    click.echo(
        f"Errors fixed: {comparison.fixed:,}, introduced: {comparison.introduced:,}\n"
        f"Difference: {100 * comparison.difference:+.2f} points "
        f"(95% interval {100 * low:+.2f} to {100 * high:+.2f}), "
        f"p = {comparison.p_value:.4f} by a paired permutation test\n"
        f"{comparison.verdict}\n"
    )


def echo_headline(result: "Evaluation") -> None:
    scores = [
        f"{title} {share:.2%}" for title, share in result.headline.items() if share is not None
    ]
    click.secho("  |  ".join(scores), bold=True)


def _echo_tags(result: "Evaluation") -> None:
    rows = [
        [tag, precision, recall, f1 if support else None, support]
        for tag, (precision, recall, f1, support) in result.per_tag.items()
    ]
    if len(rows) > MOST_TAGS:
        click.echo(
            f"The {TAGS_OF_MANY} of {len(rows):,} tags with the most errors. "
            "--json and --report have them all."
        )
        # A tag that no token has is not weak. Its errors are listed under the gold tags.
        errors = result.errors_per_tag * (result.confusion.sum(1) > 0)
        rows = [rows[index] for index in (-errors).argsort(kind="stable")[:TAGS_OF_MANY]]
    echo_table(["Tag", "Precision", "Recall", "F1", "Tokens"], rows)


def _echo_mistakes(title: str, mistakes: "Mistakes") -> None:
    rows = [mistake[:3] for mistake in mistakes.top(MISTAKES)]
    _echo_top([title, "Predicted", "Errors"], rows, len(mistakes))


def _echo_top(
    header: list[str], rows: Sequence[Sequence[object]], total: int, labels: int = 2
) -> None:
    """Print the first rows of a ranked list of `total`, and say so if it is cut short."""
    if total > len(rows):
        click.echo(f"The {len(rows)} commonest of {total:,} kinds of error:")
    if rows:
        echo_table(header, rows, labels)
