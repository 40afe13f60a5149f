"""Reading files, `.gz` files and standard input as streams of text.

A *chunk* is what one read returns, and may end anywhere. A `Piece` is cut at a chosen place, such
as the end of a line, and knows where in its file it begins.
"""

import codecs
import math
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

from tagger.document import MAX_TOKEN_LENGTH
from tagger.errors import InputError

STANDARD_INPUT = "-"
CHUNK_BYTES = 1 << 18
MAX_PIECE_LENGTH = 1 << 23
"""The most characters in a line, a record, or a sentence whose end the file marks."""
TOO_LONG = f"a word is over the limit of {MAX_TOKEN_LENGTH:,} characters. Shorten or remove it."


class Piece(NamedTuple):
    """A stretch of a file's text that can be understood alone, and its place in the file."""

    text: str
    source: str
    line: int = 1
    offset: int = 0
    """How many characters come before it."""

    def fault(self, position: int, reason: str) -> InputError:
        """Return the error for the line that holds `text[position]`."""
        return malformed(self.source, self.line + self.text.count("\n", 0, position), reason)


def malformed(source: str, line: int, reason: str) -> InputError:
    """Return the error for a line that cannot be read."""
    return InputError(f"{source}, line {line}: {reason}")


def quoted(text: str) -> str:
    """Return a short, printable form of the user's text for a message."""
    return repr(text if len(text) <= 40 else text[:40] + "...")


def suffix_of(path: Path) -> str:
    """Return the extension that tells the format, such as `.conllu` for `A.CONLLU.GZ`."""
    return os.path.splitext(path.name.lower().removesuffix(".gz"))[1]  # noqa: PTH122 (for speed)


def name_of(path: Path) -> str:
    """Return the name that a file has in messages and in the output."""
    return "<stdin>" if str(path) == STANDARD_INPUT else os.fsencode(path).decode(errors="replace")


def read_bytes(path: Path, shrink: int = 1) -> Iterator[bytes]:
    """Yield a file's bytes as they arrive, unpacked if need be, and last of all b"".

    Chunks are `shrink` times smaller than usual, for work that needs much memory for each word.
    """
    with _open(path) as stream:
        while True:
            try:
                data = stream.read(math.ceil(CHUNK_BYTES / shrink))
            except (EOFError, OSError, zlib.error) as error:
                raise InputError(f"{name_of(path)}: cannot be read ({error}).") from None
            yield data
            if not data:
                return


def read_chunks(path: Path, encoding: str = "utf-8", shrink: int = 1) -> Iterator[str]:
    """Yield the text as it arrives, with its own line ends and without a byte order mark."""
    return decoded(read_bytes(path, shrink), name_of(path), encoding)


def decoded(parts: Iterable[bytes], source: str, encoding: str) -> Iterator[str]:
    """Turn what `read_bytes` yields into text."""
    decoder = _decoder(encoding)
    line = 1
    for data in parts:
        try:
            chunk = decoder.decode(data, final=not data)
        except UnicodeDecodeError as error:
            raise malformed(
                source,
                line + error.object[: error.start].count(b"\n"),
                f"byte 0x{error.object[error.start]:02x} is not valid {encoding}. "
                "Name the file's encoding with --encoding, such as cp1252 or utf-16.",
            ) from None
        except UnicodeError as error:
            raise malformed(source, line, f"cannot be read ({error}).") from None
        if "\0" in chunk:
            raise malformed(
                source,
                line + chunk.count("\n", 0, chunk.index("\0")),
                "holds a NUL character. If this is text, name its encoding with --encoding, "
                "such as utf-16-le.",
            )
        if chunk:
            line += chunk.count("\n")
            yield chunk


def whole_lines(
    chunks: Iterable[str],
    source: str,
    is_last: Callable[[str], bool] = bool,
    ending: str = "a line break",
) -> Iterator[Piece]:
    """Cut a stream into pieces that end with a line for which `is_last` holds.

    `ending` describes such a line, for the error that is raised if none comes.
    """
    return placed(map(_with_line_feeds, _cut(chunks, source, is_last, ending)), source)


def whole_blocks(chunks: Iterable[str], source: str) -> Iterator[Piece]:
    """Cut a stream into pieces that end with a blank line."""
    return whole_lines(chunks, source, str.isspace, "a blank line")


def placed(texts: Iterable[str], source: str) -> Iterator[Piece]:
    """Turn the consecutive stretches of a file into pieces, which know where they begin."""
    line, offset = 1, 0
    for text in texts:
        yield Piece(text, source, line, offset)
        line += text.count("\n")
        offset += len(text)


def numbered_lines(pieces: Iterable[Piece]) -> Iterator[tuple[int, str]]:
    """Yield each line with its number, and without the white space at its end."""
    for piece in pieces:
        # Joining files leaves a byte order mark at the start of a line.
        lines = ("\n" + piece.text.removesuffix("\n")).replace("\n\ufeff", "\n").split("\n")[1:]
        yield from enumerate(map(str.rstrip, lines), piece.line)


def _cut(
    chunks: Iterable[str], source: str, is_last: Callable[[str], bool], ending: str
) -> Iterator[str]:
    held, line = "", 1
    for chunk in chunks:
        searched = len(held)
        held += chunk
        end = held.rfind("\n", searched) + 1
        while end > searched:
            start = held.rfind("\n", 0, end - 1) + 1
            if is_last(held[start:end]):
                yield held[:end]
                line += held.count("\n", 0, end)
                held = held[end:]
                break
            end = start
        if len(held) > MAX_PIECE_LENGTH:
            raise malformed(
                source,
                line,
                f"this sentence is over the limit of {MAX_PIECE_LENGTH:,} characters. "
                f"End each sentence with {ending}.",
            )
    if held:
        yield held


def _with_line_feeds(text: str) -> str:
    """Turn the line ends of old Macs into line feeds, which moves no offset."""
    if "\r" not in text:
        return text
    return re.sub(r"\r(?<!\r\r)\r*+(?!\n)", lambda match: "\n" * len(match[0]), text)


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "".encode(encoding)  # Unlike a look-up, this refuses codecs such as hex.
    except (LookupError, ValueError):
        raise InputError(f"{encoding!r} is not a text encoding. Try utf-8 or cp1252.") from None
    name = codecs.lookup(encoding).name
    return codecs.getincrementaldecoder("utf-8-sig" if name == "utf-8" else name)()


def _open(path: Path) -> AbstractContextManager[BinaryIO]:
    """Use no buffer, so that a read returns what a pipe has so far and holds no lock."""
    if str(path) == STANDARD_INPUT:
        if sys.stdin is None:
            raise InputError("standard input is closed. Name a file, or pipe text in.")
        return nullcontext(getattr(sys.stdin.buffer, "raw", sys.stdin.buffer))
    try:
        if path.suffix.lower() == ".gz":
            import gzip

            return cast("BinaryIO", gzip.open(path))
        return path.open("rb", buffering=0)
    except OSError as error:
        raise InputError(f"{path}: cannot open this file ({error.strerror}).") from None
