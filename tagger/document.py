"""The one record that passes from reader to tokenizer, model, evaluation and writer."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Positions = NDArray[np.int64]

MAX_TAGS = 4096  # the richest treebanks have about half as many
MAX_TOKEN_LENGTH = 100_000  # characters

TAGSETS = ("xpos", "upos")
"""The columns that are tags, with the default first. The others are "feats" and "lemma"."""
EMPTY = "_"
"""In any column, what a word has where its corpus gives nothing."""
UNIVERSAL_TAGS = frozenset(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()  # noqa: SIM905
)
NO_RANGES: Positions = np.empty((0, 2), np.int64)


class Tagging(NamedTuple):
    """One way to tag a sentence."""

    tags: list[str]
    log_prob: float
    """The natural log of the probability of these tags, given the words."""


class Mark(NamedTuple):
    """Something that comes just before a word, or after the last one."""

    word: int
    kind: str
    """"document" or "paragraph" where one begins, or a kind of markup (see formats/markup.py)."""
    text: str = ""
    """The document's name, or the markup as it was written."""


class Document(NamedTuple):
    """Many sentences in flat columns, so that one call into a kernel serves them all.

    Each step hands on a copy with more fields filled. A long file is a series of these.
    """

    words: list[str]
    """The syntactic words, which are what is tagged: `de` and `le`, not `du`."""
    offsets: Positions
    """(sentences + 1,): sentence i is `words[offsets[i]:offsets[i + 1]]`."""
    starts: Positions | None = None
    """(words,): where each word begins in `text`, if it was cut from one."""
    ends: Positions | None = None
    text: str | None = None
    ranges: Positions = NO_RANGES
    """(multiword tokens, 2): the first word of each, and the word after its last.

    Words that spell their token, as `do` and `n't` do, have spans of their own. Otherwise each
    has the span of the whole token.
    """
    asides: Sequence[int] = ()
    """The words that are only markup, such as Markdown's `*`, rising. Context skips them."""
    marks: Sequence[Mark] = ()
    """In the order of the text."""
    columns: Mapping[str, list[str]] = {}
    """Each word's "xpos", "upos", "feats" or "lemma", for those that are known."""
    tagset: str | None = None
    """The column that `tags` and the next three speak of. None is the first of `tagsets`."""
    probabilities: list[float] | None = None
    """(words,): the probability of each of `tags`."""
    alternatives: list[tuple[tuple[str, float], ...]] | None = None
    """(words,): the other tags that have at least a 1% chance, likeliest first."""
    nbest: list[list[Tagging]] | None = None
    """(sentences,): the best taggings, best first."""

    @property
    def tagsets(self) -> dict[str, list[str]]:
        """The columns that are tags."""
        return {name: self.columns[name] for name in TAGSETS if name in self.columns}

    @property
    def tags(self) -> list[str]:
        """Each word's tag."""
        return self.columns[self.tagset or next(iter(self.tagsets))]
