"""`python -m corpora NAME...` gets data sets and says where they are."""

import logging

import click

from corpora import DATA_SETS, fetch_all, locate
from corpora.registry import NltkPackage
from tagger import TaggerError

_OPTIONAL = [
    name for name, data in DATA_SETS.items() if isinstance(data, NltkPackage) and data.optional
]


@click.command(epilog=f"Names: {', '.join(DATA_SETS)}.\n\nExample: python -m corpora treebank")
@click.argument("names", nargs=-1, type=click.Choice(list(DATA_SETS)), metavar="[NAME]...")
@click.option("--all", "everything", is_flag=True, help=f"All but {', '.join(_OPTIONAL)}.")
def main(names: tuple[str, ...], everything: bool) -> None:
    """Download the data sets that are missing, and print the place and licence of each."""
    wanted = [name for name in DATA_SETS if name in names or (everything and name not in _OPTIONAL)]
    if not wanted:
        raise click.UsageError("Name a data set, or give --all.")
    log = logging.getLogger("corpora")
    log.setLevel(logging.INFO)
    log.addHandler(logging.StreamHandler())
    try:
        fetch_all(wanted)
    except (TaggerError, OSError) as error:
        raise click.ClickException(str(error)) from error
    for name in wanted:
        click.echo(f"{name}: {locate(name)} ({DATA_SETS[name].licence})")


if __name__ == "__main__":
    main()
