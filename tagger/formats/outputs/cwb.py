"""Adapting VRT output to Corpus Workbench (CWB), and working out the command that indexes it.

VRT has a token on each line, and markup on lines of its own; here a *tag* is a piece of that
markup. `cwb-encode` is CWB's indexer, and CQPweb and Korp are web interfaces to it. A *milestone*
is an empty element, such as `<pb/>`. A *part* is the output for one passage.
"""

import os
import re
import shlex
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, count
from pathlib import Path

from tagger.formats import markup
from tagger.formats.inputs.passages import Source
from tagger.formats.inputs.records import distinct
from tagger.formats.outputs.vertical import FILE_ID, IN_ATTRIBUTES, ORIGINAL_ID, TEXT_ID, ascii_name
from tagger.formats.outputs.writing import Stream

MAX_LINE = 65_533  # cwb-encode refuses a line of more bytes, and it cuts a value to MAX_VALUE.
MAX_VALUE = 4095

_LONGEST_FILE_ID = 40  # Older versions of CQPweb take 50 characters, and a number may be added.
_LONGEST_HEADER = 1 << 21  # This many bytes are searched for a file's own `<text>`.
_MOST_FILES_LISTED = 5
_USUAL_COLUMNS = ("form", "tag", "lemma")
_TAG = re.compile(r"(<(?<![^\n]<)(?!/?s>|[!?]).*)")  # It finds the lines of tags, apart from ours.
_PLAIN_NAME = re.compile(r"[A-Za-z0-9_-]+")
_PROLOG = re.compile(rb"(?:<[!?].*\n)*")
_TOKEN = re.compile(rb"(?m)^[^<\n].*")
_TEXT_START = re.compile(rb"(?m)^<(?:[\w.-]+:)?text[ >]")
_CELL_OR_VALUE = re.compile(rb"""(?<==")[^"]*|(?<==')[^']*|(?:^(?!<)|(?<=\t))[^\t]+""")


