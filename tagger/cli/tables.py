"""Plain tables for the terminal, and text that is safe to send there."""

import re
from collections.abc import Iterable, Sequence

import click

# These are control characters, line separators, and the marks that reverse the rest of a line.
_COMMANDS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def visible(text: str) -> str:
    """Show as escapes, such as `\\x1b`, the characters that a terminal would obey."""
    return _COMMANDS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def echo_table(header: Sequence[str], rows: Iterable[Sequence[object]], labels: int = 1) -> None:
    """Print a table whose first `labels` columns are aligned left, and the others right."""
    lines = [[_cell(value) for value in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = (
            cell.ljust(width) if index < labels else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(line, widths, strict=True))
        )
        click.secho("  ".join(cells).rstrip(), bold=line is lines[0] or None)
    click.echo()


def _cell(value: object) -> str:
    """Write a fraction as a percentage, and None, which is a score over no tokens, as n/a."""
    if isinstance(value, float):
        return f"{value:.2%}"
    if isinstance(value, int):
        return f"{value:,}"
    return "n/a" if value is None else visible(str(value))
