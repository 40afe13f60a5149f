"""Reading a table with a row for each token, such as our own CSV after it has been corrected."""

from collections.abc import Iterable, Iterator
from itertools import chain, compress, groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from tagger.columns import Memo, column_of
from tagger.formats import cells
from tagger.formats.inputs.given import VALUES, TokenRows
from tagger.formats.inputs.records import distinct, find_field

_UNGUARDED = Memo(lambda cell: cells.without_guard(cell.strip()))

Batch = tuple[list[int], list[list[str]]]
"""The lines of some rows, and their cells."""


class OriginalRows(NamedTuple):
    """The table as it was read."""

    names: list[str]
    rows: list[list[str]]
    token_rows: list[int]
    """The row of each token. A record without words has a row that is no token."""


def is_word_table(names: list[str]) -> bool:
    return all(find_field(name, names) is not None for name in ("sentence", "form"))


def read(names: list[str], batches: Iterable[Batch]) -> Iterator[TokenRows]:
    """Yield whole sentences. One ends where a cell up to the column `sentence` changes."""
    places = {name: find_field(name, names) for name in ("sentence", "form", "misc", *VALUES)}
    ours = {name: at for name, at in places.items() if at is not None}
    names = distinct(
        next((our for our, place in ours.items() if place == at), name)
        for at, name in enumerate(names)
    )
    # The unnamed column of row numbers that pandas adds does not count.
    keys = [at for at in range(ours["sentence"] + 1) if at not in ours.values()]
    key = itemgetter(*(at for at in keys if names[at].strip()), ours["sentence"])
    held: list[list[cells.Row]] = [[]]
    for lines, rows in batches:
        numbered = [*held[-1], *zip(lines, rows, strict=True)]
        held = [list(run) for _, run in groupby(numbered, lambda row: key(row[1]))]
        if len(held) > 1:
            yield _tokens(names, ours, held[:-1])
        held = held or [[]]
    yield _tokens(names, ours, held[-1:])


def _tokens(names: list[str], ours: dict[str, int], runs: list[list[cells.Row]]) -> TokenRows:
    numbered = list(chain.from_iterable(runs))
    all_lines, rows = [line for line, _ in numbered], [row for _, row in numbered]
    is_token = [bool(row[ours["form"]].strip()) for row in rows]
    token_rows, lines = np.flatnonzero(is_token), list(compress(all_lines, is_token))
    offsets = np.unique(token_rows.searchsorted(np.cumsum([0, *map(len, runs)])))
    values = {
        name: _UNGUARDED.values(column_of(map(itemgetter(at), compress(rows, is_token))))
        for name, at in ours.items()
        if name != "sentence"
    }
    forms, notes = values.pop("form"), values.pop("misc", [""] * len(lines))
    return TokenRows(
        forms,
        offsets.tolist(),
        lines,
        values,
        notes,
        OriginalRows(names, rows, token_rows.tolist()),
    )
