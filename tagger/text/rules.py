"""Cut text by rule: a sketch of its characters, then its tokens, then its sentences."""

from tagger.document import Document, Positions
from tagger.text.characters import sketch
from tagger.text.conventions import Conventions
from tagger.text.sentences import MAX_SENTENCE_LENGTH, SentenceRules
from tagger.text.words import WordRules, contractions, words_at

__all__ = ["MAX_SENTENCE_LENGTH", "Rules"]


class Rules:
    """The passes that cut text as one treebank does. Read-only, so threads can share it."""

    def __init__(self, conventions: Conventions) -> None:
        self._words = WordRules(conventions)
        self._sentences = SentenceRules(conventions)

    def split(self, text: str, by_line: bool = False) -> Document:
        """Cut running prose or, `by_line`, text in which each line is one sentence."""
        spans, offsets = self._spans(text, by_line)
        starts, ends = spans[:, 0].copy(), spans[:, 1].copy()
        ranges = contractions(text, spans, offsets)
        return Document(words_at(text, spans), offsets, starts, ends, text, ranges)

    def sentence_spans(self, text: str) -> tuple[Positions, Positions]:
        """Where each sentence of running prose starts, and where it ends."""
        spans, offsets = self._spans(text, by_line=False)
        return spans[offsets[:-1], 0], spans[offsets[1:] - 1, 1]

    def _spans(self, text: str, by_line: bool) -> tuple[Positions, Positions]:
        drawn = sketch(text)
        return self._sentences.split(text, drawn, self._words.cut(text, drawn), by_line)
