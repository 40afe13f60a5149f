"""Cells as spreadsheets and data frames write them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from tagger.formats.streams import MAX_SENTENCE_LENGTH, Piece, malformed

Row = tuple[int, list[str]]
"""The number of the line that a row begins on, and its cells."""

SEPARATOR_LINE = re.compile(r"sep=(.)\s*?\n")
"""What Excel takes as the first line of a file that has an unusual separator."""

_NOT_CSV = (
    "this row is not CSV ({}). Put quotes round a cell that holds a quote, and write each quote "
    "inside it twice."
)
_QUOTED_CELL = re.compile(r'"(?<![^\t\n]")[^\t\n]*"(?= *(?:[\t\r\n]|\Z))')
_ESCAPED_QUOTE = re.compile(r'(?<!\S)"[^"\s]*\\""(?!\S)')  # as R's write.table has it
_NEEDS_QUOTES = re.compile(r'[",; ]')
_FORMULA = re.compile(r"\s*[=+@-]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)*([eE][+-]?\d+)?%?")


def batches(pieces: Iterable[Piece], source: str, separator: str) -> Iterator[list[Row]]:
    """Yield the rows of a CSV file, in which a quoted cell may span lines, a piece at a time."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_SENTENCE_LENGTH))
    held: list[str] = []  # the lines of a row that goes on in the next piece
    line, is_unquoted = 1, False
    for piece in chain(pieces, [None]):
        if piece:
            # Joining files leaves a byte order mark at the start of a line.
            held += io.StringIO(piece.text.removeprefix("\ufeff").replace("\n\ufeff", "\n"))
        if line == 1 and held and SEPARATOR_LINE.match(held[0]):
            held, line = held[1:], 2
        found: list[Row] = []
        used = 0
        while used < len(held):
            reader = csv.reader(islice(held, used, None), delimiter=separator, strict=True)
            start = used
            try:
                for cells in reader:
                    end = start + reader.line_num
                    spans_tab = end > used + 1 and separator == "\t" and "\t" in "".join(cells)
                    if spans_tab and (is_unquoted or _are_rows(held[used:end])):
                        raise csv.Error  # two stray quotes, with other rows between them
                    found.append((line + used, cells))
                    used = end
            except csv.Error as error:
                if piece and "end of data" in str(error):
                    break
                if separator != "\t":
                    yield found
                    raise malformed(source, line + used, _NOT_CSV.format(error)) from None
                # Between tabs, many programs quote nothing.
                found.append((line + used, held[used].rstrip("\r\n").split("\t")))
                used, is_unquoted = used + 1, True
        held, line = held[used:], line + used
        yield found


def _are_rows(lines: list[str]) -> bool:
    """Whether most of these lines have the first one's tabs, and a number first if it has."""
    shapes = [(line.count("\t"), line.split("\t")[0].isdigit()) for line in lines if line.strip()]
    return 3 * shapes.count(shapes[0]) > 2 * len(shapes)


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


def written(cell: str) -> str:
    """A cell of a CSV file, quoted if need be, and safe to open in a spreadsheet."""
    line = io.StringIO()
    csv.writer(line).writerow([as_text(cell), ""])
    return line.getvalue().removesuffix(",\r\n")
