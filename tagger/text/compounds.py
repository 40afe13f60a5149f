"""Join syllables or ideographs into the longest words that a treebank has seen."""

import numpy as np

from tagger.text.flags import BEGINS_SENTENCE, Segmentation
from tagger.words.spelling import normalize


class Compounds:
    """For languages such as Vietnamese and Chinese, if there is no running text to learn from."""

    def __init__(self, words: frozenset[str]) -> None:
        self._words = words
        self._beginnings = {word[:end] for word in words for end in range(1, len(word) + 1)}

    def join(self, text: str, tokens: Segmentation) -> Segmentation:
        """Join the tokens of each sentence, from the left."""
        starts, ends = tokens.spans.T.tolist()
        begins = (tokens.flags & BEGINS_SENTENCE).tolist()
        bounds = [0]
        while bounds[-1] < len(starts):
            first = last = bounds[-1]
            for token in range(first + 1, len(starts)):
                key = normalize(text[starts[first] : ends[token]]).lower()
                if begins[token] or key not in self._beginnings:
                    break
                if key in self._words:
                    last = token
            bounds.append(last + 1)
        firsts, limits = np.array(bounds[:-1], np.int64), np.array(bounds[1:], np.int64)
        spans = np.column_stack([tokens.spans[firsts, 0], tokens.spans[limits - 1, 1]])
        return Segmentation(spans, tokens.flags[firsts])
