"""The CRF's context features. Each joins up to three attributes of words near the one being tagged.

The template `word@-1 group@0` makes a feature of the word before and this word's group.
words/features.py explains the attributes, and learn/templates.py has the grammar.

A model file lists its own templates, so this list can change without harm to saved models.
"""

from collections.abc import Sequence

from tagger.learn.templates import Templates
from tagger.storage.part import require
from tagger.words.features import NAMES

ATTRIBUTES = {
    **{name: name for name in ("word", "group", "shape", "suffix3", "kinds", "cluster")},
    "tag": "usual tag",
    "caseless": "caseless class",
}
"""For each attribute, the feature in `words.features.NAMES` that gives its value."""
ATTRIBUTE_FEATURES = [NAMES.index(name) for name in ATTRIBUTES.values()]
PLACES = (
    *("-3", "-2", "-1", "0", "+1", "+2", "+3"),
    *("verb-before", "verb-after", "auxiliary-before"),  # the nearest word that usually is one
    "before-adverbs",  # "has", for the last word of "has almost never run"
    "before-nominals",  # "in", for the last word of "in the old town"
    "sentence",  # every attribute here says which letter cases the sentence mixes
)
MOST_TEMPLATES = 64
_MOST_PARTS = 3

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
)


def compiled(templates: Sequence[str]) -> Templates:
    """Parse and check some templates. learn/templates.py has their grammar."""
    require(len(templates) <= MOST_TEMPLATES, "too many templates")
    return Templates(templates, list(ATTRIBUTES), _coefficients)


def _coefficients(number: int, size: int) -> list[int]:
    """A constant of 0, and a different odd multiplier for each part. Saved weights rely on them."""
    require(size <= _MOST_PARTS, "a template has too many parts")
    odd_numbers = [2 * (_MOST_PARTS * number + part) + 1 for part in range(size)]
    return [0, *(odd**9 * 0x9E3779B97F4A7C15 for odd in odd_numbers)]
