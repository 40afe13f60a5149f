"""The reader of XML. A passage's `markup` is its `XmlPassage`."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from tagger.document import EMPTY, JOINER, Document, Mark, Positions
from tagger.errors import InputError
from tagger.formats._scan import slices
from tagger.formats.inputs import prose
from tagger.formats.inputs.given import value_or_gap
from tagger.formats.inputs.passages import Passage, Source, Tokenized
from tagger.formats.streams import TOO_LONG, Piece, malformed
from tagger.formats.xml.parser import read_xml
from tagger.formats.xml.passage import XmlPassage
from tagger.formats.xml.reader import XmlReader
from tagger.formats.xml.tags import paragraph_marks, with_marked_sentences
from tagger.text import Tokenizer
from tagger.text.multiwords import with_multiwords


def passages(source: Source, tokenizer: Tokenizer) -> Iterator[Passage]:
    line = 1

    def pieces(text: str) -> list[str]:
        with prose.locating_long_words([Piece(text, source.name, line)]):
            return list(tokenizer.pieces([text]))

    reader = XmlReader(source.name, source.blocks, source.inline, source.skip)
    for found in reader.passages(read_xml(source.path, source.encoding, source.shrink), pieces):
        yield Passage(source, Piece(found.text, source.name, line), markup=found)
        line += found.xml.count("\n")


def tokenize(passage: Passage, tokenizer: Tokenizer) -> Tokenized:
    """Cut the running text, and then let the XML's own tokens and sentences overrule the cuts."""
    found: XmlPassage = passage.markup
    try:
        document = tokenizer.split(found.text)
    except InputError:
        if (start := prose.long_word_in(found.text)) is None:
            raise
        line = passage.piece.line + found.lines(np.array([start]))[0]
        raise malformed(passage.piece.source, line, TOO_LONG) from None
    elements, starts, ends = found.tokens()
    if not len(elements):
        return Tokenized(with_marked_sentences(document, found.tags))
    document = _merged(_cut_at(document, np.union1d(starts, ends)), starts, ends)
    document = with_marked_sentences(document, found.tags)
    parts: dict[int, list[str]] = {}
    if passage.source.needs_values:
        document, parts = _with_values(document, found, elements)
    return Tokenized(with_multiwords(document, tokenizer, passage.source.needs_values, parts))


def structure(passage: Passage, document: Document) -> list[Mark]:
    assert document.starts is not None and document.ends is not None
    found: XmlPassage = passage.markup
    glued = found.glued(document.starts, document.ends)
    return paragraph_marks(found.tags, document.starts) + [Mark(word, "glue") for word in glued]


def line_numbers(passage: Passage, tokenized: Tokenized) -> Positions:
    assert tokenized.document.starts is not None
    lines: Positions = passage.markup.lines(tokenized.document.starts)
    return lines + passage.piece.line


def _cut_at(document: Document, edges: Positions) -> Document:
    """Cut each word that has one of these sorted positions inside it."""
    assert document.starts is not None and document.ends is not None and document.text is not None
    firsts, stops = edges.searchsorted(document.starts, "right"), edges.searchsorted(document.ends)
    if not len(words := np.flatnonzero(firsts < stops)):
        return document
    counts, last_start = np.ones(len(firsts), np.int64), -1
    spans: list[tuple[int, int]] = []
    for word in words.tolist():
        start, count = document.starts[word], len(spans)
        bounds = [start, *edges[firsts[word] : stops[word]], document.ends[word]]
        # The words of a multiword token may share one span, which is cut only once.
        for left, right in pairwise(bounds) if start != last_start else ():
            if stripped := document.text[left:right].strip():
                left = document.text.index(stripped, left)
                spans.append((left, left + len(stripped)))
        counts[word], last_start = len(spans) - count, start
    origins = np.arange(len(counts)).repeat(counts)
    is_new, starts, ends = np.isin(origins, words), document.starts[origins], document.ends[origins]
    starts[is_new], ends[is_new] = np.transpose(spans)
    cut = document.take(origins)
    forms = cut.forms.with_values(is_new, slices(document.text, starts[is_new], ends[is_new]))
    return cut.replace(words=forms, starts=starts, ends=ends)


def _merged(document: Document, starts: Positions, ends: Positions) -> Document:
    """Make one word of the words in each span."""
    assert document.starts is not None and document.text is not None
    groups = document.starts.searchsorted(np.transpose([starts, ends]))
    several = groups[:, 1] - groups[:, 0] > 1
    tokens = slices(document.text, starts[several], ends[several])
    return document.merge(groups[several], [" ".join(token.split()) for token in tokens])


def _with_values(
    document: Document, found: XmlPassage, elements: Positions
) -> tuple[Document, dict[int, list[str]]]:
    """Add the tags, lemmas and FEATS in these elements, and return multiword tokens' words."""
    assert document.starts is not None
    places = document.starts.searchsorted(found.tags.positions[elements]).tolist()
    columns: defaultdict[str, list[str]] = defaultdict(lambda: [EMPTY] * len(document.forms))
    for element, word in zip(elements.tolist(), places, strict=True):
        for name, value in found.values(element).items() if word < len(document.forms) else ():
            columns[name][word] = value_or_gap(value)
    words = enumerate(columns.pop("words", ()))
    parts = {at: value.split(JOINER) for at, value in words if value != EMPTY}
    return document.with_columns(columns), parts
