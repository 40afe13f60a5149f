"""The part of a reader that tables and JSON Lines share: from records to their words.

A passage holds either `records`, which are rows with a text to cut, or `given`, which are rows that
are each one token already. A passage with neither is prose.
"""

import numpy as np

from tagger.document import Document, Mark, Positions
from tagger.errors import InputError
from tagger.formats.inputs import prose
from tagger.formats.inputs.passages import Passage, Tokenized
from tagger.formats.streams import TOO_LONG, malformed
from tagger.text import Tokenizer


def tokenize(passage: Passage, tokenizer: Tokenizer) -> Tokenized:
    """Cut a passage into words. No sentence runs from one record into the next."""
    if passage.given:
        return Tokenized(passage.given.document(tokenizer, passage.source.needs_values))
    if not (records := passage.records):
        return prose.tokenize(passage, tokenizer)
    texts = [prose.without_data(text) if "data:" in text else text for text in records.texts]
    try:
        return Tokenized(*tokenizer.split_texts(texts))
    except InputError:
        for line, text in zip(records.lines, texts, strict=True):
            if prose.long_word_in(text) is not None:
                raise malformed(passage.source.name, line, TOO_LONG) from None
        raise


def structure(passage: Passage, document: Document) -> list[Mark]:
    """Return the marks of where paragraphs begin. Each record begins one."""
    if passage.given:
        return list(document.marks)
    return [Mark(0, "paragraph"), *prose.structure(passage, document)]


def line_numbers(passage: Passage, tokenized: Tokenized) -> Positions:
    """Return for each word the line on which its record or its row begins."""
    starts, text_starts = tokenized.document.starts, tokenized.text_starts
    if passage.given and starts is not None:  # The words of one token have the same start.
        return passage.given.lines[np.unique(starts, return_inverse=True)[1]]
    if passage.records is None or starts is None or text_starts is None:
        return np.empty(0, np.int64)
    return np.array(passage.records.lines)[text_starts.searchsorted(starts, "right") - 1]
