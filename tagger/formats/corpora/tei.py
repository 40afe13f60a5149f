"""Reading XML whose tokens are `<w lemma pos msd>` and `<pc>`, as TEI has them."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tagger.document import EMPTY, Document, Positions
from tagger.formats.corpora.checks import STOPS
from tagger.formats.corpora.source import XML_SUFFIXES, CorpusFile
from tagger.formats.streams import malformed
from tagger.formats.xml.passage import XmlPassage
from tagger.formats.xml.reader import XmlReader
from tagger.formats.xml.tags import paragraph_marks, with_marked_sentences
from tagger.sentences import DocumentBuilder

_LEAST_TOUCHING = 0.02  # If fewer tokens touch the next, the white space is only the file's layout.
_OPENS_SENTENCE = re.compile(r"[^\W\d_]|[-–—«“¿¡(]")


class _TeiToken(NamedTuple):
    start: int
    end: int
    values: dict[str, str]


def matches(file: CorpusFile) -> bool:
    """Whether a file is XML, and not a vertical file, which has a word and a tab on each line."""
    text = file.sample.text.lstrip()
    is_xml = file.suffix in XML_SUFFIXES or re.search(r"<(\w+:)?(TEI|w)[\s>]", text)
    return (
        bool(is_xml) and text.startswith("<") and not re.search(r"(?m)^[^<\s][^<\t\n]*\t\S", text)
    )


def read(file: CorpusFile) -> Iterator[Document]:
    """Yield each sentence that has a `<w>` with attributes."""
    builder, line, has_words = DocumentBuilder(file.name), 1, False
    for passage in XmlReader(file.name).passages(file.chunks):
        has_words |= _add_sentences(builder, passage, line)
        line += passage.xml.count("\n")
        if builder.is_full:
            yield builder.take()
    if not has_words:
        reason = "this XML has no <w> with pos or lemma. To add them, use tagger tag --format xml."
        raise malformed(file.name, 1, reason)
    yield from builder.rest()


def _add_sentences(builder: DocumentBuilder, passage: XmlPassage, line: int) -> bool:
    """Return whether the passage had any sentence to add."""
    tokens = _tokens(passage)
    starts, ends = np.array([token[:2] for token in tokens], np.int64).reshape(-1, 2).T
    forms = [" ".join(passage.text[start:end].split()) for start, end, _ in tokens]
    document = Document(forms, _offsets_by_stops(forms), starts, ends)
    offsets = with_marked_sentences(document, passage.tags).offsets.tolist()
    lines, spaces = (passage.lines(starts) + line).tolist(), _spaces(passage, starts, ends)
    marks, is_added = paragraph_marks(passage.tags, starts)[::-1], False
    for first, stop in pairwise(offsets):
        while marks and marks[-1].word <= first:
            builder.mark(*marks.pop()[1:])
        rows = [token.values for token in tokens[first:stop]]
        if names := sorted(set().union(*rows)):
            columns = {name: [row.get(name, EMPTY) for row in rows] for name in names}
            builder.add(forms[first:stop], columns, lines[first:stop], spaces=spaces[first:stop])
            is_added = True
    return is_added


def _tokens(passage: XmlPassage) -> list[_TeiToken]:
    """Return the marked tokens, and any other text between them as tokens without values."""
    tokens, done = [], 0
    for tag, start, end in np.transpose(passage.tokens()).tolist():
        if passage.text[done:start].strip():
            tokens += _unmarked(passage.text, done, start)
        tokens.append(_TeiToken(start, end, passage.values(tag)))
        done = end
    return tokens and tokens + _unmarked(passage.text, done, len(passage.text))


def _unmarked(text: str, start: int, end: int) -> list[_TeiToken]:
    return [_TeiToken(*word.span(), {}) for word in re.compile(r"\S+").finditer(text, start, end)]


def _offsets_by_stops(forms: list[str]) -> list[int]:
    """Where there is no `<s>`, a sentence begins at the first capital or opener after a stop."""
    offsets, follows_stop = [0], False
    for at, form in enumerate(forms):
        if follows_stop and _OPENS_SENTENCE.match(form) and not form[0].islower():
            offsets.append(at)
            follows_stop = False
        follows_stop = form in STOPS or (follows_stop and not (form[:1].isalnum() or form == ","))
    return [*offsets, len(forms)]


def _spaces(passage: XmlPassage, starts: Positions, ends: Positions) -> list[bool]:
    """Return whether a space follows each token, or nothing if the file does not show that."""
    glued = set(passage.glued(starts, ends))
    if len(glued) <= _LEAST_TOUCHING * len(starts):
        return []
    return [word + 1 not in glued for word in range(len(starts))]