class VrtStream(Stream):
    """It gives each named file a `<text>` with an ID, and records every element that it writes."""

    def __init__(self, sources: Sequence[Source], columns: Sequence[str], name: str) -> None:
        super().__init__(sources, columns, name)
        paths = [Path(source.document_name or "stdin").absolute() for source in sources]
        folder = os.path.commonpath([path.parent for path in paths])
        stems = [name] if name else [_stem(path.relative_to(folder)) for path in paths]
        self._file_ids = iter(distinct(map(_file_id, stems)))
        self._text_ids: Iterator[str] = iter(())
        self._names = [{"form": "word", "tag": "pos"}.get(name, name) for name in columns]
        is_usual = len(columns) == 1 or tuple(columns) == _USUAL_COLUMNS[: len(columns)]
        # This comment is the convention of Korp, and `tagger train` reads it.
        heading = f"<!-- #vrt positional-attributes: {' '.join(self._names)} -->\n"
        self._heading = b"" if is_usual else heading.encode()
        self.width = len(columns)
        """The number of columns, with probabilities and with the input's own."""
        self.attributes: defaultdict[str, dict[str, None]] = defaultdict(dict, s={})
        """The names of each element's attributes, as keys, in the order in which they came."""
        self.depths: Counter[str] = Counter()
        """How deep each element has been nested in itself."""
        self.empty: set[str] = set()
        """The elements that have been seen as an empty tag, such as `<pb/>`."""
        self._open: defaultdict[str, int] = defaultdict(int)

    def add(self, source: Source, parts: Iterable[bytes]) -> Iterator[bytes]:
        file_id, shortened = next(self._file_ids), 0
        self._text_ids = chain([file_id], (f"{file_id}_{number}" for number in count(2)))
        for part in self._framed(source, iter(parts)):
            if source.has_records:  # The records of a passage all have the same attributes.
                part = part.replace(FILE_ID.encode(), file_id.encode())
                self._declare([*_TAG.findall(part[: part.find(b"\n") + 1].decode()), "</text>"])
                if f' {ORIGINAL_ID}="'.encode() in part:
                    self.attributes["text"][ORIGINAL_ID] = None
            elif source.format in ("xml", "vertical") or part.startswith((b"<text", b"</text")):
                part = self._adapted(part, source)
            if token := _TOKEN.search(part):
                self.width = max(self.width, token[0].count(b"\t") + 1)
            if _has_long_line(part):
                lines = part.split(b"\n")
                shortened += sum(len(line) > MAX_LINE and line[:4] != b"<!--" for line in lines)
                part = b"\n".join(map(_shortened, lines))
            yield part
        if shortened:
            source.notify(
                f"{source.name}: the long values of {shortened:,} line(s) were cut short, because "
                f"cwb-encode takes no line over {MAX_LINE:,} bytes. Other formats keep them whole."
            )

    def _framed(self, source: Source, parts: Iterator[bytes]) -> Iterator[bytes]:
        """Put a named file in a `<text>`, unless its first word is in one of its own."""
        needs_text = bool(source.document_name) and not source.has_records
        if not (needs_text or self._heading):
            yield from parts
            return
        start = bytearray()
        for part in parts:
            start += part
            if not needs_text or _TOKEN.search(part) or len(start) > _LONGEST_HEADER:
                break
        token, prolog = _TOKEN.search(start), _PROLOG.match(start)
        assert prolog
        needs_text &= not _TEXT_START.search(start, 0, token.start() if token else len(start))
        yield bytes(start[: prolog.end()]) + self._heading
        self._heading = b""
        if needs_text:
            yield f'<text file="{IN_ATTRIBUTES.rewrite(source.name)}">\n'.encode()
        yield bytes(start[prolog.end() :])
        yield from parts
        if needs_text:
            yield b"</text>\n"

    def _adapted(self, part: bytes, source: Source) -> bytes:
        """Change the names and the IDs that Corpus Workbench would refuse, and record the tags."""
        pieces = _TAG.split(part.decode())
        tags = pieces[1::2]
        # A program that pipes vertical text in must get its own markers back unchanged.
        if source.format != "vertical" or source.document_name:
            tags = [self._with_id(tag) if "<text" in tag else tag for tag in map(_plain_tag, tags)]
        self._declare(tags)
        if tags == pieces[1::2]:
            return part
        pieces[1::2] = tags
        return "".join(pieces).encode()

    def _with_id(self, tag: str) -> str:
        """Give a `<text>` an ID, unless it has one that CQPweb accepts."""
        is_text = tag.startswith(("<text>", "<text "))
        if not is_text or TEXT_ID.fullmatch(markup.attributes_of(tag).get("id", "")):
            return tag
        tag = _renamed(tag, lambda name: ORIGINAL_ID if name == "id" else name)
        return tag.replace("<text", f'<text id="{next(self._text_ids)}"', 1)

    def _declare(self, tags: list[str]) -> None:
        """Record what the command must say of these tags' elements."""
        steps = {}
        for tag in dict.fromkeys(tags):  # Most tags repeat, so each is read only once.
            name, attributes = _names_in(tag)
            self.attributes[name].update(attributes)
            if tag[-2] == "/":
                self.empty.add(name)
            elif name != "s":
                steps[tag] = name, -1 if tag[1] == "/" else 1
        for name, step in filter(None, map(steps.get, tags)):
            if (depth := self._open[name]) and step > 0:
                self.depths[name] = max(self.depths[name], depth)
            self._open[name] = depth + step if depth or step > 0 else 0

    @classmethod
    def notice(cls, written: dict[Path, Stream]) -> str:
        """Return the commands that index these files, with every column and element declared."""
        streams = [stream for stream in written.values() if isinstance(stream, cls)]
        if not (paths := [path for path in written if path.is_file()]):
            return ""
        stem = _stem(Path(paths[0].name)) if len(paths) == 1 else paths[0].resolve().parent.name
        corpus = _file_id(stem).lower()
        names = streams[0]._names
        names = names + [f"column{n + 1}" for n in range(len(names), max(s.width for s in streams))]
        options = ["-c", "utf8", "-xsB"]
        if len(paths) > _MOST_FILES_LISTED:
            options += _each("-F", dict.fromkeys(str(path.parent) for path in paths))
        else:
            options += _each("-f", map(str, paths))
        # cwb-encode takes the first column for `word`, unless `-p -` says that there is none.
        options += (
            _each("-P", names[1:]) if names[0] == "word" else ["-p", "-", *_each("-P", names)]
        )
        options += _each("-S", _declarations(streams))
        return (
            "To index it with Corpus Workbench:\n"
            f"mkdir -p cwb/{corpus} cwb/registry\n"
            f'cwb-encode -d "$PWD/cwb/{corpus}" -R cwb/registry/{corpus} {shlex.join(options)}\n'
            f"cwb-makeall -r cwb/registry -V {corpus.upper()}"
        )


