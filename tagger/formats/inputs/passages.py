"""The inputs of `tagger tag`: from a file to passages, and from a passage to its words."""

import codecs
import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tagger.document import MAX_TOKEN_LENGTH, Document, Mark, Positions
from tagger.errors import InputError
from tagger.formats import markup
from tagger.formats._scan import Conllu, scan_conllu, split_tokens
from tagger.formats.inputs import records, vertical
from tagger.formats.inputs.records import Records
from tagger.formats.markup import Tag
from tagger.formats.streams import (
    STANDARD_INPUT,
    TOO_LONG,
    Piece,
    malformed,
    name_of,
    placed,
    read_bytes,
    read_chunks,
    suffix_of,
    whole_blocks,
    whole_lines,
)
from tagger.text import Tokenizer

RECORDS = ("csv", "jsonl")
_OFFICE = "office"  # the layout of a file that only its own program can read
_WORKBOOKS = (".xlsx", ".xlsm", ".ods")
_BY_SUFFIX = {
    **dict.fromkeys((".pdf", ".rtf", ".doc", ".docx", ".odt", ".pages", ".epub"), _OFFICE),
    **dict.fromkeys((".ppt", ".pptx", ".odp", ".xls", ".numbers", *_WORKBOOKS), _OFFICE),
    **{".conllu": "conllu", ".vrt": "vertical", ".vert": "vertical"},
    **{".xml": "xml", ".xhtml": "xml", ".tei": "xml"},
    **{".csv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl"},
}
_WITH_FIELD = {".tsv": "csv", ".tab": "csv", ".json": "jsonl"}
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_LONG_RUN = re.compile(rf"(?<!\S)\S{{{MAX_TOKEN_LENGTH + 1}}}")


class Source(NamedTuple):
    """An input file, and how to read it."""

    path: Path
    layout: str
    """One of the values of `--input`, or another from `layout_of`."""
    encoding: str = "utf-8"
    field: str | None = None
    blocks: Collection[str] = ()
    inline: Collection[str] = ()

    @property
    def document_name(self) -> str:
        """Standard input has none."""
        return "" if str(self.path) == STANDARD_INPUT else name_of(self.path)


class Passage(NamedTuple):
    """A stretch of an input, with all that a worker must know of what is around it."""

    source: Source
    piece: Piece
    gap: str | None = None
    """The line breaks since the last word before it, up to two, or None if there is none."""
    touches_next: bool = False
    tags: Sequence[Tag] = ()
    has_markup: bool = False
    records: Records | None = None


class Cut(NamedTuple):
    """A passage's words."""

    document: Document
    units: Positions | None = None
    """(lines or records + 1,): the first sentence of each."""
    text_starts: Positions | None = None
    """(records,): where each one's text begins in the Document's."""
    conllu: Conllu | None = None


def layout_of(path: Path, has_field: bool, encoding: str) -> str:
    """The layout that a file's extension stands for."""
    suffix = suffix_of(path)
    if has_field and suffix == ".txt" and codecs.lookup(encoding).name.startswith("utf-16"):
        return "csv"  # Excel's "Unicode text"
    return (_BY_SUFFIX | _WITH_FIELD if has_field else _BY_SUFFIX).get(suffix, "text")


def passages(source: Source, tokenizer: Tokenizer, shrink: int = 1) -> Iterator[Passage]:
    """Yield each passage as soon as it has arrived, and at least one."""
    name = name_of(source.path)
    chunks = read_chunks(source.path, source.encoding, shrink)
    suffix = suffix_of(source.path)
    if source.layout == _OFFICE or (source.layout in RECORDS and suffix in _WORKBOOKS):
        raise InputError(
            f"{name}: {suffix} files cannot be read. Save it as plain text, or a table as CSV. "
            "If it is plain text already, add --input text."
        )
    if source.field is not None and source.layout not in RECORDS:
        raise InputError(f"{name}: --field needs records. Add --input csv or --input jsonl.")
    found: Iterator[Passage]
    if source.layout in RECORDS:
        read = records.read_table if source.layout == "csv" else records.read_objects
        batches = read(chunks, name, source.field)
        found = (Passage(source, Piece("", name), records=batch) for batch in batches)
    elif source.layout == "xml":
        is_default = source.encoding == "utf-8"
        found = _xml(source, read_bytes(source.path, shrink) if is_default else chunks, tokenizer)
    elif source.layout == "vertical":
        found = _vertical(source, whole_lines(chunks, name, vertical.is_last_line, "a blank line"))
    elif source.layout == "text":
        found = (Passage(source, piece) for piece in _prose(chunks, name, tokenizer))
    else:
        pieces = (whole_blocks if source.layout == "conllu" else whole_lines)(chunks, name)
        found = (Passage(source, piece) for piece in pieces)
    first = next(found, Passage(source, Piece("", name)))
    yield from _in_context(chain([first], found))


def cut(passage: Passage, tokenizer: Tokenizer, keeps_entities: bool = False) -> Cut:
    """Find the words and the sentences."""
    piece, layout = passage.piece, passage.source.layout
    if passage.records:
        return _cut_records(passage.records, piece.source, tokenizer)
    if layout == "conllu":
        found = scan_conllu(piece)
        result = Cut(found.batch, conllu=found)
    elif layout == "vertical":
        result = Cut(vertical.read(piece, unescapes=passage.has_markup and not keeps_entities))
    elif layout in ("lines", "tokens"):
        with _locating([piece]):
            split = split_tokens if layout == "tokens" else tokenizer.split_lines
            result = _by_line(split(piece.text), piece.text)
    else:
        with _locating([piece]):
            document = tokenizer.split(piece.text)
        result = Cut(markup.marked(document, passage.tags, piece.offset))
    starts, ends = result.document.starts, result.document.ends
    assert starts is not None and ends is not None
    for start in starts[ends - starts > MAX_TOKEN_LENGTH]:
        raise piece.fault(start, TOO_LONG)
    return result


