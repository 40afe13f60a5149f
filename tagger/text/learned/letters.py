# mypy: disable-error-code="attr-defined, no-any-return, untyped-decorator, valid-type"
"""Kernel: keys (hashes) for stretches of text, which ignore how the text was typed.

Case, Unicode's normal forms, ligatures, curly quotes, invisible characters and the values of
digits make no difference to a key. A key is a polynomial in the letters, so that of a longer
stretch follows from those of its parts, with no string made:

    key(left + right) = key(left) * scale(right) + key(right)

An accent has a scale of 1: it adds itself to the letter before it. Saved models hold these keys.
"""

import unicodedata
from collections.abc import Iterable
from zlib import crc32

import cython
import numpy as np
from cython.cimports.tagger.hashing import Key, lasting_key
from cython.cimports.tagger.text.learned.letters import Letter, Spelling
from numpy.typing import NDArray

from tagger.text.rules.tokens import character_classes
from tagger.words.characters import HEBREW_MARKS
from tagger.words.spelling import normalize

_LETTER_SCALE = cython.declare(Key, 0xD6E8FEB86659FD93)

_VIRAMA_CLASS = 9  # Unicode's combining class of the marks that take a vowel away

# This has a row for every code point, which is filled when the character is first met.
_letters = cython.declare(Letter[0x110000])


def letter_of(character: cython.Py_UCS4) -> cython.pointer[Letter]:
    """Return the description of a character."""
    code: cython.uint = ord(character)
    if not _letters[code].spelling.scale:
        _letters[code] = _describe(character)
    return cython.address(_letters[code])


def spell(text: str, start: cython.Py_ssize_t, end: cython.Py_ssize_t) -> Spelling:
    """Return the key and scale of `text[start:end]`."""
    whole: Spelling = Spelling(0, 1)
    position: cython.Py_ssize_t
    for position in range(start, end):
        part: Spelling = letter_of(text[position]).spelling
        whole = Spelling(whole.key * part.scale + part.key, whole.scale * part.scale)
    return whole


def keys_of(words: list[str]) -> NDArray[np.uint64]:
    """Return the key of each word."""
    result = np.empty(len(words), np.uint64)
    keys: Key[::1] = result
    number: cython.Py_ssize_t
    for number in range(len(words)):
        word: str = words[number]
        keys[number] = spell(word, 0, len(word)).key
    return result


def atom_keys(atoms: Iterable[str]) -> NDArray[np.uint64]:
    """Return the shorter keys by which an atom's attributes name these strings."""
    return keys_of(list(atoms)) >> np.uint64(32)


@cython.cfunc
def _describe(character: str) -> Letter:
    letter: Letter = Letter(Spelling(0, 1), 0, 0, 0, False, False)
    for part in _plain(character):
        if unicodedata.category(part).startswith("M"):
            letter.accents += lasting_key(part)
        else:
            letter.spelling.key *= _LETTER_SCALE
            letter.spelling.scale *= _LETTER_SCALE
        letter.spelling.key += lasting_key(part)

    is_mark = unicodedata.category(character).startswith("M")
    letter.is_vowel_sign = is_mark and unicodedata.combining(character) in (0, _VIRAMA_CLASS)
    kind = chr(character_classes(character)[0])
    letter.is_ideograph = kind == "字"
    if character.isdigit() or kind == "0":
        letter.script = letter.shape = "0"
    elif character.isalpha() and kind != "'":
        name = unicodedata.name(unicodedata.normalize("NFKD", character)[0], "LETTER")
        script: cython.uint = crc32(name.split()[0].encode())
        letter.script = script
        if character.lower() != character.upper():
            letter.shape = "a" if character.islower() else "A"
        else:
            letter.shape = script + cython.cast(cython.uint, character.isnumeric())
    else:
        letter.shape = kind
    return letter


def _plain(character: str) -> str:
    if character.isdecimal():
        return "0"
    if character.isspace():
        return " "
    if unicodedata.category(character) == "Cf":
        return ""
    plain = normalize(HEBREW_MARKS.get(character, character)).casefold()
    # A dot above is ignored, since İ has one that its small letter lacks.
    return unicodedata.normalize("NFKD", plain).replace("\u0307", "")
