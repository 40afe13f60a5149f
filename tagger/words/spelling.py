"""The spellings under which a word is looked up. Users are never shown them."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from tagger.words.characters import HEBREW_MARKS, STAND_INS, stand_in

_PENN_BRACKETS = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
}
# The look-up spelling of the characters that have each of these stand-ins.
_PLAIN = {'"': '"', "'": "'", "-": "-", "–": "-", "—": "--", "…": "..."}
_APOSTROPHE = "ʼ"  # the one such mark that Unicode calls a letter

SOFT_HYPHENS = "\xad¬"  # the second is what character recognition makes of old print's
HYPHENS = "-‐⸗" + SOFT_HYPHENS
ENTITY = r"&(?:amp;){0,2}(?:[A-Za-z][A-Za-z\d]{1,30}|#\d{1,7}|#[xX][\dA-Fa-f]{1,6});"

# NFKC would take these apart: the Thai and Lao vowel am, and signs that are not read as letters.
_KEPT = "\u0e33\u0eb3™℠"
_LOOK_ALIKES = str.maketrans({"⁄": "/", **HEBREW_MARKS})


def normalize(word: str) -> str:
    """The first spelling to try. Saved models were trained under it, so it must never change."""
    if word.isascii():
        if "\\" not in word:
            return _PENN_BRACKETS.get(word, word)
    elif word.isalpha() and _APOSTROPHE not in word:
        return unicodedata.normalize("NFC", word)
    plain = "".join(map(_plain, word)).replace("\\/", "/").replace("\\*", "*")
    return unicodedata.normalize("NFC", plain or word)


def respell(word: str, knows: Callable[[str], bool] | None = None) -> str:
    """A plainer spelling, for a word whose normal one is not known. Most words have no other.

    A hyphen at a line's end is dropped, unless only the word with that hyphen is known.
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
    if plain[:1] in "*_" and plain[-1:] == plain[:1]:  # emphasis, in words that came already cut
        plain = plain.strip("*_")
    if len(plain) > 4 and plain.endswith(("in'", "IN'")):
        plain = plain[:-1] + ("g" if plain[-2] == "n" else "G")
    return plain.strip() or normalize(word)


@lru_cache(maxsize=1024)
def unescape(entity: str) -> str:
    """What an entity stands for, even if it was escaped twice, or itself if it is unknown."""
    import html  # its table takes long to load, and most texts have no entity

    inner = "&" + entity[1:].rstrip(";").rpartition(";")[2] + ";"
    character = html.unescape(inner)
    # `html` also reads the start of an unknown name, as browsers do: &notes; gives ¬es;
    return character if 0 < len(character) <= 2 and ";" not in character[1:] else entity


def _unwrapped(word: str) -> str:
    """The word as it would stand on one line."""

    def joint(match: re.Match[str]) -> str:
        before, after = word[match.start() - 1], word[match.end()]
        if match["hyphen"]:
            return "-" if before.islower() and after.isupper() else ""
        return "" if stand_in(before) == "字" else " "

    return re.sub(rf"(?<=\S)(?P<hyphen>[{HYPHENS}])?\s++(?=\S)", joint, word)


@lru_cache(maxsize=4096)
def _compatible(character: str) -> str:
    if character in _KEPT:
        return character
    return unicodedata.normalize("NFKC", character).translate(_LOOK_ALIKES)


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cf" and not "\U000e0020" <= character <= "\U000e007f":  # these spell a flag
        return ""
    return " " if category == "Zs" else _PLAIN.get(STAND_INS.get(character, ""), character)
