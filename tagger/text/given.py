"""Turn tokens that the user has already cut into running text, which the tokenizer can read."""

import re
from itertools import compress, count

import numpy as np

from tagger.columns import Memo
from tagger.document import Document, Positions
from tagger.text.conventions import Conventions
from tagger.text.flags import BEGINS_SENTENCE, PROTECTED, Segmentation

_CLOSING = r"[.,;:!?…%)\]}”»。，！？؟।]+|''|n['’]t|['’](s|m|d|ll|re|ve)"
_with_space = Memo(lambda word: word if re.fullmatch(_CLOSING, word) else f" {word}")
_is_address = Memo(lambda word: re.search("[/@#<]", word) is not None)


def as_prose(document: Document) -> tuple[str, Positions]:
    """Return a text with a paragraph for each sentence, and where each word ends in it.

    A space comes before every word but closing punctuation.
    """
    pieces = _with_space.values(document.forms)
    quotes = np.flatnonzero(document.forms.equals('"'))
    for opening, closing in zip(quotes[::2].tolist(), quotes[1::2].tolist(), strict=False):
        pieces[opening + 1], pieces[closing] = pieces[opening + 1].lstrip(), '"'
    for first in set(document.offsets.tolist()) - {len(pieces)}:
        pieces[first] = "\n\n" + pieces[first]
    return "".join(pieces), np.fromiter(map(len, pieces), np.int64, len(pieces)).cumsum()


def before_openers(document: Document, conventions: Conventions) -> list[int]:
    """Return where a word such as `The` follows another, as it does after a heading."""
    # A linking word, such as `of`, leads on to another, so no sentence ends in one.
    words, linking = document.words, conventions.linking
    openers = {word.capitalize() for word in conventions.openers if len(word) > 1}
    return [
        at
        for at in compress(count(1), map(openers.__contains__, words[1:-1]))
        if words[at - 1].isalnum() and words[at - 1].lower() not in linking
        if not words[at + 1][:1].isupper()
    ]


def as_segmentation(document: Document, words: list[str]) -> tuple[str, Segmentation]:
    """Return a document's `words` as a text and its tokens, and protect those not to be split."""
    lengths = np.fromiter(map(len, words), np.int64, len(words))
    ends = (lengths + 1).cumsum() - 1
    flags = np.zeros(len(words) + 1, np.uint8)
    flags[list(compress(count(), _is_address.values(document.forms)))] = PROTECTED
    for first, stop in document.ranges.tolist():  # These are the multiword tokens.
        flags[first:stop] = PROTECTED
    flags[document.offsets] |= BEGINS_SENTENCE
    return " ".join(words), Segmentation(np.column_stack([ends - lengths, ends]), flags[:-1])
