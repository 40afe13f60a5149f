"""Tables and JSON Lines in which one field of each record is the text to tag."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from tagger.document import Document, Mark, Positions
from tagger.errors import InputError
from tagger.formats import cells
from tagger.formats.cells import Row
from tagger.formats.inputs import prose
from tagger.formats.inputs.passages import Passage, Source, Tokenized
from tagger.formats.json_lines import from_json, parse_line, to_json
from tagger.formats.streams import TOO_LONG, Piece, malformed, numbered_lines, quoted, whole_lines
from tagger.text import Tokenizer

_TITLE_ROWS = 10  # that may stand above a table's heading
_SEPARATORS = ",;\t|"
# What JSON can hold, and text cannot: NUL, and half of a surrogate pair.
_NO_CHARACTER = re.compile("[\0\ud800-\udfff]")
_WHOLE_JSON = re.compile(r"\s*(?:\[|\{\s*\n)")
_TOP_LEVEL = "Only top-level keys work, so move a nested one up first."


class Records(NamedTuple):
    """Some records of one file."""

    names: list[str]
    """The fields."""
    field: int
    """The one that is tagged."""
    texts: list[str]
    lines: Sequence[int]
    rows: Sequence[Any]
    """For each record, the cells of a table or the object of JSON."""
    objects: list[str] | None = None
    """From JSON Lines, each line as it was written."""

    @property
    def other_names(self) -> list[str]:
        """The fields that are not tagged."""
        return self.names[: self.field] + self.names[self.field + 1 :]

    def columns(self) -> list[list[str]]:
        """The values of the other fields, as text."""
        if self.objects is not None:
            return [_as_text([row.get(name) for row in self.rows]) for name in self.other_names]
        others = [index for index in range(len(self.names)) if index != self.field]
        return [[row[index] for row in self.rows] for index in others]


def passages(source: Source, tokenizer: Tokenizer) -> Iterator[Passage]:
    read = read_table if source.format == "csv" else read_objects
    for batch in read(source.chunks(), source.name, source.field):
        yield Passage(source, Piece("", source.name), records=batch)


def tokenize(passage: Passage, tokenizer: Tokenizer) -> Tokenized:
    """No sentence runs from one record into the next."""
    if not (records := passage.records):
        return prose.tokenize(passage, tokenizer)
    try:
        return Tokenized(*tokenizer.split_texts(records.texts))
    except InputError:
        for line, text in zip(records.lines, records.texts, strict=True):
            if prose.long_word_in(text) is not None:
                raise malformed(passage.source.name, line, TOO_LONG) from None
        raise


def structure(passage: Passage, document: Document) -> list[Mark]:
    """A blank line stands between the records' texts, so each begins a paragraph."""
    return [Mark(0, "paragraph"), *prose.structure(passage, document)]


def line_numbers(passage: Passage, tokenized: Tokenized) -> Positions:
    """Each word gets the line on which its record begins."""
    starts, text_starts = tokenized.document.starts, tokenized.text_starts
    if passage.records is None or starts is None or text_starts is None:
        return np.empty(0, np.int64)
    return np.array(passage.records.lines)[text_starts.searchsorted(starts, "right") - 1]


def read_table(chunks: Iterable[str], source: str, field: str | None) -> Iterator[Records]:
    """Read CSV or TSV. The heading is the first row that has `field`, and shows the separator."""
    rest, head = whole_lines(chunks, source), []
    for piece in rest:
        head.append(piece)
        text = "".join(piece.text for piece in head)
        separator, line, names = _heading(text, source, field)
        if _find(field, names) is not None or text.count("\n") > _TITLE_ROWS:
            break
    if not any(piece.text.strip() for piece in head):
        return
    at = _index(field, names, source)
    if names.count(names[at]) > 1:
        raise malformed(source, line, f"two columns are named {quoted(names[at])}. Rename one.")
    above = names
    for batch in cells.batches(chain(head, rest), source, separator):
        # Only in a table of one column is a blank line a record.
        below = [row for row in batch if row[0] > line]
        kept = [
            row for row in below if len(row[1]) > 1 or len(names) == 1 or "".join(row[1]).strip()
        ]
        rows = [
            row[1]
            if len(row[1]) == len(names)
            else _fitted(row, kept[index - 1][1] if index else above, len(names), source)
            for index, row in enumerate(kept)
        ]
        above = kept[-1][1] if kept else above
        yield Records(names, at, [row[at] for row in rows], [row[0] for row in kept], rows)


