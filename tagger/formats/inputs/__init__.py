"""The input formats of `tagger tag`.

Each format has a reader, which is a module of this folder with the functions of `InputReader`. A
reader is imported only when its format is used, so the command starts quickly.

A *passage* is a stretch of a file that can be tagged alone. A *record* is a table's row or a line
of JSON, in which one *field* holds the text. A *mark* notes the word at which a document or a
paragraph begins.
"""

import codecs
from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, Protocol, cast

if TYPE_CHECKING:
    from tagger.document import Document, Mark, Positions
    from tagger.formats.inputs.passages import Passage, Source, Tokenized
    from tagger.text import Tokenizer


class InputReader(Protocol):
    """The main process calls `passages`, and a worker may call the other functions."""

    def passages(self, source: "Source", tokenizer: "Tokenizer") -> Iterator["Passage"]:
        """Yield each stretch that can be tagged alone, as soon as it has arrived."""

    def tokenize(self, passage: "Passage", tokenizer: "Tokenizer") -> "Tokenized":
        """Find the words and the sentences of a passage."""

    def structure(self, passage: "Passage", document: "Document") -> list["Mark"]:
        """Return marks for the documents and the paragraphs that begin inside a passage."""

    def line_numbers(self, passage: "Passage", tokenized: "Tokenized") -> "Positions":
        """Return the line of the file that each word is on."""


class InputFormat(NamedTuple):
    """A value of `--input`."""

    module: str
    output: str
    """The default output format."""
    suffixes: tuple[str, ...] = ()
    """The extensions for which this format is the default."""
    suffixes_with_field: tuple[str, ...] = ()
    """More extensions for which it is the default if `--field` is given."""
    has_records: bool = False

    @property
    def reader(self) -> InputReader:
        return cast("InputReader", import_module(f"{__name__}.{self.module}"))


INPUTS = {
    "text": InputFormat("prose", "slash"),
    "lines": InputFormat("lines", "slash"),
    "tokens": InputFormat("lines", "slash"),
    "vertical": InputFormat("vertical", "tsv", (".vrt", ".vert")),
    "conllu": InputFormat("conllu", "conllu", (".conllu", ".conll", ".conllx")),
    "xml": InputFormat("xml", "vrt", (".xml", ".xhtml", ".tei")),
    "csv": InputFormat("table", "csv", (".csv",), (".tsv", ".tab"), has_records=True),
    "jsonl": InputFormat("jsonl", "jsonl", (".jsonl", ".ndjson"), (".json",), has_records=True),
}

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
OFFICE_FILES = (
    *(".pdf", ".rtf", ".doc", ".docx", ".odt", ".pages", ".epub", ".ppt", ".pptx", ".odp"),
    *WORKBOOKS,
)


def default_format(suffix: str, has_field: bool, encoding: str) -> str:
    """Return the format that a file's extension stands for."""
    if has_field and suffix == ".txt" and codecs.lookup(encoding).name.startswith("utf-16"):
        return "csv"  # This is how Excel saves a table as "Unicode text".
    for name, entry in INPUTS.items():
        if suffix in entry.suffixes or (has_field and suffix in entry.suffixes_with_field):
            return name
    return "text"
