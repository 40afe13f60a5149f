"""A stretch of XML with its running text, and the way back from that text to the XML."""

import re
from typing import NamedTuple

import numpy as np

from tagger.document import EMPTY, JOINER, Positions
from tagger.formats.markup import TOKENS, attributes_of
from tagger.formats.xml.tags import Tags, part_of

_COLUMNS = {"pos": "tag", "lemma": "lemma", "msd": "feats", "norm": "words"}
_UNIVERSAL_TAG = re.compile(r"UPosTag=(\w+)\|?")  # ParlaMint begins `msd` with this.
_ONLY_TAGS = re.compile(r"(?:<(?!/?(?:\w+:)?(?:l|[clp]b|br|gap)\b)[^>]*>)*")
_JOIN = re.compile(r"""\sjoin\s*=\s*["'](\w+)""")
_GOES_ON = re.compile(r"\n?[^\n ]")  # This matches where a word continues after a hyphen.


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

    def lines(self, positions: Positions) -> Positions:
        """Return how many line ends of the XML come before the words at some positions."""
        line_ends = [found.start() for found in re.finditer("\n", self.xml)]
        return np.searchsorted(line_ends, self.xml_spans(positions, positions + 1)[0])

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
        # A later part continues a token if at most the line end after a hyphen comes between them.
        is_first = np.ones(len(elements) + 1, bool)
        for index in (np.flatnonzero(starts[1:] <= ends[:-1] + 1) + 1).tolist():
            if part_of(tags.texts[elements[index]]) in ("M", "F"):
                is_first[index] = self.text[ends[index - 1] : starts[index]] not in ("", "\n")
        return elements[is_first[:-1]], starts[is_first[:-1]], ends[is_first[1:]]

    def glued(self, starts: Positions, ends: Positions) -> list[int]:
        """Return the words that follow another with no space, where either is a `<w>` or `<pc>`.

        The running text always has a space there. In the XML, either only tags stand between the
        two words, or one of them has TEI's `join` attribute.
        """
        tags, glued = self.tags, set()
        elements, token_starts, token_ends = self.tokens()
        if not len(elements):
            return []
        firsts, stops = starts.searchsorted([token_starts, token_ends]).tolist()
        for tag, first, stop in zip(elements.tolist(), firsts, stops, strict=True):
            if join := _JOIN.search(tags.texts[tag]):
                sides = {"left": [first], "right": [stop], "both": [first, stop]}
                glued.update(sides.get(join[1], []))
        edges = set(range(1, len(starts))).intersection(firsts + stops)
        xml_starts, xml_ends = np.array(self.xml_spans(starts, ends)).tolist()
        for word in edges:
            if _ONLY_TAGS.fullmatch(self.xml, xml_ends[word - 1], xml_starts[word]):
                glued.add(word)
        return sorted(glued & edges)

    def values(self, tag: int) -> dict[str, str]:
        """Return the "tag", "lemma" and "feats" that a token's start tag gives, and its "words".

        A multiword token has its words' values joined, as in `de+le`. The file may give them so, or
        in a `<w norm>` inside the token for each word.
        """
        tags = self.tags
        inner = [
            _values_in(tags.texts[index])
            for index in range(tag + 1, tags.partners[tag])
            if tags.names[index] == "w" and tags.steps[index] >= 0
        ]
        if len(inner) > 1 and all("words" in word for word in inner):
            names = set().union(*inner)
            return {name: JOINER.join(word.get(name, EMPTY) for word in inner) for name in names}
        values = _values_in(tags.texts[tag])
        if JOINER not in values.get("words", "").strip(JOINER):
            values.pop("words", None)  # Here `norm` is only a regular spelling.
        return values


def _values_in(tag: str) -> dict[str, str]:
    attributes = attributes_of(tag)
    values = {name: attributes[given] for given, name in _COLUMNS.items() if attributes.get(given)}
    if universal := _UNIVERSAL_TAG.match(values.get("feats", "")):
        values |= {"upos": universal[1], "feats": values["feats"][universal.end() :] or EMPTY}
    return values
