"""The outputs of `tagger tag`: a tagged passage as bytes, and a file's passages as one stream."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tagger.document import TAGSETS, Document
from tagger.errors import InputError, OptionError
from tagger.formats import cells
from tagger.formats.inputs.passages import RECORDS, Cut, Passage, Source, with_paragraphs
from tagger.formats.inputs.records import distinct
from tagger.formats.outputs import conllu, jsonl, slash, table, vertical, writing
from tagger.formats.outputs._rows import number_sentences
from tagger.formats.outputs.writing import Setting
from tagger.formats.streams import name_of, suffix_of

MORPHOLOGY = ("feats", "lemma")
_WRITERS: dict[str, Callable[[Document, Setting], bytes]] = {
    "slash": slash.write,
    "tsv": vertical.write_tsv,
    "conllu": conllu.write,
    "jsonl": jsonl.write,
    "vrt": vertical.write_vrt,
    "csv": table.write,
}
_FOR_LAYOUT = {"vertical": "tsv", "conllu": "conllu", "xml": "vrt", "csv": "csv", "jsonl": "jsonl"}
_ORDER = ("tag", "lemma", "upos", "xpos", "feats")


class Written(NamedTuple):
    """The output for one passage."""

    body: bytes
    heading: bytes = b""
    """What the stream must begin with."""


class Output(NamedTuple):
    """A format, and the columns to write in it."""

    format: str
    columns: tuple[str, ...]
    retagged: tuple[str, ...]
    """The columns to change in CoNLL-U that stays CoNLL-U."""

    @classmethod
    def choose(
        cls, name: str, asked: Sequence[str], offered: Sequence[str], tagset: str | None
    ) -> "Output":
        """`asked` is `--columns`, and `offered` are the model's columns."""
        if lacking := [column for column in asked if column not in ("form", "tag", *offered)]:
            raise InputError(
                f"this model gives no {lacking[0]}. Its columns are form,tag,{','.join(offered)}."
            )
        if asked:
            return cls(name, tuple(asked), tuple(asked))
        tagsets = [column for column in offered if column in TAGSETS]
        # Lemmas and features take longer than tags, so only CoNLL-U has them unasked.
        wanted = {"conllu": offered, "csv": tagsets}.get(name, ["tag"])
        columns = ("form", *(column for column in _ORDER if column in wanted))
        # With --tagset, the other column may hold the user's own tags.
        return cls(name, columns, tuple([tagset] if tagset else tagsets))

    @property
    def extension(self) -> str:
        return ".txt" if self.format == "slash" else f".{self.format}"

    def columns_for(self, source: Source) -> tuple[str, ...]:
        return self.retagged if source.layout == self.format == "conllu" else self.columns

    def write(self, passage: Passage, found: Cut, tagged: Document) -> Written:
        """Write the words of a passage, now that they are tagged."""
        piece, units = passage.piece, found.units
        columns = self.columns_for(passage.source)
        if passage.source.layout == "xml":
            tagged = writing.unbroken(tagged)
        setting = Setting(piece.source, columns, None, passage.touches_next, units, passage.records)
        if self.format == "conllu" and found.conllu:
            return Written(conllu.rewrite(piece, found.conllu, tagged, setting))
        if self.format == "conllu":
            return Written(conllu.write(with_paragraphs(passage, tagged), setting))

        tagged = writing.by_token(tagged, columns)
        if found.text_starts is not None and units is not None:
            shifts = -found.text_starts.repeat(np.diff(tagged.offsets[units]))
            setting = setting._replace(offset=shifts)
        elif passage.source.layout != "xml":
            setting = setting._replace(offset=piece.offset)
        keeps_places = self.format in ("slash", "jsonl") or (
            passage.records and self.format != "tsv"
        )
        if units is not None and keeps_places:
            tagged, units = writing.with_empty_sentences(tagged, units)
            setting = setting._replace(units=units)
        has_heading = self.format == "csv" and bool(passage.records or piece.text.strip())
        heading = table.heading(tagged, setting) if has_heading else b""
        return Written(_WRITERS[self.format](tagged, setting), heading)


class Stream:
    """One output file, which numbers the sentences of its inputs and frames their text."""

    def __init__(self, output: Output, sources: Sequence[Source], name: str = "") -> None:
        """Sentence IDs begin with `name`, from `stream_names`, if the stream is one of several."""
        self._format = output.format
        self._number = 1
        self._prefix = (name and f"{name}-") * (self._format == "conllu")
        self._heading = b""
        self._names_sources = self._format == "csv" and len(sources) > 1
        joins_conllu = len(sources) > 1 and any(source.layout == "conllu" for source in sources)
        self._ids: set[bytes] | None = set() if joins_conllu and self._format == "conllu" else None

    def add(self, source: Source, parts: Iterable[Written]) -> Iterator[bytes]:
        """Yield the bytes for all the passages of one input."""
        is_framed = self._format == "vrt" and source.layout in ("text", "lines", "tokens", "conllu")
        if is_framed and source.document_name:
            yield vertical.text_start(source.document_name).encode()
        names_source = self._names_sources and source.layout not in RECORDS
        if names_source:
            self._number, self._prefix = 1, cells.written(name_of(source.path)) + ","
        for body, names in parts:
            heading = b"source," + names if names and names_source else names
            if heading and heading != self._heading:
                if self._heading:
                    raise InputError(
                        f"{source.path}: some records have other fields than those before them, "
                        "and a table has one heading. Use --format jsonl, or --output-dir."
                    )
                self._heading = heading
                yield heading
            yield self._numbered(body) if self._format in ("conllu", "csv") else body
        if is_framed and source.document_name:
            yield vertical.TEXT_END.encode()

    def _numbered(self, body: bytes) -> bytes:
        body, self._number = number_sentences(body, self._number, self._prefix)
        return body if self._ids is None else conllu.with_unique_ids(body, self._ids)


def stream_names(paths: Iterable[Path]) -> list[str]:
    """For each output file, a name that no other has and that a sentence ID can hold."""
    return distinct(re.sub(r"[\s/\\]", "_", str(path.with_suffix(""))) for path in paths)


def choose_formats(
    asked: str | None, layouts: Iterable[str], output: str | None, has_nbest: bool
) -> dict[str, str]:
    """The format for each layout. `output` is the file that all share, if they share one."""
    formats = {layout: asked or _FOR_LAYOUT.get(layout, "slash") for layout in layouts}
    if output is not None and not asked:
        named = suffix_of(Path(output))[1:]
        if named in _WRITERS and (named != "tsv" or formats.keys().isdisjoint(RECORDS)):
            formats = dict.fromkeys(formats, named)
        elif len(set(formats.values())) > 1:
            formats = dict.fromkeys(formats, "slash")
    for name in formats.values():
        if has_nbest and name in ("csv", "vrt"):
            raise OptionError(
                f"{name} has no room for --nbest. Use --format tsv or --format jsonl."
            )
    return formats
