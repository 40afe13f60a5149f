"""Fits a stream of VRT to Corpus Workbench, and works out the command that indexes it."""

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
_LONGEST_HEADER = 1 << 24  # So many bytes are searched for a file's own `<text>`.
_MOST_FILES_LISTED = 5
_USUAL_COLUMNS = ("form", "tag", "lemma")
_TAG = re.compile(r"<(?<![^\n]<)(?!/?s>|[!?]).*")  # It finds the lines of tags, apart from ours.
_NAME = re.compile(r"</?([^\s/>]*)")
_PROLOG = re.compile(rb"(?:<[!?].*\n)*")
_TOKEN = re.compile(rb"(?m)^[^<\n].*")
_TEXT_START = re.compile(rb"(?m)^<(?:[\w.-]+:)?text[ >]")
_CELL_OR_VALUE = re.compile(rb"""(?<==")[^"]*|(?<==')[^']*|(?:^(?!<)|(?<=\t))[^\t]+""")


class VrtStream(Stream):
    """It gives each named file a `<text>` with an ID, and notes every element that it writes."""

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
        self.attributes: defaultdict[str, dict[str, None]] = defaultdict(dict, s={})
        self.depths: Counter[str] = Counter()
        """How deep each element has been nested in itself."""
        self.empty: set[str] = set()
        self._open: Counter[str] = Counter()

    def add(self, source: Source, parts: Iterable[bytes]) -> Iterator[bytes]:
        file_id, shortened = next(self._file_ids), 0
        self._text_ids = chain([file_id], (f"{file_id}_{number}" for number in count(2)))
        for part in self._framed(source, iter(parts)):
            if source.has_records:  # The records of a passage all have the same attributes.
                part = part.replace(FILE_ID.encode(), file_id.encode())
                _TAG.sub(self._noted, part[: part.find(b"\n") + 1].decode())
                self._open.clear()
                if f' {ORIGINAL_ID}="'.encode() in part:
                    self.attributes["text"][ORIGINAL_ID] = None
            elif source.format in ("xml", "vertical") or part.startswith((b"<text", b"</text")):
                # A program that pipes vertical text in must get its own markers back unchanged.
                is_piped = source.format == "vertical" and not source.document_name
                part = _TAG.sub(self._noted if is_piped else self._adapted, part.decode()).encode()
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

    def _adapted(self, found: re.Match[str]) -> str:
        tag = _with_plain_names(found[0])
        is_text = tag.startswith(("<text ", "<text>"))
        if is_text and not TEXT_ID.fullmatch(markup.attributes_of(tag).get("id", "")):
            rest = _renamed(tag, lambda name: ORIGINAL_ID if name == "id" else name)[len("<text") :]
            tag = f'<text id="{next(self._text_ids)}"{rest}'
        return self._note(tag)

    def _noted(self, found: re.Match[str]) -> str:
        return self._note(found[0])

    def _note(self, tag: str) -> str:
        name, attributes = _names_in(tag)
        self.attributes[name].update(attributes)
        if tag[1] == "/":
            self._open[name] = max(self._open[name] - 1, 0)
        elif tag[-2] == "/":
            self.empty.add(name)
        elif name != "s":
            self.depths[name] = max(self.depths[name], self._open[name])
            self._open[name] += 1
        return tag

    @classmethod
    def notice(cls, written: dict[Path, Stream]) -> str:
        """Return the commands that index these files, with every column and element declared."""
        streams = [stream for stream in written.values() if isinstance(stream, cls)]
        paths = list(written)
        stem = _stem(Path(paths[0].name)) if len(paths) == 1 else paths[0].resolve().parent.name
        corpus = _file_id(stem).lower()
        names = streams[0]._names
        names = names + [f"column{n + 1}" for n in range(len(names), max(s.width for s in streams))]
        options = ["-c", "utf8", "-xsB"]
        if len(paths) > _MOST_FILES_LISTED:
            options += _each("-F", dict.fromkeys(str(path.parent) for path in paths))
        else:
            options += _each("-f", map(str, paths))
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
    for name in dict.fromkeys(name for stream in streams for name in stream.attributes):
        attributes = dict.fromkeys(
            one for stream in streams for one in stream.attributes.get(name, ())
        )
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


@lru_cache(1024)
def _names_in(tag: str) -> tuple[str, dict[str, None]]:
    found = _NAME.match(tag)
    assert found
    return found[1], dict.fromkeys(markup.attributes_of(tag))


@lru_cache(1024)
def _with_plain_names(tag: str) -> str:
    """cwb-encode reads no colon in a name, so `tei:p` becomes `p`, and `xml:id` `xml_id`."""

    def plain(name: str) -> str:
        return name if re.fullmatch(r"[A-Za-z_][\w-]*", name, re.ASCII) else ascii_name(name)

    name, _ = _names_in(tag)
    return _renamed(tag.replace(name, plain(name.rpartition(":")[2]), 1), plain)


def _renamed(tag: str, rename: Callable[[str], str]) -> str:
    """Return a tag with other names for its attributes."""
    names = iter(distinct(rename(found[0]) for found in markup.ATTRIBUTE.findall(tag)))
    return markup.ATTRIBUTE.sub(lambda old: old[0].replace(old[1], next(names), 1), tag)


def _has_long_line(part: bytes) -> bool:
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
