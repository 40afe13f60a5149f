"""The spellings under which a word is looked up. Users are never shown them."""

import re
import unicodedata
from functools import lru_cache

from tagger.text.characters import STAND_INS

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
_LINE_END_HYPHEN = r"-\s*[\r\n]\s*"


def normalize(word: str) -> str:
    """The first spelling to try. Saved models were trained under it, so it must never change."""
    if word.isascii():
        if "\\" not in word:
            return _PENN_BRACKETS.get(word, word)
    elif word.isalpha() and "ʼ" not in word:  # the one mark that Unicode calls a letter
        return unicodedata.normalize("NFC", word)
    plain = "".join(map(_plain, word)).replace("\\/", "/").replace("\\*", "*")
    return unicodedata.normalize("NFC", plain or word)


def respell(word: str) -> str:
    """A plainer spelling, for a word whose normal one is not known. Most words have no other."""
    if word.isascii() and word.isalnum():
        return word
    plain = word
    if "&" in plain:
        from html import unescape  # its table takes long to load, and most texts have no entity

        plain = unescape(plain)
    if "\n" in plain or "\r" in plain:
        plain = re.sub(_LINE_END_HYPHEN, "", normalize(plain))
    plain = unicodedata.normalize("NFKC", normalize(plain)).replace("⁄", "/")
    return plain.strip() or normalize(word)


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cf" and not "\U000e0020" <= character <= "\U000e007f":  # these spell a flag
        return ""
    return " " if category == "Zs" else _PLAIN.get(STAND_INS.get(character, ""), character)
