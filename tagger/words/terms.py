"""The named parts of a score, which `tagger explain` shows."""

import re
from typing import NamedTuple


class Term(NamedTuple):
    """One of the numbers that add up to a word's log score with a tag."""

    name: str
    score: float


def feature_name(name: str, word: str) -> str:
    """Show one of `features.NAMES` for a word: `suffix3` becomes `-ing` for `walking`."""
    if affix := re.fullmatch(r"(prefix|suffix)(\d)", name):
        size = int(affix[2])
        return f"{word[:size]}-".lower() if affix[1] == "prefix" else f"-{word[-size:]}".lower()
    return f"{name} {word}" if name in ("form", "word") else name
