"""The tags of XML or vertical input, and where they stand among words and sentences."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagger.document import Document, Mark, Positions
from tagger.formats import markup

INLINE, BLOCK, SENTENCE = range(3)
"""The kinds of tag. A block ends the sentence, and SENTENCE is a tag of the input's own `<s>`."""

PARTS = ("", ' part="I"', ' part="F"', ' part="M"')
"""TEI's attribute for a whole element, and for the initial, the final and a medial part of one."""

_PART = re.compile(r"""\spart\s*=\s*["']([IMF])["']""")


class Tag(NamedTuple):
    """A tag, a comment or a declaration."""

    position: int
    """Where it stands in the text that the words are cut from."""
    offset: int
    """Where it begins in the XML."""
    kind: int
    text: str
    name: str
    """It is in lower case and has no prefix. A comment or a declaration has none."""


class Tags(NamedTuple):
    """The tags of one passage, with a column for each field of `Tag`, and their pairing."""

    texts: Sequence[str]
    names: Sequence[str]
    kinds: Positions
    positions: Positions
    offsets: Positions
    steps: Positions
    """This is 1 for a start tag, -1 for an end tag and 0 for anything else."""
    partners: Positions
    """The index of the other tag of the same element, or -1 if that is not in the passage."""

    @classmethod
    def of(cls, tags: Sequence[Tag]) -> "Tags":
        """Pair the tags by name, because elements may overlap in a vertical file."""
        positions, offsets, kinds, texts, names = zip(*tags, strict=True) if tags else [()] * 5
        steps, partners = [0] * len(tags), [-1] * len(tags)
        unclosed: defaultdict[str, list[int]] = defaultdict(list)
        for index, (text, name) in enumerate(zip(texts, names, strict=True)):
            if text[1] == "/":
                steps[index] = -1
                if unclosed[name]:
                    partners[index] = start = unclosed[name].pop()
                    partners[start] = index
            elif name and text[-2] != "/":
                steps[index] = 1
                unclosed[name].append(index)
        return cls(texts, names, *np.array([kinds, positions, offsets, steps, partners], np.int64))

    def named(self, names: Collection[str]) -> NDArray[np.bool_]:
        """Return whether each tag has one of these names."""
        return np.fromiter(map(names.__contains__, self.names), bool, len(self.names))

    def end_offsets(self, indices: Positions) -> Positions:
        """Return where some of the tags end in the passage's XML."""
        lengths = [len(self.texts[index]) for index in indices.tolist()]
        return self.offsets[indices] + np.array(lengths, np.int64)

    def places(self, starts: Positions, ends: Positions) -> Positions:
        """Return the word that each tag comes before, given the words' spans.

        A word with tags inside it stays whole: its first start tags go before it, the rest after.
        """
        before = ends.searchsorted(self.positions, "right")
        after = starts.searchsorted(self.positions)
        return np.maximum.accumulate(np.where(self.steps > 0, before, after))


def part_of(tag: str) -> str:
    """Return TEI's `part` of a start tag: "I" for initial, "M" for medial, "F" for final, or ""."""
    found = "part" in tag and _PART.search(tag)
    return found[1] if found else ""


def part_attributes(wholes: Positions) -> Positions:
    """Return an index into PARTS for each piece, given the number of the element it is from."""
    continues = np.diff(wholes, prepend=-1, append=-1) == 0
    parts: Positions = continues[1:] + 2 * continues[:-1]
    return parts


def with_marked_sentences(document: Document, tags: Tags) -> Document:
    """End a sentence at each block, and make each `<s>`, with its further parts, one sentence."""
    assert document.starts is not None
    places = document.starts.searchsorted(tags.positions)
    is_start = np.zeros(len(document.forms) + 1, bool)
    is_start[document.offsets] = is_start[places[tags.kinds == SENTENCE]] = True
    # No sentence begins inside an `<s>`, or at a part that continues the one before it.
    own = np.flatnonzero((tags.kinds == SENTENCE) & (tags.steps > 0) & (tags.partners >= 0))
    firsts, stops, last_stop = places[own].tolist(), places[tags.partners[own]].tolist(), -1
    for tag, first, stop in zip(own.tolist(), firsts, stops, strict=True):
        continues = first == last_stop and part_of(tags.texts[tag]) in ("M", "F")
        is_start[first if continues else first + 1 : stop] = False
        last_stop = stop
    is_start[places[tags.kinds == BLOCK]] = is_start[0] = True
    return document.replace(offsets=np.flatnonzero(is_start))


class Nesting(NamedTuple):
    """Where `<s>` elements can go among the input's tags, so that no two elements overlap."""

    places: Positions
    """(tags,): the word that each tag comes before."""
    is_inside: NDArray[np.bool_]
    """(tags,): whether its element holds words of one sentence only, and goes inside the `<s>`."""
    firsts: Positions
    """(elements,): the first word of each `<s>` to add. The input's own sentences need none."""
    stops: Positions
    parts: Positions
    """(elements,): an index into PARTS."""


def nest(
    tags: Tags,
    spans: tuple[Positions, Positions],
    offsets: Positions,
    outer: Collection[str] | None = (),
) -> Nesting:
    """Cut each sentence into parts where an element runs into it or out of it.

    `outer` names inline elements that no `<s>` may hold. With None, sentences are never cut.
    """
    places = tags.places(*spans)
    opening = np.flatnonzero((tags.steps > 0) & (tags.partners >= 0))
    closing = tags.partners[opening]
    # An element fits inside an `<s>` if its words are of one sentence, and it holds no block.
    barriers = ((tags.kinds != INLINE) | (tags.named(outer) if outer else False)).cumsum()
    first, stop = places[opening], places[closing]
    in_one = offsets.searchsorted(first, "right") == offsets.searchsorted(stop - 1, "right")
    fits = in_one & (first < stop) & (barriers[opening] == barriers[closing])
    is_inside, is_empty = np.zeros((2, len(places)), bool)
    is_inside[opening] = is_inside[closing] = fits
    is_empty[opening] = is_empty[closing] = first == stop

    # A sentence is cut at the tags of every other element that has words.
    crossing = (tags.steps != 0) & ~is_inside & ~is_empty
    bounds = offsets if outer is None else np.union1d(offsets, places[crossing])
    sentences = offsets.searchsorted(bounds[:-1], "right")
    own_firsts = places[(tags.kinds == SENTENCE) & (tags.steps > 0) & ~is_empty]
    is_new = ~np.isin(offsets[sentences - 1], own_firsts)
    parts = part_attributes(sentences)
    return Nesting(places, is_inside, bounds[:-1][is_new], bounds[1:][is_new], parts[is_new])


def paragraph_marks(tags: Tags, starts: Positions) -> list[Mark]:
    """Return a mark where each paragraph or named document begins, for CoNLL-U."""
    is_block = (tags.kinds == BLOCK) & (tags.steps >= 0) & ~tags.named(markup.SENTENCES | {""})
    places = starts.searchsorted(tags.positions[is_block]).tolist()
    marks = []
    for tag, word in zip(np.flatnonzero(is_block).tolist(), places, strict=True):
        marks.append(Mark(word, "paragraph"))
        if name := markup.document_id(tags.texts[tag]):
            marks.append(Mark(word, "document", name))
    return marks
