"""Reading Penn Treebank brackets, as in `(S (NP (NN Time)) (VP (VBZ flies)))`, for their leaves."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from tagger.document import Document
from tagger.formats import streams
from tagger.formats.corpora.source import CorpusFile
from tagger.formats.streams import Piece, quoted
from tagger.sentences import PLAIN_TAGS, DocumentBuilder
from tagger.sentences.text import PENN_BRACKETS

MAX_DEPTH = 1000
TRACE = "-NONE-"

_ESCAPE = re.compile(r"-[LR][RSC]B-|\\[/*]")
_ONTONOTES_STOPS = ("/.", "/?", "/-")  # OntoNotes writes these in transcribed speech.
_ESCAPE_SIGN = re.compile(r"B-|[\\/]")  # Most sentences have none, and need no `unescape`.
_COMMENT = re.compile(r"\n(?:\*x\*|#|;;)(?!\S*\)).*")
_LEAF = re.compile(rf"\(\s*+(?!{TRACE}\s)([^\s()]++)\s++([^\s()]++)\s*+\)")
# This matches closing brackets, and opening ones with their label and, in a leaf, their word.
_WELL_FORMED = re.compile(r"(?:[\s)]++|\(\s*+[^\s()]*+(?:\s++[^\s()]++\s*+\))?+)*+")


def unescape(word: str) -> str:
    r"""Undo Penn's spellings, such as `-LRB-` and `1\/2`."""
    if "B-" not in word and "\\" not in word:
        return word[1] if word in _ONTONOTES_STOPS else word
    return _ESCAPE.sub(lambda match: PENN_BRACKETS.get(match[0], match[0][1]), word)


def read(file: CorpusFile) -> Iterator[Document]:
    """Yield a sentence for each tree, without its traces."""
    builder = DocumentBuilder(file.name)
    yield from read_trees(file.unquoted_pieces(), file.name, builder)
    yield from builder.rest()


def read_trees(
    pieces: Iterable[Piece], source: str, builder: DocumentBuilder
) -> Iterator[Document]:
    """Add the trees to a builder, and yield its Document whenever it is full."""
    held = Piece("", source)  # This is the start of a tree that is still open.
    for piece in pieces:
        text = held.text + _COMMENT.sub("\n", "\n" + piece.text.replace("\ufeff", ""))[1:]
        piece = held._replace(text=text)
        starts, ends = _trees(piece)
        line, counted = piece.line, 0
        for start, end in zip(starts, [*ends, None], strict=True):
            line += text.count("\n", counted, start)
            counted = start
            if end is not None and (leaves := _LEAF.findall(text, start, end)):
                tags, words = zip(*leaves, strict=True)
                if _ESCAPE_SIGN.search("".join(words)):
                    words = tuple(map(unescape, words))
                builder.add(words, {PLAIN_TAGS: tags}, [line] * len(words))
                if builder.is_full:
                    yield builder.take()
        held = Piece(text[counted:], source, line)
        if len(held.text) > streams.MAX_PIECE_LENGTH:
            break
    if held.text:
        raise held.fault(0, "this tree is never closed. Add the missing ')'.")


def _trees(piece: Piece) -> tuple[list[int], list[int]]:
    """Return where the whole trees start and end. A last start is that of the remaining text."""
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