def _declarations(streams: list[VrtStream]) -> Iterator[str]:
    """Yield an element's name, its depth and its attributes, as in `div:1+type+n`."""
    elements: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for stream in streams:
        for name, attributes in stream.attributes.items():
            elements[name] |= attributes
    for name, attributes in elements.items():
        # cwb-encode takes an empty element for a milestone only if no depth is declared.
        is_milestone = any(name in stream.empty for stream in streams)
        depth = "" if is_milestone else f":{max(stream.depths[name] for stream in streams)}"
        yield "+".join([name + depth, *attributes])


def _each(option: str, values: Iterable[str]) -> list[str]:
    return [word for value in values for word in (option, value)]


def _stem(path: Path) -> str:
    return re.sub(r"(?i)\.\w+(\.gz)?$", "", str(path))


def _file_id(name: str) -> str:
    """Return an ID that CQPweb accepts. A long one keeps its end, with a checksum of the whole."""
    plain = ascii_name(name)
    if len(plain) <= _LONGEST_FILE_ID:
        return plain
    return f"_{zlib.crc32(plain.encode()):08x}_{plain[10 - _LONGEST_FILE_ID :]}"


@lru_cache(4096)
def _names_in(tag: str) -> tuple[str, dict[str, None]]:
    """Return the names of a tag's element and of its attributes."""
    attributes = dict.fromkeys(found[0] for found in markup.ATTRIBUTE.findall(tag))
    return tag.split(None, 1)[0].strip("</>"), attributes


@lru_cache(4096)
def _plain_tag(tag: str) -> str:
    """Make a tag's names fit cwb-encode: `tei:p` becomes `p`, and `xml:id` becomes `xml_id`."""
    name, attributes = _names_in(tag)
    if _PLAIN_NAME.fullmatch("".join([name, *attributes])):
        return tag
    return _renamed(tag.replace(name, _plain(name.rpartition(":")[2]), 1), _plain)


@lru_cache(1024)
def _plain(name: str) -> str:
    return name if _PLAIN_NAME.fullmatch(name) else ascii_name(name)


def _renamed(tag: str, rename: Callable[[str], str]) -> str:
    """Return a tag with other names for its attributes."""
    names = iter(distinct(rename(found[0]) for found in markup.ATTRIBUTE.findall(tag)))
    return markup.ATTRIBUTE.sub(lambda old: old[0].replace(old[1], next(names), 1), tag)


def _has_long_line(part: bytes) -> bool:
    """Whether any line has more than MAX_LINE bytes. The search jumps that far at a time."""
    start = 0
    while len(part) - start > MAX_LINE:
        start = part.rfind(b"\n", start, start + MAX_LINE + 1) + 1
        if not start:
            return True
    return False


def _shortened(line: bytes) -> bytes:
    """Spread a long comment over several lines, and cut the values of any other long line."""
    if len(line) <= MAX_LINE:
        return line
    if line.startswith((b"<!", b"<?")):
        text = line.decode().removeprefix("<!--").removesuffix("-->")
        pieces = (text[start : start + MAX_VALUE] for start in range(0, len(text), MAX_VALUE))
        return "\n".join(map(markup.comment, pieces)).encode()
    size = min(MAX_VALUE, MAX_LINE // (2 * len(_CELL_OR_VALUE.findall(line)) + 1))

    def cut(value: re.Match[bytes]) -> bytes:
        whole_characters = value[0][:size].decode(errors="ignore")
        return re.sub(r"&[^;]*$", "", whole_characters).encode()

    return _CELL_OR_VALUE.sub(cut, line)
