"""A text's tokens as arrays, and the flags that record what is known of each token."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Segmentation(NamedTuple):
    """The tokens of a text, before any is made a word. Kernels need both arrays contiguous."""

    spans: NDArray[np.int64]
    """(tokens, 2): where each starts and ends."""
    flags: NDArray[np.uint8]
    """(tokens,): the bits below."""


PROTECTED = 1
"""The token must not be cut or joined, because it is a URL, an emoticon, a tag or the like."""
BEGINS_BLOCK = 2
"""It begins a paragraph, a list item or a heading, so a sentence must start here."""
CONTINUES = 4
"""No sentence may start here. On markup, this means that it closes rather than opens."""
ASIDE = 8
"""It is only markup."""
CONTRACTED = 16
"""It and the token before it were written as one word, as `do` and `n't` are."""
NEW_LINE = 32
"""A single line break comes before it."""
BEGINS_SENTENCE = 64
"""It is the first token of a sentence."""
ATTACHED = 128
"""It will be joined to the token before it, as an abbreviation's full stop is."""
