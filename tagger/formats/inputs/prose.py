"""The reader of running text, which the tokenizer cuts into sentences."""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from tagger.document import MAX_TOKEN_LENGTH, Document, Mark, Positions
from tagger.errors import InputError
from tagger.formats.inputs.passages import Passage, Source, Tokenized
from tagger.formats.streams import TOO_LONG, Piece, placed
from tagger.text import Tokenizer

_BLANK_LINE = r"\n[^\S\n]*\n"
_CONLLU_START = r"\s*(?:#.*\n)*1(?:-\d+)?(?:\t[^\t\n]+){9}\r?\n"
# Markdown and HTML embed a picture or another file as a `data:` address. The tokenizer keeps a
# short address in one token with its link or its tag, and a long one is passed over.
_DATA_HEADER = r"data:(?:image/[\w.+;=-]{1,60}|[\w./+;=-]{0,60};base64),"
_DATA_CHARACTER = "[!#-&(*-;=?-~]"
_LONG_ADDRESS = rf"{_DATA_HEADER}{_DATA_CHARACTER}{{400,}}"
_HELD = 500  # This many characters of an address are enough to show whether it is long.
_LONG_RUN = rf"(?<!\S)\S{{{MAX_TOKEN_LENGTH + 1}}}"


def passages(source: Source, tokenizer: Tokenizer) -> Iterator[Passage]:
    for piece in pieces(text_chunks(source), source.name, tokenizer):
        if not (piece.offset or source.given_format) and re.match(_CONLLU_START, piece.text):
            raise piece.fault(0, "this looks like CoNLL-U. Add --input conllu, or --input text.")
        yield Passage(source, piece)


def tokenize(passage: Passage, tokenizer: Tokenizer) -> Tokenized:
    with locating_long_words([passage.piece]):
        return Tokenized(tokenizer.split(passage.piece.text))


def structure(passage: Passage, document: Document) -> list[Mark]:
    """A paragraph begins after each blank line."""
    assert document.starts is not None
    text = "\n" * passage.line_breaks + (document.text or passage.piece.text)
    ends = [match.end() - passage.line_breaks for match in re.finditer(_BLANK_LINE, text)]
    return [Mark(word, "paragraph") for word in document.starts.searchsorted(ends).tolist()]


def line_numbers(passage: Passage, tokenized: Tokenized) -> Positions:
    assert tokenized.document.starts is not None
    piece = passage.piece
    return line_ends(piece.text).searchsorted(tokenized.document.starts) + piece.line


def line_ends(text: str) -> Positions:
    """Return the position of each line feed."""
    return np.flatnonzero(np.frombuffer(text.encode("utf-32-le"), "<u4") == ord("\n"))


def text_chunks(source: Source) -> Iterator[str]:
    """Yield a file's text as it arrives, without its embedded pictures."""
    held = ""  # This may be the start of an address, which the next chunk would continue.
    for chunk in source.chunks():
        text, unfinished = held + chunk, ""
        if "data:" in text:
            addresses = re.finditer(_LONG_ADDRESS, text)
            unfinished = next((one[0] for one in addresses if one.end() == len(text)), "")
            text = without_data(text)
        # If a picture runs on, its start is held back in place of its last spaces, to match again.
        held = unfinished[:_HELD] or re.split(r"\s", text[-_HELD:])[-1]
        if complete := text[: len(text) - len(held)]:
            yield complete
    if held:
        yield without_data(held)


def without_data(text: str) -> str:
    """Put spaces in the place of each embedded picture, so that no offset moves."""
    return re.sub(_LONG_ADDRESS, lambda address: " " * len(address[0]), text)


def pieces(chunks: Iterable[str], name: str, tokenizer: Tokenizer) -> Iterator[Piece]:
    """Cut a stream of text again, at the ends of sentences."""
    recent: deque[Piece] = deque()  # An error needs the chunks that the tokenizer still holds.

    def remembered() -> Iterator[str]:
        for chunk in placed(chunks, name):
            recent.append(chunk)
            yield chunk.text

    with locating_long_words(recent):
        for piece in placed(tokenizer.pieces(remembered()), name):
            while len(recent) > 1 and recent[1].offset <= piece.offset:
                recent.popleft()
            yield piece


@contextmanager
def locating_long_words(pieces: Sequence[Piece]) -> Iterator[None]:
    """Add the file and the line to the tokenizer's error for a word that is too long."""
    try:
        yield
    except InputError:
        text = "".join(piece.text for piece in pieces)
        if (start := long_word_in(text)) is not None:
            raise pieces[0]._replace(text=text).fault(start, TOO_LONG) from None
        raise


def long_word_in(text: str) -> int | None:
    """Return where the first word that is over the limit begins."""
    run = re.search(_LONG_RUN, text)
    return run.start() if run else None
