"""`tagger info`: describe a model."""

import json
import textwrap

import click

import tagger
from tagger.cli.tables import echo_table


@click.command(
    epilog="""\b
Examples:
  tagger info
  tagger info wsj.tagger --json
"""
)
@click.argument("path", metavar="[MODEL]", required=False, type=click.Path(readable=False))
@click.option("--json", "as_json", is_flag=True, help="Print the description as JSON.")
def info(path: str | None, as_json: bool) -> None:
    """Describe MODEL, or the bundled English model: its method, corpora, licences and tags."""
    from tagger.storage.container import FORMAT

    model = tagger.load(path)
    tags = {name: model.tags(name) for name in model.tagsets}
    words = len(model.common.vocabulary.keys)
    if as_json:
        click.echo(json.dumps({"format": FORMAT, **model.info, "words": words, "tags": tags}))
        return
    options = ", ".join(f"{name} {value}" for name, value in model.info["options"].items())
    click.echo(f"Model:   {path or 'bundled English model'} (format {FORMAT})")
    click.echo(f"Method:  {model.method}\nOptions: {options}\nWords:   {words:,}\n")
    echo_table(
        ["Corpus", "Licence", "Sentences", "Tokens"],
        (
            [
                corpus["name"],
                corpus["licence"] or "not stated",
                corpus["sentences"],
                corpus["tokens"],
            ]
            for corpus in model.info["corpora"]
        ),
        labels=2,
    )
    if notes := model.info.get("notes"):
        click.echo(f"{textwrap.fill(notes, 100)}\n")
    for name, listed in tags.items():
        heading = f"{len(listed)} {name.upper()} tags:"
        click.echo(textwrap.fill(" ".join([heading, *listed]), 100, break_on_hyphens=False))
