"""A corpus's words in little memory, and snippets that show a place among them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagger.document import Positions

CONTEXT_WORDS = 12  # A snippet has at most this many on each side.
CONTEXT_CHARACTERS = 90


class Snippet(NamedTuple):
    """Some words, with those round them. An ellipsis shows that the sentence goes on."""

    before: str
    marked: str
    after: str


def snippet(words: Sequence[str], first: int, last: int) -> Snippet:
    """Return a window on `words[first:last]`."""
    before = list(words[max(first - CONTEXT_WORDS, 0) : first])
    after = list(words[last : last + CONTEXT_WORDS])
    while len(" ".join(before)) > CONTEXT_CHARACTERS:
        del before[0]
    while len(" ".join(after)) > CONTEXT_CHARACTERS:
        del after[-1]
    return Snippet(
        " ".join(["…", *before] if len(before) < first else before),
        " ".join(words[first:last])[:CONTEXT_CHARACTERS],
        " ".join([*after, "…"] if last + len(after) < len(words) else after),
    )


class CorpusWords(NamedTuple):
    """All the words of a corpus, as numbers."""

    vocabulary: tuple[str, ...]
    numbers: NDArray[np.int32]
    """(words,): indices into `vocabulary`."""
    offsets: Positions
    """(sentences + 1,): where each sentence starts. None is empty."""

    def snippet(self, first: int, last: int) -> Snippet:
        """Return a window on these words, within their sentence or sentences."""
        start = self.offsets[self.offsets.searchsorted(first, side="right") - 1]
        end = self.offsets[self.offsets.searchsorted(last)]
        # Take one word more than fits, so that the snippet can show that it is cut short.
        start, end = max(start, first - CONTEXT_WORDS - 1), min(end, last + CONTEXT_WORDS + 1)
        words = [self.vocabulary[number] for number in self.numbers[start:end]]
        return snippet(words, first - start, last - start)