def with_paragraphs(passage: Passage, document: Document) -> Document:
    """The Document with marks where its documents and its paragraphs begin, and its glue."""
    assert document.starts is not None
    blocks = list(filter(_is_paragraph, document.marks))
    marks = [Mark(mark.word, "paragraph") for mark in blocks]
    if passage.gap is None:
        marks.append(Mark(0, "paragraph"))
    if passage.source.layout not in ("vertical", "xml"):
        gap = "" if passage.records else passage.gap or ""
        text = gap + (document.text or passage.piece.text)
        ends = [match.end() - len(gap) for match in _BLANK_LINE.finditer(text)]
        marks += [Mark(word, "paragraph") for word in document.starts.searchsorted(ends).tolist()]
    if passage.gap is None and not passage.records:
        marks.append(Mark(0, "document", passage.source.document_name))
    for word, _, tag in blocks:
        if name := markup.document_id(tag):
            marks.append(Mark(word, "document", name))
    if passage.source.layout == "vertical":
        marks += [mark for mark in document.marks if mark.text in markup.GLUE]
    return document.replace(marks=marks)


def lines_of(passage: Passage, found: Cut) -> Positions:
    """(words,): the line of each word, or of its record, or in XML of the tag before it."""
    starts = found.document.starts
    assert starts is not None
    if passage.records and found.text_starts is not None:
        return np.array(passage.records.lines)[found.text_starts.searchsorted(starts, "right") - 1]
    if passage.source.layout == "xml":
        lines = np.array([passage.piece.line, *(tag.line for tag in passage.tags)])
        positions = [tag.position - passage.piece.offset for tag in passage.tags]
        return lines[np.searchsorted(positions, starts, "right")]
    return _line_ends(passage.piece.text).searchsorted(starts) + passage.piece.line


def _is_paragraph(mark: Mark) -> bool:
    is_start = mark.kind == markup.BLOCK and mark.text[1] != "/"
    return is_start and not markup.names_in(mark.text) <= markup.SENTENCES


def _in_context(found: Iterator[Passage]) -> Iterator[Passage]:
    """Only a passage that ends in the middle of a line waits for the next."""
    gap, waiting = None, None
    for passage in found:
        text = passage.piece.text
        if waiting:
            yield waiting._replace(touches_next=bool(text[:1].strip()))
        waiting = passage._replace(gap=gap)
        if not text[-1:].strip():
            yield waiting
            waiting = None
        end = len(text.rstrip())
        if end or passage.records:
            gap = ""
        if gap is not None:
            gap = "\n" * min(2, len(gap) + text.count("\n", end))
    if waiting:
        yield waiting


def _prose(chunks: Iterable[str], name: str, tokenizer: Tokenizer) -> Iterator[Piece]:
    uncut: deque[Piece] = deque()

    def remembered() -> Iterator[str]:
        for chunk in placed(chunks, name):
            uncut.append(chunk)
            yield chunk.text

    with _locating(uncut):
        for piece in placed(tokenizer.pieces(remembered()), name):
            while len(uncut) > 1 and uncut[1].offset <= piece.offset:
                uncut.popleft()
            yield piece


def _xml(
    source: Source, data: Iterable[bytes] | Iterable[str], tokenizer: Tokenizer
) -> Iterator[Passage]:
    from tagger.formats.inputs.xml_text import XmlText  # slow to import

    name = name_of(source.path)
    reader, line, end = XmlText(name, source.blocks, source.inline), 1, 0
    for piece in _prose(reader.chunks(data), name, tokenizer):
        end = piece.offset + len(piece.text)
        tags = reader.take_tags(end)
        yield Passage(source, piece._replace(line=line), tags=tags)
        line = tags[-1].line if tags else line
    yield Passage(source, Piece("", name, line, end), tags=reader.take_tags(end + 1))


def _vertical(source: Source, pieces: Iterable[Piece]) -> Iterator[Passage]:
    has_markup = suffix_of(source.path) == ".vrt"
    is_checked = False
    for piece in markup.with_whole_comments(pieces):
        if not is_checked and "\t" in piece.text:
            vertical.refuse_row_numbers(piece)
            is_checked = True
        has_markup = has_markup or vertical.has_markup(piece.text)
        yield Passage(source, piece, has_markup=has_markup)


def _cut_records(batch: Records, name: str, tokenizer: Tokenizer) -> Cut:
    try:
        return Cut(*tokenizer.split_texts(batch.texts))
    except InputError:
        for line, text in zip(batch.lines, batch.texts, strict=True):
            if _LONG_RUN.search(text):
                raise malformed(name, line, TOO_LONG) from None
        raise


def _by_line(document: Document, text: str) -> Cut:
    """Make each line that has words one sentence, and note which lines those are."""
    assert document.starts is not None
    ends = _line_ends(text if text[-1:] in "\n" else text + "\n")
    bounds = np.append(0, document.starts.searchsorted(ends))
    offsets = np.unique(bounds)
    return Cut(document.replace(offsets=offsets), offsets.searchsorted(bounds))


def _line_ends(text: str) -> Positions:
    return np.flatnonzero(np.frombuffer(text.encode("utf-32-le"), "<u4") == ord("\n"))


@contextmanager
def _locating(pieces: Sequence[Piece]) -> Iterator[None]:
    """Add the file and the line, which the tokenizer does not know, when it meets its limit."""
    try:
        yield
    except InputError:
        text = "".join(piece.text for piece in pieces)
        if run := _LONG_RUN.search(text):
            raise pieces[0]._replace(text=text).fault(run.start(), TOO_LONG) from None
        raise
