"""Vertical text: a token on each line, and markup on lines of its own, as Corpus Workbench has."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np

from tagger.document import Document, Mark, Positions
from tagger.formats import cells, markup
from tagger.formats._scan import split_vertical
from tagger.formats.inputs import prose
from tagger.formats.inputs.passages import Passage, Source, Tokenized
from tagger.formats.markup import BLOCK, LOOSE, SENTENCE, Tag
from tagger.formats.streams import Piece, suffix_of, whole_lines
from tagger.text import Tokenizer

_Found = tuple[str, str | None, bool]
"""A tag, its kind if that is known, and whether it is a sentence's."""

_SAMPLE = 4000  # characters
_MAY_BE_MARKUP = re.compile(
    rf"(?m)^[ \ufeff]*(?=<)((?!<!--)<[^\t\n]*>|{markup.SPREAD}|<!--[^\t\n]*>)[ \t\r]*$"
)
_QUOTED_WORD = re.compile(r'"(?<![^\n ]")[^\t\n]+"')
_ONE_TAG = re.compile(r"<[!?].*>|<.*?>(?= *(?:<|$))")


def passages(source: Source, tokenizer: Tokenizer) -> Iterator[Passage]:
    """A passage's `markup` says whether the file has had any so far."""
    is_marked_up, is_checked = suffix_of(source.path) == ".vrt", False
    pieces = whole_lines(source.chunks(), source.name, is_last_line, "a blank line")
    for piece in markup.with_whole_comments(pieces):
        if not is_checked and "\t" in piece.text:
            refuse_row_numbers(piece)
            is_checked = True
        is_marked_up = is_marked_up or has_markup(piece.text)
        yield Passage(source, piece, markup=is_marked_up)


def tokenize(passage: Passage, tokenizer: Tokenizer) -> Tokenized:
    """TSV escapes nothing, so for that output the words stay as they are written."""
    return Tokenized(read(passage.piece, passage.markup and passage.source.output_format != "tsv"))


def structure(passage: Passage, document: Document) -> list[Mark]:
    glue = [Mark(mark.word, "glue") for mark in document.marks if mark.text in markup.GLUE]
    return markup.structure(document) + glue


def line_numbers(passage: Passage, tokenized: Tokenized) -> Positions:
    return prose.line_numbers(passage, tokenized)


def is_last_line(line: str) -> bool:
    """Whether a sentence surely ends at this line."""
    return line.isspace() or (line[:2] == "</" and bool(markup.names_in(line) & markup.BLOCKS))


def has_markup(text: str) -> bool:
    """Whether any line is markup, so that `&amp;` in a word is `&`."""
    return any(_markup_lines(text))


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


def read(piece: Piece, unescapes: bool) -> Document:
    """The words in the first column, with the lines of markup as marks."""
    tags: list[Tag] = []
    in_sentence = False
    lines = list(_markup_lines(piece.text))
    for line, found in lines:
        for text, kind, is_sentence in found:
            if is_sentence:
                in_sentence = text[1] != "/"
            tags.append(Tag(line.start(), text, kind or (LOOSE if in_sentence else BLOCK), 0))
    document = split_vertical(piece.text)
    if tags:
        document = markup.marked(_without(document, [line.span() for line, _ in lines]), tags)
    if _QUOTED_WORD.search(piece.text):
        document = document.replace(words=list(map(_unquoted, document.words)))
    if unescapes and "&" in piece.text:
        document = document.replace(words=list(map(markup.unescape, document.words)))
    return document


def _markup_lines(text: str) -> Iterator[tuple[re.Match[str], list[_Found]]]:
    lines = _MAY_BE_MARKUP.finditer(text) if "<" in text else ()
    return ((line, found) for line in lines if (found := _tags_in(line[1])))


@lru_cache(1024)
def _tags_in(line: str) -> list[_Found]:
    """The tags of a line, if it is markup."""
    if not line.isprintable() and re.fullmatch(markup.SPREAD, line):
        line = markup.on_one_line(line)
    if not markup.LINE.fullmatch(line):
        return []
    texts = [line] if line.count("<") == 1 else _ONE_TAG.findall(line)
    return [(text, *_meaning(text.partition(" ")[0], text[-2] == "/")) for text in texts]


@lru_cache(1024)
def _meaning(start: str, is_empty: bool) -> tuple[str | None, bool]:
    """`start` is a tag without its attributes, which seldom repeat."""
    names, kind = markup.names_in(start), None
    if names & markup.BLOCKS:
        kind = SENTENCE if names == {"s"} and start[1] != "/" else BLOCK
    elif names <= markup.INLINE or is_empty:
        kind = LOOSE
    return kind, bool(names & markup.SENTENCES)


def _unquoted(word: str) -> str:
    """A word without the quotes that a spreadsheet put round it."""
    return cells.split(word, "\t")[0] if len(word) > 2 and word[0] == '"' else word


def _without(document: Document, spans: list[tuple[int, int]]) -> Document:
    assert document.starts is not None and document.ends is not None
    edges = np.array(spans).ravel()
    kept = np.flatnonzero(edges.searchsorted(document.starts, "right") % 2 == 0)
    words = [document.words[index] for index in kept.tolist()]
    offsets = np.unique(kept.searchsorted(document.offsets))
    return Document(words, offsets, document.starts[kept], document.ends[kept])
