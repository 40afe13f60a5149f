"""Finding the heading of a table, which also shows what separates its cells."""

from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from tagger.errors import InputError
from tagger.formats import cells
from tagger.formats.inputs.records import find_field
from tagger.formats.streams import Piece

TOP_LINES = 11  # The heading must be among this many lines.
_SEPARATORS = ",;\t|"


class TopRow(NamedTuple):
    """One of the top rows of a file, as it reads with one of the separators."""

    line: int
    cells: list[str]
    separator: str
    block: int
    """The number of blank rows above it."""

    @property
    def width(self) -> int:
        """The number of filled cells. The first always counts, since pandas leaves it empty."""
        return 1 + sum(bool(cell.strip()) for cell in self.cells[1:])

    @property
    def is_spaced(self) -> bool:
        """Whether a space follows each separator."""
        return len(self.cells) > 1 and all(cell[:1] == " " for cell in self.cells[1:])


def find_heading(text: str, field: str) -> TopRow:
    """Return the top row that names the field, and that is neither a title nor data.

    Of several, one with more than one cell is best, then one with the exact name, then the first.
    If none names the field, return the first all the same, so that an error can list its names.
    """
    top = _top_rows(text)
    rows = [row for row in top if not (_is_title(row, top) or _is_data(row, top))]
    named = [row for row in rows if find_field(field, row.cells) is not None]
    named.sort(key=lambda row: (row.width == 1, field not in row.cells))
    return next(chain(named, rows), TopRow(1, [], ",", 0))


def _top_rows(text: str) -> list[TopRow]:
    """Read the top rows with each separator. The readings of a line come widest first."""
    top = Piece("".join(text.splitlines(keepends=True)[:TOP_LINES]), "")
    declared = cells.SEPARATOR_LINE.match(text)
    rows: list[TopRow] = []
    for separator in declared[1] if declared else _SEPARATORS:
        block = 0
        with suppress(InputError):
            for line, values in chain.from_iterable(cells.batches([top], "", separator)):
                if "".join(values).strip():
                    rows.append(TopRow(line, values, separator, block))
                else:
                    block += 1
    return sorted(rows, key=lambda row: (row.line, -len(row.cells)))


def _is_title(row: TopRow, top: list[TopRow]) -> bool:
    """A title is one cell, which a blank row parts from a wider row."""
    below = next((other for other in top if other.line > row.line), row)
    return row.width == 1 and below.width > 1 and below.block > row.block


def _is_data(row: TopRow, top: list[TopRow]) -> bool:
    """A row is data if one above it is as wide. Across a blank row, it must also hold a number."""
    has_number = any(cell.strip().isdigit() for cell in row.cells)
    return any(
        other.separator == row.separator
        and other.width >= row.width
        and other.line < row.line
        and (has_number or other.block == row.block)
        for other in top
    )