def read_objects(chunks: Iterable[str], source: str, field: str | None) -> Iterator[Records]:
    """Read JSON Lines. A record in which the field is missing, null or NaN has no text."""
    rest = iter(chunks)
    if _WHOLE_JSON.match(start := next(rest, "")):
        reason = (
            "this is one JSON value, and JSON Lines is needed: an object on each line. Convert an "
            "array with jq -c '.[]', or in pandas with to_json(orient='records', lines=True)."
        )
        raise malformed(source, 1, reason)
    seen: dict[str, None] = {}
    for piece in whole_lines(chain([start], rest), source):
        filled = [numbered for numbered in numbered_lines([piece]) if numbered[1]]
        if not filled:
            continue
        lines, objects = [number for number, _ in filled], [line for _, line in filled]
        rows = _parsed(objects, lines, source)
        seen |= dict.fromkeys(chain.from_iterable(rows))
        names = list(seen)
        at = _index(field, names, source, rows)
        values = [row.get(names[at]) for row in rows]
        if not {dict, list}.isdisjoint(map(type, values)):
            line = next(
                n for n, one in zip(lines, values, strict=True) if type(one) in (dict, list)
            )
            reason = f"{quoted(names[at])} is not text. Name another --field. {_TOP_LEVEL}"
            raise malformed(source, line, reason)
        yield Records(names, at, _as_text(values), lines, rows, objects)


def distinct(names: Iterable[str]) -> list[str]:
    """The names, with `_` added to each that has come before."""
    result: dict[str, None] = {}
    for name in names:
        while name in result:
            name += "_"
        result[name] = None
    return list(result)


def _parsed(objects: list[str], lines: list[int], source: str) -> list[dict[str, Any]]:
    with suppress(RecursionError, ValueError):
        rows: list[Any] = from_json(f"[{','.join(objects)}]")  # one call is several times quicker
        if len(rows) == len(objects) and set(map(type, rows)) == {dict}:
            return rows
    rows = [parse_line(line, source, number) for line, number in zip(objects, lines, strict=True)]
    for row, number in zip(rows, lines, strict=True):
        if not isinstance(row, dict):
            raise malformed(source, number, 'each line should be an object, like {"text": "Go."}.')
    return rows


def _as_text(values: list[Any]) -> list[str]:
    texts = [
        value if type(value) is str else "" if value is None else to_json(value) for value in values
    ]
    joined = "".join(texts)
    if "\0" in joined or (not joined.isascii() and _NO_CHARACTER.search(joined)):
        return [_NO_CHARACTER.sub("\ufffd", text) for text in texts]
    return texts


def _heading(text: str, source: str, field: str | None) -> tuple[str, int, list[str]]:
    """The separator, and the heading with its line. Without the field, the widest row will do."""
    start = Piece("".join(text.splitlines(keepends=True)[: _TITLE_ROWS + 1]), source)
    declared = cells.SEPARATOR_LINE.match(text)
    candidates: list[tuple[str, int, list[str]]] = []
    for separator in declared[1] if declared else _SEPARATORS:
        rows: list[Row] = []
        with suppress(InputError):
            rows.extend(chain.from_iterable(cells.batches([start], source, separator)))
        candidates += [(separator, line, row) for line, row in rows if any(row)]
    if not candidates:
        return ",", 1, []
    candidates = [one for one in candidates if _find(field, one[2]) is not None] or candidates
    separator, line, names = min(candidates, key=lambda one: (one[1], -len(one[2])))
    # A file of one column may be bare lines, whose commas part nothing.
    return "\t" if len(names) == 1 else separator, line, names


def _find(field: str | None, names: list[str]) -> int | None:
    if field in names:
        return names.index(field)
    plain = [name.strip().casefold() for name in names]
    return plain.index(field.casefold()) if field and field.casefold() in plain else None


def _index(
    field: str | None, names: list[str], source: str, objects: Iterable[dict[str, Any]] = ()
) -> int:
    if (at := _find(field, names)) is not None:
        return at
    fault = "this is a file of records" if field is None else f"there is no field {quoted(field)}"
    is_nested = any(type(value) in (dict, list) for row in objects for value in row.values())
    raise InputError(
        f"{source}: {fault}. Its fields are {', '.join(map(quoted, names[:50]))}. Name the one "
        "with the text, as in --field NAME, or tag the whole file as prose with --input text."
        + f" {_TOP_LEVEL}"
        * is_nested
    )


def _fitted(row: Row, above: list[str], width: int, source: str) -> list[str]:
    """A row may lack empty cells at its end, or have more of them."""
    line, values = row
    if len(values) > width and "".join(values[width:]).strip():
        remedy = "Put quotes round a cell that holds the separator."
    elif 0 < len(values) < width and _is_fragment(values, above, width):
        remedy = (
            "Put quotes round a cell that holds a line break, or add the separators of the empty "
            "cells."
        )
    else:
        return (values + [""] * width)[:width]
    count = f"{len(values)} cell{'s' * (len(values) > 1)}"
    raise malformed(source, line, f"this row has {count}, and the heading {width}. {remedy}")


def _is_fragment(values: list[str], above: list[str], width: int) -> bool:
    """Whether a short row looks like part of one that a line break has cut."""
    first, first_above = values[0].strip(), above[0].strip()
    if len(values) == 1:
        return width > 2 or not first.isdigit()
    if first_above.isdigit():
        return bool(first) and not first.isdigit()
    return len(above) + len(values) - 1 == width and " " in first and " " not in first_above
