"""Cut text by rule, in three passes: into tokens, into list items and headings, and into sentences.

The passes are words.py, layout.py and sentences.py. They share the arrays of tokens.py.
"""

import numpy as np

from tagger.text.conventions import Conventions
from tagger.text.flags import PROTECTED, Segmentation
from tagger.text.rules.abbreviations import Abbreviations
from tagger.text.rules.known import KnownWords
from tagger.text.rules.layout import mark_layout
from tagger.text.rules.rewriting import rewrite
from tagger.text.rules.sentences import MAX_SENTENCE_LENGTH, mark_sentences
from tagger.text.rules.tokens import WordLists, document_of
from tagger.text.rules.words import cut_words

__all__ = ["MAX_SENTENCE_LENGTH", "Rules", "Segmentation", "document_of"]


class Rules:
    """The three passes, with one treebank's conventions. Threads can share it."""

    def __init__(self, conventions: Conventions) -> None:
        self._known = KnownWords(conventions)
        self._lists = WordLists(conventions, self._known)
        self._abbreviations = Abbreviations(conventions, self._known)

    def cut(self, text: str, by_line: bool = False) -> Segmentation:
        """Cut running prose or, `by_line`, a text in which each line is one sentence."""
        rewriting = rewrite(text, self._known, joins_lines=not by_line)
        tokens = cut_words(rewriting.text if rewriting else text, self._lists, by_line)
        if not by_line:
            mark_layout(tokens)
        mark_sentences(tokens, self._abbreviations, by_line)
        found: Segmentation = tokens.finish()
        if not rewriting:
            return found
        spans = rewriting.restored(found.spans)
        found.flags[np.diff(spans - found.spans)[:, 0] > 0] |= PROTECTED
        return Segmentation(spans, found.flags)
