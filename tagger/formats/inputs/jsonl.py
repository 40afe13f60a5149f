"""The reader of JSON Lines. One key of each object holds the text, or a list of tokens."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from tagger.errors import InputError
from tagger.formats.inputs import word_objects
from tagger.formats.inputs.passages import Passage, Source
from tagger.formats.inputs.record_texts import line_numbers, structure, tokenize
from tagger.formats.inputs.records import (
    NO_CHARACTER,
    RecordBatch,
    find_field,
    json_as_text,
    listed,
    missing_field,
)
from tagger.formats.json_lines import from_json, parse_line
from tagger.formats.streams import Piece, malformed, numbered_lines, quoted, whole_lines
from tagger.text import Tokenizer

__all__ = ["line_numbers", "passages", "structure", "tokenize", "with_known_keys"]

Objects = list[dict[str, Any]]

# Writers fill in the keys that a record lacks, so this limits the records times the keys.
_MOST_VALUES = 1 << 20
_WHOLE_JSON = re.compile(r"\s*(?:\[|\{\s*\n)")
_TOP_LEVEL = "Only top-level keys work, so move a nested one up first."


def passages(source: Source, tokenizer: Tokenizer) -> Iterator[Passage]:
    """Yield the records in batches. One whose field is missing, null or NaN has no text."""
    seen = dict.fromkeys(source.known_keys)
    names: list[str] = []
    for lines, objects, rows in _batches(source):
        if source.field is None and word_objects.has_tokens(rows[0]):
            tokens = word_objects.read(lines, rows, source.name)
            yield Passage(source, Piece("", source.name), given=tokens)
            continue
        seen |= dict.fromkeys(chain.from_iterable(rows))
        if not names or source.output_format != "csv":  # The heading of a table cannot grow.
            names = _names(list(seen), rows, source)
        field = find_field(source.field, names) or 0
        if source.other_fields is not None and source.output_format == "jsonl":
            rows = [{name: row[name] for name in names if name in row} for row in rows]
            objects = list(map(json.dumps, rows))
        texts = _texts(rows, names[field], lines, source.name)
        size = math.ceil(_MOST_VALUES / len(names))
        for start in range(0, len(rows), size):
            some = slice(start, start + size)
            records = RecordBatch(names, field, texts[some], lines[some], rows[some], objects[some])
            yield Passage(source, Piece("", source.name), records=records)

    if source.other_fields is None and (late := [key for key in seen if key not in names]):
        source.notify(
            f"{source.name}: the table leaves out {listed(late)}, which came after its heading was "
            "written. Read a file and not a pipe, or name the fields with --other-fields."
        )
    if unseen := [name for name in names if name not in seen]:
        source.notify(f"{source.name}: no record has {listed(unseen)}. Check --other-fields.")


def with_known_keys(sources: list[Source], share_a_table: bool) -> list[Source]:
    """Read ahead for the keys that the heading of each input's table needs."""
    keys = [_keys_of(source) for source in sources]
    if share_a_table:
        keys = [list(dict.fromkeys(chain.from_iterable(keys)))] * len(sources)
    return [source._replace(known_keys=own) for source, own in zip(sources, keys, strict=True)]


def _keys_of(source: Source) -> list[str]:
    """Return the keys of a file's records. A pipe cannot be read twice, so it gives none."""
    keys: dict[str, None] = {}
    if source.format == "jsonl" and source.document_name and source.path.is_file():
        with suppress(InputError):  # It is raised again when the file is tagged.
            for _, _, rows in _batches(source):
                keys |= dict.fromkeys(chain.from_iterable(rows))
    return list(keys)


def _batches(source: Source) -> Iterator[tuple[list[int], list[str], Objects]]:
    """Yield the numbers, the text and the objects of some lines at a time."""
    rest = source.chunks()
    if _WHOLE_JSON.match(start := next(rest, "")):
        reason = (
            "this is one JSON value, and JSON Lines is needed: an object on each line. Convert an "
            "array with jq -c '.[]', or in pandas with to_json(orient='records', lines=True)."
        )
        raise malformed(source.name, 1, reason)
    for piece in whole_lines(chain([start], rest), source.name):
        if filled := [numbered for numbered in numbered_lines([piece]) if numbered[1]]:
            lines, objects = [number for number, _ in filled], [line for _, line in filled]
            rows = _parsed(objects, lines, source.name)
            yield lines, objects, _with_writable_keys(rows) if "\\u" in piece.text else rows


def _parsed(objects: list[str], lines: list[int], source: str) -> Objects:
    with suppress(RecursionError, ValueError):
        rows: list[Any] = from_json(f"[{','.join(objects)}]")  # One call is several times quicker.
        if len(rows) == len(objects) and set(map(type, rows)) == {dict}:
            return rows
    rows = [parse_line(line, source, number) for line, number in zip(objects, lines, strict=True)]
    for row, number in zip(rows, lines, strict=True):
        if not isinstance(row, dict):
            raise malformed(source, number, 'each line should be an object, like {"text": "Go."}.')
    return rows


def _with_writable_keys(rows: Objects) -> Objects:
    """Replace a NUL or half of a surrogate pair in a key with its JSON escape."""
    if not re.search(NO_CHARACTER, "".join(set(chain.from_iterable(rows)))):
        return rows

    def writable(key: str) -> str:
        return re.sub(NO_CHARACTER, lambda match: f"\\u{ord(match[0]):04x}", key)

    return [{writable(key): value for key, value in row.items()} for row in rows]


def _names(keys: list[str], rows: Objects, source: Source) -> list[str]:
    """Return the keys that are written, which include that of the text."""
    field = find_field(source.field, keys)
    if field is None:
        is_nested = any(type(value) in (dict, list) for row in rows for value in row.values())
        raise missing_field(source.field, keys, source.name, _TOP_LEVEL * is_nested)
    if source.other_fields is None:
        return keys
    return list(dict.fromkeys([keys[field], *source.other_fields]))


def _texts(rows: Objects, key: str, lines: list[int], source: str) -> list[str]:
    values = [row.get(key) for row in rows]
    if not {dict, list}.isdisjoint(map(type, values)):
        line = next(n for n, one in zip(lines, values, strict=True) if type(one) in (dict, list))
        reason = f"{quoted(key)} is not text. Name another --field. {_TOP_LEVEL}"
        raise malformed(source, line, reason)
    return json_as_text(values)
