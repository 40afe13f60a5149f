"""Probabilities and n-best taggings as columns, for the writers."""

from itertools import chain

import numpy as np
from numpy.typing import NDArray

from tagger.document import Document, Tagging


def probabilities(tagged: Document) -> NDArray[np.float64]:
    """(words,): the probability of each word's tag."""
    return np.array(tagged.probabilities, np.float64)


def flat_tags(taggings: list[Tagging]) -> list[str]:
    """The tags of these taggings, end to end."""
    return list(chain.from_iterable([tagging.tags for tagging in taggings]))
