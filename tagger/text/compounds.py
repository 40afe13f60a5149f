"""Join syllables or ideographs into the longest words that a treebank has seen."""

from itertools import pairwise

import numpy as np

from tagger.text.rules import Cut
from tagger.words.spelling import normalize


class Compounds:
    """For languages such as Vietnamese and Chinese, if there is no running text to learn from."""

    def __init__(self, words: frozenset[str]) -> None:
        self._words = words
        self._beginnings = {word[:end] for word in words for end in range(1, len(word) + 1)}

    def join(self, text: str, cut: Cut) -> Cut:
        """Join the tokens of each sentence, from the left."""
        starts, ends = cut.spans.T.tolist()
        bounds = [0]
        for first, limit in pairwise(cut.offsets.tolist()):
            while first < limit:
                last = first
                for token in range(first + 1, limit):
                    key = normalize(text[starts[first] : ends[token]]).lower()
                    if key not in self._beginnings:
                        break
                    if key in self._words:
                        last = token
                first = last + 1
                bounds.append(first)
        firsts, limits = np.array(bounds[:-1], np.int64), np.array(bounds[1:], np.int64)
        return cut._replace(
            spans=np.column_stack([cut.spans[firsts, 0], cut.spans[limits - 1, 1]]),
            offsets=np.searchsorted(bounds, cut.offsets),
            flags=cut.flags[firsts],
        )
