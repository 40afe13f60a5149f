"""Reading a table with a row for each token, such as our own CSV after it has been corrected.

A *record* is a row of the table that was first tagged. Its other fields are repeated before the
column "sentence". A *guard* is an apostrophe that keeps a spreadsheet from running a cell as a
formula.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from tagger.columns import Column, Memo, column_of, shared_table
from tagger.document import Positions
from tagger.formats import cells
from tagger.formats.inputs.given import VALUES, TokenRows
from tagger.formats.inputs.records import distinct, find_field

_OUTDATED = ("check", "probability", "alternatives")  # They describe an earlier run's tags.

RowBatch = tuple[list[int], list[list[str]]]
"""The lines of some rows, and their cells."""


class OriginalRows(NamedTuple):
    """The table as it was read."""

    columns: dict[str, Column]
    token_rows: Positions
    """The row of each token. A record without words has a row that is no token."""


def _changed_by_unguarding(cell: str) -> str | None:
    plain = cells.without_guard(cell.strip())
    return None if plain == cell else plain


_unguarded = Memo(_changed_by_unguarding).column
"""It strips each cell of a Column, and removes the apostrophe that `cells.as_text` added."""


def is_word_table(names: list[str]) -> bool:
    return all(find_field(name, names) is not None for name in ("sentence", "form"))


def read(names: list[str], batches: Iterable[RowBatch]) -> Iterator[TokenRows]:
    """Yield whole sentences. The last of each batch is held back, since it may go on."""
    ours = {find_field(name, names): name for name in ("sentence", "form", "misc", *VALUES)}
    names = distinct(ours.get(at, name) for at, name in enumerate(names))
    lines: list[int] = []
    rows: list[list[str]] = []
    for new_lines, new_rows in batches:
        lines, rows = lines + new_lines, rows + new_rows
        columns = _columns(names, rows)
        starts = _sentence_starts(columns)
        if last := starts[-1]:
            complete = {name: column[:last] for name, column in columns.items()}
            yield _tokens(complete, lines[:last], starts)
            lines, rows = lines[last:], rows[last:]
    yield _tokens(_columns(names, rows), lines, np.array([0, len(rows)]))


def _columns(names: list[str], rows: list[list[str]]) -> dict[str, Column]:
    table, all_cells = shared_table(), list(chain.from_iterable(rows))
    return {
        name: column_of(all_cells[at :: len(names)], table)
        for at, name in enumerate(names)
        if name not in _OUTDATED
    }


def _sentence_starts(columns: dict[str, Column]) -> Positions:
    """Return the rows at which the sentence's number changes, or a record's field before it.

    A word without a number, such as one that was inserted, belongs to the sentence above.
    """
    names = list(columns)
    before = names[: names.index("sentence")]
    # The unnamed column of row numbers that pandas adds does not count.
    fields = [name for name in before if name.strip() and name not in ("form", "misc", *VALUES)]
    numbers, forms = _unguarded(columns["sentence"]), _unguarded(columns["form"])
    rows = np.flatnonzero(~numbers.equals("") | forms.equals(""))
    keys = np.array([numbers.codes, *(columns[name].codes for name in fields)])[:, rows]
    return np.append(0, rows[1:][np.diff(keys).any(axis=0)])


def _tokens(columns: dict[str, Column], lines: list[int], offsets: Positions) -> TokenRows:
    """Return the rows that are tokens. `offsets` has each sentence's first row, then the total."""
    forms = _unguarded(columns["form"])
    token_rows = np.flatnonzero(~forms.equals(""))
    values = {name: _unguarded(columns[name])[token_rows] for name in columns if name in VALUES}
    notes = columns["misc"][token_rows] if "misc" in columns else column_of([""] * len(token_rows))
    return TokenRows(
        forms[token_rows],
        np.unique(token_rows.searchsorted(offsets)),
        np.array(lines, np.int64)[token_rows],
        values,
        _unguarded(notes),
        OriginalRows(columns, token_rows),
    )
