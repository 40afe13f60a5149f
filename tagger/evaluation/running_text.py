"""Text for a corpus that records only its words, spaced as a writer of English would."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from tagger.document import Document
from tagger.words.spelling import normalize

_QUOTES = {"``": '"', "''": '"', "`": "'"}
_OPENS = re.compile(r"``?|[(\[{$£€#¿¡]")
_CLOSES = re.compile(r"[.,;:!?%)\]}]+|''?|n't|'(s|m|d|ll|re|ve)", re.IGNORECASE)


def paragraph_starts(document: Document) -> set[int]:
    """The words that come after a blank line."""
    return {mark.word for mark in document.marks if mark.kind in ("document", "paragraph")}


def with_text(document: Document) -> Document:
    """Make up the text, without the Penn Treebank's spelling of quotes and brackets."""
    breaks = paragraph_starts(document)
    gaps: list[str] = []
    written: list[str] = []
    for first, last in pairwise(document.offsets.tolist()):
        for gap, word in _spaced(document.words[first:last]):
            gaps.append(gap)
            written.append(word)
        if first:
            gaps[first] = "\n\n" if first in breaks else " "
    lengths = np.array(list(map(len, written)), np.int64)
    ends = np.cumsum(lengths + np.fromiter(map(len, gaps), np.int64))
    text = "".join(map(str.__add__, gaps, written)) + " "
    return document.replace(text=text, starts=ends - lengths, ends=ends)


def _spaced(words: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each word of a sentence as it is written, after the space before it, if any."""
    previous, in_quotes = "(", False
    for word in map(normalize, words):
        if word == '"':
            word, in_quotes = "''" if in_quotes else "``", not in_quotes
        # The Penn Treebank repeats the stop of an abbreviation that ends a sentence.
        repeats = word == "." and previous.endswith(".")
        touches = _OPENS.fullmatch(previous) or (_CLOSES.fullmatch(word) and not repeats)
        yield "" if touches else " ", _QUOTES.get(word, word)
        previous = word
