"""What the Penn Treebank's and the universal tags mean, and how they correspond."""

import tomllib
from collections.abc import Collection
from pathlib import Path

_TABLES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_PENN_MEANINGS: dict[str, str] = {tag: row[0] for tag, row in _TABLES["penn"].items()}

PENN_TO_UPOS: dict[str, str] = {tag: row[1] for tag, row in _TABLES["penn"].items()}
PENN_TO_NLTK: dict[str, str] = {tag: row[2] for tag, row in _TABLES["penn"].items()}

# Other treebanks reuse some of these names in other senses, so a few matches prove nothing.
_LEAST_SHARE = 0.8


def is_penn(tags: Collection[str]) -> bool:
    """Whether these tags, taken together, are the Penn Treebank's."""
    return _covers(_PENN_MEANINGS, tags)


def meanings(tags: Collection[str]) -> dict[str, str]:
    """Describe each tag, if together they are a tag set that is known here."""
    for table in (_PENN_MEANINGS, _TABLES["universal"]):
        if _covers(table, tags):
            return {tag: table[tag] for tag in tags if tag in table}
    return {}


def _covers(table: dict[str, str], tags: Collection[str]) -> bool:
    return sum(tag in table for tag in tags) >= _LEAST_SHARE * len(tags)
