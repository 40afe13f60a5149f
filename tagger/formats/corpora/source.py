"""A corpus file or a word list that is open for reading.

Its *sample* is the start of its text, from which its format and its columns are worked out.
"""

import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path

from tagger.errors import InputError
from tagger.formats import cells, markup
from tagger.formats.cells import Row
from tagger.formats.corpora.rows import TITLE_ROWS, batches_of_rows, find_heading, usual_width
from tagger.formats.streams import (
    Piece,
    malformed,
    name_of,
    read_chunks,
    suffix_of,
    whole_lines,
)
from tagger.formats.xml.parser import read_xml
from tagger.lazy import cached_property

XML_SUFFIXES = (".xml", ".tei")
SAMPLE_LENGTH = 1 << 15  # characters
SEPARATORS = "\t,; "
_ROWS_SHOWN = 3
_COMMENT = re.compile(r"#[^\t]+|\*x\*.*|;;.*")


@contextmanager
def paused_collector() -> Iterator[None]:
    """Pause the garbage collector, which would search a growing corpus again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class CorpusFile:
    """The text of a file, a sample from its start, and what the user has said about it."""

    def __init__(
        self,
        path: Path,
        encoding: str,
        format: str | None = None,
        layout: tuple[str, ...] = (),
        left_out: list[str] | None = None,
    ) -> None:
        self.name, self.suffix = name_of(path), suffix_of(path)
        self.format, self.layout = format, layout
        self.left_out = [] if left_out is None else left_out
        """Readers add the name of each column that they pass over to this list."""
        is_xml = self.suffix in XML_SUFFIXES or format == "xml"
        rest, head = (read_xml if is_xml else read_chunks)(path, encoding), ""
        while len(head) < SAMPLE_LENGTH and (chunk := next(rest, "")):
            head += chunk
        self.chunks: Iterator[str] = chain([head], rest)
        """The whole text. It can be read only once, because the file may be a pipe."""
        end = len(head) - len(head.lstrip()) + SAMPLE_LENGTH
        if len(head) >= end:  # The sample must not end in the middle of a line.
            end = max(head.rfind("\n", 0, end), head.rfind("\r", 0, end)) + 1 or end
        start = "".join(piece.text for piece in whole_lines([head[:end]], self.name))
        self.sample = Piece(start, self.name)

    def pieces(self) -> Iterator[Piece]:
        """Return the whole text, in pieces that end with a line."""
        return whole_lines(self.chunks, self.name)

    def unquoted_pieces(self) -> Iterator[Piece]:
        """Return those pieces without the quotes that a spreadsheet may have put round lines."""
        return map(cells.unquoted, self.pieces())

    @cached_property
    def lines(self) -> list[str]:
        """The sample's lines, without blank lines and, if others remain, comments or markup."""
        text = markup.in_single_lines(cells.unquoted(self.sample).text)
        lines = [line.rstrip() for line in text.split("\n") if line.strip()]
        return [
            line for line in lines if not (_COMMENT.fullmatch(line) or markup.LINE.fullmatch(line))
        ] or lines

    def rows(self, separator: str, count: int | None = None) -> list[Row]:
        """Return the rows of the sample, or of only its first `count` lines."""
        piece = self.sample if count is None else Piece("\n".join(self.lines[:count]), self.name)
        rows: list[Row] = []
        with suppress(InputError):  # The sample may end inside a quoted cell.
            for batch in batches_of_rows([piece], self.name, separator):
                rows += batch
        return rows

    def separator_of_heading(self, separators: str = SEPARATORS) -> str:
        """Return the separator that makes a heading of one of the first rows, or else ""."""
        for separator in separators:
            rows = [row for row in self.rows(separator, 4 * TITLE_ROWS) if any(row[1])]
            index = find_heading(rows)
            if index is None:
                continue
            # A sentence may happen to hold "word" and "tag", so spaces must also give even rows.
            if separator != " " or usual_width(rows) - len(rows[index][1]) in (0, 1):
                return separator
        return ""

    def unclear(self, problem: str, remedy: str, line: int | None = None) -> InputError:
        """Return the error for a file that could be read only by guessing. It shows the start."""
        if line is None:
            line = 1 + self.sample.text.count("\n", 0, max(0, self.sample.text.find(self.lines[0])))
        shown = [row.replace("\t", " | ") for row in self.lines[:_ROWS_SHOWN]]
        start = ", ".join(repr(row if len(row) <= 60 else f"{row[:60]}...") for row in shown)
        return malformed(self.name, line, f"{problem} The file begins {start}. {remedy}")
