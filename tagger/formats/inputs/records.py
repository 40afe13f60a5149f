"""Records, such as the rows of a table, in which one field holds the text to tag."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from tagger.errors import InputError
from tagger.formats.json_lines import to_json
from tagger.formats.streams import quoted

# JSON can hold a NUL or half of a surrogate pair, and our output cannot.
NO_CHARACTER = "[\0\ud800-\udfff]"


class RecordBatch(NamedTuple):
    """Some records of one file."""

    names: list[str]
    """The names of the fields that are written."""
    field: int
    """The index in `names` of the field that is tagged."""
    texts: list[str]
    lines: Sequence[int]
    """The line on which each record begins."""
    rows: Sequence[Any]
    """For each record, a list of cells from a table, or a dict from JSON Lines."""
    objects: list[str] | None = None
    """From JSON Lines, each record as JSON."""

    @property
    def other_names(self) -> list[str]:
        """The fields that are not tagged."""
        return self.names[: self.field] + self.names[self.field + 1 :]

    def columns(self) -> list[list[str]]:
        """Return the values of the other fields, as text."""
        if self.objects is not None:
            return [json_as_text([row.get(name) for row in self.rows]) for name in self.other_names]
        others = [index for index in range(len(self.names)) if index != self.field]
        return [[row[index] for row in self.rows] for index in others]


def json_as_text(values: list[Any]) -> list[str]:
    """Turn JSON values into text. A null is empty, and a NUL or lone surrogate becomes U+FFFD."""
    texts = [
        value if type(value) is str else "" if value is None else to_json(value) for value in values
    ]
    joined = "".join(texts)
    if "\0" in joined or (not joined.isascii() and re.search(NO_CHARACTER, joined)):
        return [re.sub(NO_CHARACTER, "\ufffd", text) for text in texts]
    return texts


def distinct(names: Iterable[str]) -> list[str]:
    """Return the names, with `_` added to each that has come before."""
    result: dict[str, None] = {}
    for name in names:
        while name in result:
            name += "_"
        result[name] = None
    return list(result)


def find_field(field: str | None, names: list[str]) -> int | None:
    """Return a field's index. If no name is exactly the same, case and outer spaces are ignored."""
    if field in names:
        return names.index(field)
    plain = [name.strip().casefold() for name in names]
    return plain.index(field.casefold()) if field and field.casefold() in plain else None


def missing_field(field: str | None, names: list[str], source: str, hint: str = "") -> InputError:
    """Return the error for a `--field` that is not given, or that the records lack."""
    fault = "this is a file of records" if field is None else f"there is no field {quoted(field)}"
    return InputError(
        f"{source}: {fault}. Its fields are {listed(names)}. Name the one with the text, as in "
        f"--field NAME, or tag the whole file as prose with --input text. {hint}".rstrip()
    )


def listed(names: list[str]) -> str:
    """Return the first of some names, for a message."""
    return ", ".join(map(quoted, names[:50])) + " and more" * (len(names) > 50)
