"""The running text of an XML file, and its tags with their places in that text."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from html.entities import html5
from itertools import chain
from operator import attrgetter
from xml.parsers import expat

from tagger.errors import InputError
from tagger.formats import markup
from tagger.formats.markup import BLOCK, HYPHENS, LOOSE, SENTENCE, UNSPACED, Tag

# Entities may add this many characters to a file, and this many more for each of its bytes.
MAX_EXPANSION = 1_000_000
MAX_EXPANSION_RATE = 10

_ROOT = "tagger-root"  # put round a file that has no prolog, since corpus files may have no root
_JOINS_WORD = re.compile(r"""^<\w[^>]*\sbreak\s*=\s*["']no["']""")
_LINE_END = re.compile(r"<(?:\w+:)?(?:br|[clp]b)\b")
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_HAS_NO_PROLOG = re.compile(r"(?s)(\s*<!--.*?-->)*+\s*<[A-Za-z_]")
_ENCODING = re.compile(r"""\s+encoding\s*=\s*["'][^"']*["']""")

# What the tags since the last text part it from, from least to most.
_NOTHING, _DIGIT, _DIGIT_OR_CAPITAL, _ANY_LETTER = range(4)
_REPLACING = frozenset({"add", "del", "ins"})
_PLAIN = markup.IN_WORD - _REPLACING
_RAISED = re.compile(r"""["'\s#]sup(?:er|erscript)?["'\s;]""")
_LETTER = rf"[^\W_{UNSPACED}]"
# The two sides of a | that the tokenizer would make one word of. After end.|3 it would not.
_FUSING = rf"{_LETTER}(?:\|{_LETTER}|\.\|[^\W\d]|(?<=\d)[.,]\|\d)"


@lru_cache(1024)
def _name_in(start: str) -> str:
    """An element's name, in lower case and without a prefix, from a tag up to any attributes."""
    return start.strip("</>").rpartition(":")[2].lower()


class XmlText:
    """Reads one file as a stream. The tags wait until their text has been cut."""

    def __init__(self, source: str, blocks: Collection[str], inline: Collection[str]) -> None:
        """`blocks` and `inline` name elements that do and do not part sentences."""
        self._tags: list[Tag] = []
        self._source = source
        self._blocks = markup.BLOCKS.union(blocks).difference(inline)
        self._inline = markup.INLINE.union(inline).difference(blocks)
        self._spaced = markup.SPACED.union(markup.BLOCKS, blocks)
        self._parts: list[str] = []
        self._length, self._allowance = 0, MAX_EXPANSION
        self._space = ""
        self._joins_word = False  # whether break="no" has come since the last words
        self._tail = "  "  # ends with the last two characters of the text
        self._parting = _NOTHING
        self._replaced_at = -1  # where in the text the last <del> or <add> ended
        self._held = ""  # markup that has come only in part
        self._open: list[tuple[str, str]] = []  # each element's name, and its kind of tag
        self._in_text = False  # whether words have come since the last block began or ended
        self._sentence_depth = 0  # how many elements are open from an <s> inwards
        self._has_own_root = True
        parser = self._parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.UseForeignDTD(True)  # so that XHTML's entities are skipped, and no error
        parser.CharacterDataHandler = self._characters
        parser.DefaultHandlerExpand = self._markup
        parser.StartCdataSectionHandler = parser.EndCdataSectionHandler = lambda: None
        parser.EndDoctypeDeclHandler = lambda: self._add_tag(self._held + ">", LOOSE)
        parser.SkippedEntityHandler = self._undeclared_entity
        parser.ExternalEntityRefHandler = self._external_entity

    def chunks(self, data: Iterable[bytes] | Iterable[str]) -> Iterator[str]:
        """Yield the text, with a blank line at each block. Bytes declare their own encoding."""
        rest: Iterator[bytes | str] = iter(data)
        head = next(rest, b"")
        while len(head.strip()) < 5 and (more := next(rest, b"")):
            head += more  # type: ignore[operator]
        if not head.strip():
            return
        start = head if isinstance(head, str) else head.decode("utf-8-sig", "replace")
        self._has_own_root = not _HAS_NO_PROLOG.match(start)
        if not self._has_own_root:
            self._parse(f"<{_ROOT}>".encode())
        if isinstance(head, bytes) and not self._has_own_root:
            head = head.removeprefix(b"\xef\xbb\xbf")
        for chunk in chain([head], rest):
            self._allowance += MAX_EXPANSION_RATE * len(chunk)
            self._parse(chunk)
            yield "".join(self._parts)
            self._parts.clear()
        if self._open:
            raise self._fault(f"the file ends inside <{self._open[-1][0]}>. Add its end tag.")
        self._parse(b"" if self._has_own_root else f"</{_ROOT}>".encode(), is_final=True)
        yield "".join(self._parts)

    def take_tags(self, end: int) -> list[Tag]:
        """The tags before this place in the text, and the inline end tags that are just there."""
        tags = self._tags
        count = bisect_left(tags, end, key=attrgetter("position"))
        for position, text, kind, _ in tags[count:]:
            if position > end or kind != LOOSE or text[1] != "/":
                break
            count += 1
        self._tags = tags[count:]
        return tags[:count]

    def _parse(self, data: bytes | str, is_final: bool = False) -> None:
        try:
            self._parser.Parse(data, is_final)
        except expat.ExpatError as error:
            reason = expat.ErrorString(error.code)
            if "amplification" in reason:
                raise self._too_much_expansion() from None
            if reason == expat.errors.XML_ERROR_TAG_MISMATCH and self._open:
                reason += f": <{self._open[-1][0]}> is still open"
            raise self._fault(
                f"this is not XML ({reason}). Mend it, name its encoding with --encoding, or tag "
                "it as prose with --input text."
            ) from None
        except InputError:
            raise
        except (LookupError, ValueError) as error:
            raise self._fault(f"{error}. Name the file's encoding with --encoding.") from None

    def _characters(self, text: str) -> None:
        self._allowance -= len(text)
        if self._allowance < 0:
            raise self._too_much_expansion()
        text = text.lstrip(" \t\n") if self._joins_word else self._space + text
        words = text.rstrip(" \t\n")
        # White space at the end waits, because the rest of a blank line may follow it.
        self._space = text[len(words) :]
        if len(self._space) > 2:
            self._space = "\n" * min(2, self._space.count("\n")) or " "
        if not words:
            return
        if "\n" in words:
            words = self._unwrapped(words)
        if self._joins_word:
            # The tokenizer tells com-mittee from well-known by the line break.
            words = "\n" * self._ends_in_hyphen() + words
        elif self._parting and words[0].isalnum() and self._is_parted_from(words[0]):
            words = " " + words
        self._in_text, self._joins_word, self._parting = True, False, _NOTHING
        self._add_text(words)

    def _ends_in_hyphen(self) -> bool:
        return self._tail[-2].isalpha() and self._tail[-1] in HYPHENS

    def _is_parted_from(self, first: str) -> bool:
        """Whether the tags before this character must keep it out of the word before them."""
        least = _DIGIT if first.isdigit() else _DIGIT_OR_CAPITAL if first.isupper() else _ANY_LETTER
        if self._parting < least or self._tail[-1] in " \n":
            return False
        is_accent = unicodedata.category(self._tail[-1])[0] == "M"  # it counts as its letter
        return bool(re.search(_FUSING, f"{'a' if is_accent else self._tail[-2:]}|{first}"))

    def _unwrapped(self, text: str) -> str:
        """Line ends mean nothing, but outside `<p>` and its like a blank line parts paragraphs."""
        name, kind = self._open[-1] if self._open else ("", BLOCK)
        is_layout = kind == LOOSE or self._sentence_depth or name in markup.PROSE
        paragraphs = [text] if is_layout else _BLANK_LINE.split(text)
        return "\n\n".join([paragraph.replace("\n", " ") for paragraph in paragraphs])

    def _markup(self, text: str) -> None:
        # The white space on both sides of a break inside a word is only layout.
        if "break" in text and _JOINS_WORD.search(text):
            self._joins_word = True
        elif self._tail[-1] in HYPHENS and _LINE_END.match(text):
            self._joins_word |= self._ends_in_hyphen()
        if self._space:
            if self._in_text and not self._joins_word:
                self._add_text(self._unwrapped(self._space))
            self._space = ""
        if self._held or text[-1] != ">":
            self._held = text = (self._held + text).lstrip()
            if text.startswith("<!DOCTYPE") or not text.endswith(">"):
                return
        if text[1] in "!?":
            self._add_tag(_ENCODING.sub("", text) if text[:6] == "<?xml " else text, LOOSE)
            return
        if text[1] == "/":
            if not self._open:  # that of our own root
                return
            name, kind = self._open.pop()
            kind = LOOSE if kind == LOOSE else BLOCK
            self._sentence_depth -= self._sentence_depth > 0
        else:
            name = _name_in(text.split(None, 1)[0])
            if name == _ROOT:
                return
            kind = self._kind_of(name)
            if text[-2] != "/":
                self._open.append((name, kind))
                self._sentence_depth += self._sentence_depth > 0 or kind == SENTENCE
            elif kind == SENTENCE:
                kind = BLOCK
        # The stream is cut at blank lines, and a tag after one goes with the words that follow.
        parts_words = kind != LOOSE and self._in_text
        is_last = text == "</s>"
        if parts_words and not is_last:
            self._add_text("\n\n")
        self._add_tag(text, kind)
        if parts_words and is_last:
            self._add_text("\n\n")
        if kind != LOOSE:
            self._in_text = False
        elif name in self._spaced:
            if name == "pc":  # it may be the hyphen of a broken word
                self._space = " " * (text[1] == "/")
            elif not self._joins_word or name in ("fw", "note"):  # their words are not the text's
                self._add_text(" ")
        elif self._tail[-1] != " " and (name not in _PLAIN or "sup" in text):
            self._parting = max(self._parting, self._parting_at(name, text))

    def _parting_at(self, name: str, tag: str) -> int:
        """Only appearance and editing stand inside a word, but an ending may follow a name."""
        is_end = tag[1] == "/"
        if name not in markup.IN_WORD:
            return _DIGIT_OR_CAPITAL if is_end and name in markup.INLINE else _ANY_LETTER
        if name in _REPLACING:
            if is_end:
                self._replaced_at = self._length
            elif self._replaced_at == self._length:
                return _ANY_LETTER
        return _DIGIT if "sup" in tag and (name == "sup" or _RAISED.search(tag)) else _NOTHING

    def _kind_of(self, name: str) -> str:
        """An element that no list has is inline if it stands among words."""
        if self._sentence_depth or name in self._inline:
            return LOOSE
        if name in ("s", "u") and self._open and self._open[0][0] == "html":
            return LOOSE  # struck out, and underlined
        if name in self._blocks:
            return SENTENCE if name == "s" else BLOCK
        parent, kind = self._open[-1] if self._open else ("", BLOCK)
        return LOOSE if self._in_text or kind == LOOSE or parent in markup.PROSE else BLOCK

    def _add_text(self, text: str) -> None:
        self._parts.append(text)
        self._tail = text if len(text) > 1 else self._tail[-1] + text
        self._length += len(text)

    def _add_tag(self, text: str, kind: str) -> None:
        self._allowance -= len(text)
        if self._allowance < 0:
            raise self._too_much_expansion()
        self._held = ""
        fields = self._length, markup.on_one_line(text), kind, self._parser.CurrentLineNumber
        self._tags.append(tuple.__new__(Tag, fields))  # twice as quick as Tag(...)

    def _undeclared_entity(self, name: str, is_parameter: bool) -> None:
        if is_parameter:
            return
        if f"{name};" not in html5:
            raise self._fault(f"&{name}; is declared nowhere in this file. Write its character.")
        self._characters(html5[f"{name};"])

    def _external_entity(
        self, _: str, base: str | None, address: str | None, public: object
    ) -> int:
        raise self._fault(
            f"an entity stands for {address!r}, and nothing outside the file is ever read. "
            "Put that text in its place."
        )

    def _too_much_expansion(self) -> InputError:
        return self._fault(
            f"its entities expand past the limit of {MAX_EXPANSION_RATE} times the file's size. "
            "Write out their text."
        )

    def _fault(self, reason: str) -> InputError:
        line, column = self._parser.CurrentLineNumber, self._parser.CurrentColumnNumber + 1
        if line == 1 and not self._has_own_root:
            column -= len(f"<{_ROOT}>")
        return InputError(f"{self._source}, line {line}, column {column}: {reason}")
