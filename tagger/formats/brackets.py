"""Penn Treebank brackets: `(S (NP (NN Time)) (VP (VBZ flies)))`. Only the leaves are kept."""

import re
from collections.abc import Iterable, Iterator

from tagger.formats.streams import Piece, malformed, quoted
from tagger.tokens import Sentence

MAX_DEPTH = 1000
TRACE = "-NONE-"

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPE = re.compile(r"-[LR][RSC]B-|\\[/*]")
# A leaf, a comment line, an opening bracket with its label, or any other run of characters.
_PART = re.compile(
    r"\(\s*+([^\s()]++)\s++([^\s()]++)\s*+\)|^(?:\*x\*|#|;;).*|(\(\s*+[^\s()]*+|\)|[^\s()]++)",
    re.MULTILINE,
)


def unescape(word: str) -> str:
    r"""Undo Penn's spellings, such as `-LRB-` and `1\/2`."""
    if "B-" not in word and "\\" not in word:
        return word
    return _ESCAPE.sub(lambda match: _BRACKETS.get(match[0], match[0][1]), word)


def read(pieces: Iterable[Piece]) -> Iterator[Sentence]:
    """Yield a sentence for each tree, without its traces. Pieces end where a tree may end."""
    sentence, depth = Sentence(), 0
    for piece in pieces:
        for match in _PART.finditer(piece.text):
            tag, word, other = match.groups()
            if tag:
                if tag != TRACE:
                    sentence.append((unescape(word), tag))
            elif not other:
                continue
            elif other[0] == "(":
                if not depth:
                    opened = piece, match.start()
                depth += 1
                if depth > MAX_DEPTH:
                    raise _fault(*opened, f"this tree is deeper than the limit of {MAX_DEPTH}.")
            elif other == ")" and depth:
                depth -= 1
            else:
                reason = f"{quoted(other)} is out of place. Write each word as (TAG word)."
                raise _fault(piece, match.start(), reason)
            if sentence and not depth:
                yield sentence
                sentence = Sentence()
    if depth:
        raise _fault(*opened, "this tree is never closed. Add the missing ')'.")


def _fault(piece: Piece, position: int, reason: str) -> Exception:
    return malformed(piece.source, piece.line + piece.text.count("\n", 0, position), reason)
