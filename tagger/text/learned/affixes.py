"""Multiword tokens as a core between two affixes, and the words that such a token stands for.

The *stem* is the token's main word, and the *core* is the stretch of the token that the stem keeps.

token        prefix       core      suffix        words
cómpramelo                cómpra    melo          compra me lo   the core loses its accent
duquel       du           quel                    de lequel      the prefix adds "le" to it
au           au                                   à le           a core may be empty
"""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, Self

from tagger.storage.part import require
from tagger.words.capitals import lower_case
from tagger.words.spelling import normalize


class Affix(NamedTuple):
    """One end of a multiword token, in small letters."""

    written: str = ""
    words: tuple[str, ...] = ()
    """The words that it stands for, apart from the stem."""
    added: str = ""
    """The letters that the stem has at this end, beyond the core."""
    accent: str = ""
    """A combining mark that the core has only because of this suffix."""
    support: int = 0
    """How many cores it was seen with, as a level (counts.py). With 0 it fits no new core."""

    def saved(self) -> list[Any]:
        return [self.written, list(self.words), self.added, self.accent, self.support]

    @classmethod
    def load(cls, record: Sequence[Any]) -> Self:
        written, words, added, accent, support = record
        require(type(words) is list and all(words) and support in range(256), "an affix is damaged")
        "".join([written, *words, added, accent]).encode()  # This fails unless all are strings.
        return cls(written, tuple(words), added, accent, int(support))


class AffixedToken(NamedTuple):
    """A multiword token, cut in three."""

    prefix: Affix
    core: str
    suffix: Affix


class Expansion(NamedTuple):
    """The words of one multiword token."""

    forms: tuple[str, ...]
    spans: tuple[tuple[int, int], ...]
    """Where each is in the token. Unless the words spell it, each has the whole token's span."""


def find_affixes(
    multiwords: Iterable[tuple[str, tuple[str, ...]]],
) -> dict[tuple[str, tuple[str, ...]], AffixedToken]:
    """Find the affixes of each (form, words)."""
    plain = {
        (form, words): (_plain(form), tuple(map(_plain, words)))
        for form, words in dict.fromkeys(multiwords)
    }
    # Clitics turn up in many different tokens, so a token's stem is its word that turns up least.
    uses = Counter(word for _, words in set(plain.values()) for word in words)
    return {
        multiword: _affixed(form, words, min(words, key=lambda word: (uses[word], -len(word))))
        for multiword, (form, words) in plain.items()
    }


def _affixed(form: str, words: tuple[str, ...], stem: str) -> AffixedToken:
    """Cut a form in three. The core is the longest stretch that the form shares with the stem."""
    place = words.index(stem)
    before, after = words[:place], words[place + 1 :]
    if "".join(words) == form:
        return AffixedToken(Affix("".join(before), before), stem, Affix("".join(after), after))
    accents = ["", *filter(unicodedata.combining, unicodedata.normalize("NFD", form))]
    matches = {
        accent: SequenceMatcher(
            None, without_accent(form, accent), stem, False
        ).find_longest_match()
        for accent in accents
        if len(without_accent(form, accent)) == len(form)
    }
    accent = max(matches, key=lambda accent: matches[accent].size)
    start, stem_start, size = matches[accent]
    return AffixedToken(
        Affix(form[:start], before, stem[:stem_start]),
        form[start : start + size],
        Affix(form[start + size :], after, stem[stem_start + size :], accent),
    )


@lru_cache(maxsize=1 << 14)
def expand(token: str, start: int, end: int, prefix: Affix, suffix: Affix) -> Expansion:
    """The words of a token whose core is `token[start:end]`. They take their case from it."""
    core = without_accent(token[start:end], suffix.accent)
    is_upper = token.isupper() and len(token) > 1
    is_title = token[0].isupper() and not is_upper
    if is_title and not start and (prefix.words or prefix.added):
        core = core[:1].lower() + core[1:]
    stem = prefix.added + core + suffix.added
    forms = [*prefix.words, stem, *suffix.words] if stem else [*prefix.words, *suffix.words]
    if ends := _spelling_ends(token, forms):
        spans = tuple(pairwise((0, *ends)))
        return Expansion(tuple(token[start:end] for start, end in spans), spans)
    if is_upper:
        forms = [form.upper() for form in forms]
    elif is_title:
        forms[0] = forms[0][0].upper() + forms[0][1:]
    return Expansion(tuple(forms), ((0, len(token)),) * len(forms))


def _spelling_ends(token: str, forms: list[str]) -> tuple[int, ...]:
    """Return where each word ends in the token, if they spell it."""
    plain = list(map(_plain, forms))
    if "".join(plain) != _plain(token):
        return ()
    # This maps lengths in plain letters to ends. A later end wins, so a letter keeps its accent.
    ends = {len(_plain(token[:end])): end for end in range(1, len(token) + 1)}
    found = tuple(ends.get(length, 0) for length in accumulate(map(len, plain)))
    return found if all(found) else ()


def _plain(word: str) -> str:
    return lower_case(normalize(word))


def without_accent(text: str, accent: str) -> str:
    """Return the text without any of one combining mark."""
    if not accent:
        return text
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).replace(accent, ""))
