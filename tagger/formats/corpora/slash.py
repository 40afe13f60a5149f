"""Reading text in which each word is written as `word/TAG` or `word_TAG`."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from tagger.columns import Memo
from tagger.document import Document
from tagger.formats import cells
from tagger.formats.corpora.checks import STOPS
from tagger.formats.corpora.source import CorpusFile
from tagger.formats.streams import Piece, malformed, numbered_lines, quoted
from tagger.sentences import PLAIN_TAGS, DocumentBuilder

RANK = re.compile(r"\t(\d+)\t-?\d+\.\d{4}$")
"""In n-best output, a tagging is followed by its rank and its log probability."""

_PROBABILITY = re.compile(r"/[01]\.\d{4}(?= |$)")
_ITEM = re.compile(r"[\S\u00a0\u2007\u202f]+")
_MARGINS = range(50, 201)  # Text is wrapped at one of these widths, in characters.


def items(line: str) -> list[str]:
    """Return the `word/TAG` items of a line. A no-break space is part of its word."""
    return line.split() if line.isascii() else _ITEM.findall(line)


def mark_of(file: CorpusFile) -> str:
    """Return `/` or `_` if most of the first items have it between a word and a tag, or else ""."""
    found = [item for line in file.lines[:100] for item in items(RANK.sub("", line))]
    counts = {mark: sum(all(item.rpartition(mark)) for item in found) for mark in "/_"}
    mark = max(counts, key=counts.__getitem__)
    return mark if counts[mark] > len(found) / 2 else ""


def read(file: CorpusFile, separator: str = "") -> Iterator[Document]:
    """Yield a sentence for each line or, if the text is wrapped, for each block of lines.

    The tag is what follows an item's last separator. By default that is `/` or `_`, whichever
    more items have.
    """
    separator = separator or mark_of(file) or "/"
    is_wrapped = file.format == "wrapped" or (not file.format and _is_vertical(file, separator))
    return with_items_cut(_sentences(file, is_wrapped), separator, file.name)


def _sentences(file: CorpusFile, is_wrapped: bool) -> Iterator[Document]:
    """Yield Documents that have whole `word/TAG` items in the place of their words."""
    builder = DocumentBuilder(file.name)
    held: list[str] = []
    lines: list[int] = []
    for number, line in _lines(file.unquoted_pieces()):
        held += items(line)
        lines += [number] * (len(held) - len(lines))
        if not (is_wrapped and line):
            builder.add(held, {}, lines)
            held, lines = [], []
            if builder.is_full:
                yield builder.take()
    builder.add(held, {}, lines)
    yield from builder.rest()


def with_items_cut(
    documents: Iterable[Document], separator: str, source: str
) -> Iterator[Document]:
    """Cut each item into a word and a tag, and undo the look-alike characters that we write.

    Most items repeat an earlier one, so each different item is cut only once.
    """
    word_of = Memo(lambda item: item.rpartition(separator)[0].replace("\u00a0", " "))
    tag_of = Memo(
        lambda item: item.rpartition(separator)[2].replace("\u00a0", " ").replace("\u2215", "/")
    )
    for document in documents:
        words, tags = word_of.column(document.forms), tag_of.column(document.forms)
        if (is_malformed := words.equals("") | tags.equals("")).any():
            assert document.lines is not None
            first = int(is_malformed.argmax())
            reason = f"{quoted(document.forms[first])} is not word{separator}TAG."
            raise malformed(source, document.lines[first], reason)
        yield document.replace(words=words, columns={PLAIN_TAGS: tags})


def _lines(pieces: Iterable[Piece]) -> Iterator[tuple[int, str]]:
    """Yield the lines without comments, probabilities, and taggings other than the best."""
    for number, line in numbered_lines(pieces):
        if line.startswith("# ") or line == "#":
            continue
        if line[-4:].isdigit():
            if rank := RANK.search(line):
                line = line[: rank.start()] if rank[1] == "1" else ""
            line = _PROBABILITY.sub("", line)
        yield number, line


def _is_vertical(file: CorpusFile, separator: str) -> bool:
    """Whether each line has one word, and blank lines end the sentences.

    This refuses any other file whose sentences seem to run on from line to line. They seem to if
    the file has stops or blank lines, and if nearly every line that does not end in a stop is
    full, so that the next item would have made it the longest.
    """
    lines = [(line, items(line)) for _, line in _lines([cells.unquoted(file.sample)])]
    shape = "".join("w" if found else " " for _, found in lines).strip()
    has_blocks = " " in shape and "ww" in shape
    margin = max((len(line) for line, found in lines if len(found) > 1), default=0)
    if not margin and has_blocks:
        return True

    def has_stop(found: list[str]) -> bool:
        return any(item.rpartition(separator)[0] in STOPS for item in found)

    is_full = [
        len(line) + 1 + len(after[0]) > margin
        for (line, found), (_, after) in pairwise(lines)
        if found and after and not has_stop(found[-2:])  # A quote may follow the stop.
    ]
    is_prose = has_blocks or any(has_stop(found) for _, found in lines)
    if is_prose and margin in (0, *_MARGINS) and sum(is_full) > max(3, 0.9 * len(is_full)):
        name = "slash" if separator == "/" else "underscore"
        raise file.unclear(
            "the lines look wrapped, so that they are not the sentences.",
            "Use --input wrapped if a blank line follows each sentence, or "
            f"--input {name} if each line is one.",
        )
    return False
