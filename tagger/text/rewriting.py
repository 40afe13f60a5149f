"""Undo what stands between a text and its words: entities, and hyphens at the ends of lines.

The rules cut the rewritten text, so that none of them need know of these, and the spans are then
moved back to the text as it was given.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from tagger.document import Positions
from tagger.text.characters import WRITTEN_SPACE
from tagger.text.known import KnownWords
from tagger.text.spelling import ENTITY, HYPHENS, LINE_BREAK, SOFT_HYPHENS, respell, unescape
from tagger.text.tokens import marks_before_space

LONGEST_PART = 30  # letters on one side of a hyphen
_SUSPENDING = ("and", "or", "nor", "to", "und", "oder", "en", "of")  # pre- and post-war


class Edit(NamedTuple):
    """A stretch of the given text, and the one character or none that the rules see for it."""

    start: int
    end: int
    replacement: str


class Rewriting(NamedTuple):
    """A text with its edits made."""

    text: str
    positions: Positions
    """(edits,): where each replacement ends in the rewritten text."""
    shifts: Positions
    """(edits + 1,): how many characters were lost to the edits before each."""
    is_deletion: Positions

    def restored(self, spans: Positions) -> Positions:
        """The same spans in the given text. What was deleted at a token's edge stays outside it."""
        starts = np.searchsorted(self.positions, spans[:, 0], side="right")
        ends = np.searchsorted(self.positions + self.is_deletion, spans[:, 1], side="right")
        return spans + self.shifts[np.column_stack([starts, ends])]


def rewrite(text: str, known: KnownWords, joins_lines: bool) -> Rewriting | None:
    """The text as the rules should see it, or None if that is as it stands."""
    edits = list(_entities(text)) if "&" in text else []
    for hyphen in HYPHENS if joins_lines else ():
        if hyphen in text:
            edits += _broken_words(text, hyphen, known)
    if not edits:
        return None
    edits.sort()
    parts: list[str] = []
    position = 0
    for start, end, replacement in edits:
        parts += text[position:start], replacement
        position = end
    table = np.array([(start, end, len(replacement)) for start, end, replacement in edits])
    starts, ends, sizes = table.T
    lost = np.cumsum(ends - starts - sizes)
    return Rewriting("".join(parts) + text[position:], ends - lost, np.append(0, lost), 1 - sizes)


def _entities(text: str) -> Iterator[Edit]:
    for match in re.finditer(ENTITY, text):
        start, end = match.span()
        character = unescape(match[0])
        if len(character) != 1:
            continue
        in_word = text[start - 1 : start].isalpha() and text[end : end + 1].isalpha()
        if character.isspace() or not (
            character.isprintable() or (in_word and character == "\xad")
        ):
            character = WRITTEN_SPACE
        yield Edit(start, end, character)


@cache
def _continuation() -> re.Pattern[str]:
    return re.compile(rf"(?:({LINE_BREAK})| )(?=([^\W\d_]{{1,{LONGEST_PART}}})(-?))")


def _broken_words(text: str, hyphen: str, known: KnownWords) -> Iterator[Edit]:
    """Words that go on in the next line, or after the space that has replaced the line break."""
    for start in marks_before_space(text, hyphen):
        match = _continuation().match(text, start + 1)
        if not match:
            continue
        end = match.end()
        line_break, right, next_hyphen = match.groups()
        first = start
        while first > max(0, start - LONGEST_PART) and text[first - 1].isalpha():
            first -= 1
        left, right = respell(text[first:start]), respell(right)
        if hyphen in SOFT_HYPHENS and line_break:
            yield Edit(start, end, "")
        elif not line_break:
            is_whole = known.is_word(left + right) and right.islower()
            if is_whole and not (known.is_word(left) and known.is_word(right)):
                yield Edit(start, end, "")
        elif known.is_word(left + right) and right.islower():
            yield Edit(start, end, "")
        elif right not in _SUSPENDING:
            in_chain = next_hyphen or text[first - 1 : first] == "-"  # state-of-the-art
            keeps_hyphen = (in_chain and not known.is_unknown(left)) or known.is_compound(
                left, right
            )
            yield Edit(start + 1 if keeps_hyphen else start, end, "")
