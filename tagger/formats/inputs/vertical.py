"""The reader of vertical text: a token on each line, and markup on lines of its own.

This is the format of Corpus Workbench. Here a *tag* is a piece of markup such as `<s>`, unless it
names a column. A *block* is an element that ends a sentence, and an *inline* element does not.
`<g/>` is *glue*: it says that no space stands between two tokens.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tagger.columns import Memo, column_of
from tagger.document import TAGSETS, Document, Mark
from tagger.formats import cells, markup
from tagger.formats._scan import cells_after, slices, split_vertical
from tagger.formats.inputs.given import value_or_gap
from tagger.formats.inputs.passages import Passage, Source, Tokenized
from tagger.formats.inputs.prose import line_numbers
from tagger.formats.streams import Piece, suffix_of, whole_lines
from tagger.formats.xml.tags import (
    BLOCK,
    INLINE,
    SENTENCE,
    Tag,
    Tags,
    paragraph_marks,
    part_of,
    with_marked_sentences,
)
from tagger.text import Tokenizer
from tagger.text.multiwords import with_multiwords
from tagger.text.pieces import UP_TO_BLANK_LINE

__all__ = ["line_numbers", "passages", "structure", "tokenize"]

_SAMPLE = 4000  # characters
_FIRST_LINES = 300  # If blank lines end a file's sentences, one comes within this many lines.
_LAST_WORDS = 500  # A long stretch is cut at a sentence that begins within this many last words.
_LONG_STRETCH = 1 << 16  # This many characters are passed on even if nothing ends a sentence.
_MAY_BE_MARKUP = re.compile(
    rf"(?m)^[ \ufeff]*(?=<)((?!<!--)<[^\t\n]*>|{markup.SPREAD}|<!--[^\t\n]*>)[ \t\r]*$"
)
_BLANK_AFTER_WORD = re.compile(r"(?m)^(?!<.*>\s*$)[^\S\n]*+\S.*+\n[^\S\n]*+\n")
_QUOTED_CELL = re.compile(r'"(?<![^\t\n ]")[^\t\n]+"')
_ONE_TAG = re.compile(r"<[!?].*>|<.*?>(?= *(?:<|$))")


class VerticalMarkup(NamedTuple):
    """What is known of a passage besides its text."""

    tags: Tags
    """A tag's position is the start of its line, and its offset is the end of that line."""
    is_escaped: bool
    """Whether `&amp;` in a word is `&`, as it is once the file has had markup."""
    marks_sentences: bool
    """Whether blank lines or elements mark the sentences. If not, the tokenizer finds them."""


def passages(source: Source, tokenizer: Tokenizer) -> Iterator[Passage]:
    """Pass on all that has arrived, up to the last line that surely ends a sentence."""
    held, end = Piece("", source.name), 0  # The first `end` characters have been passed on.
    is_escaped, marks_sentences = suffix_of(source.path) == ".vrt", False
    for piece in markup.with_whole_comments(whole_lines(source.chunks(), source.name)):
        rest = held.text[end:]
        text = rest + piece.text
        held = Piece(text, source.name, piece.line - rest.count("\n"), piece.offset - len(rest))
        if held.line == 1:
            _refuse_row_numbers(held)
        tags, end = _markup_in(text, source)
        is_escaped |= bool(tags)
        marks_sentences = marks_sentences or _shows_sentences(held, tags, source)
        end = max(end, _after_last_blank_line(text))
        if not end and len(text) > _LONG_STRETCH:
            end, marks_sentences = _found_sentence_start(text, tags, tokenizer), False
        if end:
            passed = Tags.of([tag for tag in tags if tag.position < end])
            found = VerticalMarkup(passed, is_escaped, marks_sentences)
            yield Passage(source, held._replace(text=text[:end]), markup=found)
    rest, line = held.text[end:], held.line + held.text.count("\n", 0, end)
    found = VerticalMarkup(Tags.of(_markup_in(rest, source)[0]), is_escaped, marks_sentences)
    yield Passage(source, Piece(rest, source.name, line, held.offset + end), markup=found)


def tokenize(passage: Passage, tokenizer: Tokenizer) -> Tokenized:
    """Read the words in the first column, and with `--keep` the values beside them."""
    text, source = passage.piece.text, passage.source
    tags, is_escaped, marks_sentences = passage.markup
    document = with_marked_sentences(_words(text, tags), tags)
    assert document.ends is not None
    columns = {"form": document.forms}
    for number, name in enumerate(kept_columns(source), 1):
        rests = slices(text, *cells_after(text, document.ends, number).T)
        values = [rest[1:].partition("\t")[0] for rest in rests]
        columns[name] = _GAPS.column(column_of(values, document.forms.table))
    if _QUOTED_CELL.search(text):
        columns = {name: _UNQUOTED.column(column) for name, column in columns.items()}
    # TSV escapes nothing, so for that output the words stay as they are written.
    if is_escaped and "&" in text and source.output_format != "tsv":
        columns = {name: _UNESCAPED.column(column) for name, column in columns.items()}
    document = document.replace(words=columns.pop("form"), columns=columns)
    if not marks_sentences:
        document = with_marked_sentences(tokenizer.with_sentences(document), tags)
    return Tokenized(with_multiwords(document, tokenizer, source.keep))


