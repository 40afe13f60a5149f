"""Markup among the words, such as Markdown's asterisks, is tagged apart from its sentence."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tagger.document import Document, Tagging


def around_asides(document: Document, tag: Callable[[Document], Document]) -> Document:
    """Tag the sentences without their asides, and each aside as a sentence of its own."""
    asides = np.asarray(document.asides)
    kept = np.delete(np.arange(len(document.words)), asides)
    order = np.concatenate([kept, asides])
    offsets = np.searchsorted(kept, document.offsets)
    offsets = np.append(offsets, len(kept) + 1 + np.arange(len(asides)))
    starts, ends = document.starts, document.ends
    assert starts is not None and ends is not None
    apart = tag(
        Document(_picked(document.words, order.tolist()), offsets, starts[order], ends[order])
    )

    places = np.argsort(order).tolist()
    columns = {name: _picked(column, places) for name, column in apart.columns.items()}
    tagged = document._replace(
        columns=columns,
        tagset=apart.tagset,
        probabilities=apart.probabilities and _picked(apart.probabilities, places),
        alternatives=apart.alternatives and _picked(apart.alternatives, places),
    )
    if apart.nbest is None:
        return tagged
    nbest = apart.nbest[: len(document.offsets) - 1]
    sentences = np.searchsorted(document.offsets, asides, side="right") - 1
    for position, sentence in zip(asides.tolist(), sentences.tolist(), strict=True):
        at, own = position - document.offsets[sentence], tagged.tags[position]
        nbest[sentence] = [
            Tagging([*tags[:at], own, *tags[at:]], log_prob) for tags, log_prob in nbest[sentence]
        ]
    return tagged._replace(nbest=nbest)


def _picked(items: Sequence[Any], places: list[int]) -> list[Any]:
    return list(map(items.__getitem__, places))
