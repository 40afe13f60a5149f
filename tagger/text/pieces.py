"""Cut a stream into pieces that can each be split alone, with the same result as the whole.

No decision looks across a blank line, so a piece may end at any. Where there is none, it ends
with a sentence. The text around that place is first split both whole and in two, to see that the
cut changes nothing.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

import numpy as np

from tagger.document import MAX_TOKEN_LENGTH, Document, Positions
from tagger.text.rules import MAX_SENTENCE_LENGTH

SplitFunction = Callable[[str], Document]

# No character further than this from the start of a sentence affects where it ends.
REACH = MAX_SENTENCE_LENGTH + MAX_TOKEN_LENGTH + 100
WINDOW = 6000  # characters
# A window is trusted only this far from its edges, which is more than any decision looks.
MARGIN = 2000  # characters
MARGIN_WORDS = 100
MARGIN_SENTENCES = 2
MOST_TRIES = 8

UP_TO_BLANK_LINE = r"(?s).*\n[^\S\n]*\n"


def pieces(chunks: Iterable[str], split: SplitFunction) -> Iterator[str]:
    """Yield pieces that join up to the chunks. None is much longer than REACH."""
    held = ""
    for chunk in chunks:
        last_line = max(held.rfind("\n"), 0) if "\n" in chunk else None
        held += chunk
        start = 0
        if last_line is not None and (match := re.match(UP_TO_BLANK_LINE, held[last_line:])):
            start = last_line + match.end()
            yield held[:start]
        while len(held) - start >= 2 * REACH:
            end = _probed_end(held, start, split) or _scanned_end(held, start, split)
            yield held[start:end]
            start = end
        held = held[start:]
    if held:
        yield held


def _probed_end(text: str, start: int, split: SplitFunction) -> int | None:
    """Return the end of a sentence well past `start`, found without reading the text between.

    A sentence that began after `start` cannot have reached the greatest length by then.
    """
    probe = start + MAX_SENTENCE_LENGTH - WINDOW
    window = split(text[probe : probe + WINDOW])
    assert window.ends is not None
    limits = window.offsets[MARGIN_SENTENCES:-MARGIN_SENTENCES]
    ends = window.ends[
        limits[(limits >= MARGIN_WORDS) & (limits <= len(window.words) - MARGIN_WORDS)] - 1
    ]
    end = _harmless_end(window, ends[(ends >= MARGIN) & (ends <= WINDOW - MARGIN)], split)
    return end and probe + end


def _scanned_end(text: str, start: int, split: SplitFunction) -> int:
    """Return the end of one of the last sentences that later text cannot change."""
    window = split(text[start : start + 2 * REACH])
    assert window.starts is not None and window.ends is not None
    settled = np.searchsorted(window.starts[window.offsets[:-1]], REACH)
    if not settled:
        return start + REACH
    ends = window.ends[window.offsets[settled:0:-1] - 1]
    return start + (_harmless_end(window, ends, split) or int(ends[0]))


def _harmless_end(window: Document, ends: Positions, split: SplitFunction) -> int | None:
    """Return the first of these at which a cut changes no word and no sentence."""
    assert window.text is not None
    whole = _outline(window)
    for end in ends[:MOST_TRIES].tolist():
        if _outline(split(window.text[:end])) + _outline(split(window.text[end:])) == whole:
            return int(end)
    return None


def _outline(document: Document) -> list[tuple[list[str], list[bool]]]:
    """Return each sentence's words, and which of them are only markup."""
    is_aside = np.zeros(len(document.words), bool)
    is_aside[list(document.asides)] = True
    asides = is_aside.tolist()
    bounds = pairwise(document.offsets.tolist())
    return [(document.words[first:limit], asides[first:limit]) for first, limit in bounds]
