"""What FEATS are chosen by, beyond the word itself. A model saves its own copy of all this.

A template joins attributes, each written `attribute@place`. The place `-2` is two words back, and
`noun+1` is the first word ahead whose tag is in the class `noun`.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagger.morphology._bundles import ATTRIBUTES, LIMITS
from tagger.storage.part import require

_CLASSES = {
    "noun": ["NOUN", "PRON", "PROPN"],
    "verb": ["AUX", "VERB"],
    "adposition": ["ADP"],
    "governor": ["ADP", "AUX", "CCONJ", "PUNCT", "SCONJ", "VERB"],
}


class Context(NamedTuple):
    """The defaults were chosen on the dev splits of several treebanks."""

    classes: Mapping[str, Sequence[str]] = _CLASSES
    words: Sequence[str] = (
        *("word@-2", "word@-1", "word@+1", "word@+2", "word@governor-1"),
        *("word@-1 word@0", "word@0 word@+1", "word@-1 tag@0", "word@+1 tag@0"),
        *("word@verb-1 tag@0", "word@verb+1 tag@0", "word@noun-1 fine@0"),
        "word@governor-1 tag@-1 tag@0",
        "word@adposition-1 distance@adposition-1",
        *("suffix2@-1 tag@-1 tag@0", "suffix2@+1 tag@+1 tag@0"),
        *("tag@-1 suffix2@0 tag@0", "tag@+1 suffix2@0 tag@0"),
        *("tag@-2 tag@-1 tag@0", "tag@-1 tag@0 tag@+1", "tag@0 tag@+1 tag@+2"),
        *("fine@-1 fine@0", "fine@0 fine@+1"),
        "tag@governor-1 tag@0 tag@governor+1",
    )
    """Templates of the words and tags around."""
    bundles: Sequence[str] = (
        *("bundle@-1 tag@-1 tag@0", "bundle@+1 tag@+1 tag@0"),
        *("bundle@noun-1 tag@0", "bundle@noun+1 tag@0"),
        *("bundle@verb-1 tag@0", "bundle@verb+1 tag@0"),
    )
    """Templates of the bundles that other words have so far."""
    links: Sequence[Sequence[str]] = (
        ("tag@-1 tag@0", "tag@-1 tag@0 tag@+1"),
        ("tag@+1 tag@0", "tag@+1 tag@0 tag@-1"),
        ("tag@-2 tag@0", "tag@-2 tag@0 tag@-1"),
        ("tag@+2 tag@0", "tag@+2 tag@0 tag@+1"),
        ("tag@noun-1 tag@0", "tag@noun-1 tag@0 distance@noun-1 tag@-1"),
        ("tag@noun+1 tag@0", "tag@noun+1 tag@0 distance@noun+1 tag@+1"),
        ("tag@verb-1 tag@0", "tag@verb-1 tag@0 distance@verb-1 tag@-1"),
        ("tag@verb+1 tag@0", "tag@verb+1 tag@0 distance@verb+1 tag@+1"),
        ("tag@adposition-1 tag@0", "tag@adposition-1 tag@0 distance@adposition-1 tag@-1"),
    )
    """For each word to agree with, the templates that say how much. It is at their first place."""
    reach: int = 15
    """How many words away a place may be."""
    candidates: int = 15
    """The most bundles that context chooses among."""
    beam: float = 7.0
    """A candidate's own score is within this of the best."""
    lead: float = 5.0
    """A word's only candidate is its best, if that is this far ahead of the next."""
    sure: float = 0.99
    """A word whose best bundle has this chance is settled."""
    passes: int = 2
    """Of agreement, in turn backwards and forwards."""

    def encoded(self, tags: Sequence[str]) -> "Encoded":
        return Encoded(self, tags)


class Encoded:
    """A context as checked arrays. Templates are (templates, parts, 2): place and attribute."""

    def __init__(self, context: Context, tags: Sequence[str]) -> None:
        require(context.candidates in range(1, LIMITS["candidates"]), "too many candidates")
        require(context.reach in range(100) and context.passes in range(10), "too much context")
        require(
            0 <= context.lead <= context.beam < 1000 and 0 < context.sure <= 1, "impossible pruning"
        )
        self._places = {"0": 0}
        self.words, self.bundles = self._templates(context.words), self._templates(context.bundles)
        self.links = self._templates([text for link in context.links for text in link])
        self.link_bounds = np.cumsum([0, *map(len, context.links)], dtype=np.int32)
        require(all(context.links), "a link has no template")
        require(len(self._places) <= LIMITS["places"], "too many places")

        bits = {name: 1 << number for number, name in enumerate(["", *context.classes])}
        require(len(bits) < 32, "too many classes")
        self.tag_classes = np.ones(len(tags) + 1, np.int32)
        """(tags + 1,): a bit for each class that a tag is in. All are in the nameless one."""
        for name, members in context.classes.items():
            self.tag_classes[:-1][[tag in members for tag in tags]] |= bits[name]
        split = [re.split(r"(?=[-+0])", place, maxsplit=1) for place in self._places]
        self.places = np.array([(int(steps), bits[name]) for name, steps in split], np.int32)
        """(places, 2): how many words of a class to step over, with the direction; the class."""

    def _templates(self, texts: Sequence[str]) -> NDArray[np.int32]:
        require(0 < len(texts) <= LIMITS["templates"], "too few or too many templates")
        table = np.full((len(texts), LIMITS["parts"], 2), -1, np.int32)
        for row, text in zip(table, texts, strict=True):
            for number, part in enumerate(text.split(" ")):
                attribute, place = part.split("@")
                row[number, 0] = self._places.setdefault(place, len(self._places))
                row[number, 1] = ATTRIBUTES.index(attribute)
        return table
