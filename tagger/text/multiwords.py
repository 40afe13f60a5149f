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
    kept, a token stays whole where they describe another number of words.
    """
    cuts = dict(sorted({**tokenizer.multiwords(document), **parts}.items()))
    if keep:
        cuts = {at: words for at, words in cuts.items() if _fits(document, at, len(words))}
    return cut_into_words(document, cuts)


def cut_into_words(document: Document, cuts: Mapping[int, Sequence[str]]) -> Document:
    """Put several words at each position in `cuts`, which ascend, and share out the values."""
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


def _fits(document: Document, at: int, size: int) -> bool:
    """Whether a token's tags, or without tags its other values, have a part for each word."""
    values = {name: column[at] for name, column in document.coded.items() if column[at] != EMPTY}
    tags = [values[name] for name in ("tag", *TAGSETS) if name in values]
    return all(value.count(JOINER) == size - 1 for value in tags or values.values())


def _shared_out(value: str, size: int) -> list[str]:
    """Return the value of each word of a token. One that cannot be shared out is a gap."""
    values = [part.strip() or EMPTY for part in value.split(JOINER)]
    return values if len(values) == size else [EMPTY] * size
