# mypy: disable-error-code="attr-defined, index, no-any-return, operator"
# mypy: disable-error-code="untyped-decorator, valid-type"
"""Kernel: join neighbouring tokens into the longest phrases of a list.

The phrases are a user's entries, such as `New York`, or the words of a Vietnamese or Chinese
treebank that has no running text to learn from.
"""

from collections.abc import Set

import cython
from cython.cimports.tagger.hashing import Key, KeyTable
from cython.cimports.tagger.lattice.trellis import address
from cython.cimports.tagger.text.learned.letters import Spelling, letter_of, spell

from tagger.text import flags as bits
from tagger.text.flags import Segmentation
from tagger.text.learned.letters import keys_of
from tagger.words.spelling import respell

Index = cython.typedef(cython.Py_ssize_t)

BEGINS_BLOCK = cython.declare(cython.int, bits.BEGINS_BLOCK)
MOST_TOKENS = cython.declare(Index, 24)  # A phrase has at most this many tokens.


@cython.final
@cython.cclass
class Phrases:
    """A phrase in small letters matches in any case. Threads can share this."""

    phrases: object
    table: KeyTable  # It has the keys of the phrases, and then those of their beginnings.
    wholes: Index

    def __init__(self, phrases: Set[str]) -> None:
        self.phrases, self.table = phrases, KeyTable(keys_of(list(phrases)))
        self.wholes = self.table.count
        phrase: str
        end: Index
        for phrase in phrases:
            for end in range(1, len(phrase)):
                if phrase[end - 1] != " " and not _is_inside_word(phrase, end):
                    self.table.add(spell(phrase, 0, end).key)

    def join(self, text: str, tokens: Segmentation) -> Segmentation:
        """Join the tokens from the left, in place, and return those that remain."""
        spans: cython.p_longlong = cython.cast(cython.p_longlong, address(tokens.spans))
        flags: cython.p_uchar = cython.cast(cython.p_uchar, address(tokens.flags))
        space: Spelling = spell(" ", 0, 1)
        count: Index = len(tokens.flags)
        kept: Index = 0
        first: Index = 0
        token: Index
        while first < count:
            key: Key = 0
            last: Index = first
            for token in range(first, min(first + MOST_TOKENS, count)):
                start: Index = spans[2 * token]
                end: Index = spans[2 * token + 1]
                if token > first and flags[token] & BEGINS_BLOCK:
                    break
                if token > first and spans[2 * token - 1] < start:
                    key = key * space.scale + space.key
                part: Spelling = spell(text, start, end)
                key = key * part.scale + part.key
                number: Index = self.table.find(key)
                if 0 <= number < self.wholes and self.has(text[spans[2 * first] : end]):
                    flags[first], last = flags[first] | bits.PROTECTED, token
                if number < 0 and not _is_inside_word(text, end):
                    break
            spans[2 * kept], spans[2 * kept + 1] = spans[2 * first], spans[2 * last + 1]
            flags[kept], kept, first = flags[first], kept + 1, last + 1
        return Segmentation(tokens.spans[:kept], tokens.flags[:kept])

    @cython.cfunc
    def has(self, written: str) -> cython.bint:
        """Keys ignore case and the values of digits, so a match is checked by its spelling."""
        phrase = respell(written)
        spellings = phrase, phrase.lower(), phrase[:1].lower() + phrase[1:]
        is_table = "\n" not in written and ("\t" in written or "  " in written)
        return not (is_table or self.phrases.isdisjoint(spellings))


@cython.cfunc
def _is_inside_word(text: str, position: Index) -> cython.bint:
    """Return whether letters stand on both sides of a position. Few tokens end at such a place."""
    if position == len(text) or text[position] < "A" or not text[position].isalpha():
        return False
    return text[position - 1].isalpha() and not letter_of(text[position]).is_ideograph
