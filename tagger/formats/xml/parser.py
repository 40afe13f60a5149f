"""Checks that a stream is XML, and cuts it into events that keep the file's own spelling.

An event is a string: a tag, a comment, a declaration, a CDATA section, a reference such as `&amp;`
or `&#233;`, a line end, or some text within one line. Joined, the events are the file again, except
that named entities other than XML's own five are written out.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from html import escape
from html.entities import html5
from itertools import chain
from pathlib import Path
from xml.parsers import expat

from tagger.errors import InputError
from tagger.formats.streams import decoded, malformed, name_of, read_bytes

# Entities may add this many characters to a file, and this many more for each of its own.
MAX_EXPANSION = 1_000_000
MAX_EXPANSION_RATE = 10

_ROOT = "<tagger-root>"  # It is put round a file with no prolog, which may have several roots.
_AFTER_COMMENTS = re.compile(r"(?s)(?:\s|<!--.*?-->)*+(?!<!--)(.{4})")
_DECLARED_ENCODING = re.compile(rb"""<\?xml\s[^>]*encoding\s*=\s*["']([\w.-]+)""")
_BY_FIRST_BYTES = {
    b"\xff\xfe": "utf-16",
    b"\xfe\xff": "utf-16",
    b"<\0": "utf-16-le",
    b"\0<": "utf-16-be",
}
_LONGEST_DECLARATION = 1000  # bytes
_TOO_MUCH_EXPANSION = (
    f"its entities expand past the limit of {MAX_EXPANSION_RATE} times the file's size. "
    "Write out their text."
)


def read_xml(path: Path, encoding: str = "utf-8", shrink: int = 1) -> Iterator[str]:
    """Yield a file's text. If `encoding` is UTF-8, the file's own declaration overrules it."""
    rest, head = read_bytes(path, shrink), []
    for data in rest:  # A pipe may give the declaration in several parts.
        head.append(data)
        if b">" in data or sum(map(len, head)) > _LONGEST_DECLARATION:
            break
    if encoding == "utf-8":
        encoding = _encoding_of(b"".join(head))
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        reason = f"the encoding {encoding!r} is unknown. Name the file's encoding with --encoding."
        raise malformed(name_of(path), 1, reason) from None
    return decoded(chain(head, rest), name_of(path), encoding)


def _encoding_of(start: bytes) -> str:
    """Follow appendix F of the XML standard."""
    if declared := _DECLARED_ENCODING.match(start):
        return declared[1].decode()
    return _BY_FIRST_BYTES.get(start[:2], "utf-8")


class XmlParser:
    """Reads one file. Nothing outside that file is ever opened."""

    def __init__(self, source: str, innermost: Callable[[], str]) -> None:
        """`innermost` names the element that is open after the events so far, for messages."""
        self._source, self._innermost = source, innermost
        self._events: list[str] = []
        self._held: list[str] = []  # Expat gives a DOCTYPE or a CDATA section in many parts.
        self._add: Callable[[str], None] = self._events.append
        self._allowance = MAX_EXPANSION
        self._has_added_root = False
        parser = self._parser = expat.ParserCreate()
        parser.UseForeignDTD(True)  # Expat then reports HTML's entities as skipped, not as errors.
        parser.SkippedEntityHandler = self._undeclared_entity
        parser.ExternalEntityRefHandler = self._external_entity
        parser.EndDoctypeDeclHandler = self._end_doctype
        parser.StartCdataSectionHandler = self._start_cdata
        parser.EndCdataSectionHandler = self._end_cdata

    def batches(self, chunks: Iterable[str]) -> Iterator[list[str]]:
        """Yield the events of each chunk of text, as soon as it has arrived."""
        rest, head = iter(chunks), ""
        while not (start := _AFTER_COMMENTS.match(head)) and (more := next(rest, "")):
            head += more
        if not head.strip():
            return
        self._has_added_root = bool(start and re.match(r"<[^\W\d]", start[1]))
        if self._has_added_root:
            self._parser.Parse(_ROOT)
        self._parser.DefaultHandlerExpand = self._add if self._has_added_root else self._prolog
        for chunk in chain([head], rest):
            self._allowance += MAX_EXPANSION_RATE * len(chunk)
            yield from self._parse(chunk)
        yield from self._parse(_ROOT.replace("<", "</") * self._has_added_root, is_last=True)

    def _parse(self, chunk: str, is_last: bool = False) -> Iterator[list[str]]:
        failure = None
        try:
            self._parser.Parse(chunk, is_last)
        except expat.ExpatError as error:
            failure = expat.ErrorString(error.code)
        is_closed = is_last and self._has_added_root and not failure
        yield self._events[: -1 if is_closed else None]
        self._events.clear()
        if failure:
            raise self._not_xml(failure, is_last)

    def _not_xml(self, reason: str, is_last: bool) -> InputError:
        name = self._innermost()
        if "amplification" in reason:
            return self._fault(_TOO_MUCH_EXPANSION)
        if is_last and name:
            # Expat has read on to the name in the added root's end tag.
            overshoot = len("</") * self._has_added_root
            return self._fault(f"the file ends inside <{name}>. Add its end tag.", overshoot)
        if reason == expat.errors.XML_ERROR_TAG_MISMATCH and name:
            reason += f": <{name}> is still open"
        return self._fault(
            f"this is not XML ({reason}). Mend it, name its encoding with --encoding, or tag it "
            "as prose with --input text."
        )

    def _prolog(self, event: str) -> None:
        """Take the events up to the root's start tag, and join the parts of a DOCTYPE."""
        if self._held or event == "<!DOCTYPE":
            self._held.append(event)
            return
        self._events.append(event)
        if event[0] == "<" and event[1] not in "!?":
            self._parser.DefaultHandlerExpand = self._add

    def _end_doctype(self) -> None:
        self._events.append("".join(self._held) + ">")
        self._held.clear()
        self._add = self._add_counted  # Only a file with a DOCTYPE can declare entities.

    def _start_cdata(self) -> None:
        self._parser.DefaultHandlerExpand = self._held.append

    def _end_cdata(self) -> None:
        self._add(f"<![CDATA[{''.join(self._held)}]]>")
        self._held.clear()
        self._parser.DefaultHandlerExpand = self._add

    def _add_counted(self, event: str) -> None:
        self._allowance -= len(event)
        if self._allowance < 0:
            raise self._fault(_TOO_MUCH_EXPANSION)
        self._events.append(event)

    def _undeclared_entity(self, name: str, is_parameter: bool) -> None:
        if is_parameter:
            self._held.append(f"%{name};")
        elif f"{name};" in html5:
            for character in html5[f"{name};"]:
                self._add(escape(character, quote=False))
        else:
            raise self._fault(f"&{name}; is declared nowhere in this file. Write its character.")

    def _external_entity(
        self, _: str, base: str | None, address: str | None, public: object
    ) -> int:
        raise self._fault(
            f"an entity stands for {address!r}, and nothing outside the file is ever read. "
            "Put that text in its place."
        )

    def _fault(self, reason: str, overshoot: int = 0) -> InputError:
        line, column = self._parser.CurrentLineNumber, self._parser.CurrentColumnNumber + 1
        if line == 1 and self._has_added_root:
            column -= len(_ROOT)
        return InputError(f"{self._source}, line {line}, column {column - overshoot}: {reason}")
