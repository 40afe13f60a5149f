"""`tagger suspects`: list the gold tags that are most likely to be wrong."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

import tagger
from tagger.cli.options import corpus_options, tagset_option
from tagger.cli.scores import json_option, note, note_corpus
from tagger.cli.tables import visible

if TYPE_CHECKING:
    from tagger.evaluation.suspects.review import Conflict, Suspect


@click.command(
    epilog="""\b
Examples:
  tagger suspects corrected.conllu --top 50
  tagger suspects treebank --phrases --json
"""
)
@click.argument("source", metavar="CORPUS", type=click.Path(readable=False))
@click.option(
    "--top",
    type=click.IntRange(min=1),
    default=20,
    show_default=True,
    metavar="N",
    help="How many words to list.",
)
@click.option(
    "--phrases", is_flag=True, help="List only words whose phrase has another tag elsewhere."
)
@tagset_option
@corpus_options
@json_option
def suspects(
    source: str, top: int, phrases: bool, tagset: str | None, reading: dict[str, Any], as_json: bool
) -> None:
    """List the tags of CORPUS that are most likely to be wrong, most suspect first.

    Each is checked by models that did not train on its sentence. Both XPOS and UPOS are checked,
    unless --tagset names one. Of a folder with train, dev and test files, the train file is used.
    """
    corpus = tagger.open_corpus(source, **reading)
    note(f"Checking {corpus.name}")
    found = tagger.suspects(corpus, top, tagset=tagset, phrases=phrases)
    note_corpus(corpus)
    if not found:
        note("No phrase is labelled in two ways." if phrases else "No tag is in doubt.")
    echo_suspects(found, as_json)


def echo_suspects(found: Sequence["Suspect"], as_json: bool) -> None:
    """Print some words. Each begins with FILE:LINE, which editors and terminals can jump to."""
    from tagger.evaluation.snippets import snippet  # NumPy would slow --help.

    if as_json:
        click.echo(json.dumps([suspect.to_json() for suspect in found]))
        return
    for suspect in found:
        click.echo(visible(f"{_place(suspect)}: {suspect.word}: {_finding(suspect)}"))
        before, word, after = map(
            visible, snippet(suspect.words, suspect.position - 1, suspect.position)
        )
        marked = click.style(f"[{word}]", bold=True)
        click.echo("    " + " ".join(filter(None, [before, marked, after])))
        if other := suspect.conflict:
            times = "once" if other.times == 1 else f"{other.times:,} times"
            click.echo(
                visible(f'    In "{other.phrase}" it is {other.tag} {times}: {_place(other)}')
            )
        click.echo()


def _place(word: "Suspect | Conflict") -> str:
    numbers = f"sentence {word.sentence}, word {word.position}"
    if word.file is None:
        return numbers
    return f"{word.file}:{word.line}: {numbers}" if word.line else f"{word.file}: {numbers}"


def _finding(suspect: "Suspect") -> str:
    guess = f"{suspect.predicted} ({suspect.probability:.0%})"
    if suspect.gold is not None:
        return f"tagged {suspect.gold}, but may be {guess}"
    return f"tagged {guess}" + (f", or {suspect.alternative}" if suspect.alternative else "")
