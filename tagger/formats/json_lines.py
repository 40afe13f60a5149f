"""Parsing and writing one line of JSON Lines."""

import json
from typing import Any

from tagger.formats.streams import malformed

# pandas writes NaN for a missing value.
from_json = json.JSONDecoder(
    parse_constant=lambda name: None if name == "NaN" else float(name)
).decode
to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def parse_line(line: str, source: str, number: int) -> Any:
    """Return the value on a line, or None if it is nested too deeply or has too long a number."""
    try:
        return from_json(line)
    except json.JSONDecodeError as error:
        reason = f"this is not JSON ({error.msg}, at column {error.colno})."
        raise malformed(source, number, reason) from None
    except (RecursionError, ValueError):
        return None
