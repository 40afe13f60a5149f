"""`tagger info`: describe a model, or show an HMM's counts."""

import json
import re
import textwrap
from typing import TYPE_CHECKING

import click

import tagger
from tagger.cli.options import language_option
from tagger.cli.tables import echo_table, visible
from tagger.models.methods import METHODS

if TYPE_CHECKING:
    from tagger.hmm.workings import Workings


@click.command(
    epilog="""\b
Examples:
  tagger info
  tagger info wsj.tagger --json
  tagger info wsj.tagger --transitions DT --emissions can
  tagger info wsj.tagger -o transitions.png
"""
)
@click.argument("path", metavar="[MODEL]", required=False, type=click.Path(readable=False))
@language_option
@click.option(
    "--method", type=click.Choice(list(METHODS)), help="Which of the language's models to describe."
)
@click.option(
    "--transitions",
    metavar="TAG",
    help="HMM: show how likely each tag is after this one, or after two, as in 'DT JJ'. "
    "'start' is the start of a sentence.",
)
@click.option(
    "--emissions",
    metavar="WORD",
    help="HMM: show how likely each tag is to give this word, or a tag's commonest words.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(readable=False),
    metavar="PICTURE",
    help="HMM: draw the transition matrix in this .png, .svg or .pdf file.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the same as JSON.")
def info(
    path: str | None,
    language: str | None,
    method: str | None,
    transitions: str | None,
    emissions: str | None,
    output: str | None,
    as_json: bool,
) -> None:
    """Describe MODEL, or the bundled English model: its method, sources, licences and tags."""
    model = tagger.load(path, language=language, method=method)
    tables = {}
    if transitions is not None:
        is_one = any(transitions in model.tags(name) for name in model.tagsets)
        history = (
            [transitions] if is_one else re.split(r"(?<=\S),? +", transitions.strip(), maxsplit=1)
        )
        tables["transitions"] = tagger.transitions(model, *history)
    if emissions is not None:
        tables["emissions"] = tagger.emissions(model, emissions)
    if output is not None:
        from tagger.evaluation.pictures import draw_transitions

        draw_transitions(model, output)
        click.echo(f"Wrote {output}", err=True)

    if tables and as_json:
        click.echo(json.dumps({name: [r._asdict() for r in rows] for name, rows in tables.items()}))
    elif tables:
        for rows in tables.values():
            _echo_workings(rows)
    elif output is None:
        _describe(model, path or language or "bundled English model", as_json)


def _echo_workings(rows: "Workings") -> None:
    click.echo(f"{rows.formula}\n")
    echo_table(rows.HEADINGS, rows.cells(), labels=2)


def _describe(model: "tagger.Tagger", name: str, as_json: bool) -> None:
    tags = {tagset: model.tags(tagset) for tagset in model.tagsets}
    vocabulary = getattr(model.scorer, "vocabulary", None)
    sizes = {"words": len(vocabulary.keys)} if vocabulary else {}
    if as_json:
        facts = {"format": model.format, **model.info, **sizes, "columns": model.columns}
        click.echo(json.dumps(facts | {"dictionaries": model.dictionary.sources, "tags": tags}))
        return
    lines = {
        "Model": f"{name} (format {model.format})",
        "Method": model.method,
        "Options": ", ".join(f"{key} {value}" for key, value in model.info["options"].items()),
        "Columns": ", ".join(model.columns),
        **{key.capitalize(): f"{size:,}" for key, size in sizes.items()},
    }
    for heading, line in lines.items():
        click.echo(f"{heading + ':':9}{visible(line)}")
    click.echo()
    rows = [
        [corpus["name"], corpus["licence"] or "not stated", corpus["sentences"], corpus["tokens"]]
        for corpus in model.info["corpora"]
    ]
    echo_table(["Corpus", "Licence", "Sentences", "Tokens"], rows, labels=2)
    if sources := model.dictionary.sources:
        rows = [[one["name"], one["licence"] or "not stated", one["entries"]] for one in sources]
        echo_table(["Dictionary", "Licence", "Entries"], rows, labels=2)
    if notes := model.info.get("notes"):
        click.echo(f"{textwrap.fill(visible(notes), 100)}\n")
    for tagset, listed in tags.items():
        line = visible(" ".join([f"{len(listed)} {tagset.upper()} tags:", *listed]))
        click.echo(textwrap.fill(line, 100, break_on_hyphens=False))
