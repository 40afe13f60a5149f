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

# These were chosen on the dev splits of treebanks in English and in ten other languages.
_FEWEST_FOREIGN = 2  # This many different words must be foreign, since one may be a loanword.
_LEAST_SHARE = 0.15  # They must be this share of all the words,
_MANY_FOREIGN = 8  # unless there are this many different ones.
_LEAST_RATIO = 4  # There must be this many foreign words for each common English word.

_MARKS = '()“”«»„"¿¡.,;:!?'
_ACCENTED = re.compile(r"[\u00df-\u024f\u1ea0-\u1eff]")


def is_plainly_not_english(text: str) -> bool:
    """Decide from the start of the text. When in doubt, the answer is no."""
    sample = unicodedata.normalize("NFKC", text[:SAMPLE])
    words = [piece.strip(_MARKS) for piece in sample.split()]
    return new_script(sample, ["LATIN"]) is not None or _has_foreign_words(words)


def _has_foreign_words(words: list[str]) -> bool:
    english, foreign, borrowed = _word_lists()
    # English is full of foreign names, so a capital counts only where a sentence opens with it.
    if len(words) > 1 and words[1].islower() and words[0].lower() in foreign:
        words = [words[0].lower(), *words[1:]]
    found = [
        word
        for word in words
        if word in foreign or (word.islower() and _ACCENTED.search(word) and word not in borrowed)
    ]
    return (
        len(set(found)) >= _FEWEST_FOREIGN
        and not borrowed.issuperset(found)
        and (len(found) >= _LEAST_SHARE * len(words) or len(set(found)) >= _MANY_FOREIGN)
        and len(found) >= _LEAST_RATIO * sum(word.lower() in english for word in words)
    )


@functools.cache
def _word_lists() -> tuple[set[str], set[str], set[str]]:
    """Return the common words of English, those of the other languages, and English's loanwords."""
    lists = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    english, borrowed = (set(lists.pop(name).split()) for name in ("en", "borrowed"))
    return english, set(" ".join(lists.values()).split()), borrowed
