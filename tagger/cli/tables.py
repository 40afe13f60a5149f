"""Plain tables for the terminal."""

from collections.abc import Iterable, Sequence

import click


def echo_table(header: Sequence[str], rows: Iterable[Sequence[object]], labels: int = 1) -> None:
    """Print aligned columns: `labels` of them to the left, and then numbers to the right."""
    lines = [header, *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = (
            cell.ljust(width) if index < labels else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(line, widths, strict=True))
        )
        click.secho("  ".join(cells).rstrip(), bold=line is header or None)
    click.echo()


def _cell(value: object) -> str:
    """Fractions are percentages, and None is a score over no tokens."""
    if isinstance(value, float):
        return f"{value:.2%}"
    if isinstance(value, int):
        return f"{value:,}"
    return "n/a" if value is None else str(value)
