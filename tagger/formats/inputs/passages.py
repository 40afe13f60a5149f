"""What every reader takes and gives: a source, its passages, and their words.

A *source* is one input file, and a *passage* is a stretch of it that can be tagged alone. A
*record* is a table's row or a line of JSON, in which one *field* holds the text. A *mark* notes the
word at which a document or a paragraph begins.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from tagger.document import MAX_TOKEN_LENGTH, TAGSETS, Document, Mark, Positions
from tagger.errors import InputError
from tagger.formats.inputs import INPUTS, OFFICE_FILES, WORKBOOKS, default_format
from tagger.formats.inputs.given import TokenRows
from tagger.formats.inputs.records import RecordBatch
from tagger.formats.streams import (
    STANDARD_INPUT,
    TOO_LONG,
    Piece,
    name_of,
    read_chunks,
    suffix_of,
)
from tagger.text import Tokenizer

if TYPE_CHECKING:
    from tagger.formats._scan import Conllu


class Source(NamedTuple):
    """An input file, and the options that say how to read it."""

    path: Path
    given_format: str | None = None
    """The value of `--input`."""
    encoding: str = "utf-8"
    field: str | None = None
    other_fields: Sequence[str] | None = None
    """The fields of a record to write besides its text. None stands for all."""
    known_keys: Sequence[str] = ()
    """The keys that reading ahead has found in JSON Lines."""
    blocks: Collection[str] = ()
    inline: Collection[str] = ()
    skip: Collection[str] = ()
    keep: bool = False
    columns: Sequence[str] = ()
    """The value of `--columns`."""
    output_format: str = ""
    shrink: int = 1
    """Passages are this many times shorter than usual, for work that needs much memory."""
    notify: Callable[[str], object] = print
    """This tells the user of something that is no error."""

    @property
    def format(self) -> str:
        suffix = suffix_of(self.path)
        return self.given_format or default_format(suffix, bool(self.field), self.encoding)

    @property
    def has_records(self) -> bool:
        return INPUTS[self.format].has_records

    @property
    def needs_values(self) -> bool:
        """Whether the file's own tags, lemmas and FEATS guide the tagging.

        They do with `--keep`. They also do if the file keeps its tags and only gains other columns.
        """
        keeps_tags = bool(self.columns) and {"tag", *TAGSETS}.isdisjoint(self.columns)
        return self.keep or (keeps_tags and self.format == self.output_format)

    @property
    def name(self) -> str:
        return name_of(self.path)

    @property
    def document_name(self) -> str:
        """The file's name, or nothing for standard input."""
        return "" if str(self.path) == STANDARD_INPUT else self.name

    def chunks(self) -> Iterator[str]:
        """Yield the file's text as it arrives."""
        return read_chunks(self.path, self.encoding, self.shrink)


class Passage(NamedTuple):
    """A stretch of an input, with all that a worker must know of what is around it."""

    source: Source
    piece: Piece
    is_first: bool = True
    """Whether no word of the file comes before it."""
    line_breaks: int = 0
    """The number of line breaks between it and the last word before it, up to two."""
    touches_next: bool = False
    """Whether the next passage follows its last word with no space."""
    markup: Any = None
    """What the reader of XML or of vertical text knows of its markup."""
    records: RecordBatch | None = None
    given: TokenRows | None = None

    def tokenize(self, tokenizer: Tokenizer) -> "Tokenized":
        """Find the words and the sentences."""
        tokenized = INPUTS[self.source.format].reader.tokenize(self, tokenizer)
        starts, ends = tokenized.document.starts, tokenized.document.ends
        assert starts is not None and ends is not None
        for start in starts[ends - starts > MAX_TOKEN_LENGTH]:
            raise self.piece.fault(start, TOO_LONG)
        return tokenized

    def line_numbers(self, tokenized: "Tokenized") -> Positions:
        """Return the line of the file that each word is on."""
        return INPUTS[self.source.format].reader.line_numbers(self, tokenized)

    def with_structure(self, document: Document) -> Document:
        """Mark where documents and paragraphs begin, in place of the Document's other marks."""
        marks = INPUTS[self.source.format].reader.structure(self, document)
        if self.is_first and not self.records:
            marks = [Mark(0, "document", self.source.document_name), Mark(0, "paragraph"), *marks]
        return document.replace(marks=marks)


class Tokenized(NamedTuple):
    """The words of a passage."""

    document: Document
    first_sentences: Positions | None = None
    """(lines or records + 1,): the first sentence of each line or record."""
    text_starts: Positions | None = None
    """(records,): where each record's text begins in the Document's text."""
    conllu: "Conllu | None" = None


def read_passages(source: Source, tokenizer: Tokenizer) -> Iterator[Passage]:
    """Yield each passage as soon as it has arrived. An empty file has one empty passage."""
    suffix = suffix_of(source.path)
    if suffix in (WORKBOOKS if source.has_records else () if source.given_format else OFFICE_FILES):
        raise InputError(
            f"{source.name}: {suffix} files cannot be read. Save it as plain text, or a table as "
            "CSV. If it is plain text already, add --input text."
        )
    if source.field is not None and not source.has_records:
        raise InputError(f"{source.name}: --field needs records. Add --input csv or --input jsonl.")
    passages = INPUTS[source.format].reader.passages(source, tokenizer)
    first = next(passages, Passage(source, Piece("", source.name)))
    yield from _in_context(chain([first], passages))


def _in_context(passages: Iterator[Passage]) -> Iterator[Passage]:
    """Tell each passage of its neighbours. Only one that ends in a word waits for the next."""
    is_first, line_breaks, waiting = True, 0, None
    for passage in passages:
        text = passage.piece.text
        if waiting:
            yield waiting._replace(touches_next=bool(text[:1].strip()))
        waiting = passage._replace(is_first=is_first, line_breaks=line_breaks)
        if not text[-1:].strip():
            yield waiting
            waiting = None
        end = len(text.rstrip())
        if end or passage.records or passage.given:
            is_first, line_breaks = False, 0
        line_breaks = min(2, line_breaks + text.count("\n", end))
    if waiting:
        yield waiting
