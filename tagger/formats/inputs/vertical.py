"""Vertical text: a token on each line, and markup on lines of its own, as Corpus Workbench has."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from tagger.columns import Memo, column_of
from tagger.document import TAGSETS, Document, Mark, Positions
from tagger.formats import cells, markup
from tagger.formats._scan import slices, split_vertical
from tagger.formats.inputs import prose
from tagger.formats.inputs.given import value_or_gap, with_multiwords
from tagger.formats.inputs.passages import Passage, Source, Tokenized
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
from tagger.text.pieces import UP_TO_BLANK_LINE

_SAMPLE = 4000  # characters
_FIRST_LINES = 300  # A file that ends its sentences with blank lines has one among so many.
_LONG_STRETCH = 1 << 16  # So many characters are passed on even if nothing ends a sentence.
_MAY_BE_MARKUP = re.compile(
    rf"(?m)^[ \ufeff]*(?=<)((?!<!--)<[^\t\n]*>|{markup.SPREAD}|<!--[^\t\n]*>)[ \t\r]*$"
)
_BLANK_AFTER_WORD = re.compile(r"(?m)^(?!<.*>\s*$)[^\S\n]*+\S.*+\n[^\S\n]*+\n")
_QUOTED_CELL = re.compile(r'"(?<![^\t\n ]")[^\t\n]+"')
_ONE_TAG = re.compile(r"<[!?].*>|<.*?>(?= *(?:<|$))")


class Markup(NamedTuple):
    """What is known of a passage besides its text."""

    tags: Tags
    lines: Positions
    """The start and the end of each line of markup, in turn."""
    is_escaped: bool
    """Whether `&amp;` in a word is `&`, as it is once the file has had markup."""
    marks_sentences: bool
    """Whether blank lines or elements mark the sentences. If not, the tokenizer finds them."""


def passages(source: Source, tokenizer: Tokenizer) -> Iterator[Passage]:
    """Pass on all that has arrived, up to the last line that surely ends a sentence."""
    pieces = markup.with_whole_comments(whole_lines(source.chunks(), source.name))
    held, is_escaped = Piece("", source.name), suffix_of(source.path) == ".vrt"
    is_checked = has_marks = was_long = False
    for piece in chain(pieces, [None]):
        text = held.text + (piece.text if piece else "")
        held = held._replace(text=text)
        if not is_checked and "\t" in text:
            refuse_row_numbers(held)
            is_checked = True
        tags, lines, end = _markup_in(text, source)
        is_escaped |= bool(tags)
        has_marks = has_marks or _shows_sentences(held, tags, source)
        end = max(end, _after_last_blank_line(text)) if piece else len(text)
        if is_long := not end and len(text) > _LONG_STRETCH:
            end = _found_sentence_start(text, lines, tokenizer)
        if end:
            tags, lines = tags[: bisect_left(tags, (end,))], lines[: bisect_left(lines, (end,))]
            marks_sentences = has_marks and not (is_long or was_long)
            found = Markup(Tags.of(tags), np.ravel(lines), is_escaped, marks_sentences)
            yield Passage(source, held._replace(text=text[:end]), markup=found)
            line, offset = held.line + text.count("\n", 0, end), held.offset + end
            held, was_long = Piece(text[end:], source.name, line, offset), is_long


def tokenize(passage: Passage, tokenizer: Tokenizer) -> Tokenized:
    """Read the words in the first column, and with `--keep` the values beside them."""
    text, source = passage.piece.text, passage.source
    if passage.markup is None:
        return Tokenized(split_vertical(text))
    tags, lines, is_escaped, marks_sentences = passage.markup
    document = with_marked_sentences(_words(text, lines), tags)
    assert document.starts is not None
    columns = {"form": document.forms}
    for number, name in enumerate(kept_columns(source), 1):
        values = cells_after(text, document.starts, number, just_one=True)
        columns[name] = _GAPS.column(column_of(values, document.forms.table))
    for name in columns:
        if _QUOTED_CELL.search(text):
            columns[name] = _UNQUOTED.column(columns[name])
        # TSV escapes nothing, so for that output the words stay as they are written.
        if is_escaped and "&" in text and source.output_format != "tsv":
            columns[name] = _UNESCAPED.column(columns[name])
    document = document.replace(words=columns.pop("form"), columns=columns)
    if not marks_sentences:
        document = with_marked_sentences(tokenizer.with_sentences(document), tags)
    return Tokenized(with_multiwords(document, tokenizer, source.keep))


def kept_columns(source: Source) -> Sequence[str]:
    """Return the columns after the word that `--keep` reads: those of `--columns`, or the tag."""
    names = tuple(source.columns)
    has_tag_second = len(names) > 1 and names[0] == "form" and names[1] in ("tag", *TAGSETS)
    return () if not source.keep else names[1:] if has_tag_second else ("tag",)


def cells_after(text: str, starts: Positions, count: int, just_one: bool = False) -> list[str]:
    """Return the rest of the line of each word after `count` cells, or only the next cell.

    The result begins with its tab, and is empty if the line has no more cells.
    """
    characters = np.frombuffer(f"{text}\n".encode("utf-32-le"), "<u4")
    line_ends = np.flatnonzero(characters == ord("\n"))
    tabs = np.append(np.flatnonzero(characters == ord("\t")), [len(text)] * (count + 1))
    next_tab = tabs.searchsorted(starts) + count - 1
    ends = line_ends[line_ends.searchsorted(starts)]
    if just_one:
        ends = np.minimum(ends, tabs[next_tab + 1])
    return list(map(str.rstrip, slices(text, np.minimum(tabs[next_tab], ends), ends)))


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


def refuse_row_numbers(piece: Piece) -> None:
    """Raise if the first column plainly counts the rows."""
    lines = piece.text[:_SAMPLE].split("\n")
    rows = [line.split("\t") for line in lines if "\t" in line and line[0] not in "<#"]
    if rows and not rows[0][0].isdecimal():
        del rows[0]  # This may be a heading.
    if len({row[1] for row in rows}) < 2 or not all(row[0][:1].isdecimal() for row in rows):
        return
    numbers = [row[0] for row in rows]
    if any(pair in pairwise(numbers) for pair in [("0", "1"), ("1", "2")]):
        raise piece.fault(
            piece.text.index("\t".join(rows[0])),
            "the first column is row numbers, and the words must come first. Remove it, as "
            "cut -f2- does, or if this is CoNLL-U, use --input conllu.",
        )


def _words(text: str, markup_lines: Positions) -> Document:
    document = split_vertical(text)
    if not len(markup_lines):
        return document
    assert document.starts is not None
    is_word = markup_lines.searchsorted(document.starts, "right") % 2 == 0
    return document.take(np.flatnonzero(is_word))


def _markup_in(text: str, source: Source) -> tuple[list[Tag], list[tuple[int, int]], int]:
    """Return the tags of some text, the spans of their lines, and where a passage may end.

    Outside an `<s>`, any markup but the known inline elements ends a sentence. So a program that
    sends a marker of its own after its words gets them back, and then its marker.
    """
    tags, lines, end, in_sentence, goes_on = [], [], 0, False, False
    for line in _MAY_BE_MARKUP.finditer(text) if "<" in text else ():
        if found := _tags_in(line[1]):
            lines.append(line.span())
        for tag, name in found:
            is_block = name in markup.BLOCKS or not (
                in_sentence or goes_on or name in markup.INLINE
            )
            is_start = bool(name) and tag[1] != "/" and tag[-2] != "/"
            if is_block:
                in_sentence = is_start and name in markup.SENTENCES
                goes_on = part_of(tag) in ("I", "M") if in_sentence else goes_on and name == "s"
                # CoNLL-U names a document or a paragraph in its first sentence, so there they wait.
                if not (in_sentence or goes_on or (is_start and source.output_format == "conllu")):
                    end = min(line.end() + 1, len(text))
            kind = SENTENCE if name == "s" else BLOCK if is_block else INLINE
            tags.append((line.start(), 0, kind, tag, name))
    return tags, lines, end


def _shows_sentences(piece: Piece, tags: list[Tag], source: Source) -> bool:
    """Whether there is an `<s>`, or a blank line after a word near the start of the file."""
    blank = piece.line < _FIRST_LINES and _BLANK_AFTER_WORD.search(piece.text, 0, _SAMPLE)
    if any(tag[4] in markup.SENTENCES for tag in tags):
        return True
    if not blank or piece.line + piece.text.count("\n", 0, blank.end()) >= _FIRST_LINES:
        return False
    # At the very end of a file it says nothing, but the sender of a pipe waits for an answer.
    return not source.document_name or bool(piece.text[blank.end() :].strip())


def _after_last_blank_line(text: str) -> int:
    found = re.match(UP_TO_BLANK_LINE, text)
    return found.end() if found else 0


def _found_sentence_start(text: str, lines: list[tuple[int, int]], tokenizer: Tokenizer) -> int:
    """Return where a sentence begins near the end of the text, or else the end itself."""
    start = text.rfind("\n", 0, -_SAMPLE) + 1
    document = tokenizer.with_sentences(_words(text[start:], np.ravel(lines) - start))
    assert document.starts is not None
    firsts = document.offsets[1:-2]  # The last sentence is unfinished, so its start is unsure.
    return (
        text.rfind("\n", 0, start + document.starts[firsts[-1]]) + 1 if len(firsts) else len(text)
    )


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
