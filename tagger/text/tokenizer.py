"""The tokenizer: text in, sentences of words with their offsets out."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from tagger.document import MAX_TOKEN_LENGTH, Document, Positions
from tagger.storage.part import Part
from tagger.text.compounds import Compounds
from tagger.text.conventions import Conventions
from tagger.text.rules import MAX_SENTENCE_LENGTH, Rules

# No character this far from a sentence's start has a say in where it ends.
REACH = MAX_SENTENCE_LENGTH + MAX_TOKEN_LENGTH + 100
PROBE = 2000  # characters: enough for a few sentences

UP_TO_BLANK_LINE = r"(?s).*\n[^\S\n]*\n"
BLANK_LINE = "\n\n"
TWO_PLAIN_WORDS = r"\s[^\W\d_]+ [^\W\d_]+ "


class Texts(NamedTuple):
    """Many texts, joined by blank lines and cut as one."""

    document: Document
    first_sentences: Positions
    """(texts + 1,): text i has the sentences from `first_sentences[i]` up to the next entry."""
    starts: Positions
    """(texts,): where each text begins in `document.text`."""


class Tokenizer:
    """Cuts text as one treebank does. It is read-only, so threads can share it."""

    def __init__(self, conventions: Conventions) -> None:
        self.conventions = conventions
        self._rules = Rules(conventions)
        self._compounds = Compounds(conventions.compounds) if conventions.compounds else None

    def __reduce__(self) -> tuple[type["Tokenizer"], tuple[Conventions]]:
        return Tokenizer, (self.conventions,)

    @classmethod
    def train(cls, word_counts: Mapping[str, int], documents: Sequence[Document] = ()) -> Self:
        """Learn from how often each normalized word was seen, and from the documents' text."""
        return cls(Conventions.learn(word_counts))

    def saved(self) -> Part:
        """All that decides this tokenizer's answers."""
        return Part({"conventions": self.conventions.to_json()})

    @classmethod
    def load(cls, part: Part) -> Self:
        """The inverse of `saved`."""
        part.expect("tokenizer", 1)
        return cls(Conventions.from_json(part.fields["conventions"]))

    def with_abbreviations(self, words: Iterable[str]) -> Self:
        """A copy that also knows these abbreviations, written with or without their last stop."""
        return type(self)(self.conventions.with_abbreviations(words))

    def split(self, text: str) -> Document:
        """Cut running prose. A blank line ends a sentence; a single line break does not."""
        return self._batch(text, by_line=False)

    def split_lines(self, text: str) -> Document:
        """Cut text in which each line that is not blank is one sentence."""
        return self._batch(text, by_line=True)

    def split_texts(self, texts: Sequence[str]) -> Texts:
        """Cut many short texts in one pass, each as `split` would cut it alone."""
        document = self.split(BLANK_LINE.join(texts))
        assert document.starts is not None
        bounds = np.zeros(len(texts) + 1, np.int64)
        np.cumsum(np.fromiter(map(len, texts), np.int64) + len(BLANK_LINE), out=bounds[1:])
        sentence_starts = document.starts[document.offsets[:-1]]
        return Texts(document, np.searchsorted(sentence_starts, bounds), bounds[:-1])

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
        document = self._rules.split(text, by_line)
        if not self._compounds:
            return document
        assert document.starts is not None and document.ends is not None
        starts, ends = document.starts.tolist(), document.ends.tolist()
        return self._compounds.join(text, starts, ends, document.offsets.tolist())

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
        starts, ends = self._rules.sentence_spans(text[probe : probe + PROBE])
        return probe + int(ends[0]) if len(starts) > 3 else None

    def _scanned_end(self, text: str, start: int) -> int:
        """The end of the last sentence that later text cannot change."""
        starts, ends = self._rules.sentence_spans(text[start : start + 2 * REACH])
        settled = np.searchsorted(starts, REACH)
        return start + (int(ends[settled - 1]) if settled else REACH)
