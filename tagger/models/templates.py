"""The CRF's context features. Each joins up to three attributes of words near the one being tagged.

A model file lists its own templates, so this list can change without harm to saved models.
"""

from collections.abc import Sequence

import numpy as np

from tagger.lattice.checks import Indices
from tagger.models import _crf_scores, _features
from tagger.storage.container import require

# "attribute@place". Attributes are the first of `_features.NAMES`; places are `_crf_scores.PLACES`.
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
MOST_TEMPLATES = 64
_PARTS = 3


def encode(templates: Sequence[str]) -> Indices:
    """Return (template, part, 2): each part's place and attribute, or -1 for an unused part."""
    require(len(templates) <= MOST_TEMPLATES, "too many templates")
    attributes = _features.NAMES[: _crf_scores.ATTRIBUTE_COUNT]
    table = np.full((len(templates), _PARTS, 2), -1, np.int32)
    for row, template in zip(table, templates, strict=True):
        for number, part in enumerate(template.split()):
            attribute, place = part.split("@")
            row[number] = _crf_scores.PLACES.index(place), attributes.index(attribute)
    return table
