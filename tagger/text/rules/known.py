"""Use the common words of an English treebank to decide cuts that spelling alone leaves open."""

import re

from tagger.lazy import cached_property
from tagger.text.conventions import Conventions

ENOUGH_WORDS = 2000  # With fewer known words, it says nothing that a word is unknown.

_SUFFIXES = frozenset(["able", "ally", "hood", "less", "ship", "ward", "wise"])
_NOT_A_UNIT = r"(st|nd|rd|th|d)s?|ish|ies|[ts]?ers?|[a-f]+|[a-z]{5,}|.{7,}"


class KnownWords:
    """Answers questions from `Conventions.words`. If that is empty, spelling alone decides."""

    def __init__(self, conventions: Conventions) -> None:
        self._conventions = conventions

    @cached_property
    def words(self) -> frozenset[str]:
        """The set is made on first use, because most short texts never need it."""
        fused = [word.replace("|", "") for word in self._conventions.fused]
        return frozenset(self._conventions.words.split() + fused)

    def is_word(self, word: str) -> bool:
        """Whether a word is known in small letters."""
        return word.lower() in self.words

    def is_name(self, word: str) -> bool:
        """Whether it is known only with its capital."""
        return word in self.words and not self.is_word(word)

    def is_common(self, word: str) -> bool:
        """Whether it is known, as a word or as a name."""
        return word in self.words or word.lower() in self.words

    def is_unknown(self, word: str) -> bool:
        """Whether it is unknown although so many words are known that it must be rare."""
        words = self.words
        return len(words) >= ENOUGH_WORDS and words.isdisjoint((word.lower(), word.capitalize()))

    def is_plain(self, word: str) -> bool:
        """Whether it has a capital here but is known only without, so that a sentence begins."""
        return len(word) > 1 and word.istitle() and self.is_word(word) and word not in self.words

    def is_compound(self, left: str, right: str) -> bool:
        """Whether the hyphen between these, at the end of a line, is the word's own."""
        if len(left) == 1 or (right[0].isupper() and not (left + right).isupper()):
            return True
        if f"-{right}" in self._conventions.clitics:
            return True
        if not self.is_unknown(left + right) or right in _SUFFIXES or len(right) <= 2:
            return False
        return len(left) > 2 and not self.is_unknown(left) and not self.is_unknown(right)

    def has_dropped_g(self, word: str, is_quoted: bool) -> bool:
        """Whether the apostrophe after a word in -in stands for a g, and closes no quotation."""
        with_g, without = self.is_word(word + "g"), self.is_common(word)
        return with_g if with_g != without else not is_quoted

    def is_past(self, stem: str) -> bool:
        """Whether 'd after this stem stands for -ed, as in lov'd, and not for had or would."""
        is_subject = stem.lower() in self._conventions.openers or self.is_name(stem)
        return len(stem) > 2 and not is_subject and self.is_word(stem + "ed")

    def is_unit(self, number: str, letters: str, before: str) -> bool:
        """Whether the letters that follow a number are a word of their own: 2tbsp, but 2nd."""
        conventions = self._conventions
        if letters.lower() in conventions.units:
            return True
        if not conventions.units or not letters.rstrip("-123").isalpha():
            return False
        if len(letters) > 1:
            if letters.isupper():  # 2FA, 3DS
                return False
            is_long_word = len(letters) > 3 and letters != "something" and self.is_word(letters)
            return is_long_word or (letters.isalpha() and not re.fullmatch(_NOT_A_UNIT, letters))
        if letters in "VWJΩ":
            return True
        # A whole number and a letter are as often the name of a seat, a flat or a figure.
        is_quantity = "." in number or before.lower() in conventions.linking
        return (letters in "ACFvw" and is_quantity) or (letters == "s" and "." in number)
