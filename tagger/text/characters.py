# mypy: disable-error-code="no-any-return, untyped-decorator, valid-type"
"""A sketch of a text, in which each character is replaced by a stand-in for its kind."""

import unicodedata

import cython
import numpy as np
from numpy.typing import NDArray

STAND_INS = {
    variant: stand_in
    for stand_in, variants in {
        "\n": "\n\x85\u2028",
        "↵": "\r",
        "¶": "\u2029",
        " ": "\u200b",
        '"': "“”„‟＂",
        "'": "‘’‚‛ʼ＇´",
        "«": "«‹",
        "»": "»›",
        "-": "‐‑‒−﹣－",
        "–": "–",
        "—": "—―⸺⸻﹘",
        "…": "…⋯",
        "。": "。｡！？",
        "!": "‼⁇⁈⁉‽؟۔।॥։።",
        "·": "·・",
        "¿": "¿¡",
        "\u200d": "\u200d",
    }.items()
    for variant in variants
}
_UNSPACED_SCRIPTS = ("CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA")
_CATEGORIES = {
    **dict.fromkeys(["Cc", "Zs"], " "),
    **dict.fromkeys(["Lu", "Lt", "Lo", "Nl"], "Z"),
    **dict.fromkeys(["Ll", "Lm"], "z"),
    **dict.fromkeys(["Mn", "Mc", "Me"], "\u0301"),
    **dict.fromkeys(["Nd", "No"], "0"),
    "Cf": "\u2060",
    "Ps": "（",
    "Pe": "）",
}
PADDING = cython.declare(cython.Py_ssize_t, 4)

# The stand-in of every code point, filled on first sight: working out all would take a second.
_known = cython.declare(cython.ushort[0x110000])


def sketch(text: str) -> NDArray[np.uint16]:
    """Replace each character by a stand-in for its kind, so that rules need know only a few.

    Printable ASCII stands for itself. Other characters become those in `STAND_INS`, or:

        z  a small letter       Z  a capital, or a letter of a script without case
        0  a digit              字 a letter of a script without spaces
        ☺  an emoji             ⚐  half of a flag
        §  any other symbol     （ ） brackets
        U+0301  a mark, and U+200D a joiner, that extends the symbol before it

    Accents and invisible characters inside a word count as letters; elsewhere invisible ones count
    as spaces. A few ¶ follow, so that a rule may look ahead without minding the end.
    """
    length: cython.Py_ssize_t = len(text)
    result = np.empty(length + PADDING, np.uint16)
    drawn: cython.ushort[::1] = result
    drawn[length:] = ord("¶")
    position: cython.Py_ssize_t
    for position in range(length):
        kind: cython.Py_UCS4 = _stand_in(text[position])
        if kind > "~":
            kind = _in_context(text, position, drawn[position - 1] if position else ord(" "))
        drawn[position] = kind
    return result


@cython.cfunc
def _in_context(text: str, position: cython.Py_ssize_t, before: cython.Py_UCS4) -> cython.Py_UCS4:
    """The stand-in of a character. For a return, a mark or an invisible one, neighbours decide."""
    kind: cython.Py_UCS4 = _stand_in(text[position])
    following: cython.Py_UCS4 = text[position + 1] if position + 1 < len(text) else " "
    if kind == "↵":
        return " " if following == "\n" else "\n"
    if kind not in "\u0301\u200d\u2060":
        return kind
    in_word: cython.bint = before.isalpha() and before != "字"
    if kind == "\u0301":
        return ("Z" if before.isupper() else "z") if in_word else kind
    if in_word and following.isalpha():
        return "z"
    if kind == "\u200d" and before in "☺§\u0301" and _stand_in(following) in "☺§":
        return kind
    return " "


@cython.cfunc
@cython.inline
def _stand_in(character: cython.Py_UCS4) -> cython.Py_UCS4:
    code: cython.uint = ord(character)
    if not _known[code]:
        _known[code] = ord(_classify(character))
    return _known[code]


def _classify(character: str) -> str:
    if "!" <= character <= "~":
        return character
    if character in STAND_INS:
        return STAND_INS[character]
    name = unicodedata.name(character, "")
    if name.startswith(("EMOJI MODIFIER", "TAG ", "CANCEL TAG")):
        return "\u0301"
    if name.startswith("REGIONAL INDICATOR"):
        return "⚐"
    if character.isalpha() and name.startswith(_UNSPACED_SCRIPTS):
        return "字"
    is_emoji = "\u2600" <= character <= "\u27bf" or "\U0001f300" <= character <= "\U0001faff"
    return _CATEGORIES.get(unicodedata.category(character), "☺" if is_emoji else "§")
