"""The CRF's context features. Each joins up to three attributes of words near the one being tagged.

A model file lists its own templates, so this list can change without harm to saved models.
"""

from collections.abc import Sequence
from typing import NamedTuple

from tagger.storage.part import require
from tagger.words.features import NAMES

ATTRIBUTES = {
    **{name: name for name in ("word", "group", "shape", "suffix3", "kinds", "cluster")},
    "tag": "usual tag",
    "caseless": "caseless class",
}
"""The feature of a word that each attribute is."""
ATTRIBUTE_FEATURES = [NAMES.index(name) for name in ATTRIBUTES.values()]
PLACES = (
    *("-3", "-2", "-1", "0", "+1", "+2", "+3"),
    *("verb-before", "verb-after", "auxiliary-before"),  # the nearest word that usually is one
    "before-adverbs",  # "has", for the last word of "has almost never run"
    "before-nominals",  # "in", for the last word of "in the old town"
    "sentence",  # all its attributes say which cases it mixes: a headline has no long small word
)
MOST_TEMPLATES = 64
_PARTS = 3

DEFAULT = (
    *("word@-2", "word@-1", "word@+1", "word@+2"),
    *("suffix3@-1", "suffix3@+1"),
    *("group@-2", "group@-1", "group@+1", "group@+2"),
    "word@-1 word@0",
    "word@0 word@+1",
    "shape@-1 shape@0 shape@+1",
    "group@-1 word@0",
    "word@0 group@+1",
    "word@-1 group@0",
    "group@0 word@+1",
    "group@-1 group@0 group@+1",
    "group@-2 group@-1 group@0",
    "group@0 group@+1 group@+2",
    "word@verb-before group@0",
    "word@0 group@verb-after",
    "group@verb-before group@0 group@verb-after",
    "group@-1 word@0 group@verb-after",
    "word@-1 group@0 group@verb-after",
)


class Template(NamedTuple):
    """A feature's key is the sum of each part's attribute times its multiplier."""

    places: list[int]
    attributes: list[int]
    multipliers: list[int]
    """0 for an unused part."""


def encode(templates: Sequence[str]) -> list[Template]:
    """Number the parts, each written as attribute@place."""
    require(0 < len(templates) <= MOST_TEMPLATES, "too few or too many templates")
    encoded = []
    for number, text in enumerate(templates):
        template = Template([0] * _PARTS, [0] * _PARTS, [0] * _PARTS)
        for index, part in enumerate(text.split()):
            attribute, place = part.split("@")
            template.places[index] = PLACES.index(place)
            template.attributes[index] = list(ATTRIBUTES).index(attribute)
            odd = 2 * (_PARTS * number + index) + 1
            template.multipliers[index] = odd**9 * 0x9E3779B97F4A7C15 % 2**64
        encoded.append(template)
    return encoded
