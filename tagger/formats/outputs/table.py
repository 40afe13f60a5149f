"""The writer of CSV, for spreadsheets and data frames, with a row for each word.

A *record* is a row or a JSON line of the input, in which one field holds the text. Each output row
begins with the placeholder LABEL, which `TableStream` replaces with the record's other fields or,
without records, with the sentence's number.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import count
from typing import NamedTuple

import numpy as np

from tagger.document import JOINER, Document
from tagger.errors import InputError
from tagger.formats import cells
from tagger.formats.cells import Dialect
from tagger.formats.conllu import NO_SPACE
from tagger.formats.inputs.passages import Source
from tagger.formats.inputs.records import distinct
from tagger.formats.inputs.word_table import OriginalRows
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
    """Write each word's row: its record's other fields, its sentence's number and the columns."""
    dialect, comma = setting.dialect, setting.dialect.separator
    columns, in_fields = _columns(tagged, setting), _escapes(dialect)[1]
    if setting.passage.given and setting.passage.source.format == "csv":
        return _rewrite(setting.passage.given.original, columns, dialect)
    names = ["sentence", *columns]
    row = [field for fields in columns.values() for field in (comma, *fields)][1:]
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
    labels = render(np.array([0, len(records.texts)]), [*fields, "\0"]).split(b"\0")
    # A field that is named like one of our columns gets another name.
    renamed = distinct(f"record_{name}" if name in names else name for name in records.other_names)
    return Rows(renamed + names, body, dialect, labels)


def _columns(tagged: Document, setting: Setting) -> dict[str, list[Field]]:
    """Return the fields of each column that we write for a word."""
    in_columns, _, in_quotes = _escapes(setting.dialect)
    columns: dict[str, list[Field]] = {
        name: [Escaped(writing.column(tagged, name), in_columns)] for name in setting.columns
    }
    if setting.is_doubtful:
        columns["check"] = [Chosen(["", "?"], setting.is_doubtful(tagged))]
    if tagged.alternatives is not None:
        others = Pairs(tagged.alternatives, in_quotes, "", middle=":", between=" ", empty="")
        columns["probability"] = [np.array(tagged.probabilities)]
        columns["alternatives"] = ['"', others, '"']
    if setting.has_misc:
        columns["misc"] = [Escaped(_misc(tagged, setting), in_columns)]
    return columns


def _misc(tagged: Document, setting: Setting) -> list[str]:
    """Return what CoNLL-U would say of each row's spacing, its paragraph and its words."""
    if not len(tagged.forms):
        return []
    tagged = setting.passage.with_structure(tagged)
    touches = writing.touches_next(tagged, setting)
    notes: list[str] = np.array(["", NO_SPACE], object)[touches.astype(np.intp)].tolist()
    starts = {mark.word for mark in tagged.marks if mark.kind == "paragraph"}
    more = [(at, "NewPar=Yes") for at in starts.intersection(tagged.offsets[:-1].tolist())]
    more += [(at, f"Words={JOINER.join(words)}") for at, words in setting.multiwords.items()]
    forms = tagged.words
    more += [(at, "Token=" + "".join(forms[at:stop])) for at, stop in tagged.ranges.tolist()]
    for at, note in more:
        if at < len(notes):
            notes[at] = f"{notes[at]}|{note}" if notes[at] else note
    return notes


def _rewrite(table: OriginalRows, changes: dict[str, list[Field]], dialect: Dialect) -> Rows:
    """Give the input's own table back, with new values."""
    in_fields, count = _escapes(dialect)[1], len(table.columns["form"])
    columns: dict[str, list[Field]] = {
        name: [Escaped(column, in_fields)] for name, column in table.columns.items()
    }
    for name, fields in changes.items():
        if name in ("form", "misc"):
            continue
        if len(table.token_rows) < count:  # The rows that are no tokens get empty cells.
            values = writing.strings(fields, len(table.token_rows))
            fields = [writing.only_at(table.token_rows, values, count)]
        columns[name] = fields
    row = [field for fields in columns.values() for field in (dialect.separator, *fields)]
    return Rows(list(columns), render(np.array([0, count]), [*row[1:], "\n"]), dialect)


@cache
def _escapes(dialect: Dialect) -> tuple[Escape, Escape, Escape]:
    """Return the escapes for our columns, for a record's fields, and for tags inside quotes."""
    guarded = cells.as_text if dialect.has_guard else str
    return (
        writing.escape(_SPECIAL, dialect.written),
        Escape(_SPECIAL, dialect.written),
        Escape(_SPECIAL, lambda tag: guarded(tag).replace('"', '""')),
    )
