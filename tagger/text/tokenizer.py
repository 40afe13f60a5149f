"""The tokenizer: text in, sentences of words with their offsets out."""

import re
from collections.abc import Iterable, Iterator

from tagger.text.characters import sketch
from tagger.text.conventions import Conventions
from tagger.text.sentences import SentenceRules, slices
from tagger.text.words import WordRules
from tagger.tokens import Batch


class Tokenizer:
    """Cuts text as one treebank does. It is read-only, so threads can share it."""

    def __init__(self, conventions: Conventions) -> None:
        self.conventions = conventions
        self._words = WordRules(conventions)
        self._sentences = SentenceRules(conventions)

    def __reduce__(self) -> tuple[type["Tokenizer"], tuple[Conventions]]:
        return Tokenizer, (self.conventions,)

    def split(self, text: str) -> Batch:
        """Cut running prose. A blank line ends a sentence; a single line break does not."""
        return self._split(text, by_line=False)

    def split_lines(self, text: str) -> Batch:
        """Cut text in which each line that is not blank is one sentence."""
        return self._split(text, by_line=True)

    def _split(self, text: str, by_line: bool) -> Batch:
        drawn = sketch(text)
        spans, offsets = self._sentences.split(text, drawn, self._words.cut(text, drawn), by_line)
        return Batch(slices(text, spans), offsets, spans[:, 0].copy(), spans[:, 1].copy())

    def pieces(self, chunks: Iterable[str]) -> Iterator[str]:
        """Cut a stream anew, so that splitting each piece alone equals splitting the whole."""
        held = ""
        for chunk in chunks:
            held += chunk
            if match := re.match(r"(?s).*\n[^\S\n]*\n", held):
                yield match[0]
                held = held[match.end() :]
        if held:
            yield held
