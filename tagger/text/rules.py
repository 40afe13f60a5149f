"""Cut text by rule: into tokens, then into items and headings, then into sentences."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagger.document import Document, Positions
from tagger.text.abbreviations import Abbreviations
from tagger.text.conventions import Conventions
from tagger.text.flags import SEALED
from tagger.text.known import KnownWords
from tagger.text.layout import mark_layout
from tagger.text.rewriting import rewrite
from tagger.text.sentences import MAX_SENTENCE_LENGTH, mark_sentences
from tagger.text.tokens import WordLists, document_of, sketch
from tagger.text.words import cut_words

__all__ = ["MAX_SENTENCE_LENGTH", "Cut", "Rules", "document_of"]


class Cut(NamedTuple):
    """What the rules find in a text, before any word is made a string."""

    sketch: NDArray[np.uint16]
    spans: Positions
    """(tokens, 2): the start and end of each."""
    offsets: Positions
    """(sentences + 1,): the first token of each."""
    flags: NDArray[np.uint8]
    """(tokens,): the bits of flags.py."""


class Rules:
    """The passes that cut text as one treebank does. Read-only, so threads can share it."""

    def __init__(self, conventions: Conventions) -> None:
        self._known = KnownWords(conventions)
        self._lists = WordLists(conventions, self._known)
        self._abbreviations = Abbreviations(conventions, self._known)

    def split(self, text: str, by_line: bool = False) -> Document:
        """Cut running prose or, `by_line`, text in which each line is one sentence."""
        _, spans, offsets, flags = self.cut(text, by_line)
        return document_of(text, spans, offsets, flags)

    def cut(self, text: str, by_line: bool = False) -> Cut:
        """The same as `split`, as arrays."""
        rewriting = rewrite(text, self._known, joins_lines=not by_line)
        tokens = cut_words(rewriting.text if rewriting else text, self._lists, by_line)
        if not by_line:
            mark_layout(tokens)
        mark_sentences(tokens, self._abbreviations, by_line)
        cut = Cut(*tokens.finish())
        if not rewriting:
            return cut
        spans = rewriting.restored(cut.spans)
        cut.flags[np.diff(spans - cut.spans)[:, 0] > 0] |= SEALED
        return cut._replace(sketch=sketch(text), spans=spans)
