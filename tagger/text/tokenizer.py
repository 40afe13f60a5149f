"""The tokenizer: text in, sentences of words with their offsets out."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from tagger.document import MAX_TOKEN_LENGTH, Document
from tagger.text.characters import sketch
from tagger.text.compounds import Compounds
from tagger.text.conventions import Conventions
from tagger.text.sentences import MAX_SENTENCE_LENGTH, SentenceRules
from tagger.text.words import WordRules, words_at

# No character this far from a sentence's start has a say in where it ends.
REACH = MAX_SENTENCE_LENGTH + MAX_TOKEN_LENGTH + 100
PROBE = 2000  # characters: enough for a few sentences

UP_TO_BLANK_LINE = r"(?s).*\n[^\S\n]*\n"
TWO_PLAIN_WORDS = r"\s[^\W\d_]+ [^\W\d_]+ "


class Tokenizer:
    """Cuts text as one treebank does. It is read-only, so threads can share it."""

    def __init__(self, conventions: Conventions) -> None:
        self.conventions = conventions
        self._words = WordRules(conventions)
        self._sentences = SentenceRules(conventions)
        self._compounds = Compounds(conventions.compounds) if conventions.compounds else None

    def __reduce__(self) -> tuple[type["Tokenizer"], tuple[Conventions]]:
        return Tokenizer, (self.conventions,)

    def split(self, text: str) -> Document:
        """Cut running prose. A blank line ends a sentence; a single line break does not."""
        return self._batch(text, by_line=False)

    def split_lines(self, text: str) -> Document:
        """Cut text in which each line that is not blank is one sentence."""
        return self._batch(text, by_line=True)

    def pieces(self, chunks: Iterable[str]) -> Iterator[str]:
        """Cut a stream anew, so that splitting each piece alone equals splitting the whole.

        The pieces join up to the input. A paragraph is yielded as soon as its blank line arrives,
        and memory stays bounded even if none ever does.
        """
        held = ""
        for chunk in chunks:
            last_line = max(held.rfind("\n"), 0) if "\n" in chunk else None
            held += chunk
            start = 0
            if last_line is not None and (match := re.match(UP_TO_BLANK_LINE, held[last_line:])):
                start = last_line + match.end()
                yield held[:start]
            while len(held) - start >= 2 * REACH:
                end = self._probed_end(held, start) or self._scanned_end(held, start)
                yield held[start:end]
                start = end
            held = held[start:]
        if held:
            yield held

    def _batch(self, text: str, by_line: bool) -> Document:
        spans, offsets = self._spans(text, by_line)
        starts, ends = spans[:, 0].copy(), spans[:, 1].copy()
        if self._compounds:
            return self._compounds.join(text, starts.tolist(), ends.tolist(), offsets.tolist())
        return Document(words_at(text, spans), offsets, starts, ends, text)

    def _spans(self, text: str, by_line: bool) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        drawn = sketch(text)
        return self._sentences.split(text, drawn, self._words.cut(text, drawn), by_line)

    def _probed_end(self, text: str, start: int) -> int | None:
        """The end of a sentence well past `start`, found without reading the text between.

        No rule looks back past two plain words or ahead past the next sentence, and a sentence
        that begins after `start` cannot have reached the greatest length yet.
        """
        probe = start + MAX_SENTENCE_LENGTH - 2 * PROBE
        anchor = re.search(TWO_PLAIN_WORDS, text[probe : probe + PROBE])
        if not anchor:
            return None
        probe += anchor.start()
        spans, offsets = self._spans(text[probe : probe + PROBE], by_line=False)
        return probe + int(spans[offsets[1] - 1, 1]) if len(offsets) > 4 else None

    def _scanned_end(self, text: str, start: int) -> int:
        """The end of the last sentence that later text cannot change."""
        spans, offsets = self._spans(text[start : start + 2 * REACH], by_line=False)
        settled = np.searchsorted(spans[offsets[:-1], 0], REACH)
        return start + (int(spans[offsets[settled] - 1, 1]) if settled else REACH)
