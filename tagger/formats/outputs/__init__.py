"""The output formats of `tagger tag`.

Each format has a writer, which turns one tagged passage into bytes and may run in a worker. It also
has a `Stream`, which joins the passages of a file in the main process. Both are imported only when
the format is used, so the command starts quickly.
"""

from importlib import import_module
from typing import Any, NamedTuple

COLUMNS = ("form", "tag", "lemma", "upos", "xpos", "feats")
"""The names that `--columns` takes."""


class OutputFormat(NamedTuple):
    """A value of `--format`."""

    writer: str
    """The module and the name of a function that takes a tagged Document and a `Setting`."""
    suffixes: tuple[str, ...]
    """The extensions of `-o` that choose this format. `--output-dir` adds the first."""
    columns: tuple[str, ...] = ("form", "tag")
    """The columns that are written by default, if the model has them."""
    stream: str = "writing.Stream"
    has_nbest: bool = True
    joins_words: bool = True
    """Whether the words of a multiword token share a row, as in `du/ADP+DET`."""
    keeps_places: tuple[str, ...] = ()
    """The input formats whose empty lines or records still get a place in the output."""
    needs_input: str | None = None
    """The only input format from which it can be written."""


_RECORDS = ("csv", "jsonl")
_LINES = ("lines", "tokens", *_RECORDS)

OUTPUTS = {
    "slash": OutputFormat("slash.write", (".txt", ".slash"), keeps_places=_LINES),
    "tsv": OutputFormat("vertical.write_tsv", (".tsv", ".tab")),
    "conllu": OutputFormat(
        "conllu.write",
        (".conllu", ".conll"),
        ("form", "lemma", "upos", "xpos", "feats"),
        "conllu.ConlluStream",
        joins_words=False,
    ),
    "jsonl": OutputFormat("jsonl.write", (".jsonl", ".ndjson"), keeps_places=_LINES),
    "vrt": OutputFormat(
        "vertical.write_vrt",
        (".vrt", ".vert"),
        stream="cwb.VrtStream",
        has_nbest=False,
        keeps_places=_RECORDS,
    ),
    "csv": OutputFormat(
        "table.write",
        (".csv",),
        ("form", "upos", "xpos"),
        "table.TableStream",
        has_nbest=False,
        keeps_places=_RECORDS,
    ),
    "xml": OutputFormat(
        "xml.write",
        (".xml", ".tei"),
        ("lemma", "tag", "feats"),
        "xml.XmlStream",
        has_nbest=False,
        needs_input="xml",
    ),
}


def imported(name: str) -> Any:
    """Return the writer or the stream that the table names."""
    module, _, attribute = name.partition(".")
    return getattr(import_module(f"{__name__}.{module}"), attribute)
