"""Values that are known before tagging. They stand in a Document's columns, with gaps."""

from collections.abc import Mapping

import numpy as np

from tagger.columns import Column
from tagger.document import EMPTY, TAGSETS, Document
from tagger.labels import Labels, Limits


def limits_of(document: Document, labels: Labels, allowed: Limits | None = None) -> Limits | None:
    """Return the states that agree with each word's given tags. `allowed` takes precedence."""
    names = [name for name in TAGSETS if name in labels.tagsets and name in document.coded]
    if not names:
        return allowed
    rows = list(zip(*(document.coded[name] for name in names), strict=True))
    states = {row: labels.agreeing(dict(zip(names, row, strict=True))) for row in set(rows)}
    limits = list(map(states.__getitem__, rows))
    return [own or kept for own, kept in zip(allowed, limits, strict=True)] if allowed else limits


def filled(given: Column | None, predicted: Column) -> Column:
    """Return the given values, with the predicted ones in their gaps."""
    if given is None:
        return predicted
    return Column(np.where(given.equals(EMPTY), predicted.codes, given.codes), predicted.table)


def imposed(tagged: Document, given: Mapping[str, Column]) -> Document:
    """Return a tagged document in which the given values stand, even those that the model lacks.

    A tag that the model lacks gets the probability 1, and appears in each of the n best taggings.
    """
    columns = {name: filled(given.get(name), column) for name, column in tagged.coded.items()}
    result = tagged.replace(columns={**given, **columns})
    for at in np.flatnonzero(result.tag_column.codes != tagged.tag_column.codes).tolist():
        if result.probabilities and result.alternatives:
            result.probabilities[at], result.alternatives[at] = 1.0, ()
        sentence = result.offsets.searchsorted(at, "right") - 1
        for tagging in result.nbest[sentence] if result.nbest else ():
            tagging.tags[at - result.offsets[sentence]] = result.tag_column[at]
    return result
