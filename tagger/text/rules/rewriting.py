"""Decode HTML entities, and rejoin the words that a hyphen breaks at the end of a line.

The rules cut the rewritten text, so that none of them need know of these, and the spans are then
moved back to the text as it was given.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from tagger.document import Positions
from tagger.text.rules.known import KnownWords
from tagger.text.rules.tokens import marks_before_space
from tagger.words.characters import WRITTEN_SPACE
from tagger.words.spelling import ENTITY, HYPHENS, SOFT_HYPHENS, respell, unescape

LONGEST_PART = 30  # letters on one side of a hyphen

_LINE_BREAK = r"[ \t]{0,80}+(?:\r\n?|\n)[ \t\f]{0,80}+"
_SUSPENDING = ("and", "or", "nor", "to", "und", "oder", "en", "of")  # pre- and post-war


class Edit(NamedTuple):
    """A stretch of the given text, and the one character or none that the rules see for it."""

    start: int
    end: int
    replacement: str = ""
    is_space: bool = False


class Rewriting(NamedTuple):
    """A text with its edits made."""

    text: str
    positions: Positions
    """(edits,): where each replacement ends in the rewritten text."""
    shifts: Positions
    """(edits + 1,): how many characters the earlier edits have removed in all."""
    is_space: Positions

    def restored(self, spans: Positions) -> Positions:
        """Return the spans in the given text. A token regains what was removed, except a space."""
        starts = np.searchsorted(self.positions, spans[:, 0], side="right")
        ends = np.searchsorted(self.positions + self.is_space, spans[:, 1], side="right")
        return spans + self.shifts[np.column_stack([starts, ends])]


def rewrite(text: str, known: KnownWords, joins_lines: bool) -> Rewriting | None:
    """Return the text as the rules should see it, or None if it needs no change."""
    edits = list(_entities(text)) if "&" in text else []
    for hyphen in HYPHENS if joins_lines else ():
        for position in marks_before_space(text, hyphen):
            edits += _joining_edits(text, position, known)
    if not edits:
        return None
    edits.sort()
    parts: list[str] = []
    position = 0
    for edit in edits:
        parts += text[position : edit.start], edit.replacement
        position = edit.end
    table = [(end, end - start - len(new), is_space) for start, end, new, is_space in edits]
    ends, losses, is_space = np.array(table, np.int64).T
    lost = np.cumsum(losses)
    return Rewriting("".join(parts) + text[position:], ends - lost, np.append(0, lost), is_space)


def _entities(text: str) -> Iterator[Edit]:
    for match in re.finditer(ENTITY, text):
        start, end = match.span()
        character = unescape(match[0])
        if character == "\xad" and text[start - 1 : start].isalpha():
            yield Edit(start, end)
        elif len(character) == 1:
            is_visible = character.isprintable() and not character.isspace()
            yield Edit(start, end, character if is_visible else WRITTEN_SPACE)


@cache
def _continuation() -> re.Pattern[str]:
    return re.compile(rf"(?:({_LINE_BREAK})| )(?=([^\W\d_]{{1,{LONGEST_PART}}})(-?))")


def _joining_edits(text: str, hyphen: int, known: KnownWords) -> list[Edit]:
    """Return the edits that join a word, if it goes on after this hyphen and a space."""
    match = _continuation().match(text, hyphen + 1)
    if not match:
        return []
    line_break, right, next_hyphen = match.groups()
    start = hyphen
    while start > max(0, hyphen - LONGEST_PART) and text[start - 1].isalpha():
        start -= 1
    left, right = respell(text[start:hyphen]), respell(right)
    space = Edit(hyphen + 1, match.end(), is_space=True)
    joined = [Edit(hyphen, hyphen + 1), space]
    is_known = right.islower() and known.is_word(left + right)
    if not line_break:  # Copying the text may have made the line break a space.
        return joined if is_known and not (known.is_word(left) and known.is_word(right)) else []
    if is_known or text[hyphen] in SOFT_HYPHENS:
        return joined
    if right in _SUSPENDING:
        return []
    in_chain = next_hyphen or text[start - 1 : start] == "-"  # state-of-the-art
    is_compound = (in_chain and not known.is_unknown(left)) or known.is_compound(left, right)
    return [space] if is_compound else joined
