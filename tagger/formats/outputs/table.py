"""The writer of CSV, for spreadsheets and data frames, with a row for each word."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import count
from typing import NamedTuple

import numpy as np

from tagger.document import Document
from tagger.errors import InputError
from tagger.formats import cells
from tagger.formats.cells import Dialect
from tagger.formats.inputs.passages import Source
from tagger.formats.inputs.records import distinct
from tagger.formats.outputs import writing
from tagger.formats.outputs._rows import (
    LABEL,
    NEXT_LABEL,
    Chosen,
    Escape,
    Escaped,
    Field,
    Pairs,
    Repeated,
    fill_in,
    render,
)
from tagger.formats.outputs.writing import Setting, Stream

_SPECIAL = ',;"\t\n\r=+-@'


class Rows(NamedTuple):
    """The rows of one passage, each of which begins with a LABEL."""

    heading: list[str]
    body: bytes
    dialect: Dialect
    labels: list[bytes] | None = None
    """Each record's other fields. Without records, the labels are the sentences' numbers."""


class TableStream(Stream):
    """It writes the heading once. With several files of text, a first column names each."""

    _heading: list[str] | None = None

    def add(self, source: Source, parts: Iterable[Rows]) -> Iterator[bytes]:
        is_named = len(self.sources) > 1 and not source.has_records
        sentences = count(1)
        for names, body, dialect, labels in parts:
            heading = ["source"] * is_named + names
            if names and self._heading is None:
                self._heading = heading
                yield (dialect.separator.join(map(dialect.written, heading)) + "\n").encode()
            elif names and heading != self._heading:
                raise InputError(
                    f"{source.path}: some records have other fields than those before them, "
                    "and a table has one heading. Choose them with --other-fields, or use "
                    "--output-dir."
                )
            prefix = (dialect.written(source.name) + dialect.separator) * is_named
            numbers = (f"{prefix}{number}{dialect.separator}".encode() for number in sentences)
            yield from fill_in(body, numbers if labels is None else iter(labels))


def write(tagged: Document, setting: Setting) -> Rows:
    """A row has its record's other fields, its sentence's number, and then the columns."""
    names = ["sentence", *setting.columns]
    dialect, comma = setting.dialect, setting.dialect.separator
    in_columns, in_fields, in_quotes = _escapes(dialect)
    row = writing.separated(tagged, setting.columns, comma, in_columns)
    if tagged.alternatives is not None:
        names += ["probability", "alternatives"]
        others = Pairs(tagged.alternatives, in_quotes, "", middle=":", between=" ", empty="")
        row += [comma, np.array(tagged.probabilities), comma, '"', others, '"']
    records, firsts = setting.records, setting.first_sentences
    if records is None or firsts is None:
        body = render(tagged.offsets, [LABEL, *row, "\n"], before=[NEXT_LABEL])
        return Rows(names if body else [], body, dialect)

    # A record without words keeps its place, as a row that has only its other fields.
    empty_row = LABEL + comma * (len(names) - 1) + "\n"
    numbers, is_empty = writing.places_in(firsts), np.diff(tagged.offsets) == 0
    before = [Chosen(["", NEXT_LABEL], numbers == 1), Chosen(["", empty_row], is_empty)]
    body = render(tagged.offsets, [LABEL, Repeated(numbers), comma, *row, "\n"], before)
    fields: list[Field] = []
    for column in records.columns():
        fields += [Escaped(column, in_fields), comma]
    labels = [label.encode() for label in writing.strings(fields, len(records.texts))]
    # A field that is named like one of our columns gets another name.
    renamed = distinct(f"record_{name}" if name in names else name for name in records.other_names)
    return Rows(renamed + names, body, dialect, labels)


@cache
def _escapes(dialect: Dialect) -> tuple[Escape, Escape, Escape]:
    """Return the escapes for our columns, for a record's fields, and for tags inside quotes."""
    guarded = cells.as_text if dialect.has_guard else str
    return (
        writing.escape(_SPECIAL, dialect.written),
        Escape(_SPECIAL, dialect.written),
        Escape(_SPECIAL, lambda tag: guarded(tag).replace('"', '""')),
    )
