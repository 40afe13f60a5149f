"""`tagger languages`: list the languages, and prepare one."""

import json
from typing import Any

import click

from tagger.cli.tables import echo_table
from tagger.languages import cache
from tagger.languages.catalogue import BUNDLED_CODE, BUNDLED_TREEBANK, Treebank, treebanks
from tagger.languages.dictionaries import is_recommended, licence_of
from tagger.models.methods import METHODS

_HEADINGS = {
    "code": "Code",
    "language": "Language",
    "treebank": "Treebank",
    "licence": "Licence",
    "dictionary": "Dictionary",
    "status": "Model",
    "train_words": "Words",
}


@click.group(
    invoke_without_command=True,
    epilog="""\b
Examples:
  tagger languages
  tagger languages get fr
  echo "Il parle du pays." | tagger tag --language fr
""",
)
@click.option("--json", "as_json", is_flag=True, help="Print the list as JSON.")
@click.pass_context
def languages(context: click.Context, as_json: bool) -> None:
    """List the codes that --language takes, with each treebank's licence and what is cached."""
    if context.invoked_subcommand:
        return
    entries = sorted([_bundled(), *map(_entry, treebanks().values())], key=lambda row: row["code"])
    if as_json:
        click.echo(json.dumps(entries))
        return
    rows = ([entry[field] or "" for field in _HEADINGS] for entry in entries)
    echo_table(list(_HEADINGS.values()), rows, labels=len(_HEADINGS) - 1)
    click.echo(f"A model is trained on first use, and cached in {cache.cache_folder()}")


@languages.command(
    epilog="""\b
Examples:
  tagger languages get fr
  tagger languages get fr --method neural
  tagger languages get fr_sequoia --from UD_French-Sequoia/
"""
)
@click.argument("code")
@click.option(
    "--from",
    "source",
    metavar="FOLDER",
    type=click.Path(exists=True, file_okay=False),
    help="Take the treebank from this copy of it, and download nothing.",
)
@click.option(
    "--method",
    type=click.Choice(list(METHODS)),
    default=cache.DEFAULT_METHOD,
    show_default=True,
    help="Each method has a model of its own.",
)
def get(code: str, source: str | None, method: str) -> None:
    """Prepare the model of CODE now, and print its path."""
    treebank = cache.treebank_of(code, method)
    if treebank is None:
        click.echo(f"{code} is the bundled model, which needs no preparing.", err=True)
        return
    cache.model_of(code, method, source)
    click.echo(cache.model_path(treebank, method))


def _entry(treebank: Treebank) -> dict[str, Any]:
    """Return a treebank's row of the list."""
    methods = [method for method in METHODS if cache.model_path(treebank, method).is_file()]
    others = [method for method in methods if method != cache.DEFAULT_METHOD]
    has_dictionary = is_recommended(treebank.language)
    return {
        "code": treebank.code,
        "language": treebank.language_name,
        "treebank": treebank.name,
        "repository": treebank.repository,
        "commit": treebank.commit,
        "licence": treebank.licence,
        "train_words": treebank.train_words,
        "dictionary": "simplemma" if has_dictionary else None,
        "dictionary_licence": licence_of(treebank.language) if has_dictionary else None,
        "cached": cache.DEFAULT_METHOD in methods,
        "methods": methods,
        "status": f"cached: {', '.join(methods)}" if others else "cached" if methods else None,
    }


def _bundled() -> dict[str, Any]:
    """Return the bundled model's row. It has a treebank's licence, but learned from more text."""
    unlike = dict.fromkeys(["treebank", "repository", "commit", "train_words"])
    ready = {"code": BUNDLED_CODE, "cached": True, "status": "bundled"}
    return _entry(treebanks()[BUNDLED_TREEBANK]) | unlike | ready
