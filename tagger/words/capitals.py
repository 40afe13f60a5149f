# mypy: disable-error-code="index, no-any-return, untyped-decorator, valid-type"
"""Kernel: look up a sentence that is all in capitals as it would usually be written.

A treebank has few such sentences, so a model takes their words for names and acronyms.
"""

from collections.abc import Callable, Mapping
from typing import Any

import cython
from cython.cimports.tagger.columns import Column
from cython.cimports.tagger.lattice.trellis import address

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
    forms: Column,
    offsets: Any,
    knows: Callable[[str], bool],
    dotless_i: bool,
) -> Column:
    """Return the words, with each sentence that is all in capitals in its usual case.

    `offsets` are a Document's. A sentence with no word that is known in small letters may be
    all acronyms, and stays.
    """
    result: Column = forms
    bounds: cython.p_longlong = cython.cast(cython.p_longlong, address(offsets))
    sentence: Index
    at: Index
    for sentence in range(len(offsets) - 1):
        first: Index = bounds[sentence]
        stop: Index = bounds[sentence + 1]
        if _has_only_capitals(forms, first, stop):
            usual = [
                _usual(forms.string(at), at == first, knows, dotless_i) for at in range(first, stop)
            ]
            if any(map(knows, [word for word in usual if len(word) > 1 and word.islower()])):
                result = forms.copy() if result is forms else result
                for at in range(first, stop):
                    result.items[at] = forms.table.code(usual[at - first])
    return result


@cython.cfunc
def _has_only_capitals(forms: Column, first: Index, stop: Index) -> cython.bint:
    has_capital: cython.bint = False
    character: cython.Py_UCS4
    at: Index
    for at in range(first, stop):
        for character in forms.string(at):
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
