"""The running text of an XML file, which the tokenizer cuts, and the way back to the XML."""

import re
import unicodedata
from bisect import bisect_left
from typing import Any, NamedTuple

import numpy as np

from tagger.document import Positions
from tagger.formats.markup import HYPHENS, TOKENS, UNSPACED
from tagger.formats.xml.tags import INLINE, Tag, Tags, part_of

# A tag with no white space beside it may still end a word. These say before what, weakest first.
NOTHING, DIGIT, DIGIT_OR_CAPITAL, ANY_LETTER = range(4)

_GOES_ON = re.compile(r"\n?[^\n ]")
_LETTER = rf"[^\W_{UNSPACED}]"
# The tokenizer would make one word of the two sides of the | in a|b, a.|b and 1,|2.
_ONE_WORD = rf"{_LETTER}(?:\|{_LETTER}|\.\|[^\W\d]|(?<=\d)[.,]\|\d)"


class XmlPassage(NamedTuple):
    """A stretch of an XML file that can be tagged alone."""

    xml: str
    text: str
    """It has a blank line at each block, and each note comes after the block that it stands in."""
    tags: Tags
    runs: Positions
    """(runs, 3): for each run of characters that was copied from the XML, its position in the
    text, its offset in the XML, and how much longer it is there, as `&amp;` is by four."""
    prefix: str = ""
    """What the names of TEI's elements begin with in this file, such as `tei:`."""

    def xml_spans(self, starts: Positions, ends: Positions) -> tuple[Positions, Positions]:
        """Return where some words are in the XML, given their spans in the text."""
        positions, offsets, surplus = self.runs.T
        shifts = offsets - positions
        first, last = positions.searchsorted(starts, "right"), positions.searchsorted(ends)
        return starts + shifts[first - 1], ends + (shifts + surplus)[last - 1]

    def next_characters(self, positions: Positions) -> Positions:
        """Return where the text goes on, past any white space, after the tags at some positions."""
        run_starts: Positions = self.runs[:, 0]
        return run_starts[run_starts.searchsorted(positions)]

    def token_elements(self) -> Positions:
        """Return the start tag of each `<w>` or `<pc>` that has text and is inside no other."""
        tags = self.tags
        found = np.flatnonzero((tags.steps > 0) & (tags.partners >= 0) & tags.named(TOKENS))
        closing = tags.partners[found]
        is_outermost = closing == np.maximum.accumulate(closing)
        found = found[is_outermost & (tags.positions[closing] > tags.positions[found])]
        # A space follows each `<pc>`, unless it is the hyphen of a word that goes on.
        ends = tags.positions[tags.partners[found]].tolist()
        is_token = [
            tags.names[tag] == "w" or not _GOES_ON.match(self.text, end)
            for tag, end in zip(found.tolist(), ends, strict=True)
        ]
        return np.compress(is_token, found)

    def tokens(self) -> tuple[Positions, Positions, Positions]:
        """Return the start tag, the start and the end of each token that the XML marks.

        A `<w>` in several parts is one token.
        """
        tags, elements = self.tags, self.token_elements()
        starts = self.next_characters(tags.positions[elements])
        ends = tags.positions[tags.partners[elements]]
        is_first = np.ones(len(elements) + 1, bool)
        for index in (np.flatnonzero(starts[1:] <= ends[:-1] + 1) + 1).tolist():
            if part_of(tags.texts[elements[index]]) in ("M", "F"):
                is_first[index] = self.text[ends[index - 1] : starts[index]] not in ("", "\n")
        return elements[is_first[:-1]], starts[is_first[:-1]], ends[is_first[1:]]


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
        self._runs: list[tuple[int, int, int]] = []
        self._tail = "  "  # It ends with the last two characters of the text.

    def add_words(self, words: str, offset: int, surplus: int = 0) -> None:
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
            self.tags += _shifted(note.tags, self.length)
            self._runs += _shifted(note._runs, self.length)
            self._add(note.text())
        self.notes.clear()

    def ends_in_hyphen(self) -> bool:
        return self._tail[-1] in HYPHENS and self._tail[-2].isalpha()

    def text(self) -> str:
        self._parts = ["".join(self._parts)]
        return self._parts[0]

    def end_of_word(self, position: int) -> tuple[int, int, int]:
        """Return the position, the count of tags and the offset after a word and its end tags."""
        count = bisect_left(self.tags, (position,))
        start, offset, surplus = self._runs[bisect_left(self._runs, (position,)) - 1]
        offset += position - start + surplus
        for tag_position, tag_offset, kind, text, _ in self.tags[count:]:
            if tag_position > position or kind != INLINE or text[1] != "/":
                break
            count, offset = count + 1, tag_offset + len(text)
        return position, count, offset

    def take(self, xml: str, offset: int, length: int, tag_count: int) -> XmlPassage:
        """Remove and return the start of the text and of the tags.

        They came from `xml`, which begins at this offset in the file.
        """
        text, count = self.text(), bisect_left(self._runs, (length,))
        tags = Tags.of(self.tags[:tag_count])
        runs = np.array(self._runs[:count], np.int64).reshape(-1, 3)
        runs[:, 1] -= offset
        self._parts, self.length = [text[length:]], self.length - length
        self.tags = _shifted(self.tags[tag_count:], -length)
        # The last run of the passage may go on after it.
        self._runs = _shifted(self._runs[max(count - 1, 0) :], -length)
        return XmlPassage(xml, text[:length], tags._replace(offsets=tags.offsets - offset), runs)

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


def _shifted(items: list[Any], distance: int) -> list[Any]:
    """Move tags or runs, which both begin with their position."""
    return [(item[0] + distance, *item[1:]) for item in items]
