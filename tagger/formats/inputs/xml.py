"""The reader of XML. A passage's `markup` is the list of its tags."""

from collections.abc import Iterator

import numpy as np

from tagger.document import Document, Mark, Positions
from tagger.formats import markup
from tagger.formats.inputs import prose
from tagger.formats.inputs.passages import Passage, Source, Tokenized
from tagger.formats.inputs.xml_text import XmlText
from tagger.formats.streams import Piece, read_bytes
from tagger.text import Tokenizer


def passages(source: Source, tokenizer: Tokenizer) -> Iterator[Passage]:
    is_default = source.encoding == "utf-8"
    data = read_bytes(source.path, source.shrink) if is_default else source.chunks()
    reader, line, end = XmlText(source.name, source.blocks, source.inline), 1, 0
    for piece in prose.pieces(reader.chunks(data), source.name, tokenizer):
        end = piece.offset + len(piece.text)
        tags = reader.take_tags(end)
        yield Passage(source, piece._replace(line=line), markup=tags)
        line = tags[-1].line if tags else line
    yield Passage(source, Piece("", source.name, line, end), markup=reader.take_tags(end + 1))


def tokenize(passage: Passage, tokenizer: Tokenizer) -> Tokenized:
    document = prose.tokenize(passage, tokenizer).document
    return Tokenized(markup.marked(document, passage.markup, passage.piece.offset))


def structure(passage: Passage, document: Document) -> list[Mark]:
    return markup.structure(document)


def line_numbers(passage: Passage, tokenized: Tokenized) -> Positions:
    """Each word gets the line of the tag before it."""
    assert tokenized.document.starts is not None
    lines = np.array([passage.piece.line, *(tag.line for tag in passage.markup)])
    positions = [tag.position - passage.piece.offset for tag in passage.markup]
    return lines[np.searchsorted(positions, tokenized.document.starts, "right")]
