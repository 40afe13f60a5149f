"""Reading a corpus that has a token on each line: TSV, CSV and vertical files."""

import re
import sys
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, dropwhile
from typing import TypeVar

from tagger.document import EMPTY, Document
from tagger.errors import InputError
from tagger.formats import cells, markup
from tagger.formats.conllu import NO_SPACE
from tagger.formats.corpora import breaks
from tagger.formats.corpora.annotations import MISSING
from tagger.formats.corpora.layout import (
    DOCUMENT_START,
    Layout,
    cells_at,
    find_layout,
    is_comment,
    markup_of,
    token_rows,
)
from tagger.formats.corpora.multiwords import WORDS
from tagger.formats.corpora.rows import ANNOTATIONS, batches_of_rows
from tagger.formats.corpora.source import CorpusFile
from tagger.formats.streams import malformed, quoted
from tagger.sentences import DocumentBuilder
from tagger.sentences.text import Multiword

Value = TypeVar("Value")

_RANGE = re.compile(r"(\d{1,9})([-.])(\d{1,9})")  # This is a multiword token or an empty node.


def read(file: CorpusFile, separator: str) -> Iterator[Document]:
    """Yield the sentences of a table whose cells have this separator between them."""
    sample = file.rows(separator)
    layout = find_layout(file, sample, separator)
    tokens = [
        (line, row)
        for line, row in token_rows(sample)
        if line >= layout.first_line and row != layout.heading
    ]
    layout = breaks.with_word_numbers(layout, tokens)
    starts_sentence = breaks.sentence_test(file, layout, sample, tokens)
    file.left_out += [
        title or f"column {at + 1}"
        for at, title in enumerate(layout.titles)
        if at not in layout.columns.values() and set(cells_at(tokens, at)) - {"", EMPTY, *MISSING}
    ]
    is_vertical = "vrt" in (file.format, file.suffix[1:])
    has_markup = is_vertical or any(markup_of(row) for _, row in sample)
    reader = _TableReader(file.name, layout, separator, has_markup)

    form, width, heading, builder = (
        layout.columns["form"],
        layout.width,
        layout.heading,
        reader.builder,
    )
    rows = chain.from_iterable(batches_of_rows(file.pieces(), file.name, separator))
    for line, row in dropwhile(lambda numbered: numbered[0] < layout.first_line, rows):
        is_plain = len(row) == width and row[form] and row[0][:1] not in "<#-" and row != heading
        if is_plain or reader.is_token(line, row):
            if starts_sentence and starts_sentence(reader.rows, row):
                reader.end_sentence()
            if not reader.rows and builder.is_full:
                yield builder.take()
            reader.rows.append(row)
            reader.lines.append(line)
    reader.end_sentence()
    yield from builder.rest()


