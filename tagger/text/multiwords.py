"""Cut given tokens such as `au` into their words, and share out their values, such as `ADP+DET`."""

from collections.abc import Mapping, Sequence

import numpy as np

from tagger.document import EMPTY, JOINER, TAGSETS, Document
from tagger.text.tokenizer import Tokenizer


def with_multiwords(
    document: Document,
    tokenizer: Tokenizer,
    keep: bool = False,
    parts: Mapping[int, Sequence[str]] = {},
) -> Document:
    """Cut each token that the tokenizer finds to be several words.

    `parts` has the words that the file itself gives for some positions. If given values are to be
    kept, a token stays whole where it has one tag and the tokenizer finds several words.
    """
    found = tokenizer.multiwords(document)
    for name in ("tag", *TAGSETS) if keep else ():
        if (tags := document.coded.get(name)) is not None:
            found = {at: words for at, words in found.items() if _fits(tags[at], words)}
    return cut_into_words(document, dict(sorted({**found, **parts}.items())))


def cut_into_words(document: Document, cuts: Mapping[int, Sequence[str]]) -> Document:
    """Put several words at each of some rising positions, and share out the token's values."""
    if not cuts:
        return document
    spliced = document.splice(list(cuts), list(cuts.values()))
    if not document.coded:
        return spliced
    sizes = np.zeros(len(document.forms), np.int64)
    sizes[list(cuts)] = list(map(len, cuts.values()))
    is_cut = (sizes > 0).repeat(sizes.clip(1))
    columns = {
        name: spliced.coded[name].with_values(
            is_cut, [value for at in cuts for value in _shared_out(column[at], len(cuts[at]))]
        )
        for name, column in document.coded.items()
    }
    return spliced.replace(columns=columns)


def _fits(tag: str, words: Sequence[str]) -> bool:
    return tag == EMPTY or tag.count(JOINER) == len(words) - 1


def _shared_out(value: str, size: int) -> list[str]:
    """Return the value of each word of a token. One that cannot be shared out is a gap."""
    values = [part.strip() or EMPTY for part in value.split(JOINER)]
    return values if len(values) == size else [EMPTY] * size
