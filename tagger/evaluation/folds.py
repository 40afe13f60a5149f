"""A whole corpus as one Document, from which sentences are taken to train on or to hold out."""

from collections.abc import Collection

import numpy as np
from numpy.typing import ArrayLike

from tagger.document import EMPTY, TAGSETS, Document, Positions
from tagger.errors import InputError
from tagger.sentences import PLAIN_TAGS, CorpusStream, Sentences, concatenate, documents_of


def whole_corpus(corpus: Sentences) -> Document:
    """Read a corpus into memory. Its text is dropped, so that no fold learns a tokenizer."""
    whole = concatenate(documents_of(corpus, needs_text=False))
    if PLAIN_TAGS in whole.coded and whole.coded.keys() & TAGSETS:
        raise InputError(
            "only a part of the corpus says whether its tags are XPOS or UPOS. "
            "Give all of it in one format."
        )
    return whole


def tagged_sentences(whole: Document) -> Positions:
    """Return the indices of the sentences that have a tag. Others cannot be learned or scored."""
    has_tag = np.zeros(len(whole.forms), bool)
    for name in whole.coded.keys() & {PLAIN_TAGS, *TAGSETS}:
        has_tag |= ~whole.coded[name].equals(EMPTY)
    return np.unique(whole.offsets.searchsorted(np.flatnonzero(has_tag), "right") - 1)


def fold(whole: Document, sentences: ArrayLike, columns: Collection[str] = ()) -> CorpusStream:
    """Return the sentences with these rising indices, with these columns or else with all."""
    part = whole.take_sentences(sentences)
    part = part.replace(columns={name: part.coded[name] for name in columns or part.coded})
    return CorpusStream("a fold", None, lambda: [part])
