"""The spellings under which a word is looked up, in every language. Users never see them.

A model first tries a word's normalized spelling, in which curly quotes, dashes and invisible
characters are made plain. If it does not know that, it tries the plainer one that `respell` gives.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from tagger.words.characters import HEBREW_MARKS, MARK_CLASSES, character_class

_PENN_BRACKETS = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
}
# The normalized spelling of all the characters in each of these classes (see characters.py).
_PLAIN = {'"': '"', "'": "'", "-": "-", "–": "-", "—": "--", "…": "..."}
_APOSTROPHE = "ʼ"  # Unicode counts this apostrophe as a letter, so `isalpha` lets it through.

SOFT_HYPHENS = "\xad¬"  # OCR often reads an old book's hyphen as ¬.
HYPHENS = "-‐⸗" + SOFT_HYPHENS
ENTITY = r"&(?:amp;){0,2}(?:[A-Za-z][A-Za-z\d]{1,30}|#\d{1,7}|#[xX][\dA-Fa-f]{1,6});"

# NFKC would take these apart: the Thai and Lao vowel am, and signs that are not read as letters.
_KEPT = "\u0e33\u0eb3™℠"
_LOOK_ALIKES = str.maketrans({"⁄": "/", **HEBREW_MARKS})


def normalize(word: str) -> str:
    """Return a word's normalized spelling. Saved models depend on it, so it must never change."""
    if word.isascii():
        if "\\" not in word:
            return _PENN_BRACKETS.get(word, word)
    elif word.isalpha() and _APOSTROPHE not in word:
        return unicodedata.normalize("NFC", word)
    plain = "".join(map(_plain, word)).replace("\\/", "/").replace("\\*", "*")
    return unicodedata.normalize("NFC", plain or word)


def respell(word: str, knows: Callable[[str], bool] | None = None) -> str:
    """Return a plainer spelling than `normalize` does. For most words, the two are the same.

    It decodes entities, joins a word that is broken across lines, and undoes ligatures and the
    like. A hyphen at a line's end is dropped, unless the model only `knows` the word with it.
    """
    plainest = _plainest(word)
    if knows and "\n" in word and not knows(plainest):
        compound = _plainest(re.sub(r"(?<=[-‐])\s+", "", word))
        if knows(compound) or knows(compound.lower()):
            return compound
    return plainest


def _plainest(word: str) -> str:
    if word.isalnum() and unicodedata.is_normalized("NFKC", word) and _APOSTROPHE not in word:
        return word
    plain = re.sub(ENTITY, lambda match: unescape(match[0]), word) if "&" in word else word
    if len(plain.split()) > 1:
        plain = _unwrapped(plain)
    if not plain.isascii():
        plain = "".join(map(_compatible, normalize(plain)))
    plain = normalize(plain)
    if plain[:1] in "*_" and plain[-1:] == plain[:1]:  # This is Markdown's emphasis: *very*.
        plain = plain.strip("*_")
    if len(plain) > 4 and plain.endswith(("in'", "IN'")):  # "goin'" is looked up as "going".
        plain = plain[:-1] + ("g" if plain[-2] == "n" else "G")
    return plain.strip() or normalize(word)


@lru_cache(maxsize=1024)
def unescape(entity: str) -> str:
    """Decode an HTML entity, even one that was escaped twice. An unknown one stays as it is."""
    import html  # Its table is slow to load, and most texts have no entity.

    inner = "&" + entity[1:].rstrip(";").rpartition(";")[2] + ";"
    character = html.unescape(inner)
    # `html` also reads the start of an unknown name, as browsers do: &notes; gives ¬es;
    return character if 0 < len(character) <= 2 and ";" not in character[1:] else entity


def _unwrapped(word: str) -> str:
    """Return a word that is broken across lines as it would be written on one."""

    def joint(match: re.Match[str]) -> str:
        before, after = word[match.start() - 1], word[match.end()]
        if match["hyphen"]:
            return "-" if before.islower() and after.isupper() else ""
        return "" if character_class(before) == "字" else " "

    return re.sub(rf"(?<=\S)(?P<hyphen>[{HYPHENS}])?\s++(?=\S)", joint, word)


@lru_cache(maxsize=4096)
def _compatible(character: str) -> str:
    """Return a character's plain equivalent by Unicode's NFKC, such as fi for the ligature."""
    if character in _KEPT:
        return character
    return unicodedata.normalize("NFKC", character).translate(_LOOK_ALIKES)


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    """Return a character's normalized spelling. An invisible one is dropped, unless in a flag."""
    category = unicodedata.category(character)
    if category == "Cf" and not "\U000e0020" <= character <= "\U000e007f":
        return ""
    return " " if category == "Zs" else _PLAIN.get(MARK_CLASSES.get(character, ""), character)
