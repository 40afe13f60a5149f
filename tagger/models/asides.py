"""Markup among the words, such as Markdown's asterisks, is tagged apart from its sentence."""

from collections.abc import Callable
from itertools import pairwise
from typing import TypeVar

import numpy as np

from tagger.document import Document, Tagging
from tagger.labels import Allowed

Item = TypeVar("Item")
Places = dict[int, Allowed]


def around_asides(
    document: Document, allowed: Places, tag: Callable[[Document, Places], Document]
) -> Document:
    """Tag the sentences without their asides, and each aside as a sentence of its own."""
    asides: list[int] = np.asarray(document.asides).tolist()
    offsets = document.offsets - np.searchsorted(asides, document.offsets)
    offsets = np.append(offsets, offsets[-1] + 1 + np.arange(len(asides)))
    starts, ends = (
        None if span is None else np.append(np.delete(span, asides), span[asides])
        for span in (document.starts, document.ends)
    )
    if allowed:
        origins = _moved_last(list(range(len(document.words))), asides)
        allowed = {at: allowed[origin] for at, origin in enumerate(origins) if origin in allowed}
    apart = tag(Document(_moved_last(document.words, asides), offsets, starts, ends), allowed)

    tagged = document.replace(
        columns={name: _moved_back(column, asides) for name, column in apart.columns.items()},
        tagset=apart.tagset,
        probabilities=apart.probabilities and _moved_back(apart.probabilities, asides),
        alternatives=apart.alternatives and _moved_back(apart.alternatives, asides),
    )
    if apart.nbest is None:
        return tagged
    nbest = apart.nbest[: len(document.offsets) - 1]
    sentences = np.searchsorted(document.offsets, asides, side="right") - 1
    for position, sentence in zip(asides, sentences.tolist(), strict=True):
        at, own = position - document.offsets[sentence], tagged.tags[position]
        nbest[sentence] = [
            Tagging([*tags[:at], own, *tags[at:]], log_prob) for tags, log_prob in nbest[sentence]
        ]
    return tagged.replace(nbest=nbest)


def _moved_last(items: list[Item], places: list[int]) -> list[Item]:
    moved: list[Item] = []
    for before, after in pairwise([-1, *places, len(items)]):
        moved += items[before + 1 : after]
    moved += [items[place] for place in places]
    return moved


def _moved_back(moved: list[Item], places: list[int]) -> list[Item]:
    """The inverse of `_moved_last`."""
    kept = len(moved) - len(places)
    items: list[Item] = []
    for done, place in enumerate(places):
        items += moved[len(items) - done : place - done]
        items.append(moved[kept + done])
    items += moved[len(items) - len(places) : kept]
    return items
