# mypy: disable-error-code="untyped-decorator, valid-type"
"""Kernel: look up a sentence that is all in capitals as it would usually be written.

A treebank has few such sentences, so a model takes their words for names and acronyms.
"""

from collections.abc import Callable, Mapping
from typing import Any

import cython

Index = cython.typedef(cython.Py_ssize_t)

MOST_CAPITALS = 0.2  # of a corpus's words with case: with more, capitals are its usual spelling
DOTLESS_SHARE = 0.01  # of a corpus's words


def is_mostly_small(counts: Mapping[str, int]) -> bool:
    """Whether a corpus writes its words in small letters."""
    upper = sum([count for word, count in counts.items() if word.isupper()])
    lower = sum([count for word, count in counts.items() if word.islower()])
    return upper < MOST_CAPITALS * (upper + lower)


def has_dotless_i(counts: Mapping[str, int]) -> bool:
    """Whether the small letter of I is ı, as in Turkish."""
    dotless = sum([count for word, count in counts.items() if "ı" in word])
    return dotless > DOTLESS_SHARE * sum(counts.values())


def small(text: str, dotless_i: bool) -> str:
    """In small letters. `lower` alone would give İ a second dot."""
    text = text.replace("I\u0307", "i").replace("İ", "i")
    return (text.replace("I", "ı") if dotless_i else text).lower()


def recased(
    words: list[Any], offsets: list[int], knows: Callable[[str], bool], dotless_i: bool
) -> list[str]:
    """Return the words, or a copy if any is respelt.

    A sentence with no word that is known in small letters may be all acronyms, and stays.
    """
    result: list[Any] = words
    sentence: Index
    for sentence in range(len(offsets) - 1):
        first: Index = offsets[sentence]
        stop: Index = offsets[sentence + 1]
        if _has_only_capitals(words, first, stop):
            usual = [
                _usual(str(words[at]), at == first, knows, dotless_i) for at in range(first, stop)
            ]
            if any(map(knows, [word for word in usual if len(word) > 1 and word.islower()])):
                result = words.copy() if result is words else result
                result[first:stop] = usual
    return result


@cython.cfunc
def _has_only_capitals(words: list[Any], first: Index, stop: Index) -> cython.bint:
    has_capital: cython.bint = False
    character: cython.Py_UCS4
    at: Index
    for at in range(first, stop):
        word: str = str(words[at])  # it may be NumPy's
        for character in word:
            if character.islower():
                return False
            has_capital |= character.isupper()
    return has_capital


@cython.cfunc
def _usual(word: str, opens: bool, knows: Callable[[str], bool], dotless_i: bool) -> str:
    """The first spelling that is known. A new word is more often common than a name."""
    lower, title = small(word, dotless_i), word[:1] + small(word[1:], dotless_i)
    for spelling in (lower, title, word):
        if knows(spelling):
            return spelling
    return title if opens else lower if word.isalpha() else word
