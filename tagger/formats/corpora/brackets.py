"""Penn Treebank brackets: `(S (NP (NN Time)) (VP (VBZ flies)))`. Only the leaves are kept."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from tagger.formats import streams
from tagger.formats.streams import Piece, quoted
from tagger.sentences.excerpt import Heading
from tagger.sentences.gathering import Entry, plain_entry

MAX_DEPTH = 1000
TRACE = "-NONE-"

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPE = re.compile(r"-[LR][RSC]B-|\\[/*]")
_ONTONOTES_STOPS = ("/.", "/?", "/-")  # of transcribed speech
_COMMENT = re.compile(r"\n(?:\*x\*|#|;;)(?!\S*\)).*")
_LEAF = re.compile(r"\(\s*+([^\s()]++)\s++([^\s()]++)\s*+\)")
# Closing brackets, and opening ones with their label and, if they close at once, their word.
_WELL_FORMED = re.compile(r"(?:[\s)]++|\(\s*+[^\s()]*+(?:\s++[^\s()]++\s*+\))?+)*+")


def unescape(word: str) -> str:
    r"""Undo Penn's spellings, such as `-LRB-` and `1\/2`."""
    if "B-" not in word and "\\" not in word:
        return word[1] if word in _ONTONOTES_STOPS else word
    return _ESCAPE.sub(lambda match: _BRACKETS.get(match[0], match[0][1]), word)


def read(pieces: Iterable[Piece], source: str) -> Iterator[Entry]:
    """Yield a sentence for each tree, without its traces."""
    held = Piece("", source)  # a tree that is still open
    for piece in pieces:
        text = held.text + _COMMENT.sub("\n", "\n" + piece.text.replace("\ufeff", ""))[1:]
        piece = held._replace(text=text)
        starts, ends = _trees(piece)
        line, counted = piece.line, 0
        for start, end in zip(starts, [*ends, None], strict=True):
            line += text.count("\n", counted, start)
            counted = start
            if end is not None:
                leaves = [leaf for leaf in _LEAF.findall(text, start, end) if leaf[0] != TRACE]
                words = [unescape(word) for _, word in leaves]
                yield plain_entry(words, [tag for tag, _ in leaves], Heading(source, line))
        held = Piece(text[counted:], source, line)
        if len(held.text) > streams.MAX_SENTENCE_LENGTH:
            break
    if held.text:
        raise held.fault(0, "this tree is never closed. Add the missing ')'.")


def _trees(piece: Piece) -> tuple[list[int], list[int]]:
    """Where the whole trees start and end. One more start is that of the text that is left."""
    text = piece.text
    codes = np.frombuffer(text.encode("utf-32-le"), "<u4")
    brackets = np.flatnonzero((codes == ord("(")) | (codes == ord(")")))
    opens = codes[brackets] == ord("(")
    depths = np.cumsum(np.where(opens, 1, -1))
    starts, ends = brackets[opens & (depths == 1)], brackets[depths == 0] + 1
    if len(starts) == len(ends):
        starts = np.append(starts, len(text))

    # A leaf may go on in the next piece, so the text after the last bracket waits.
    settled = brackets[-1] if len(brackets) and opens[-1] else len(text)
    well_formed = _WELL_FORMED.match(text, 0, settled)
    assert well_formed
    stray = min([well_formed.end(), *brackets[depths < 0][:1]])
    if stray < settled:
        found = quoted(text[stray : stray + 50].split()[0])
        raise piece.fault(stray, f"{found} is out of place. Write each word as (TAG word).")
    for too_deep in brackets[depths > MAX_DEPTH][:1]:
        opened = starts[starts <= too_deep][-1]
        raise piece.fault(opened, f"this tree is deeper than the limit of {MAX_DEPTH}.")
    return starts.tolist(), ends.tolist()
