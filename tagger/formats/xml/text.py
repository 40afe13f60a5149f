# cython: annotation_typing=False, boundscheck=True, wraparound=True
"""Kernel: gathers the running text of an XML file, which is what the tokenizer cuts."""

import re
import unicodedata
from bisect import bisect_left
from typing import NamedTuple

import cython
import numpy as np

from tagger.formats.markup import HYPHENS, UNSPACED
from tagger.formats.xml.passage import XmlPassage
from tagger.formats.xml.tags import INLINE, Tag, Tags

# A tag with no white space beside it may still end a word. Its boundary is one of these numbers,
# which name the following characters that then begin a new word. A higher one includes the lower.
NOTHING = cython.declare(cython.int, 0)
DIGIT, DIGIT_OR_CAPITAL, ANY_LETTER = 1, 2, 3

_LETTER = rf"[^\W_{UNSPACED}]"
# The tokenizer would make one word of the two sides of the | in a|b, a.|b and 1,|2.
_ONE_WORD = rf"{_LETTER}(?:\|{_LETTER}|\.\|[^\W\d]|(?<=\d)[.,]\|\d)"


class Cut(NamedTuple):
    """A place where a passage can end, by how much of each thing comes before it."""

    position: int = 0
    """The characters of running text."""
    tag_count: int = 0
    offset: int = 0
    """The characters of XML."""


class RunningText:
    """Gathers the words and the tags of a file, or of one note.

    White space is added only when the next word comes, because a later tag may still cancel it.
    """

    def __init__(self) -> None:
        self.has_words = False
        """Whether words have come since the last paragraph ended."""
        self.has_space = False
        self.joins_word = False
        """Whether the next letters continue the last word, whatever white space comes first."""
        self.boundary = NOTHING
        """The strongest word boundary of the tags since the last word."""
        self.notes: list[RunningText] = []
        """These wait for the end of the paragraph."""
        self.length = 0
        self.tags: list[Tag] = []
        self._parts: list[str] = []
        self._runs: list[tuple[int, int, int]] = []  # These become `XmlPassage.runs`.
        self._tail = "  "  # It ends with the last two characters of the text.

    def add_words(self, words: str, offset: int, surplus: int) -> None:
        """Add characters that begin at this offset in the XML."""
        if self.joins_word:
            if self.ends_in_hyphen():  # The tokenizer tells com-mittee from well-known by this.
                self._add("\n")
        elif self.has_words and (self.has_space or (self.boundary and self._ends_word(words[0]))):
            self._add(" ")
        self.has_words, self.has_space, self.joins_word, self.boundary = True, False, False, NOTHING
        self._runs.append((self.length, offset, surplus))
        self._add(words)

    def end_paragraph(self) -> None:
        """Add a blank line if there are words before it, and then the notes that have waited."""
        if self.has_words:
            self._add("\n\n")
        self.has_words = self.joins_word = False
        for note in self.notes:
            note.shift(self.length)
            self.tags += note.tags
            self._runs += note._runs
            self._add(note.text())
        self.notes.clear()

    def ends_in_hyphen(self) -> bool:
        return self._tail[-1] in HYPHENS and self._tail[-2].isalpha()

    def text(self) -> str:
        self._parts = ["".join(self._parts)]
        return self._parts[0]

    def end_of_word(self, position: int) -> Cut:
        """Return the place after the word that ends here, and after its inline end tags."""
        count = bisect_left(self.tags, (position,))
        start, offset, surplus = self._runs[bisect_left(self._runs, (position,)) - 1]
        offset += position - start + surplus
        for tag in self.tags[count:]:
            if tag.position > position or tag.kind != INLINE or tag.text[1] != "/":
                break
            count, offset = count + 1, tag.offset + len(tag.text)
        return Cut(position, count, offset)

    def take(self, xml: str, offset: int, cut: Cut) -> XmlPassage:
        """Remove and return all before a cut. It came from `xml`, which begins at this offset."""
        text, count = self.text(), bisect_left(self._runs, (cut.position,))
        tags = Tags.of(self.tags[: cut.tag_count])
        tags = tags._replace(offsets=tags.offsets - offset)
        runs = np.array(self._runs[:count], np.int64).reshape(-1, 3)
        runs[:, 1] -= offset
        self._parts, self.length = [text[cut.position :]], self.length - cut.position
        del self.tags[: cut.tag_count]
        del self._runs[: max(count - 1, 0)]  # The passage's last run may go on after the cut.
        self.shift(-cut.position)
        return XmlPassage(xml, text[: cut.position], tags, runs)

    def shift(self, distance: int) -> None:
        """Move the position of every tag and every run."""
        self.tags = [tag._replace(position=tag.position + distance) for tag in self.tags]
        self._runs = [(start + distance, offset, surplus) for start, offset, surplus in self._runs]

    def _add(self, text: str) -> None:
        self._parts.append(text)
        self._tail = text if len(text) > 1 else self._tail[-1] + text
        self.length += len(text)

    def _ends_word(self, following: str) -> bool:
        """Whether a space is needed to keep this character out of the word before the tags."""
        if following.isdigit():
            needed = DIGIT
        else:
            needed = DIGIT_OR_CAPITAL if following.isupper() else ANY_LETTER
        if self.boundary < needed or not following.isalnum():
            return False
        is_accent = unicodedata.category(self._tail[-1])[0] == "M"  # It counts as a letter.
        return bool(re.search(_ONE_WORD, f"{'a' if is_accent else self._tail[-2:]}|{following}"))
