"""`tagger explain`: show the trellis of one sentence."""

from typing import TYPE_CHECKING

import click

import tagger
from tagger.cli.options import (
    encoding_option,
    lexicon_option,
    model_option,
    restricted,
    tagset_option,
)
from tagger.cli.tables import echo_table

if TYPE_CHECKING:
    from tagger.models.explanation import Explanation

LEGEND = """\
*            the winning path; its score, with the step to the end, is {score:.2f}
Score        the word's own log score with this tag; a CRF gives a lone candidate 0
Best         Viterbi's value: the log score of the best path from the start to here
From         the previous word's tag on that path
Probability  of this tag given the whole sentence, by forward-backward"""


@click.command(
    epilog="""\b
Examples:
  tagger explain "Time flies like an arrow."
  tagger explain "Book that flight." -m wsj.tagger -o trellis.png
"""
)
@click.argument("sentence", nargs=-1, required=True)
@model_option
@tagset_option
@lexicon_option
@encoding_option
@click.option(
    "--top",
    type=click.IntRange(min=1),
    default=6,
    show_default=True,
    metavar="N",
    help="Show the N likeliest candidates of each word.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(readable=False),
    metavar="PICTURE",
    help="Draw the trellis in this .png, .svg or .pdf file.",
)
def explain(
    sentence: tuple[str, ...],
    model_path: str | None,
    tagset: str | None,
    lexicon: str | None,
    encoding: str,
    top: int,
    output: str | None,
) -> None:
    """Show the candidates, the scores and the winning path for SENTENCE."""
    model = restricted(tagger.load(model_path), lexicon, tagset, encoding)
    explanation = tagger.explain(model, " ".join(sentence))
    if not explanation.steps:
        raise tagger.InputError("the sentence is empty. Give some words to explain.")
    if output is None:
        _echo(explanation, tagset, top)
        return
    from tagger.evaluation.trellis_picture import draw_trellis

    draw_trellis(explanation, output, tagset, top)
    click.echo(f"Wrote {output}", err=True)


def _echo(explanation: "Explanation", tagset: str | None, top: int) -> None:
    rows: list[list[object]] = []
    for before, step in zip([None, *explanation.steps], explanation.steps, strict=False):
        word = step.word if step.known else f"{step.word} (unknown)"
        shown = step.likeliest(top)
        for index in shown:
            candidate = step.candidates[index]
            source = "start"
            if before and candidate.source is not None:
                source = before.candidates[candidate.source].label(tagset)
            tag = f"{'*' if candidate.chosen else ' '} {candidate.label(tagset)}"
            numbers = f"{candidate.score:.2f}", f"{candidate.best:.2f}", candidate.probability
            rows.append([word, tag, source, *numbers])
            word = ""
        if hidden := len(step.candidates) - len(shown):
            rows.append(["", f"  and {hidden} more", "", "", "", ""])
    echo_table(["Word", "  Tag", "From", "Score", "Best", "Probability"], rows, labels=3)
    click.echo(LEGEND.format(score=explanation.score))
