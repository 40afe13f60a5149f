"""Vertical text: a token on each line, and markup on lines of its own, as Corpus Workbench has."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tagger.columns import Memo
from tagger.document import Document, Mark, Positions
from tagger.formats import cells, markup
from tagger.formats._scan import split_vertical
from tagger.formats.inputs import prose
from tagger.formats.inputs.passages import Passage, Source, Tokenized
from tagger.formats.streams import Piece, suffix_of, whole_lines
from tagger.formats.xml.tags import (
    BLOCK,
    INLINE,
    SENTENCE,
    Tag,
    Tags,
    paragraph_marks,
    with_marked_sentences,
)
from tagger.text import Tokenizer

_SAMPLE = 4000  # characters
_MAY_BE_MARKUP = re.compile(
    rf"(?m)^[ \ufeff]*(?=<)((?!<!--)<[^\t\n]*>|{markup.SPREAD}|<!--[^\t\n]*>)[ \t\r]*$"
)
_QUOTED_WORD = re.compile(r'"(?<![^\n ]")[^\t\n]+"')
_ONE_TAG = re.compile(r"<[!?].*>|<.*?>(?= *(?:<|$))")


class Markup(NamedTuple):
    """A passage's lines of markup."""

    tags: Tags
    lines: Positions
    """(lines, 2): the span of each."""
    is_escaped: bool
    """Whether `&amp;` in a word is `&`, as it is once the file has had markup."""


def passages(source: Source, tokenizer: Tokenizer) -> Iterator[Passage]:
    is_escaped, is_checked = suffix_of(source.path) == ".vrt", False
    pieces = whole_lines(source.chunks(), source.name, is_last_line, "a blank line")
    for piece in markup.with_whole_comments(pieces):
        if not is_checked and "\t" in piece.text:
            refuse_row_numbers(piece)
            is_checked = True
        tags, lines = _markup_in(piece.text)
        is_escaped |= bool(tags)
        yield Passage(source, piece, markup=Markup(Tags.of(tags), np.array(lines), is_escaped))


def tokenize(passage: Passage, tokenizer: Tokenizer) -> Tokenized:
    """Read the words in the first column."""
    text, document = passage.piece.text, split_vertical(passage.piece.text)
    if passage.markup is None:
        return Tokenized(document)
    assert document.starts is not None
    tags, lines, is_escaped = passage.markup
    if tags.texts:
        is_word = lines.ravel().searchsorted(document.starts, "right") % 2 == 0
        document = with_marked_sentences(document.take(np.flatnonzero(is_word)), tags)
    if _QUOTED_WORD.search(text):
        document = document.replace(words=_UNQUOTED.column(document.forms))
    # TSV escapes nothing, so for that output the words stay as they are written.
    if is_escaped and "&" in text and passage.source.output_format != "tsv":
        document = document.replace(words=_UNESCAPED.column(document.forms))
    return Tokenized(document)


def structure(passage: Passage, document: Document) -> list[Mark]:
    if passage.markup is None:
        return []
    assert document.starts is not None
    tags: Tags = passage.markup.tags
    is_glue = tags.named({"g"}) & (tags.steps == 0)
    glued = document.starts.searchsorted(tags.positions[is_glue]).tolist()
    return paragraph_marks(tags, document.starts) + [Mark(word, "glue") for word in glued]


def line_numbers(passage: Passage, tokenized: Tokenized) -> Positions:
    return prose.line_numbers(passage, tokenized)


def is_last_line(line: str) -> bool:
    """Whether a sentence surely ends at this line."""
    return line.isspace() or (line[:2] == "</" and bool(markup.names_in(line) & markup.BLOCKS))


def refuse_row_numbers(piece: Piece) -> None:
    """Raise if the first column plainly counts the rows, perhaps below a heading."""
    lines = piece.text[:_SAMPLE].split("\n")
    rows = [line.split("\t") for line in lines if "\t" in line and line[0] not in "<#"]
    if rows and not rows[0][0].isdecimal():
        del rows[0]
    if len({row[1] for row in rows}) < 2 or not all(row[0][:1].isdecimal() for row in rows):
        return
    numbers = [row[0] for row in rows]
    if any(pair in pairwise(numbers) for pair in [("0", "1"), ("1", "2")]):
        raise piece.fault(
            piece.text.index("\t".join(rows[0])),
            "the first column is row numbers, and the words must come first. Remove it, as "
            "cut -f2- does, or if this is CoNLL-U, use --input conllu.",
        )


def _markup_in(text: str) -> tuple[list[Tag], list[tuple[int, int]]]:
    """Return the tags of text that begins outside any sentence, and the spans of their lines."""
    tags, lines, in_sentence = [], [], False
    for line in _MAY_BE_MARKUP.finditer(text) if "<" in text else ():
        if found := _tags_in(line[1]):
            lines.append(line.span())
        for tag, name in found:
            if name in markup.BLOCKS:
                kind = SENTENCE if name == "s" else BLOCK
                in_sentence = name in markup.SENTENCES and tag[1] != "/" and tag[-2] != "/"
            else:
                kind = (
                    INLINE
                    if in_sentence or name in markup.INLINE or not name or tag[-2] == "/"
                    else BLOCK
                )
            tags.append((line.start(), 0, kind, tag, name))
    return tags, lines


@lru_cache(1024)
def _tags_in(line: str) -> list[tuple[str, str]]:
    """Return the tags of a line with their names, if it is markup."""
    if not line.isprintable() and re.fullmatch(markup.SPREAD, line):
        line = markup.on_one_line(line)
    if not markup.LINE.fullmatch(line):
        return []
    texts = [line] if line.count("<") == 1 else _ONE_TAG.findall(line)
    return [(text, "".join(markup.names_in(text.partition(" ")[0]))) for text in texts]


def _unquoted(word: str) -> str | None:
    """Take off the quotes that a spreadsheet put round a word."""
    return cells.split(word, "\t")[0] if len(word) > 2 and word[0] == '"' else None


_UNQUOTED, _UNESCAPED = Memo(_unquoted), Memo(markup.unescape)
