"""A stretch of XML with its running text, and the way back from that text to the XML."""

import re
from typing import NamedTuple

import numpy as np

from tagger.document import Positions
from tagger.formats.markup import TOKENS
from tagger.formats.xml.tags import Tags, part_of

_GOES_ON = re.compile(r"\n?[^\n ]")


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
