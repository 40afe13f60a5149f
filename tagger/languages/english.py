"""Noticing that text for the English model is in another language.

Terse and technical English has few of English's common words and many that no model knows, so
their absence proves nothing. The evidence is what only other languages have: their own common
words, accents, or another script.
"""

import functools
import re
import tomllib
import unicodedata
from pathlib import Path

from tagger.languages.scripts import SAMPLE, new_script

NOT_ENGLISH = (
    "This text does not look like English, and the bundled model knows only English. "
    "Name its language with --language CODE; `tagger languages` lists the codes."
)

# Chosen on the dev splits of treebanks in English and in ten other languages.
_LEAST_SIGNS = 2  # different words, so that one borrowing is not enough
_LEAST_SHARE = 0.15  # of the words
_MANY_SIGNS = 8  # different words: enough, whatever their share
_LEAST_ODDS = 4  # signs for each common English word

_MARKS = '()“”«»„"¿¡.,;:!?'
_ACCENTED = re.compile(r"[\u00df-\u024f\u1ea0-\u1eff]")


def is_plainly_not_english(text: str) -> bool:
    """Judge by the start of the text. When in doubt, it is English."""
    sample = unicodedata.normalize("NFKC", text[:SAMPLE])
    words = [piece.strip(_MARKS) for piece in sample.split()]
    return new_script(sample, ["LATIN"]) is not None or _has_foreign_words(words)


def _has_foreign_words(words: list[str]) -> bool:
    english, foreign, borrowed = _word_lists()
    # English is full of foreign names, so a capital counts only where a sentence opens with it.
    if len(words) > 1 and words[1].islower() and words[0].lower() in foreign:
        words = [words[0].lower(), *words[1:]]
    signs = [
        word
        for word in words
        if word in foreign or (word.islower() and _ACCENTED.search(word) and word not in borrowed)
    ]
    return (
        len(set(signs)) >= _LEAST_SIGNS
        and not borrowed.issuperset(signs)
        and (len(signs) >= _LEAST_SHARE * len(words) or len(set(signs)) >= _MANY_SIGNS)
        and len(signs) >= _LEAST_ODDS * sum(word.lower() in english for word in words)
    )


@functools.cache
def _word_lists() -> tuple[set[str], set[str], set[str]]:
    """The common words of English, those of the other languages, and those that English borrows."""
    lists = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    english, borrowed = (set(lists.pop(name).split()) for name in ("en", "borrowed"))
    return english, set(" ".join(lists.values()).split()), borrowed
