"""Which FEATS cells are gaps, since `_` stands both for "no features" and for "not given"."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tagger.document import Positions

Flags = NDArray[np.bool_]

USUAL_SHARE = 0.95  # A tag that has features this often is taken to need them.
RARE_GAPS = 0.1  # Complete treebanks leave up to this share of the expected features out.
MOST_CORRECTIONS = 100  # Up to this many changes of convention are trusted and learned.


def find_gaps(
    forms: NDArray[np.int32],
    tags: NDArray[np.int32],
    has_features: Flags,
    lengths: Positions,
    expected: Flags | None = None,
) -> Flags:
    """Return which words have a gap, given their codes and the lengths of their sentences.

    A sentence without any feature is all gaps, if one of its tags needs features. In the other
    sentences, `_` is believed unless it often stands where features are `expected`. By default,
    they are expected of a word that has them in a third of its other uses with that tag.
    """
    lengths = lengths[lengths > 0]
    starts = np.cumsum(lengths) - lengths
    has_some = np.logical_or.reduceat(has_features, starts).repeat(lengths)
    needs_some = _share_by(tags, has_features, has_some) > USUAL_SHARE
    if expected is None:
        words = np.unique(forms.astype(np.int64) << 32 | tags, return_inverse=True)[1]
        uses = np.bincount(words, has_some)[words] - 1
        expected = 3 * (np.bincount(words, has_features)[words] - has_features) >= uses.clip(1)
    else:
        needs_some |= expected
    gaps = ~has_some & np.logical_or.reduceat(needs_some, starts).repeat(lengths)

    checked = has_features[expected & ~gaps]
    filled_share = checked.mean() if len(checked) else 1
    if filled_share < 1 - RARE_GAPS:
        # A word that is used once shows nothing by itself, so its tag decides.
        gaps |= ~has_features & (
            expected | (_share_by(tags, has_features, ~gaps) > filled_share / 2)
        )
    return np.asarray(gaps)


def other_conventions(
    tags: NDArray[np.int32], predicted: NDArray[np.int32], given: NDArray[np.int32]
) -> Flags:
    """Return the words whose feature names differ from a model's by convention, if there are many.

    `predicted` and `given` have a code for each word's set of feature names. A model is mostly
    right, so if a corpus differs on most of the words with some tag and predicted set, the two
    disagree on which features to label.
    """
    kinds = np.unique(predicted.astype(np.int64) << 32 | tags, return_inverse=True)[1]
    differs = predicted != given
    found = differs & (_share_by(kinds, differs, np.ones_like(differs)) > 0.5)
    return np.asarray(found & (found.sum() > MOST_CORRECTIONS))


def _share_by(groups: NDArray[Any], flags: Flags, counted: Flags) -> NDArray[np.float64]:
    """For each word, return the share of the `counted` words of its group that have the flag."""
    return np.asarray((np.bincount(groups, flags) / np.bincount(groups, counted).clip(1))[groups])
