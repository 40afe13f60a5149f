"""The reader of a CSV or TSV table. One column holds the text, or each row is a token."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from tagger.errors import InputError
from tagger.formats import cells
from tagger.formats.inputs import word_table
from tagger.formats.inputs.passages import Passage, Source
from tagger.formats.inputs.record_texts import line_numbers, structure, tokenize
from tagger.formats.inputs.records import Records, find_field, listed, missing_field
from tagger.formats.streams import Piece, malformed, quoted, whole_lines
from tagger.text import Tokenizer

__all__ = ["line_numbers", "passages", "structure", "tokenize"]

_TOP_LINES = 11  # The heading must be among this many lines.
_SEPARATORS = ",;\t|"


class _TopRow(NamedTuple):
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


def passages(source: Source, tokenizer: Tokenizer) -> Iterator[Passage]:
    rest, top, text = whole_lines(source.chunks(), source.name), [], ""
    for piece in rest:
        top.append(piece)
        if (text := text + piece.text).count("\n") >= _TOP_LINES:
            break
    if not text.strip():
        return
    heading = _heading(text, source)
    names = [name.lstrip(" ") for name in heading.cells] if heading.is_spaced else heading.cells
    # A file of one column may be bare lines, whose commas separate nothing.
    separator = heading.separator if len(names) > 1 else "\t"
    fitter = _Fitter(source, len(names))
    batches = (
        fitter.fitted([row for row in batch if row[0] > heading.line])
        for batch in cells.batches(chain(top, rest), source.name, separator, heading.is_spaced)
    )
    if source.field is None and word_table.is_word_table(names):
        for tokens in word_table.read(names, batches):
            yield Passage(source, Piece("", source.name), given=tokens)
        return
    field, chosen = _columns(names, source, heading.line)
    for lines, rows in batches:
        records = Records(names, field, [row[field] for row in rows], lines, rows)
        if chosen:
            rows = [[row[at] for at in chosen] for row in rows]
            records = Records([names[at] for at in chosen], 0, records.texts, lines, rows)
        yield Passage(source, Piece("", source.name), records=records)


def _heading(text: str, source: Source) -> _TopRow:
    """Return the first row that names the field, and that is neither a title nor a row of data.

    If there is none, return the first row that is no title, so that an error can list its names.
    """
    top = Piece("".join(text.splitlines(keepends=True)[:_TOP_LINES]), source.name)
    declared = cells.SEPARATOR_LINE.match(text)
    rows: list[_TopRow] = []
    for separator in declared[1] if declared else _SEPARATORS:
        block = 0
        with suppress(InputError):
            for line, values in chain.from_iterable(cells.batches([top], source.name, separator)):
                if "".join(values).strip():
                    rows.append(_TopRow(line, values, separator, block))
                else:
                    block += 1
    rows.sort(key=lambda row: (row.line, -len(row.cells)))
    field = source.field or "form"
    named = [row for row in rows if find_field(field, row.cells) is not None]
    named = [row for row in named if not _is_data(row, rows)]
    named.sort(key=lambda row: field not in row.cells)  # The exact name comes first.
    others = (row for row in chain(named, rows) if not _is_title(row, rows, named))
    return next(others, _TopRow(1, [], ",", 0))


def _is_title(row: _TopRow, rows: list[_TopRow], named: list[_TopRow]) -> bool:
    """A title is one cell above a wider row, which names the field or follows a blank row."""
    below = [other for other in rows if other.line > row.line]
    is_set_off = all(other.block > row.block for other in below if other.separator == row.separator)
    return row.width == 1 and any(
        other.width > 1 and (other in named or (is_set_off and other.line == below[0].line))
        for other in below
    )


def _is_data(row: _TopRow, rows: list[_TopRow]) -> bool:
    """A row is data if one above it is as wide. Across a blank row, it must also hold a number."""
    has_number = any(cell.strip().isdigit() for cell in row.cells)
    return any(
        other.separator == row.separator
        and other.width >= row.width
        and other.line < row.line
        and (has_number or other.block == row.block)
        for other in rows
    )


def _columns(names: list[str], source: Source, line: int) -> tuple[int, list[int]]:
    """Return the column of the text, and with `--other-fields` all the columns that are kept."""
    field = find_field(source.field, names)
    if field is None:
        raise missing_field(source.field, names, source.name)
    if names.count(names[field]) > 1:
        reason = f"two columns are named {quoted(names[field])}. Rename one."
        raise malformed(source.name, line, reason)
    if source.other_fields is None:
        return field, []
    chosen = [field]
    for name in source.other_fields:
        if (at := find_field(name, names)) is None:
            reason = f"--other-fields names {quoted(name)}, but the fields are {listed(names)}."
            raise malformed(source.name, line, reason)
        chosen.append(at)
    return field, list(dict.fromkeys(chosen))


class _Fitter:
    """Gives every row as many cells as the heading has."""

    def __init__(self, source: Source, width: int) -> None:
        self._source, self._width, self._has_told = source, width, False

    def fitted(self, rows: list[cells.Row]) -> tuple[list[int], list[list[str]]]:
        """Return the lines and the cells. A blank line is a row only in a table of one column."""
        width, values = self._width, [row[1] for row in rows]
        if set(map(len, values)) != {width}:
            rows = [row for row in rows if len(row[1]) > 1 or width == 1 or "".join(row[1]).strip()]
            values = [row[1] if len(row[1]) == width else self._resized(*row) for row in rows]
        return [line for line, _ in rows], values

    def _resized(self, line: int, values: list[str]) -> list[str]:
        source, width = self._source, self._width
        sizes = f"this row has {len(values)} cell{'s' * (len(values) > 1)}, and the heading {width}"
        if "".join(values[width:]).strip():
            reason = f"{sizes}. Put quotes round a cell that holds the separator."
            raise malformed(source.name, line, reason)
        if 0 < len(values) < width and not self._has_told:
            self._has_told = True
            source.notify(
                f"{source.name}, line {line}: {sizes}. In such rows, the last cells are taken as "
                "empty. If a cell holds a line break, put quotes round it."
            )
        return (values + [""] * width)[:width]
