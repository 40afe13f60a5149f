"""The table of corpus formats, and the choice of a file's format from its name and first lines."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from tagger.document import Document
from tagger.formats.corpora import brackets, conllu, jsonl, penn_pos, slash, tables, tei
from tagger.formats.corpora.annotations import settled
from tagger.formats.corpora.checks import checked
from tagger.formats.corpora.layout import token_rows
from tagger.formats.corpora.rows import usual_width
from tagger.formats.corpora.source import SEPARATORS, CorpusFile

# This is loose, so that damaged CoNLL-U gets its own errors. It is not a number in n-best TSV.
_CONLLU = re.compile(r"(?!.*\t-?\d+\.\d{4}$)\d+([-.]\d+)?((\t[^\t]*){9,}|( +\S+){9})")
_JSON_OBJECT = re.compile(r'\s*\{\s*"[^"]+"\s*:')
_TREE = re.compile(r"\s*(\(\s*+[^\s()]*+\s*+\(|\([^\s()/_]++\s++[^\s()]++\))")
_BRACKET_AS_WORD = re.compile(r"\s*\(([/_,;]|\s+(\(|[^\s(]+)(\s+[^\s(]+)*$)")
_MAX_SPACED_COLUMNS = 6


class Format(NamedTuple):
    """A format of corpus files."""

    read: Callable[[CorpusFile], Iterator[Document]]
    suffixes: tuple[str, ...] = ()
    """A file with one of these extensions is in this format."""
    matches: Callable[[CorpusFile], object] = lambda file: False
    """Whether the first lines of any other file show that it is in this format."""
    names_columns: bool = False
    """Whether the format itself says which values are words and which are tags."""


def _share(pattern: re.Pattern[str], file: CorpusFile) -> float:
    return sum(map(bool, map(pattern.fullmatch, file.lines))) / len(file.lines)


def _is_tree(file: CorpusFile) -> bool:
    return bool(
        _TREE.match("\n".join(file.lines[:3])) and not _BRACKET_AS_WORD.match(file.lines[0])
    )


def _has_tabs(file: CorpusFile) -> bool:
    """Whether more lines have a tab between their cells than have only spaces."""
    if file.lines[0].count("\t") == 2 and slash.RANK.search(file.lines[0]):
        return False
    lines = [line.strip() for line in file.lines]
    tabbed = sum("\t" in line for line in lines)
    return tabbed >= max(1, sum(" " in line and "\t" not in line for line in lines))


def _separator_of_rows(file: CorpusFile, separators: str = SEPARATORS) -> str:
    """Return the separator that cuts most lines into equal numbers of cells, or else "".

    Tabs come first and spaces last. Of commas and semicolons, the one that gives more cells wins.
    """
    if "\t" in separators and _has_tabs(file):
        return "\t"
    widths = {}
    for separator in separators.replace("\t", ""):
        rows = token_rows(file.rows(separator))
        width = usual_width(rows) if rows else 0
        if width > 1 and sum(len(row) == width for _, row in rows) > 0.6 * len(rows):
            widths[separator] = 0 if separator == " " else width
    return max(widths, key=widths.__getitem__, default="")


def _is_table(file: CorpusFile) -> bool:
    """Whether the rows are even, and not by chance, as a few lines of prose may be."""
    separator = _separator_of_rows(file)
    if not separator:
        return False
    rows = [row for _, row in token_rows(file.rows(separator))]
    capitals = sum(any(cell and cell == cell.upper() for cell in row[1:]) for row in rows)
    is_narrow = separator != " " or len(rows[-1]) <= _MAX_SPACED_COLUMNS
    return is_narrow and (len(rows) >= 20 or capitals > len(rows) / 2)


def _read_table(file: CorpusFile, separators: str = SEPARATORS) -> Iterator[Document]:
    found = file.separator_of_heading(separators) or _separator_of_rows(file, separators)
    return tables.read(file, found or separators[0])


FORMATS = {
    "conllu": Format(conllu.read, (".conllu",), lambda file: _share(_CONLLU, file) > 0.5, True),
    "jsonl": Format(jsonl.read, (".jsonl",), lambda file: _JSON_OBJECT.match(file.lines[0]), True),
    "xml": Format(tei.read, (), tei.matches, True),
    "penn-pos": Format(penn_pos.read, (), lambda file: _share(penn_pos.RULE_OR_CHUNK, file) > 0.1),
    "brackets": Format(brackets.read, (".mrg", ".ptb"), _is_tree, True),
    "tsv": Format(partial(tables.read, separator="\t"), (), _has_tabs),
    "vrt": Format(partial(tables.read, separator="\t")),
    "vertical": Format(partial(tables.read, separator="\t")),
    "slash": Format(
        partial(slash.read, separator="/"), (), lambda file: slash.mark_of(file) == "/"
    ),
    "underscore": Format(partial(slash.read, separator="_"), (), slash.mark_of),
    "wrapped": Format(slash.read),
    "csv": Format(partial(_read_table, separators=",;")),
    "columns": Format(_read_table, (), _is_table),
}
"""The formats by their names for `--input`, in the order in which they are tried."""
TABLES = ("tsv", "vrt", "vertical", "csv", "columns")
"""The formats that take a layout."""


def format_of(file: CorpusFile) -> str:
    """Go by `--input`, then by the extension, then by a layout or a heading, then by the lines."""
    if file.format:
        return file.format
    for name, format in FORMATS.items():
        if file.suffix in format.suffixes:
            return name
    # The keys of JSON and the attributes of XML may look like a heading.
    has_own_names = _JSON_OBJECT.match(file.lines[0]) or tei.matches(file)
    if file.layout or (not has_own_names and file.separator_of_heading()):
        return "columns"
    for name, format in FORMATS.items():
        if format.matches(file):
            return name
    remedy = f"If it is a tagged corpus, name its format with --input: {', '.join(FORMATS)}."
    raise file.unclear("this file has no tags that can be read.", remedy)


def read_file(file: CorpusFile, tagset: str | None) -> Iterator[Document]:
    """Yield the sentences of a file in any of the formats."""
    name = format_of(file) if file.lines else "conllu"
    documents = settled(FORMATS[name].read(file), file, tagset, is_conllu=name == "conllu")
    return checked(documents, file, FORMATS[name].names_columns)
