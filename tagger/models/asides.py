"""Markup among the words, such as Markdown's asterisks, is tagged apart from its sentence."""

from collections.abc import Callable

import numpy as np

from tagger.columns import Column
from tagger.document import Document, Positions, Tagging, items_at
from tagger.labels import Limits


def around_asides(
    document: Document, limits: Limits | None, tag: Callable[[Document, Limits | None], Document]
) -> Document:
    """Tag the sentences without their asides, and each aside as a sentence of its own."""
    asides = np.asarray(document.asides)
    others = np.delete(np.arange(len(document.forms)), asides)
    bare = Document(document.forms, document.offsets, document.starts, document.ends)
    body = tag(bare.take(others), items_at(limits, others))
    alone = bare.take(asides).replace(offsets=np.arange(len(asides) + 1))
    apart = tag(alone, items_at(limits, asides))

    order = np.append(others, asides).argsort(kind="stable")  # This merges the two rising runs.
    columns = {
        name: Column(np.append(column.codes, apart.coded[name].codes)[order], column.table)
        for name, column in body.coded.items()
    }
    tagged = document.replace(columns=columns, tagset=body.tagset)
    if body.probabilities is not None:
        tagged = tagged.replace(
            probabilities=items_at([*body.probabilities, *(apart.probabilities or ())], order),
            alternatives=items_at([*(body.alternatives or ()), *(apart.alternatives or ())], order),
        )
    return tagged if body.nbest is None else _with_nbest(tagged, body.nbest, asides)


def _with_nbest(tagged: Document, nbest: list[list[Tagging]], asides: Positions) -> Document:
    """Put each aside's own tag into every tagging of its sentence."""
    sentences = tagged.offsets.searchsorted(asides, side="right") - 1
    for position, sentence in zip(asides.tolist(), sentences.tolist(), strict=True):
        for tagging in nbest[sentence]:
            tagging.tags.insert(position - tagged.offsets[sentence], tagged.tags[position])
    return tagged.replace(nbest=nbest)
