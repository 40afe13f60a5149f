"""Reading a user's own lists for tagging: a lexicon, and abbreviations.

A lexicon gives each word its *readings*, which are the analyses that the word may have.
"""

import re
from collections.abc import Collection
from itertools import compress
from pathlib import Path
from typing import Any

from tagger.document import EMPTY, UNIVERSAL_TAGS
from tagger.files import PathLike
from tagger.formats.cells import unquoted
from tagger.formats.corpora.source import paused_collector
from tagger.formats.corpora.word_lists import WordList, read_word_list
from tagger.formats.streams import malformed, numbered_lines, quoted, read_chunks, whole_lines

_FEATURES = re.compile(r"_|[^\s=|]+=[^\s=|]+(\|[^\s=|]+=[^\s=|]+)*")


def read_lexicon(
    path: PathLike, valid_tags: Collection[str], encoding: str = "utf-8"
) -> dict[str, tuple[Any, ...]]:
    """Read a word list for `Tagger.with_lexicon`, and refuse a tag that is not in `valid_tags`.

    Each word gets a tuple of readings. From plain `word TAG TAG ...` lines, a reading is a tag.
    From a list with more columns, it is a dictionary such as {"upos": "NOUN", "lemma": "goose"}.
    """
    valid = frozenset(valid_tags)
    lexicon: dict[str, tuple[Any, ...]] = {}
    with paused_collector():
        for entries in read_word_list(path, encoding, valid):
            words, readings = entries.columns["form"], _readings(entries, valid)
            for word, reading in compress(zip(words, zip(readings), strict=True), readings):
                earlier = lexicon.setdefault(word, reading)
                if earlier is not reading and reading[0] not in earlier:
                    lexicon[word] = earlier + reading
    return lexicon


def _readings(entries: WordList, valid: frozenset[str]) -> list[str] | list[dict[str, str]]:
    """Check some entries, and return the reading of each. It is empty if the entry is all gaps."""
    is_universal = valid <= UNIVERSAL_TAGS | {EMPTY}
    _check_tags(entries, "upos", valid if is_universal else UNIVERSAL_TAGS)
    for name in ("tag",) if is_universal else ("tag", "xpos"):
        _check_tags(entries, name, valid)
    columns = {name: values for name, values in entries.columns.items() if name != "form"}
    if entries.has_universal_features:
        _check_features(entries)
    else:
        del columns["feats"]
    if columns.keys() == {"tag"}:
        return ["" if tag == EMPTY and tag not in valid else tag for tag in columns["tag"]]
    return [
        {name: value for name, value in zip(columns, row, strict=True) if value != EMPTY}
        for row in zip(*columns.values(), strict=True)
    ]


def _check_tags(entries: WordList, name: str, valid: frozenset[str]) -> None:
    tags = entries.columns.get(name, [])
    if unknown := set(tags) - valid - {EMPTY}:
        at = next(at for at, tag in enumerate(tags) if tag in unknown)
        hint = " For universal tags, add --tagset upos." * (tags[at] in UNIVERSAL_TAGS)
        reason = f"the model has no tag {quoted(tags[at])}.{hint} Its tags are: "
        raise malformed(entries.source, entries.lines[at], reason + " ".join(sorted(valid)))


def _check_features(entries: WordList) -> None:
    cells = entries.columns.get("feats", [])
    if wrong := {cell for cell in set(cells) if not _FEATURES.fullmatch(cell)}:
        at = next(at for at, cell in enumerate(cells) if cell in wrong)
        reason = f"{quoted(cells[at])} is not FEATS. Write them as in Case=Nom|Number=Sing."
        raise malformed(entries.source, entries.lines[at], reason)


def read_abbreviations(path: PathLike, encoding: str = "utf-8") -> list[str]:
    """Read words such as `approx.`, of which a line may have several. `#` starts a comment."""
    pieces = whole_lines(read_chunks(Path(path), encoding), str(path))
    lines = [line.partition("#")[0] for _, line in numbered_lines(map(unquoted, pieces))]
    return re.findall(r"[^\s,;]+", " ".join(lines))
