"""Sentences as a corpus records them, and the running text that can be rebuilt from that."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tagger.document import Document, Mark, Positions


class Heading(NamedTuple):
    """What a corpus says of a sentence as a whole."""

    file: str | None = None
    line: int | None = None
    document: str | None = None
    starts_paragraph: bool = False
    text: str | None = None


class Multiword(NamedTuple):
    """A token of several words, such as `du`."""

    first: int
    stop: int
    """The word after its last."""
    form: str


class Excerpt(NamedTuple):
    """Some sentences of a corpus, in flat columns. None of them is empty."""

    words: list[str]
    offsets: Positions
    columns: Mapping[str, list[str]]
    headings: Sequence[Heading]
    multiwords: Sequence[Multiword] = ()
    spaces: Sequence[bool] | None = None
    """Whether a space follows each word, if the corpus records how its text was written."""
    lines: Sequence[int] | None = None
    """The line of each word, in the formats that have a word on each."""

    @property
    def tags(self) -> list[str]:
        """The tags of the (word, tag) pairs."""
        return next(iter(self.columns.values()))

    def as_document(self, earlier: str | None = None) -> Document:
        """`earlier` names the corpus's document that the sentence before these was in."""
        marks = []
        for first, heading in zip(self.offsets.tolist(), self.headings, strict=False):
            if heading.document != earlier:
                earlier = heading.document
                marks.append(Mark(first, "document", earlier or ""))
            if heading.starts_paragraph:
                marks.append(Mark(first, "paragraph"))
        ranges = np.array([token[:2] for token in self.multiwords], np.int64).reshape(-1, 2)
        document = Document(
            self.words, self.offsets, ranges=ranges, marks=marks, columns=self.columns
        )
        return document if self.spaces is None else self._with_text(document, self.spaces)

    def _with_text(self, document: Document, spaces: Sequence[bool]) -> Document:
        # What each word adds to the text: `de` adds "du", and `le` nothing.
        written = list(self.words)
        fused = [
            token
            for token in self.multiwords
            if "".join(self.words[token.first : token.stop]) != token.form
        ]
        for first, stop, form in fused:
            written[first:stop] = [form] + [""] * (stop - first - 1)

        breaks = {mark.word for mark in document.marks}
        parts = []
        for (first, stop), heading in zip(
            pairwise(self.offsets.tolist()), self.headings, strict=True
        ):
            if first:
                parts.append("\n\n" if first in breaks else " " * spaces[first - 1])
            parts.append(_sentence_text(written[first:stop], spaces[first:stop], heading.text))
        text = "".join(parts) + " " * spaces[-1]  # so that the next excerpt's can follow it

        # The text and its words differ only in white space, so the other characters pair off.
        bounds = np.cumsum([0, *map(len, written)])
        counts = np.searchsorted(_visible("".join(written)), bounds)
        positions = np.append(_visible(text), len(text))
        starts, ends = positions[counts[:-1]], positions[counts[1:] - 1] + 1
        for first, stop, _ in fused:
            starts[first:stop], ends[first:stop] = starts[first], ends[first]
        return document.replace(text=text, starts=starts, ends=ends)


def _sentence_text(written: list[str], spaces: Sequence[bool], recorded: str | None) -> str:
    """The recorded text if the words spell it, or else the words with their spaces."""
    if recorded and "".join(recorded.split()) == "".join("".join(written).split()):
        return recorded
    return "".join(word + " " * space for word, space in zip(written, spaces, strict=True)).strip()


def _visible(text: str) -> Positions:
    """Where the characters that are not white space are."""
    return np.flatnonzero(~np.char.isspace(np.frombuffer(text.encode("utf-32-le"), "<U1")))
