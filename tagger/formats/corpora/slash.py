"""A sentence on each line, as `word/TAG` or `word_TAG`."""

import re
from collections.abc import Iterable, Iterator

from tagger.formats.corpora import wrapping
from tagger.formats.streams import Piece, malformed, numbered_lines, quoted
from tagger.sentences.excerpt import Heading
from tagger.sentences.gathering import Entry, plain_entry

RANK = re.compile(r"\t(\d+)\t-?\d+\.\d{4}$")
"""What follows a tagging in n-best output: its rank and its log probability."""

_PROBABILITY = re.compile(r"/[01]\.\d{4}(?= |$)")
_ITEM = re.compile(r"[\S\u00a0\u2007\u202f]+")


def items(line: str) -> list[str]:
    """The `word/TAG` items of a line. A no-break space is part of its word."""
    return line.split() if line.isascii() else _ITEM.findall(line)


def read(pieces: Iterable[Piece], sample: Piece, separator: str) -> Iterator[Entry]:
    """Yield a sentence for each line, or for each block of lines if `sample` shows them wrapped.

    The tag is what follows an item's last separator.
    """
    source = sample.source
    start = [
        wrapping.Line(number, line, [item.rpartition(separator)[0] for item in items(line)])
        for number, line in _lines([sample])
    ]
    entries = (
        plain_entry(*parted(items(line), separator, source, number), Heading(source, number))
        for number, line in _lines(pieces)
    )
    return wrapping.joined(entries) if wrapping.is_wrapped(start, source) else entries


def _lines(pieces: Iterable[Piece]) -> Iterator[tuple[int, str]]:
    """Without comments, probabilities, and taggings other than the best."""
    for number, line in numbered_lines(pieces):
        if line.startswith("# ") or line == "#":
            continue
        if line[-4:].isdigit():
            if rank := RANK.search(line):
                line = line[: rank.start()] if rank[1] == "1" else ""
            line = _PROBABILITY.sub("", line)
        yield number, line


def parted(items: list[str], separator: str, source: str, line: int) -> tuple[list[str], list[str]]:
    """The words of these items, and their tags."""
    words, tags = [], []
    for item in items:
        word, _, tag = item.rpartition(separator)
        if not (word and tag):
            raise malformed(source, line, f"{quoted(item)} is not word{separator}TAG.")
        if not item.isascii():
            word = word.replace("\u00a0", " ")
            tag = tag.replace("\u00a0", " ").replace("\u2215", "/")
        words.append(word)
        tags.append(tag)
    return words, tags
