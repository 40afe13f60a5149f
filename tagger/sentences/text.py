"""Rebuilding the running text of a corpus from its words."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from operator import add
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagger.document import Document, Positions

PENN_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_PENN_SPELLINGS = PENN_BRACKETS | {"``": '"', "''": '"', "`": "'"}
_NO_SPACE_AFTER = re.compile(r"``?|[(\[{$£€#¿¡“‘]|-L[RSC]B-")
_NO_SPACE_BEFORE = re.compile(
    r"[.,;:!?%)\]}”’]+|''?|-R[RSC]B-|(?i:n['’]t|['’](s|m|d|ll|re|ve))|-[a-z][a-z-]+"
)
_ELISION = re.compile(r"[^\W\d]+['’] [aeiouyhàâéèêîô]", re.IGNORECASE)  # as in French l'eau


class Multiword(NamedTuple):
    """A token of several words, such as French `du`."""

    first: int
    stop: int
    """The position of the word after its last."""
    form: str


def paragraph_starts(document: Document) -> set[int]:
    """Return the positions of the words that come after a blank line."""
    return {mark.word for mark in document.marks if mark.kind in ("document", "paragraph")}


def with_text(
    document: Document,
    multiwords: Sequence[Multiword] = (),
    spaces: Sequence[bool] | None = None,
    recorded: Sequence[str | None] = (),
) -> Document:
    """Return the document with a text, with each word's span in it, and with its multiword tokens.

    `spaces` says whether a space follows each word. Without it, words are spaced as in English.
    `recorded` has the corpus's own text of each sentence, which is used if the words spell it.
    """
    # This is what each word adds to the text. In French `du`, `de` adds "du" and `le` nothing.
    written = list(document.words)
    fused = [one for one in multiwords if "".join(written[one.first : one.stop]) != one.form]
    for first, stop, form in fused:
        written[first:stop] = [form] + [""] * (stop - first - 1)
    bounds = list(pairwise(document.offsets.tolist()))
    if spaces is None:
        spaces = [space for first, stop in bounds for space in _usual_spaces(written[first:stop])]
        written = [_PENN_SPELLINGS.get(word, word).replace("\\/", "/") for word in written]
    # This is what follows each word. After the last, it lets the next Document's text follow.
    between = [" " if space else "" for space in spaces]
    for first, stop, _ in multiwords:
        between[first : stop - 1] = [""] * (stop - first - 1)
    for first in paragraph_starts(document).intersection(document.offsets[1:-1].tolist()) - {0}:
        between[first - 1] = "\n\n"

    pieces = list(map(add, written, between))
    for (first, stop), given in zip(bounds, recorded, strict=bool(recorded)):
        if given and "".join(given.split()) == "".join("".join(written[first:stop]).split()):
            pieces[first:stop] = [given + between[stop - 1]] + [""] * (stop - first - 1)
    text = "".join(pieces)

    # The text and its words differ only in white space, so their other characters pair off.
    lengths = np.fromiter(map(len, written), np.int64, len(written))
    counts = _visible("".join(written)).searchsorted(np.append(0, lengths.cumsum()))
    positions = np.append(_visible(text), len(text))
    starts, ends = positions[counts[:-1]], positions[counts[1:] - 1] + 1
    for first, stop, _ in fused:
        starts[first:stop], ends[first:stop] = starts[first], ends[first]
    ranges = np.array([token[:2] for token in multiwords], np.int64).reshape(-1, 2)
    return document.replace(text=text, starts=starts, ends=ends, ranges=ranges)


def _usual_spaces(words: list[str]) -> list[bool]:
    """Return whether a writer would put a space after each word of a sentence."""
    words, is_quoting = list(words), False
    for at, word in enumerate(words):
        if word == '"':
            words[at], is_quoting = "''" if is_quoting else "``", not is_quoting
    return [*(_are_spaced(word, after) for word, after in pairwise(words)), True]


def _are_spaced(word: str, after: str) -> bool:
    # The Penn Treebank repeats the full stop of an abbreviation that ends a sentence.
    if after == "." and word.endswith("."):
        return True
    return not (
        _NO_SPACE_AFTER.fullmatch(word)
        or _NO_SPACE_BEFORE.fullmatch(after)
        or _ELISION.fullmatch(f"{word} {after[:1]}")
    )


def _visible(text: str) -> Positions:
    """Return the positions of the characters that are not white space."""
    codes = np.frombuffer(text.encode("utf-32-le"), "<u4")
    return np.flatnonzero(~_is_space().take(codes, mode="clip"))


@cache
def _is_space() -> NDArray[np.bool_]:
    """Return a table by code point. Its last entry stands for all the characters beyond it."""
    return np.array([chr(code).isspace() for code in range(ord("\u3000") + 2)])
