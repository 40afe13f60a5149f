"""Reading and writing the cells of CSV and TSV, as spreadsheets and data frames have them.

A *guard* is an apostrophe before a cell that a spreadsheet would otherwise run as a formula.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple

from tagger.errors import InputError
from tagger.formats.streams import MAX_PIECE_LENGTH, Piece, malformed

if TYPE_CHECKING:
    from _csv import Reader

Row = tuple[int, list[str]]
"""The number of the line that a row begins on, and its cells."""

SEPARATOR_LINE = re.compile(r"sep=(.)\s*?\n")
"""What Excel takes as the first line of a file that has an unusual separator."""

_NOT_CSV = (
    "this row is not CSV ({}). Put quotes round a cell that holds a quote, and write each quote "
    "inside it twice."
)
_QUOTED_CELL = re.compile(r'"(?<![^\t\n]")[^\t\n]*"(?= *(?:[\t\r\n]|\Z))')
_ESCAPED_QUOTE = re.compile(r'(?<!\S)"[^"\s]*\\""(?!\S)')  # R's write.table makes these.
_NEEDS_QUOTES = re.compile(r'[",; ]')
_FORMULA = re.compile(r"\s*[=+@＝＋＠－-]")
_HAS_SEPARATOR = re.compile(r'[",;\t\n\r]').search
_SPACED_QUOTE = re.compile(r' +"\S').match
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)*([eE][+-]?\d+)?%?")


def batches(
    pieces: Iterable[Piece], source: str, separator: str, is_spaced: bool = False
) -> Iterator[list[Row]]:
    """Yield the rows of a CSV file, a piece at a time. A quoted cell may span lines.

    If the file `is_spaced`, spaces after a separator are not part of the cell.
    """
    csv.field_size_limit(max(csv.field_size_limit(), MAX_PIECE_LENGTH))
    parser = _CsvParser(source, separator, is_spaced)
    for piece in chain(pieces, [None]):
        rows: list[Row] = []
        try:
            parser.read(piece, rows)
        except InputError:
            yield rows
            raise
        yield rows


class _CsvParser:
    """Python's CSV reader, with a spreadsheet's tolerance for quotes that break the rules."""

    def __init__(self, source: str, separator: str, is_spaced: bool) -> None:
        self._source, self._separator = source, separator
        self._is_spaced = is_spaced and separator != "\t"
        self._has_stray_quotes = False
        self._lines: list[str] = []  # These are not yet read, since their row may go on.
        self._line = 1  # This is the number of the first of them.

    def read(self, piece: Piece | None, rows: list[Row]) -> None:
        """Add the rows that this piece completes. None stands for the end of the file."""
        lines, used = self._lines, 0
        if piece:  # Joining files leaves a byte order mark at the start of a line.
            lines += io.StringIO(piece.text.removeprefix("\ufeff").replace("\n\ufeff", "\n"))
        if self._line == 1 and lines and SEPARATOR_LINE.match(lines[0]):
            used = 1
        sign = f'{self._separator} "'
        while used < len(lines):
            start, reader = used, self._reader(islice(lines, used, None), strict=True)
            try:
                for cells in reader:
                    end = start + reader.line_num
                    if sign in lines[used] and self._turns_out_spaced(cells):
                        break
                    if end > used + 1 and self._joins_rows(cells, lines[used], lines[end - 1]):
                        raise csv.Error
                    rows.append((self._line + used, cells))
                    used = end
            except csv.Error as error:
                if piece and "end of data" in str(error):
                    break
                rows.append((self._line + used, self._alone(lines[used], self._line + used, error)))
                used += 1
        self._lines, self._line = lines[used:], self._line + used

    def _reader(self, lines: Iterable[str], strict: bool) -> "Reader":
        separator, is_spaced = self._separator, self._is_spaced
        return csv.reader(lines, delimiter=separator, skipinitialspace=is_spaced, strict=strict)

    def _turns_out_spaced(self, cells: list[str]) -> bool:
        """Note the first row with a space before an opening quote, and return True for it alone."""
        if self._is_spaced or self._separator == "\t" or not any(map(_SPACED_QUOTE, cells)):
            return False
        self._is_spaced = True
        return True

    def _joins_rows(self, cells: list[str], first: str, last: str) -> bool:
        """Whether a quoted TSV cell that spans lines is really rows that have stray quotes."""
        if self._separator != "\t" or "\t" not in "".join(cells):
            return False
        starts = [line.partition("\t") for line in (first, last)]
        are_alike = len({(cell.isdigit(), tab) for cell, tab, _ in starts}) == 1
        return self._has_stray_quotes or are_alike

    def _alone(self, line: str, number: int, error: csv.Error) -> list[str]:
        """Read a line whose quotes break the rules as one row."""
        if self._separator == "\t":  # Between tabs, many programs quote nothing.
            self._has_stray_quotes = True
            return line.rstrip("\r\n").split("\t")
        reader = self._reader([line, ""], strict=False)
        with suppress(csv.Error):
            cells = next(reader)
            if reader.line_num == 1:  # Text follows a closing quote, as in `"Great" product`.
                return cells
        raise malformed(self._source, number, _NOT_CSV.format(error))


def unquoted(piece: Piece) -> Piece:
    """Undo a spreadsheet's quoting of the cells between tabs. Other quotes are words."""
    if not _QUOTED_CELL.search(piece.text):
        return piece
    lines = [
        "\t".join(split(line.rstrip(), "\t")) if _QUOTED_CELL.search(line) else line
        for line in piece.text.split("\n")
    ]
    return piece._replace(text="\n".join(lines))


def split(line: str, separator: str) -> list[str]:
    """Return the cells of a line whose writer may or may not have quoted them."""
    plain = line.split(separator)
    escape = "\\" if _ESCAPED_QUOTE.search(line) else None
    try:
        (cells,) = csv.reader([line], delimiter=separator, escapechar=escape, strict=True)
    except csv.Error:
        return plain
    # A writer quotes either all text, or only the cells that need it.
    quotes_all = all(cell[:1] in '"' or _NUMBER.fullmatch(cell) for cell in plain)
    changed = [cell for cell, raw in zip(cells, plain, strict=False) if cell != raw]
    quotes_some = all(map(_NEEDS_QUOTES.search, changed))
    return cells if (quotes_all or quotes_some) and "\t" not in "".join(cells) else plain


def as_text(cell: str) -> str:
    """Put an apostrophe before what a spreadsheet would run as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def without_guard(cell: str) -> str:
    """Undo `as_text`."""
    return cell[1:] if cell.startswith("'") and as_text(cell[1:]) == cell else cell


class Dialect(NamedTuple):
    """How a table is written."""

    separator: str = ","
    has_guard: bool = True
    """Whether `as_text` is applied to each cell."""

    def written(self, cell: str) -> str:
        """Return a cell, in quotes if it holds a separator that any spreadsheet might cut at."""
        cell = as_text(cell) if self.has_guard else cell
        return '"' + cell.replace('"', '""') + '"' if _HAS_SEPARATOR(cell) else cell
