"""CSV, for spreadsheets and data frames: a row for each word."""

import re
from functools import lru_cache

import numpy as np

from tagger.document import Document
from tagger.formats import cells
from tagger.formats.inputs.records import distinct
from tagger.formats.outputs import writing
from tagger.formats.outputs._rows import NEXT_NUMBER, NUMBER, Escape, Field, Pairs, Repeated, render
from tagger.formats.outputs.writing import Setting

_SPECIAL = ',"\t\n\r=+-@'
_HAS_SPECIAL = re.compile(f"[{re.escape(_SPECIAL)}]").search
_IN_CELLS = writing.escape(_SPECIAL, cells.written)
_IN_QUOTES = Escape(_SPECIAL, lru_cache(4096)(lambda tag: cells.as_text(tag).replace('"', '""')))


def heading(tagged: Document, setting: Setting) -> bytes:
    """The first row. A record's field gives way to a column of the same name."""
    names = ["sentence", *setting.columns]
    if tagged.alternatives is not None:
        names += ["probability", "alternatives"]
    fields = setting.records.other_names if setting.records else []
    fields = distinct(f"record_{name}" if name in names else name for name in fields)
    return (",".join(map(cells.written, fields + names)) + "\n").encode(errors="replace")


def write(tagged: Document, setting: Setting) -> bytes:
    """A record's other fields, the sentence's number in its record or file, then the columns."""
    row = writing.separated(tagged, setting.columns, ",", _IN_CELLS)
    if tagged.alternatives is not None:
        others = Pairs(tagged.alternatives, _IN_QUOTES, "", middle=":", between=" ", empty="")
        row += [",", writing.probabilities(tagged), ',"', others, '"']
    if setting.records is None or setting.units is None:
        return render(tagged.offsets, [NUMBER + ",", *row, "\n"], before=[NEXT_NUMBER])

    # Each sentence's cells are written once, and then copied into each of its rows.
    is_empty = np.diff(tagged.offsets) == 0
    units, count = setting.units, len(is_empty)
    fields: list[Field] = []
    for column in setting.records.columns():
        fields += [writing.per_sentence(_written(column), units), ","]
    numbers = np.arange(count) - units[:-1].repeat(np.diff(units)) + 1
    numerals = ["", *map(str, range(1, numbers.max(initial=0) + 1))]
    fields.append(writing.chosen(numerals, numbers * ~is_empty))
    leads = writing.strings([*fields, ","], count)
    # A record without words keeps its place, as a row with only its other fields.
    blank = "," * (len(setting.columns) - 1 + 2 * (tagged.alternatives is not None)) + "\n"
    empty_rows = [""] * count
    for sentence in np.flatnonzero(is_empty).tolist():
        empty_rows[sentence] = leads[sentence] + blank
    return render(tagged.offsets, [Repeated(leads), *row, "\n"], before=[empty_rows])


def _written(column: list[str]) -> list[str]:
    if not _HAS_SPECIAL("".join(column)):
        return column
    return [cells.written(cell) if _HAS_SPECIAL(cell) else cell for cell in column]
