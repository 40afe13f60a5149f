"""A user's word lists: lexicons, with the tags that each word may have, and abbreviations."""

import re
from collections.abc import Collection
from pathlib import Path

from tagger.document import UNIVERSAL_TAGS
from tagger.files import PathLike
from tagger.formats.cells import unquoted
from tagger.formats.streams import malformed, numbered_lines, quoted, read_chunks, whole_lines


def read_lexicon(
    path: PathLike, valid_tags: Collection[str], encoding: str = "utf-8"
) -> dict[str, tuple[str, ...]]:
    """Read `word TAG TAG ...` lines. A tab after the word lets it hold spaces."""
    source, valid = str(path), set(valid_tags)
    lexicon: dict[str, tuple[str, ...]] = {}
    pieces = whole_lines(read_chunks(Path(path), encoding), source)
    for number, line in numbered_lines(map(unquoted, pieces)):
        line = line.strip()
        word, _, rest = line.partition("\t" if "\t" in line else " ")
        word, tags = word.strip(), rest.split()
        unknown = [tag for tag in tags if tag not in valid]
        # "#" is a word too, so a line is a comment only if it is no entry.
        is_remark = line.startswith("# ") or "\t" not in line
        if not line or (word.startswith("#") and is_remark and (unknown or not tags)):
            continue
        if not tags:
            reason = f"{quoted(word)} has no tag. Write the word, a tab, then its tags."
            raise malformed(source, number, reason)
        if unknown:
            hint = " For universal tags, add --tagset upos." * (unknown[0] in UNIVERSAL_TAGS)
            reason = f"the model has no tag {quoted(unknown[0])}.{hint} Its tags are: "
            raise malformed(source, number, reason + " ".join(sorted(valid)))
        lexicon[word] = tuple(dict.fromkeys([*lexicon.get(word, ()), *tags]))
    return lexicon


def read_abbreviations(path: PathLike, encoding: str = "utf-8") -> list[str]:
    """Read words such as `approx.`, one or more on a line. `#` starts a comment."""
    pieces = whole_lines(read_chunks(Path(path), encoding), str(path))
    lines = [line.partition("#")[0] for _, line in numbered_lines(map(unquoted, pieces))]
    return re.findall(r"[^\s,;]+", " ".join(lines))
