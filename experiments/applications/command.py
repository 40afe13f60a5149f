"""What the applications' command lines share."""

from pathlib import Path
from typing import Any

import click

from tagger import TaggerError

OUT = Path("out")
INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT_FILE = click.Path(dir_okay=False, path_type=Path)


class Application(click.Command):
    """A command that reports bad input in one line."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (TaggerError, OSError, UnicodeError) as error:
            raise click.ClickException(str(error)) from error
