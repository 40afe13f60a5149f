# mypy: disable-error-code="no-any-return, untyped-decorator, valid-type"
"""Kernel: lower-casing that is also right for Turkish, and truecasing.

Truecasing restores the usual case of a sentence that is written all in capitals. A treebank has few
such sentences, so without it a model takes their words for names and acronyms.
"""

from collections.abc import Callable, Mapping

import cython
from cython.cimports.tagger.columns import Column

Index = cython.typedef(cython.Py_ssize_t)

MOST_CAPITALS = 0.2
"""If a larger share of a corpus's words are all in capitals, that is its normal spelling."""
DOTLESS_SHARE = 0.01
"""If a larger share of a corpus's words have the letter ı, its language pairs ı with I."""


def is_mostly_small(counts: Mapping[str, int]) -> bool:
    """Whether a corpus with these word counts normally writes its words in lower case."""
    upper = sum([count for word, count in counts.items() if word.isupper()])
    lower = sum([count for word, count in counts.items() if word.islower()])
    return upper < MOST_CAPITALS * (upper + lower)


def has_dotless_i(counts: Mapping[str, int]) -> bool:
    """Whether the lower case of I is ı in a corpus with these word counts, as it is in Turkish."""
    dotless = sum([count for word, count in counts.items() if "ı" in word])
    return dotless > DOTLESS_SHARE * sum(counts.values())


def lower_case(text: str, dotless_i: bool = False) -> str:
    """Return a text in lower case, with the same length. With `dotless_i`, I becomes ı.

    Python's `lower` alone would turn İ into two characters, an i and a second dot.
    """
    text = text.replace("İ", "i")
    return (text.replace("I", "ı") if dotless_i else text).lower()


def recased(
    forms: Column,
    offsets: cython.const[cython.longlong][::1],
    knows: Callable[[str], bool],
    dotless_i: bool,
) -> Column:
    """Return the words, with each sentence that is all in capitals truecased.

    If the model `knows` none of a sentence's words in lower case, they may all be acronyms, and the
    sentence stays as it is.
    """
    result: Column = forms
    sentence: Index
    at: Index
    for sentence in range(offsets.shape[0] - 1):
        first: Index = offsets[sentence]
        stop: Index = offsets[sentence + 1]
        if _has_only_capitals(forms, first, stop):
            usual = [
                _truecased(forms.string(at), at == first, knows, dotless_i)
                for at in range(first, stop)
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
def _truecased(word: str, is_first: bool, knows: Callable[[str], bool], dotless_i: bool) -> str:
    """Return the first known spelling of a word: in lower case, with a capital, or as it is.

    An unknown word is more often a common word than a name, so it is put in lower case.
    """
    lower = lower_case(word.replace("I\u0307", "İ"), dotless_i)
    title = word[:1] + lower_case(word[1:].replace("I\u0307", "İ"), dotless_i)
    for spelling in (lower, title, word):
        if knows(spelling):
            return spelling
    return title if is_first else lower if word.isalpha() else word
