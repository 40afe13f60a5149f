"""The records that pass between the tokenizer, the formats and the models."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

MAX_TAGS = 4096  # the richest treebanks have about half as many
MAX_TOKEN_LENGTH = 100_000  # characters

TAGSETS = ("xpos", "upos")
UNIVERSAL_TAGS = frozenset(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()  # noqa: SIM905
)


class Batch(NamedTuple):
    """Many sentences in flat arrays, so that one call into a kernel serves them all."""

    words: list[str]
    offsets: NDArray[np.int64]
    """(sentences + 1,): sentence i is `words[offsets[i]:offsets[i + 1]]`."""
    starts: NDArray[np.int64] | None = None
    """(words,): where each word begins in the text that it was cut from, if there was one."""
    ends: NDArray[np.int64] | None = None


class Tagging(NamedTuple):
    """One way to tag a sentence."""

    tags: list[str]
    log_prob: float
    """The natural log of the probability of these tags, given the words."""


class Tagged(NamedTuple):
    """What a model says of a batch. Lists run parallel to its words, except for `nbest`."""

    tags: list[str]
    """The best path, in the tag set that was asked for."""
    tagsets: dict[str, list[str]]
    """The same path in each tag set that the model has: "xpos", "upos" or both."""
    probabilities: list[float] | None = None
    """The probability of each of `tags`."""
    alternatives: list[tuple[tuple[str, float], ...]] | None = None
    """The word's other tags that have at least a 1% chance, likeliest first."""
    nbest: list[list[Tagging]] | None = None
    """For each sentence, its best taggings, best first."""


class Sentence(list[tuple[str, str]]):
    """A corpus sentence: a list of (word, tag), with whatever else its file recorded."""

    tagsets: Mapping[str, Sequence[str]] = {}
    """From CoNLL-U, the filled tag columns that were asked for. The pairs hold the first."""
    text: str | None = None
    """The sentence as it was written."""
    document: str | None = None
    """The same name for all sentences of one document."""
    starts_paragraph: bool = False


class Corpus(list[Sentence]):
    """Tagged sentences, and where they came from."""

    def __init__(
        self, sentences: Iterable[Sentence] = (), name: str = "", licence: str | None = None
    ) -> None:
        super().__init__(sentences)
        self.name = name
        self.licence = licence
