"""The spelling that a word's lemma is made from, and the words that are their own lemmas.

`normalize` gives the spelling by which models know a word. `respell` gives a plainer one: it also
decodes entities, undoes ligatures and joins a word that is broken across lines.
"""

import re
from collections.abc import Callable

from tagger.words.spelling import normalize, respell

LONGEST_WORD = 100  # characters

_JOINERS = re.compile("([\u200c\u200d])")
_ADDRESS = re.compile(
    r"""  :// | ^www\. | ^mailto: | \w@\w | \w\.[a-z]{2,}/ | \w\.(?:com|org|net)$
        | ^[@\#]\w  # a handle or a hashtag
        | \w\w\.[a-z]{2,}\.[a-z]{2}  # a host, or a name such as System.IO.File
    """,
    re.IGNORECASE | re.VERBOSE,
)


def normal_spelling(word: str) -> str:
    """Return what `normalize` gives, with two exceptions.

    A word with no letters stays as it is, since its lemma is often itself. Zero-width joiners stay,
    since they are part of the spelling in some scripts.
    """
    if word.isalpha():
        return normalize(word)
    if not has_letters(word):
        return word
    pieces = _JOINERS.split(word)
    pieces[::2] = map(normalize, pieces[::2])
    return "".join(pieces)


def best_spelling(word: str, knows: Callable[[str], bool]) -> str:
    """Return the normal spelling if it is known, and otherwise a plainer one if that is better."""
    normal, plainer = normal_spelling(word), respell(word, knows)
    if plainer == normal or knows(normal):
        return normal
    # Each character matters in a name such as `x_1`, so an unknown spelling must be all letters.
    is_word = plainer != normalize(word) and plainer.replace("-", "").replace("'", "").isalpha()
    return plainer if is_word or knows(plainer) else normal


def has_letters(word: str) -> bool:
    return any(map(str.isalpha, word))


def is_address(word: str) -> bool:
    """Return whether a word is an address, a dotted name, a handle, a hashtag or too long."""
    return len(word) > LONGEST_WORD or (not word.isalnum() and _ADDRESS.search(word) is not None)