class _TableReader:
    """Holds the rows of one sentence, and deals with the rows that are not tokens."""

    def __init__(self, source: str, layout: Layout, separator: str, has_markup: bool) -> None:
        self.builder = DocumentBuilder(source)
        self.rows: list[list[str]] = []
        self.lines: list[int] = []
        self._glued: set[int] = set()
        """The lines of the words that `<g/>` joins to the next."""
        self._source, self._layout, self._separator = source, layout, separator
        self._has_markup = has_markup
        self._annotations = [name for name in ANNOTATIONS if name in layout.columns]

    def is_token(self, line: int, row: list[str]) -> bool:
        """Act on an unusual row. If it is a token after all, give it any cells that it lacks."""
        layout, separator = self._layout, self._separator
        # A word never holds a tab. With other separators, more cells mean that a word was cut.
        most = sys.maxsize if separator == "\t" else layout.width
        if row[0].startswith(DOCUMENT_START):
            self.end_sentence()
            self.builder.mark("document", f"{self._source}:{line}")
        elif element := markup_of(row):
            self._read_markup(line, element)
        elif row == layout.heading or (not any(row) and len(row) <= most):
            self.end_sentence()
        elif not (is_comment(row) and (not self.rows or " " in row[0])):
            is_short = len(row) < layout.width and (
                separator == " " or " " in row[0] * (len(row) == 1)
            )
            if is_short or len(row) > most:
                raise self._misfit(line, row)
            row += [""] * (layout.width - len(row))
            if row[layout.columns["form"]]:
                return True
            if any(row[layout.columns[name]] for name in self._annotations):
                reason = (
                    f"{quoted(separator.join(row))} has no word. Fill it in, or remove the row."
                )
                raise malformed(self._source, line, reason)
            self.end_sentence()  # This row is all that a record without words has.
        return False

    def _misfit(self, line: int, row: list[str]) -> InputError:
        shown = quoted(self._separator.join(row))
        if self._separator == "\t":
            return malformed(self._source, line, f"{shown} should be a word, a tab and a tag.")
        reason = f"{shown} should be {self._layout.width} columns, like the rest."
        remedy = " Put quotes round a word that holds the separator." * (self._separator != " ")
        return malformed(self._source, line, reason + remedy)

    def _read_markup(self, line: int, element: str) -> None:
        names = markup.names_in(element)
        if names == {"g"}:
            self._glued.update(self.lines[-1:])
        if not names & markup.BLOCKS:
            return
        self.end_sentence()
        if names & markup.DOCUMENTS:
            self.builder.mark("document", markup.document_id(element) or f"{self._source}:{line}")
        if names - markup.SENTENCES:
            self.builder.mark("paragraph")

    def end_sentence(self) -> None:
        """Hand the rows that are held to the builder."""
        if not self.rows:
            return
        positions, table = self._layout.columns, list(zip(*self.rows, strict=False))
        columns = {name: self._as_meant(table[positions[name]]) for name in self._annotations}
        words = self._as_meant(table[positions["form"]])
        if "document" in positions and (name := self.rows[0][positions["document"]]):
            self.builder.mark("document", name)
        spaces = [line not in self._glued for line in self.lines] if self._glued else []
        multiwords = []
        if "misc" in positions:
            notes = table[positions["misc"]]
            if "NewPar=Yes" in notes[0]:
                self.builder.mark("paragraph")
            if "Words=" in "".join(notes):
                columns[WORDS] = [_misc_value(note, "Words") for note in notes]
            spaces = [NO_SPACE not in note for note in notes]
            multiwords = _spelled_tokens(words, notes)

        lines: Sequence[int] = self.lines
        if "id" in positions and not all(map(str.isdecimal, table[positions["id"]])):
            tags = columns[self._annotations[0]]
            kept, multiwords = _ranges(table[positions["id"]], words, tags, spaces)
            words, lines, spaces = _at(words, kept), _at(lines, kept), spaces and _at(spaces, kept)
            columns = {name: _at(values, kept) for name, values in columns.items()}
        self.builder.add(words, columns, lines, multiwords=multiwords, spaces=spaces)
        self.rows, self.lines, self._glued = [], [], set()

    def _as_meant(self, column: Sequence[str]) -> Sequence[str]:
        """Undo the entities of a vertical file, or the apostrophes that guard formulas in CSV."""
        if self._has_markup:
            return list(map(markup.unescape, column)) if "&" in "".join(column) else column
        if self._layout.heading and "'" in "".join(column):
            return list(map(cells.without_guard, column))
        return column


def _at(values: Sequence[Value], positions: list[int]) -> list[Value]:
    return [values[position] for position in positions]


def _misc_value(note: str, key: str) -> str:
    return f"|{note}".partition(f"|{key}=")[2].partition("|")[0]


def _spelled_tokens(words: Sequence[str], notes: Sequence[str]) -> list[Multiword]:
    """Find the tokens that the words of several rows spell, where the first has `Token=FORM`."""
    tokens: list[Multiword] = []
    for first, note in enumerate(notes):
        if "Token=" in note and (not tokens or tokens[-1].stop <= first):
            form = _misc_value(note, "Token")
            spelled = list(accumulate(words[first : first + len(form)]))
            if form in spelled[1:]:  # A correction may have changed the words.
                tokens.append(Multiword(first, first + spelled.index(form) + 1, form))
    return tokens


def _ranges(
    numbers: Sequence[str], words: Sequence[str], tags: Sequence[str], spaces: list[bool]
) -> tuple[list[int], list[Multiword]]:
    """Find the rows that are words, and the multiword tokens that have a row such as `1-2`.

    The last word of each such token is given the token's value in `spaces`.
    """
    kept: list[int] = []
    tokens: list[Multiword] = []
    for at, number in enumerate(numbers):
        found = _RANGE.fullmatch(number)
        if not found or tags[at] not in ("", EMPTY, *MISSING):
            kept.append(at)
            continue
        parts = numbers[at + 1 : at + 2 + int(found[3]) - int(found[1])]
        is_whole = len(parts) > 1 and parts[-1] == found[3] and all(map(str.isdecimal, parts))
        if found[2] == "-" and is_whole:
            tokens.append(Multiword(len(kept), len(kept) + len(parts), words[at]))
            if spaces:
                spaces[at + len(parts)] = spaces[at]
    return kept, tokens
