"""The reader of XML. A passage's `markup` is its `XmlPassage`."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from tagger.document import Document, Mark, Positions
from tagger.errors import InputError
from tagger.formats._scan import slices
from tagger.formats.inputs import prose
from tagger.formats.inputs.passages import Passage, Source, Tokenized
from tagger.formats.streams import TOO_LONG, Piece, malformed
from tagger.formats.xml.parser import read_xml
from tagger.formats.xml.passage import XmlPassage
from tagger.formats.xml.reader import XmlReader
from tagger.formats.xml.tags import paragraph_marks, with_marked_sentences
from tagger.text import Tokenizer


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
        raise malformed(
            passage.piece.source, _lines(passage, np.array([start]))[0], TOO_LONG
        ) from None
    _, starts, ends = found.tokens()
    if len(starts):
        document = _with_tokens(_cut_at(document, np.union1d(starts, ends)), starts, ends)
    return Tokenized(with_marked_sentences(document, found.tags))


def structure(passage: Passage, document: Document) -> list[Mark]:
    assert document.starts is not None
    return paragraph_marks(passage.markup.tags, document.starts)


def line_numbers(passage: Passage, tokenized: Tokenized) -> Positions:
    assert tokenized.document.starts is not None
    return _lines(passage, tokenized.document.starts)


def _lines(passage: Passage, positions: Positions) -> Positions:
    offsets, _ = passage.markup.xml_spans(positions, positions + 1)
    lines: Positions = prose.line_ends(passage.markup.xml).searchsorted(offsets)
    return lines + passage.piece.line


def _cut_at(document: Document, edges: Positions) -> Document:
    """Cut each word that has one of these rising positions inside it."""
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


def _with_tokens(document: Document, starts: Positions, ends: Positions) -> Document:
    """Make one token of the words in each span. Those of a multiword token remain its words."""
    assert document.starts is not None and document.ends is not None and document.text is not None
    groups = document.starts.searchsorted(np.transpose([starts, ends]))
    groups = groups[groups[:, 1] - groups[:, 0] > 1]
    ranges = set(map(tuple, document.ranges.tolist()))
    is_range = np.array([tuple(group) in ranges for group in groups.tolist()], bool)
    word_starts, word_ends = document.starts.copy(), document.ends.copy()
    for first, stop in groups.tolist():
        word_starts[first:stop], word_ends[first:stop] = word_starts[first], word_ends[stop - 1]
    groups = groups[~is_range]
    tokens = slices(document.text, word_starts[groups[:, 0]], word_ends[groups[:, 0]])
    shared = document.replace(starts=word_starts, ends=word_ends)
    return shared.merge(groups, [" ".join(token.split()) for token in tokens])
