# mypy: disable-error-code="no-any-return"
# cython: annotation_typing=False, boundscheck=True, wraparound=True
"""Kernel: decides what each element of an XML file means for words and sentences.

It reads the events of `parser.py`, and `formats/markup.py` lists the kinds of element. A *note* is
an element such as a footnote, which is tagged apart from its sentence. A *reading* is one child of
TEI's `<choice>`. TEI marks the parts of a divided element "I", "M" and "F": initial, medial, final.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import lru_cache
from html import escape

import cython
from cython.cimports.tagger.formats.xml.text import RunningText

from tagger.formats import markup
from tagger.formats.xml import tags
from tagger.formats.xml.parser import XmlParser
from tagger.formats.xml.passage import XmlPassage
from tagger.formats.xml.tags import Tag, part_of
from tagger.formats.xml.text import ANY_LETTER, DIGIT, DIGIT_OR_CAPITAL, Cut

INLINE = cython.declare(cython.int, tags.INLINE)
BLOCK = cython.declare(cython.int, tags.BLOCK)
SENTENCE = cython.declare(cython.int, tags.SENTENCE)

LONG_PARAGRAPH = 1 << 18  # A paragraph of more characters is passed on in several passages.

_MANY_TAGS = 1000  # A passage ends after this many tags, even if it has no words.
_LONG_COMMENT = 1 << 14  # A skipped line is cut into comments of about this many characters.
_BREAK_IN_WORD = re.compile(r"""\sbreak\s*=\s*["']no["']""")
_RAISED = re.compile(r"""["'\s#]sup(?:er|erscript)?["'\s;]""")
_ENCODING = re.compile(r"""<\?xml\s[^>]*?(\s+encoding\s*=\s*["']([^"']*)["'])""")
_TEI_WITH_PREFIX = re.compile(r"""(?s)<([^\s:]+):.*\sxmlns:\1\s*=\s*["'][^"']*tei-c\.org""")
_CDATA_EVENT = re.compile(r"&\w+;|\r?\n|[^&\r\n]+|\r")
_character_of = lru_cache(1024)(markup.unescape)


class _Element:
    """An element that is open."""

    def __init__(
        self, name: str, kind: int, in_sentence: bool = False, in_token: bool = False
    ) -> None:
        self.name, self.kind = name, kind
        self.in_sentence = in_sentence  # It is, or lies within, the input's own `<s>` or `<w>`.
        self.in_token = in_token
        self.goes_on = False  # Another part of this `<s>` or `<w>` will follow.
        self.is_apart = False  # It is a note with a RunningText of its own.
        self.reading: str | None = None  # In a `<choice>`, this names the child to tag.


class XmlReader:
    """Reads one file as a stream of passages."""

    def __init__(
        self,
        source: str,
        blocks: Collection[str] = (),
        inline: Collection[str] = (),
        skip: Collection[str] = (),
    ) -> None:
        """The user's lists of elements add to those of `markup`, and overrule them."""
        self._parser = XmlParser(source, lambda: self._innermost().name)
        self._blocks = (markup.BLOCKS - markup.BLOCK_OR_INLINE).union(blocks).difference(inline)
        self._inline = markup.INLINE.union(inline).difference(blocks)
        self._spaced = markup.SPACED.union(markup.BLOCKS)
        self._skipped = markup.SKIPPED.difference(blocks, inline).union(skip)
        self._notes = markup.NOTES.difference(blocks, inline)
        self._open = [_Element("", BLOCK)]
        self._text = self._main_text = RunningText()
        self._interrupted: list[RunningText] = []  # Each open note has put one of these aside.
        self._xml, self._xml_offset = "", 0  # The XML that is in no passage yet, and its offset.
        self._offset = 0  # Where the current event begins in the file.
        self._root = self._prefix = ""
        self._settled = Cut()  # This is the last place at which a passage may end.
        self._awaits_words = False  # A block's start tag goes in the passage of its first words.
        self._line_ends = 0  # It counts the line ends since the last word or tag.
        self._alternative_end = -1  # Where the last `<del>` or the like ended in the text.
        self._skipped_depth = 0
        self._unread = ""  # It gathers the current line of a skipped element.

    def passages(
        self, chunks: Iterable[str], pieces: Callable[[str], list[str]] | None = None
    ) -> Iterator[XmlPassage]:
        """Yield the blocks as they arrive. A tokenizer's `pieces` cuts very long ones."""
        events: list[str] = []
        text = self._main_text
        for batch in self._parser.batches(chunks):
            events += batch
            count = self._read(events)
            self._xml += "".join(events[:count])
            del events[:count]
            if self._settled.offset > self._xml_offset:
                yield self._take(self._settled)
            if pieces and text.length > LONG_PARAGRAPH and not (self._interrupted or text.notes):
                for piece in pieces(text.text())[:-1]:
                    yield self._take(text.end_of_word(len(piece)))
        text.end_paragraph()
        yield self._take(Cut(text.length, len(text.tags), self._offset))

    def _take(self, cut: Cut) -> XmlPassage:
        size = cut.offset - self._xml_offset
        passage = self._main_text.take(self._xml[:size], self._xml_offset, cut)
        self._xml, self._xml_offset, self._settled = self._xml[size:], cut.offset, Cut()
        return passage._replace(prefix=self._prefix)

    def _innermost(self) -> _Element:
        return self._open[-1]

    def _read(self, events: list[str]) -> int:
        """Return how many of the events could be read. Some elements must wait for their end."""
        for index, event in enumerate(events):
            if self._skipped_depth:
                self._skip(event)
            elif event[0] != "<":
                self._characters(event, self._offset)
            elif event[1] == "/":
                self._end_tag(event)
            elif event[1] in "!?":
                events[index] = event = self._declaration(event)
            else:
                name, whole = _name_in(event), None
                looks_ahead = name == "choice" or (name == "s" and self._root == "html")
                if looks_ahead and (whole := _whole_element(events, index)) is None:
                    return index
                self._start_tag(event, name, whole)
            self._offset += len(event)
        return len(events)

    def _characters(self, event: str, offset: int) -> None:
        """Read some text, a reference such as `&amp;`, or a line end."""
        text, parent = self._text, self._innermost()
        words = _character_of(event) if event[0] == "&" else event
        start, end = 0, len(words)
        while start < end and words[start] in " \t\r\n":
            start += 1
        while start < end and words[end - 1] in " \t\r\n":
            end -= 1
        if start < end:
            text.has_space |= start > 0
            text.add_words(words[start:end], offset + start, len(event) - len(words))
            text.has_space, self._line_ends = end < len(words), 0
        elif parent.reading is None:
            text.has_space = True
            self._line_ends += event[-1] in "\r\n"
            # Outside `<p>` and its like, a blank line ends a paragraph.
            is_blank = self._line_ends == 2 and parent.kind == BLOCK and not text.joins_word
            if is_blank and text.has_words and parent.name not in markup.PROSE:
                self._end_paragraph(offset)

    def _declaration(self, event: str) -> str:
        """Read a comment, a declaration or a CDATA section, and return what is to stand for it."""
        if event.startswith("<![CDATA["):
            event = escape(event[9:-3], quote=False)  # Elements cannot be added inside CDATA.
            for found in _CDATA_EVENT.finditer(event):
                self._characters(found[0], self._offset + found.start())
            return event
        encoding = _ENCODING.match(event)  # All output is in UTF-8.
        self._add_tag(event.replace(encoding[1], "") if encoding else event, "", INLINE)
        if encoding and encoding[2].lower() != "utf-8":
            return event.replace(encoding[1], ' encoding="UTF-8"')
        return event

    def _start_tag(self, event: str, name: str, whole: list[str] | None) -> None:
        """`whole` has all the events of an element whose meaning depends on what it holds."""
        parent, is_empty = self._innermost(), event[-2] == "/"
        is_skipped = name in self._skipped or parent.reading not in (None, name)
        if not parent.name:
            prefixed = _TEI_WITH_PREFIX.match(event)
            self._root, self._prefix = name, prefixed[1] + ":" if prefixed else ""
        if parent.reading == name:
            parent.reading = ""  # Any later child of this name is skipped.
        element = _Element(name, self._kind_of(name, parent), parent.in_sentence, parent.in_token)
        if whole and name == "s" and not any(one.startswith(("<w ", "<w>")) for one in whole):
            element.kind = INLINE  # In HTML it strikes words out, unless we have put it there.
        if name in self._notes and (self._text.has_words or parent.in_sentence):
            is_skipped |= parent.in_token  # A token cannot hold other tokens.
            element = _Element(name, INLINE) if is_empty or is_skipped else self._start_note(name)
        elif element.kind == SENTENCE or name in markup.TOKENS:
            element.in_sentence, element.in_token = True, parent.in_token or name in markup.TOKENS
            element.goes_on = part_of(event) in ("I", "M")
        self._tag(event, element, parent)
        if not is_empty:
            element.reading = _preferred(whole) if whole and name == "choice" else None
            self._skipped_depth = int(is_skipped)
            self._open.append(element)

    def _start_note(self, name: str) -> _Element:
        """Put the running text aside until the note ends, so that its sentence is not cut."""
        self._text.boundary = ANY_LETTER
        self._interrupted.append(self._text)
        self._text = RunningText()
        note = _Element(name, BLOCK)
        note.is_apart = True
        return note

    def _end_tag(self, event: str) -> None:
        element = self._open.pop()
        self._tag(event, element, self._innermost())
        if element.is_apart:
            note, self._text = self._text, self._interrupted.pop()
            self._text.notes.append(note)

    def _skip(self, event: str) -> None:
        """Keep each line of a skipped element as a comment, for the formats that list the tags."""
        self._skipped_depth += _step(event)
        if self._skipped_depth:
            self._unread += event
        if not self._skipped_depth or event[-1] in "\r\n" or len(self._unread) > _LONG_COMMENT:
            if line := self._unread.strip():
                self._add_tag(markup.comment(line.replace("<", "&lt;")), "", INLINE)
            self._unread = ""
            if self._innermost().kind == BLOCK:
                self._end_paragraph(self._offset)
        if not self._skipped_depth:
            self._end_tag(event)
            self._alternative_end = -1

    def _kind_of(self, name: str, parent: _Element) -> int:
        """An element that no list has is inline if it stands among words or in a paragraph."""
        if parent.in_sentence or parent.reading is not None or name in self._inline:
            return INLINE
        if self._root == "html" and name in markup.BLOCK_OR_INLINE:
            return INLINE if name == "u" else BLOCK
        if name in self._blocks:
            return SENTENCE if name == "s" else BLOCK
        if name in markup.BLOCK_OR_INLINE and parent.name not in markup.PARAGRAPHS:
            return INLINE if parent.kind == INLINE or self._follows_words() else BLOCK
        is_among_words = self._text.has_words or parent.kind == INLINE
        return INLINE if is_among_words or parent.name in markup.PROSE else BLOCK

    def _follows_words(self) -> bool:
        """Whether words, and not only another element, have come since the last tag."""
        text = self._text
        return text.has_words and not (text.tags and text.tags[-1].position == text.length)

    def _tag(self, event: str, element: _Element, parent: _Element) -> None:
        """Add an element's tag, and whatever it puts between the words on either side."""
        is_end = event[1] == "/"
        if element.kind == INLINE:
            if not (parent.in_token or parent.reading is not None):
                self._separate(event, element, is_end)
            elif "break" in event and _BREAK_IN_WORD.search(event):
                self._text.joins_word = True
        elif element.kind == BLOCK or not (is_end or part_of(event) in ("M", "F")):
            self._end_paragraph(self._offset)
        self._add_tag(event, element.name, element.kind)
        self._awaits_words |= element.kind == BLOCK and not is_end
        if element.kind == SENTENCE and element.goes_on:
            self._text.has_space = True
        elif element.kind != INLINE and (is_end or event[-2] == "/"):
            self._end_paragraph(self._offset + len(event))

    def _separate(self, event: str, element: _Element, is_end: bool) -> None:
        """Note whether an inline tag ends the word before it."""
        text, name = self._text, element.name
        if name == "w":
            text.has_space = True
            text.joins_word = element.goes_on if is_end else part_of(event) in ("M", "F")
        elif "break" in event and _BREAK_IN_WORD.search(event):
            text.joins_word = True
        elif name in self._spaced and name not in self._notes:
            text.has_space |= is_end or name != "pc"  # A `<pc>` may hold a broken word's hyphen.
            text.joins_word |= name in markup.LINE_BREAKS and text.ends_in_hyphen()
        elif name not in markup.IN_WORD:
            # Small letters after an element are its ending, as in `<name>Li</name>s`.
            text.boundary = max(text.boundary, DIGIT_OR_CAPITAL if is_end else ANY_LETTER)
        elif name in markup.ALTERNATIVES:
            if is_end:
                self._alternative_end = text.length
            elif self._alternative_end == text.length and name not in self._skipped:
                text.boundary = ANY_LETTER
        elif "sup" in event and (name in markup.RAISED or _RAISED.search(event)):
            text.boundary = max(text.boundary, DIGIT)

    def _add_tag(self, event: str, name: str, kind: int) -> None:
        fields = self._text.length, self._offset, kind, event, name
        self._text.tags.append(tuple.__new__(Tag, fields))  # This is quicker than Tag(...).
        self._line_ends = 0

    def _end_paragraph(self, offset: int) -> None:
        """End the paragraph. A passage may end here, unless a block awaits its first words."""
        text = self._text
        self._awaits_words &= not text.has_words
        text.end_paragraph()
        is_due = not self._awaits_words or len(text.tags) > self._settled.tag_count + _MANY_TAGS
        if is_due and not self._interrupted:
            self._settled = tuple.__new__(Cut, (text.length, len(text.tags), offset))


def _name_in(tag: str) -> str:
    """Return the name in a start tag, in lower case and without a prefix."""
    start = end = 1
    while tag[end] not in " \t\r\n/>":
        end += 1
        if tag[end - 1] == ":":
            start = end
    return tag[start:end].lower()


def _step(event: str) -> int:
    """Return how many more elements are open after an event than before it."""
    if event[0] != "<" or event[1] in "!?" or event[-2] == "/":
        return 0
    return -1 if event[1] == "/" else 1


def _whole_element(events: list[str], start: int) -> list[str] | None:
    """Return the events from a start tag to its end tag, or None if that has yet to come."""
    depth = 0
    for index in range(start, len(events)):
        depth += _step(events[index])
        if not depth:
            return events[start : index + 1]
    return None


def _preferred(choice: list[str]) -> str:
    """Return the name of the reading to tag, given the events of a `<choice>`."""
    depth, names = 0, []
    for event in choice:
        if depth == 1 and event[0] == "<" and event[1] not in "/!?":
            names.append(_name_in(event))
        depth += _step(event)
    return min(names, key=lambda name: name not in markup.REGULAR_READINGS, default="")
