"""The reader of a CSV or TSV table. One column holds the text, or each row is a token."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from tagger.errors import InputError
from tagger.formats import cells
from tagger.formats.inputs import word_table
from tagger.formats.inputs.given import VALUES
from tagger.formats.inputs.heading import TOP_LINES, find_heading
from tagger.formats.inputs.passages import Passage, Source
from tagger.formats.inputs.record_texts import line_numbers, structure, tokenize
from tagger.formats.inputs.records import RecordBatch, find_field, listed, missing_field
from tagger.formats.streams import Piece, malformed, quoted, whole_lines
from tagger.text import Tokenizer

__all__ = ["has_a_row_for_each_word", "line_numbers", "passages", "structure", "tokenize"]


def passages(source: Source, tokenizer: Tokenizer) -> Iterator[Passage]:
    rest, top, text = whole_lines(source.chunks(), source.name), [], ""
    for piece in rest:
        top.append(piece)
        if (text := text + piece.text).count("\n") >= TOP_LINES:
            break
    if not text.strip():
        return
    heading = find_heading(text, source.field or "form")
    names = [name.lstrip(" ") for name in heading.cells] if heading.is_spaced else heading.cells
    # A file of one column may be bare lines, whose commas separate nothing.
    separator = heading.separator if len(names) > 1 else "\t"
    fitter = _Fitter(source, len(names))
    batches = (
        fitter.fitted([row for row in batch if row[0] > heading.line])
        for batch in cells.batches(chain(top, rest), source.name, separator, heading.is_spaced)
    )
    if source.field is None and word_table.is_word_table(names):
        if source.keep and all(find_field(name, names) is None for name in VALUES):
            source.notify(f"{source.name}: --keep finds no column named {listed(list(VALUES))}.")
        for tokens in word_table.read(names, batches):
            yield Passage(source, Piece("", source.name), given=tokens)
        return
    if source.keep and source.field is None:
        reason = (
            "--keep needs a row for each word, under the headings 'sentence' and 'form', but this "
            f"table has {listed(names)}. Rename or add those columns."
        )
        raise malformed(source.name, heading.line, reason)
    field, chosen = _columns(names, source, heading.line)
    for lines, rows in batches:
        records = RecordBatch(names, field, [row[field] for row in rows], lines, rows)
        if chosen:
            rows = [[row[at] for at in chosen] for row in rows]
            records = RecordBatch([names[at] for at in chosen], 0, records.texts, lines, rows)
        yield Passage(source, Piece("", source.name), records=records)


def has_a_row_for_each_word(source: Source) -> bool:
    """Look ahead at a file's heading. A pipe cannot be read twice, so it is not looked at."""
    if source.document_name and source.path.is_file():
        with suppress(InputError):  # It is raised again when the file is tagged.
            return word_table.is_word_table(find_heading(next(source.chunks(), ""), "form").cells)
    return False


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
