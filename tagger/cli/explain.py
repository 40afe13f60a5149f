"""`tagger explain`: show the trellis of one sentence."""

from typing import TYPE_CHECKING

import click

import tagger
from tagger.cli.options import (
    encoding_option,
    language_option,
    lexicon_option,
    model_option,
    restricted,
    tagset_option,
)
from tagger.cli.tables import echo_table, visible

if TYPE_CHECKING:
    from tagger.models.explanation import Explanation
    from tagger.words.terms import Term

LEGEND = """\
*            the winning path
From         the back-pointer: the previous word's tag on the best path to here
Earlier      that path's score as far as the previous word
Transition   the score of its step to this tag
{own:12} {meaning}
Best         the sum of those three, which is Viterbi's value
Probability  of this tag given the whole sentence, by forward-backward{flattened}

Scores are natural logs. With the step to the end, {last:.2f}, the winner's is {score:.2f}."""
OWN_SCORES = {"hmm": ("Emission", "log P(word | tag)")}
OWN_SCORE = "Score", "the word's own score with this tag; a lone candidate gets 0"
MOST_TERMS = 8


@click.command(
    epilog="""\b
Examples:
  tagger explain "Time flies like an arrow."
  tagger explain "Book that flight." -m wsj.tagger -o trellis.png
"""
)
@click.argument("sentence", nargs=-1, required=True)
@model_option
@language_option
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
    language: str | None,
    tagset: str | None,
    lexicon: str | None,
    encoding: str,
    top: int,
    output: str | None,
) -> None:
    """Show the candidates, the scores and the winning path for SENTENCE."""
    model = restricted(tagger.load(model_path, language=language), lexicon, tagset, encoding)
    explanation = tagger.explain(model, " ".join(sentence))
    if not explanation.steps:
        raise tagger.InputError("the sentence is empty. Give some words to explain.")
    if output is None:
        _echo(explanation, model.method, model.temperature, tagset, top)
        return
    from tagger.evaluation.pictures import draw_trellis

    draw_trellis(explanation, output, tagset, top)
    click.echo(f"Wrote {output}", err=True)


def _echo(
    explanation: "Explanation", method: str, temperature: float, tagset: str | None, top: int
) -> None:
    own, meaning = OWN_SCORES.get(method, OWN_SCORE)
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
            scores = candidate.earlier, candidate.transition, candidate.score, candidate.best
            rows.append([word, tag, source, *map("{:.2f}".format, scores), candidate.probability])
            word = ""
        if hidden := len(step.candidates) - len(shown):
            rows.append(["", f"  and {hidden} more", *[""] * 6])
    headings = ["Word", "  Tag", "From", "Earlier", "Transition", own, "Best", "Probability"]
    echo_table(headings, rows, labels=3)

    click.echo(f"What each winner's {own.lower()} is made of (see docs/internals/models.md):")
    for step in explanation.steps:
        if step.chosen.terms:
            heading = f"{step.word} as {step.chosen.label(tagset)}, {step.chosen.score:.2f}"
            click.echo(visible(f"  {heading}: {_largest(step.chosen.terms)}"))
    last, score = explanation.last_transition, explanation.score
    flattened = f" on the scores divided by {temperature:g}" * (temperature != 1)
    click.echo(
        "\n" + LEGEND.format(own=own, meaning=meaning, last=last, score=score, flattened=flattened)
    )


def _largest(terms: list["Term"]) -> str:
    ranked = sorted(terms, key=lambda term: -abs(term.score))
    parts = [
        f"{name} ({score:+.2f})" for name, score in terms if (name, score) in ranked[:MOST_TERMS]
    ]
    if rest := ranked[MOST_TERMS:]:
        parts.append(f"{len(rest)} more ({sum(term.score for term in rest):+.2f})")
    return "; ".join(parts)
