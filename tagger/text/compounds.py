"""Join syllables or ideographs into the longest words that a treebank has seen."""

from itertools import pairwise

import numpy as np

from tagger.document import Document
from tagger.text.spelling import normalize


class Compounds:
    """For languages such as Vietnamese and Chinese, where spaces do not show what a word is."""

    def __init__(self, words: frozenset[str]) -> None:
        self._words = words
        self._beginnings = {word[:end] for word in words for end in range(1, len(word) + 1)}

    def join(self, text: str, starts: list[int], ends: list[int], offsets: list[int]) -> Document:
        """Join the tokens of each sentence, from the left."""
        firsts: list[int] = []
        lasts: list[int] = []
        new_offsets = [0]
        for first, limit in pairwise(offsets):
            while first < limit:
                last = first
                for token in range(first + 1, limit):
                    key = normalize(text[starts[first] : ends[token]]).lower()
                    if key not in self._beginnings:
                        break
                    if key in self._words:
                        last = token
                firsts.append(starts[first])
                lasts.append(ends[last])
                first = last + 1
            new_offsets.append(len(firsts))
        words = [text[start:end] for start, end in zip(firsts, lasts, strict=True)]
        return Document(
            words,
            np.array(new_offsets, np.int64),
            np.array(firsts, np.int64),
            np.array(lasts, np.int64),
            text,
        )
