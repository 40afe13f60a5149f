"""Noticing that text for the English model is in another language.

Terse and technical English has few of English's common words and many that no model knows, so
their absence proves nothing. The evidence is what only other languages have: their own common
words, accents, or another script.
"""

import functools
import re
import tomllib
from pathlib import Path

NOT_ENGLISH = (
    "This text does not look like English, and the bundled model knows only English. "
    "Name its language with --language CODE; `tagger languages` lists the codes."
)
SAMPLE = 2000  # characters

# Chosen on the dev splits of treebanks in English and in ten other languages.
_LEAST_SIGNS = 2  # different words, so that one borrowing or one name is not enough
_LEAST_SHARE = 0.15  # of the words
_LEAST_ODDS = 4  # signs for each common English word
_LEAST_OTHER_LETTERS = 4

_WORD = re.compile(r"[^\W\d_]+")
_LATIN = re.compile(r"[A-Za-z\u00c0-\u024f\u1e00-\u1eff\ufb00-\ufb06\uff21-\uff5a]")
_ACCENTED = re.compile(r"[\u00df-\u017e\u0180-\u024f\u1ea0-\u1eff]")


def is_plainly_not_english(text: str) -> bool:
    """Judge by the start of the text. When in doubt, it is English."""
    sample = text[:SAMPLE]
    english, foreign = _common_words()
    words = [piece.strip('()“”«»„"¿¡.,;:!?') for piece in sample.split()]
    english_words = sum(word.lower() in english for word in words)

    letters = "".join(_WORD.findall(sample))
    other_letters = len(_LATIN.sub("", letters))
    if other_letters >= _LEAST_OTHER_LETTERS and other_letters > len(letters) * 2 / 3:
        return True

    # Capitalised words are left out: English text is full of foreign names.
    signs = [
        word for word in words if word in foreign or (word.islower() and _ACCENTED.search(word))
    ]
    return (
        len(set(signs)) >= _LEAST_SIGNS
        and len(signs) >= _LEAST_SHARE * len(words)
        and len(signs) >= _LEAST_ODDS * english_words
    )


@functools.cache
def _common_words() -> tuple[frozenset[str], frozenset[str]]:
    """Those of English, and those of all the other languages."""
    lists = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return frozenset(lists.pop("en").split()), frozenset(" ".join(lists.values()).split())
