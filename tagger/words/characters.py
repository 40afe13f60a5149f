"""Character classes, which let the tokenizer's rules deal with all of Unicode in a few cases.

A class is named by one of its members. Each printable ASCII character is its own class, and the
keys of `_VARIANTS` are the classes of the marks listed there. The other classes are these:

    z  a small letter       Z  a capital, or a letter of a script without case
    0  a digit              字 a letter of a script without spaces
    ☺  an emoji             ⚐  half of a flag
    §  any other symbol     （ ） brackets
    U+0301  a mark that extends the symbol before it      U+2060  an invisible character
"""

import unicodedata

WRITTEN_SPACE = "\ufffc"
"""This takes the place of a space that is written out, as `&nbsp;` is, and must stay a token."""

_VARIANTS = {
    "\n": "\n\x85\u2028",
    "↵": "\r",
    "¶": "\u2029",
    " ": "\u200b",
    "␣": WRITTEN_SPACE,
    '"': "“”„‟＂",
    "'": "‘’‚‛ʼ＇´",
    "«": "«‹",
    "»": "»›",
    "-": "‐‑‒−﹣－",
    "–": "–",
    "—": "—―⸺⸻﹘",
    ".": "．",
    "/": "⁄",
    "…": "…⋯",
    "。": "。｡！？",
    "!": "‼⁇⁈⁉‽؟۔।॥։።",
    "·": "·・",
    "¿": "¿¡",
    "°": "°",
    "²": "⁰¹²³⁴⁵⁶⁷⁸⁹⁻",
    "†": "†‡",
    "→": "→⇒",
    # The last three are Word's bullets, as they come out of a PDF.
    "•": "•‣⁃∙◦▪▫■□●○◆◇▶►▸➢➤☐☑☒✓✔❖\uf0a7\uf0b7\uf0d8",
    "\u200d": "\u200d",
}
MARK_CLASSES = {variant: kind for kind, variants in _VARIANTS.items() for variant in variants}
HEBREW_MARKS = {"\u05f3": "'", "\u05f4": '"'}
"""Geresh and gershayim. They stay out of `MARK_CLASSES`, since saved models depend on that."""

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


def character_class(character: str) -> str:
    """Return the class of a character by itself. The tokenizer may change it in context."""
    if "!" <= character <= "~":
        return character
    if character in MARK_CLASSES:
        return MARK_CLASSES[character]
    if character in HEBREW_MARKS:
        return HEBREW_MARKS[character]
    name = unicodedata.name(character, "")
    if name.startswith(("EMOJI MODIFIER", "TAG ", "CANCEL TAG")):
        return "\u0301"
    if name.startswith("REGIONAL INDICATOR"):
        return "⚐"
    if name.startswith("FULLWIDTH") and character.isalnum():
        return unicodedata.normalize("NFKC", character)
    if character.isalpha() and name.startswith(_UNSPACED_SCRIPTS):
        return "字"
    is_emoji = "\u2600" <= character <= "\u27bf" or "\U0001f300" <= character <= "\U0001faff"
    return _CATEGORIES.get(unicodedata.category(character), "☺" if is_emoji else "§")
