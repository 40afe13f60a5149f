"""The reader of text with a sentence on each line, which may already be cut into tokens."""

from collections.abc import Iterator

import numpy as np

from tagger.formats._scan import split_tokens
from tagger.formats.inputs.passages import Passage, Source, Tokenized
from tagger.formats.inputs.prose import (
    line_ends,
    line_numbers,
    locating_long_words,
    structure,
    text_chunks,
)
from tagger.formats.streams import whole_lines
from tagger.text import Tokenizer
from tagger.text.multiwords import with_multiwords

__all__ = ["line_numbers", "passages", "structure", "tokenize"]


def passages(source: Source, tokenizer: Tokenizer) -> Iterator[Passage]:
    # Embedded pictures (`data:` addresses) are blanked in text, but every given token is kept.
    chunks = source.chunks() if source.format == "tokens" else text_chunks(source)
    return (Passage(source, piece) for piece in whole_lines(chunks, source.name))


def tokenize(passage: Passage, tokenizer: Tokenizer) -> Tokenized:
    """Each line that has words is one sentence."""
    text = passage.piece.text
    with locating_long_words([passage.piece]):
        if passage.source.format == "tokens":
            document = with_multiwords(split_tokens(text), tokenizer)
        else:
            document = tokenizer.split_lines(text)
    assert document.starts is not None
    ends = line_ends(text if text[-1:] in "\n" else text + "\n")
    first_words = np.append(0, document.starts.searchsorted(ends))
    offsets = first_words[np.diff(first_words, prepend=-1) > 0]  # A blank line is no sentence.
    return Tokenized(document.replace(offsets=offsets), offsets.searchsorted(first_words))
