"""Penn Treebank brackets: `(S (NP (NN Time)) (VP (VBZ flies)))`. Only the leaves are kept."""

import re
from collections.abc import Iterable, Iterator

from tagger.formats.streams import quoted, whole_lines
from tagger.sentences.excerpt import Heading
from tagger.sentences.gathering import Entry, plain_entry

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


def read(chunks: Iterable[str], source: str) -> Iterator[Entry]:
    """Yield a sentence for each tree, without its traces."""
    words: list[str] = []
    tags: list[str] = []
    depth = 0
    # A leaf may span two lines, so pieces end only at a closing bracket.
    for piece in whole_lines(chunks, source, lambda line: line.rstrip().endswith(")"), "')'"):
        for match in _PART.finditer(piece.text):
            tag, word, other = match.groups()
            if tag:
                if tag != TRACE:
                    words.append(unescape(word))
                    tags.append(tag)
            elif not other:
                continue
            elif other[0] == "(":
                if not depth:
                    opened_in, opened_at = piece, match.start()
                depth += 1
                if depth > MAX_DEPTH:
                    raise opened_in.fault(
                        opened_at, f"this tree is deeper than the limit of {MAX_DEPTH}."
                    )
            elif other == ")" and depth:
                depth -= 1
            else:
                reason = f"{quoted(other)} is out of place. Write each word as (TAG word)."
                raise piece.fault(match.start(), reason)
            if words and not depth:
                yield plain_entry(words, tags, Heading(source))
                words, tags = [], []
    if depth:
        raise opened_in.fault(opened_at, "this tree is never closed. Add the missing ')'.")
