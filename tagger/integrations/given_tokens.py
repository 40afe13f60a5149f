"""Tagging the tokens of another library, while the model finds sentences and multiword tokens.

A model of French knows `de` and `le`, but not `du`. So a token that its tokenizer would cut into
words is tagged as those words, and their values are then joined.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagger.document import EMPTY, Document, Positions
from tagger.models import Tagger


class GivenTokens(NamedTuple):
    """The tokens of many texts, in order and without those that are white space."""

    texts: list[str]
    tokens: list[str]
    owners: Positions
    """(tokens,): the text that each is from."""
    starts: Positions
    """(tokens,): where each begins in its text."""
    sentences: Positions
    """(tokens,): a number that changes from one sentence to the next."""
    has_sentences: NDArray[np.bool_]
    """(texts,): where this is false, `sentences` is ignored and the model finds them."""


def annotate(model: Tagger, given: GivenTokens, columns: Collection[str]) -> Document:
    """Return the tokens with their tag columns, and those of `columns`."""
    ours, _, text_starts = model.tokenizer.split_texts(given.texts)
    assert ours.starts is not None
    starts = given.starts + text_starts[given.owners]
    found = ours.starts[ours.offsets[:-1]].searchsorted(starts, "right")
    sentences = np.where(given.has_sentences[given.owners], given.sentences, found)
    is_edge = np.ones(len(starts) + 1, bool)
    is_edge[1:-1] = (sentences[1:] != sentences[:-1]) | (given.owners[1:] != given.owners[:-1])
    (offsets,) = is_edge.nonzero()

    document = Document(given.tokens, offsets)
    if not (multiwords := model.tokenizer.multiwords(document)):
        return model.tag_batch(document, columns=columns)
    document = document.splice(list(multiwords), list(multiwords.values()))
    forms = [given.tokens[position] for position in multiwords]
    tagged = model.tag_batch(document, columns=columns)
    return tagged.merge(document.ranges, forms, {"feats": _merged_features})


def _merged_features(bundles: list[str]) -> str:
    """Return all the features of some words. Where two disagree, list both values, as UD does."""
    values: dict[str, set[str]] = {}
    for feature in "|".join(bundles).split("|"):
        name, equals, value = feature.partition("=")
        if equals:
            values.setdefault(name, set()).update(value.split(","))
    features = (f"{name}={','.join(sorted(values[name]))}" for name in sorted(values))
    return "|".join(features) or EMPTY
