"""Cells as spreadsheets and data frames write them."""

import csv
import re
from collections.abc import Iterable, Iterator

from tagger.formats.streams import MAX_SENTENCE_LENGTH, Piece, malformed

Row = tuple[int, list[str]]
"""The number of the line that a row begins on, and its cells."""

SEPARATOR_LINE = re.compile(r"sep=(.)\s*?\n")
"""What Excel takes as the first line of a file that has an unusual separator."""

_QUOTED_CELL = re.compile(r'"(?<![^\t\n]")[^\t\n]*"(?= *(?:[\t\r\n]|\Z))')
_NEEDS_QUOTES = re.compile(r'[",; ]')
_FORMULA = re.compile(r"\s*[=+@-]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)*([eE][+-]?\d+)?%?")


def rows(pieces: Iterable[Piece], source: str, separator: str) -> Iterator[Row]:
    """Yield the rows of a CSV file, in which a quoted cell may span lines."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_SENTENCE_LENGTH))
    reader = csv.reader(_lines(pieces), delimiter=separator, strict=True)
    line = 1
    try:
        for cells in reader:
            if line > 1 or not SEPARATOR_LINE.match(separator.join(cells) + "\n"):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise malformed(
            source,
            line,
            f"this row is not CSV ({error}). Put quotes round a cell that holds a quote, and "
            "write each quote inside it twice.",
        ) from None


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
    """The cells of a line whose writer may or may not have quoted them."""
    plain = line.split(separator)
    try:
        (cells,) = csv.reader([line], delimiter=separator, strict=True)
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


def _lines(pieces: Iterable[Piece]) -> Iterator[str]:
    for piece in pieces:
        # Joining files leaves a byte order mark at the start of a line.
        text = piece.text.removeprefix("\ufeff").replace("\n\ufeff", "\n")
        yield from re.findall(r".*\n|.+", text)