def kept_columns(source: Source) -> Sequence[str]:
    """Return the columns after the word that `--keep` reads: those of `--columns`, or the tag."""
    names = tuple(source.columns)
    has_tag_second = len(names) > 1 and names[0] == "form" and names[1] in ("tag", *TAGSETS)
    return () if not source.keep else names[1:] if has_tag_second else ("tag",)


def structure(passage: Passage, document: Document) -> list[Mark]:
    assert document.starts is not None
    tags: Tags = passage.markup.tags
    is_glue = tags.named({"g"}) & (tags.steps == 0)
    glued = document.starts.searchsorted(tags.positions[is_glue]).tolist()
    return paragraph_marks(tags, document.starts) + [Mark(word, "glue") for word in glued]


def _refuse_row_numbers(piece: Piece) -> None:
    """Raise if the first column counts the rows and the second has different words."""
    lines = piece.text[:_SAMPLE].split("\n")
    rows = [line.split("\t") for line in lines if "\t" in line and line[0] not in "<#"]
    if rows and not rows[0][0].isdecimal():
        del rows[0]  # This may be a heading.
    numbers, words = [row[0] for row in rows], {row[1] for row in rows}
    is_count = not {("0", "1"), ("1", "2")}.isdisjoint(pairwise(numbers))
    if is_count and len(words) > 1 and all(number[:1].isdecimal() for number in numbers):
        raise piece.fault(
            piece.text.index("\t".join(rows[0])),
            "the first column is row numbers, and the words must come first. Remove it, as "
            "cut -f2- does, or if this is CoNLL-U, use --input conllu.",
        )


def _words(text: str, tags: Tags) -> Document:
    """Return the first cell of each line that is not markup."""
    document = split_vertical(text)
    if not tags.texts:
        return document
    assert document.starts is not None
    markup_ends = np.append(0, tags.offsets)[tags.positions.searchsorted(document.starts, "right")]
    return document.take(np.flatnonzero(document.starts >= markup_ends))


def _markup_in(text: str, source: Source) -> tuple[list[Tag], int]:
    """Return the tags of some lines, and the end of the last block that is outside any sentence.

    An element that no list has is inline in a sentence, and a block elsewhere. So a program that
    sends a marker of its own after its words gets them back, and then its marker.
    """
    tags, end = [], 0
    sentence = ""  # This is the open sentence's start tag. With part="I" or "M", more parts follow.
    for line in _MAY_BE_MARKUP.finditer(text) if "<" in text else ():
        for tag, name in _tags_in(line[1]):
            is_inline = name not in markup.BLOCKS if sentence else name in markup.INLINE
            kind = INLINE if is_inline else SENTENCE if name == "s" else BLOCK
            tags.append(Tag(line.start(), line.end(), kind, tag, name))
            is_start = bool(name) and tag[1] != "/" and tag[-2] != "/"
            if is_start and name in markup.SENTENCES:
                sentence = tag
            elif kind == BLOCK or (kind == SENTENCE and part_of(sentence) not in ("I", "M")):
                sentence = ""
                # For CoNLL-U output, a start tag waits for the sentence whose comments name it.
                if not (is_start and source.output_format == "conllu"):
                    end = min(line.end() + 1, len(text))
    return tags, end


def _shows_sentences(piece: Piece, tags: list[Tag], source: Source) -> bool:
    """Whether there is an `<s>`, or a blank line after a word near the start of the file."""
    if any(tag.name in markup.SENTENCES for tag in tags):
        return True
    blank = piece.line < _FIRST_LINES and _BLANK_AFTER_WORD.search(piece.text, 0, _SAMPLE)
    if not blank or piece.line + piece.text.count("\n", 0, blank.end()) >= _FIRST_LINES:
        return False
    # At the very end of a file it says nothing, but the sender of a pipe waits for an answer.
    return not source.document_name or bool(piece.text[blank.end() :].strip())


def _after_last_blank_line(text: str) -> int:
    found = re.match(UP_TO_BLANK_LINE, text)
    return found.end() if found else 0


def _found_sentence_start(text: str, tags: list[Tag], tokenizer: Tokenizer) -> int:
    """Return where a sentence begins near the end of the text, or else the end itself."""
    words = _words(text, Tags.of(tags))
    document = tokenizer.with_sentences(words.take(np.arange(len(words.forms))[-_LAST_WORDS:]))
    assert document.starts is not None
    firsts = document.offsets[1:-2]  # The last sentence is unfinished, so its start is unsure.
    if not len(firsts):
        return len(text)
    return text.rfind("\n", 0, document.starts[firsts[-1]]) + 1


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
_GAPS = Memo(lambda cell: value_or_gap(cell.replace("<unknown>", "")))  # TreeTagger writes that.
