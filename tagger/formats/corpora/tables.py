"""Reading a corpus that has a token on each line: TSV, CSV and vertical files.

In a vertical file, markup such as `<s>` stands on lines of its own. A *note* is a cell of the
column "misc", which is written like CoNLL-U's MISC. A row with an ID such as `1-2` is a multiword
token, and one with an ID such as `1.1` is an *empty node*, which stands for an elided word.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, dropwhile, zip_longest

from tagger.document import EMPTY, Document
from tagger.formats import cells, markup
from tagger.formats.conllu import NO_SPACE
from tagger.formats.corpora import breaks
from tagger.formats.corpora.annotations import MISSING
from tagger.formats.corpora.layout import (
    DOCUMENT_START,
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

_GAPS = MISSING | {"", EMPTY}
_GUARD = re.compile(r"'\s*[=+@＝＋＠－-]")
_RANGE = re.compile(r"(\d{1,9})([-.])(\d{1,9})")  # This is a multiword token or an empty node.


def read(file: CorpusFile, separator: str) -> Iterator[Document]:
    """Yield the sentences of a table whose cells have this separator between them."""
    reader = _TableReader(file, separator)
    layout, starts_sentence = reader.layout, reader.starts_sentence
    form, numbers = layout.columns["form"], layout.columns.get("id")
    width, heading, held, lines = layout.width, layout.heading, reader.rows, reader.lines
    for batch in batches_of_rows(file.pieces(), file.name, separator):
        for line, row in dropwhile(lambda numbered: numbered[0] < layout.first_line, batch):
            if (
                (  # Most rows are plainly tokens.
                    len(row) == width
                    and row[form]
                    and row[0][:1] not in "<#-"
                    and row != heading
                    and (numbers is None or row[numbers].isdecimal())
                )
                or reader.is_token(line, row)
            ):
                if starts_sentence and starts_sentence(held, row):
                    reader.end_sentence()
                held.append(row)
                lines.append(line)
        if reader.builder.is_full:
            yield reader.builder.take()
    reader.end_sentence()
    yield from reader.builder.rest()


class _TableReader:
    """Holds the rows of one sentence, and deals with the rows that are not tokens."""

    def __init__(self, file: CorpusFile, separator: str) -> None:
        sample = file.rows(separator)
        layout = find_layout(file, sample, separator)
        tokens = [row for row in token_rows(sample) if row[0] >= layout.first_line]
        tokens = [row for row in tokens if row[1] != layout.heading]
        self.layout = layout = breaks.with_word_numbers(layout, tokens)
        self.starts_sentence = breaks.sentence_test(file, layout, sample, tokens)
        self._ends_at_blank = not breaks.are_blank_rows_strays(layout, tokens)
        file.left_out += [
            title or f"column {at + 1}"
            for at, title in enumerate(layout.titles)
            if at not in layout.columns.values() and set(cells_at(tokens, at)) - _GAPS
        ]
        self.builder = DocumentBuilder(file.name)
        self.rows: list[list[str]] = []
        self.lines: list[int] = []
        self._glued: set[int] = set()
        """The lines of the words that no space follows, by `<g/>` or by their token's row."""
        self._ranges: dict[int, tuple[int, str]] = {}
        """By the line of its first word, this has the size and the form of a token like `1-2`."""
        self._source, self._separator = file.name, separator
        is_vrt = "vrt" in (file.format, file.suffix[1:])
        self._has_markup = is_vrt or any(markup_of(row) for _, row in sample)
        self._annotations = [name for name in ANNOTATIONS if name in layout.columns]

    def is_token(self, line: int, row: list[str]) -> bool:
        """Act on an unusual row. If it is a token after all, give it any cells that it lacks."""
        if not any(row) and (len(row) <= self.layout.width or self._separator == "\t"):
            if self._ends_at_blank:
                self.end_sentence()
        elif row == self.layout.heading:
            self.end_sentence()
        elif row[0].startswith(DOCUMENT_START):
            self.end_sentence()
            self.builder.mark("document", f"{self._source}:{line}")
        elif element := markup_of(row):
            self._read_markup(line, element)
        elif not (is_comment(row) and (not self.rows or " " in row[0])):
            self._check_width(line, row)
            row += [""] * (self.layout.width - len(row))
            return self._is_word(line, {name: row[at] for name, at in self.layout.columns.items()})
        return False

    def _check_width(self, line: int, row: list[str]) -> None:
        """Refuse a row with too many cells, or with a space where a separator should be."""
        width, separator = self.layout.width, self._separator
        shown = quoted(separator.join(row))
        if separator == "\t" and len(row) == 1 and " " in row[0]:
            raise malformed(self._source, line, f"{shown} should be a word, a tab and a tag.")
        is_spaced = separator == " " or (len(row) == 1 and " " in row[0])
        is_short = is_spaced and row[0] and len(row) < width
        if is_short or (separator != "\t" and len(row) > width):
            remedy = "Put quotes round a word that holds the separator."
            raise malformed(self._source, line, f"{shown} should be {width} columns. {remedy}")

    def _is_word(self, line: int, row: dict[str, str]) -> bool:
        """Return False for the row of a multiword token, an empty node or an empty record."""
        found = _RANGE.fullmatch(row.get("id", ""))
        if found and row[self._annotations[0]] in _GAPS:
            if found[2] == "-" and (size := int(found[3]) - int(found[1]) + 1) > 1:
                self._ranges[line + 1] = size, row["form"]
                self._glued.update([line + size] * (NO_SPACE in row.get("misc", "")))
            return False
        if not row["form"]:
            if any(row[name] for name in self._annotations):
                raise malformed(
                    self._source, line, "this row has no word. Fill it in, or remove it."
                )
            self.end_sentence()
        return bool(row["form"])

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
        positions, table = self.layout.columns, list(zip(*self.rows, strict=False))
        columns = {name: self._as_meant(table[positions[name]]) for name in self._annotations}
        words = self._as_meant(table[positions["form"]])
        if "document" in positions and (name := self.rows[0][positions["document"]]):
            self.builder.mark("document", name)
        notes = table[positions["misc"]] if "misc" in positions else ()
        if notes and "NewPar=Yes" in notes[0]:
            self.builder.mark("paragraph")
        if "Words=" in "".join(notes):
            columns[WORDS] = [_misc_value(note, "Words") for note in notes]
        spaces = None
        if notes or self._glued:
            pairs = zip_longest(self.lines, notes, fillvalue="")
            spaces = [line not in self._glued and NO_SPACE not in str(note) for line, note in pairs]
        multiwords = self._multiwords(words, notes) if notes or self._ranges else ()
        self.builder.add(words, columns, self.lines, multiwords=multiwords, spaces=spaces)
        self._glued.difference_update(self.lines)
        self.rows.clear()
        self.lines.clear()

    def _multiwords(self, words: Sequence[str], notes: Sequence[str]) -> list[Multiword]:
        """Find the tokens that have a row such as `1-2`, or `Token=FORM` on their first word."""
        tokens: list[Multiword] = []
        for first, line in enumerate(self.lines):
            size, form = self._ranges.pop(line, (0, ""))
            if notes and (named := _misc_value(notes[first], "Token")):
                spelled = list(accumulate(words[first : first + len(named)]))
                # A correction may have changed the words, so that they no longer spell the token.
                size, form = spelled.index(named) + 1 if named in spelled else 0, named
            if 1 < size <= len(words) - first and (not tokens or tokens[-1].stop <= first):
                tokens.append(Multiword(first, first + size, form))
        return tokens

    def _as_meant(self, column: Sequence[str]) -> Sequence[str]:
        """Undo the entities of a vertical file, or the apostrophes that guard formulas in CSV."""
        if self._has_markup:
            return list(map(markup.unescape, column)) if "&" in "".join(column) else column
        if self.layout.heading and _GUARD.search("".join(column)):
            return list(map(cells.without_guard, column))
        return column


def _misc_value(note: str, key: str) -> str:
    return f"|{note}".partition(f"|{key}=")[2].partition("|")[0]
