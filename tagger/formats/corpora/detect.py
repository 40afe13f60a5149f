"""Telling a corpus file's format from its name and its first lines."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

from tagger.errors import InputError
from tagger.formats import cells, markup
from tagger.formats.corpora import brackets, columns, conllu, jsonl, penn_pos, slash
from tagger.formats.corpora.breaks import with_breaks
from tagger.formats.corpora.layout import Layout, find_columns, token_rows, usual_width
from tagger.formats.streams import (
    Piece,
    name_of,
    quoted,
    read_chunks,
    suffix_of,
    whole_blocks,
    whole_lines,
)
from tagger.sentences.excerpt import Excerpt
from tagger.sentences.gathering import Entry, gathered

_SAMPLE = 1 << 15  # characters
# Loose, so that damaged CoNLL-U gets its own errors, but not a number in n-best TSV.
_CONLLU = re.compile(r"(?!.*\t-?\d+\.\d{4}$)\d+([-.]\d+)?((\t[^\t]*){9,}|( +\S+){9})")
_DAMAGED_CONLLU = re.compile(r"\d+([-.]\d+)?(?=.*\t_(\t|$))(\t[^\t]*){5,}(?<!\.\d{4})")
_COMMENT = re.compile(r"#[^\t]+")
_TREE = re.compile(r"\(\s*+[^\s()]*+\s*+\(|\([^\s()/_]++\s++[^\s()]++\)")
_TAGGED = {"/": re.compile(r".+/[^/]+"), "_": re.compile(r".+_[^_]+")}
_MAX_SPACED_COLUMNS = 6


def read_file(path: Path, tagset: str | None, encoding: str) -> Iterator[Excerpt]:
    """Yield the sentences of a file in any of the formats."""
    source, suffix = name_of(path), suffix_of(path)
    rest, head = read_chunks(path, encoding), ""
    while len(head) < _SAMPLE and (chunk := next(rest, "")):
        head += chunk
    chunks = chain([head], rest)
    end = len(head) - len(head.lstrip()) + _SAMPLE
    if len(head) >= end:  # its last line may be cut short
        end = max(head.rfind("\n", 0, end), head.rfind("\r", 0, end)) + 1 or end
    sample = Piece("".join(piece.text for piece in whole_lines([head[:end]], source)), source)

    lines = _telling_lines(sample)
    is_conllu = max(_share(_CONLLU, lines), _share(_DAMAGED_CONLLU, lines)) > 0.5
    if suffix == ".conllu" or not lines or is_conllu:
        return conllu.read(map(cells.unquoted, whole_blocks(chunks, source)), tagset)
    return gathered(_entries(whole_lines(chunks, source), sample, suffix, tagset))


def _entries(
    pieces: Iterable[Piece], sample: Piece, suffix: str, tagset: str | None
) -> Iterator[Entry]:
    source, lines = sample.source, _telling_lines(sample)
    unquoted = map(cells.unquoted, pieces)
    body = "\n".join(line for line in lines if not line.startswith(("*x*", ";;"))).lstrip()
    if suffix == ".jsonl" or re.match(r'\{\s*"\w+"\s*:', body):
        return jsonl.read(unquoted, source)
    if _share(penn_pos.SIGN, lines) > 0.1 and "/" in body:
        return penn_pos.read(unquoted, source)
    if suffix in (".mrg", ".ptb") or (_TREE.match(body) and not _is_token(lines[0].strip())):
        return brackets.read(unquoted, source)

    is_nbest = lines[0].count("\t") == 2 and slash.RANK.search(lines[0])
    is_tabbed = not is_nbest and sum("\t" in line.strip() for line in lines) >= len(lines) / 2
    items = [item for line in lines for item in slash.items(slash.RANK.sub("", line))]
    shares = {mark: _share(_TAGGED[mark], items) if mark in sample.text else 0 for mark in _TAGGED}
    mark = max(shares, key=shares.__getitem__)
    is_marked = shares[mark] > 0.5
    if is_tabbed:
        separators = ["\t"]
    elif is_marked and not is_nbest and _has_a_token_on_each_line(sample, lines, items):
        separators = [",", ";", mark]
    else:
        separators = [",", ";"] if is_marked else [",", ";", " "]
    for separator in separators:
        if layout := _layout(sample, separator, tagset, needs_heading=is_marked):
            if suffix == ".vrt":
                layout = layout._replace(has_markup=True)
            return columns.read(columns.rows(pieces, source, separator), source, layout, separator)
    if is_marked:
        return slash.read(unquoted, cells.unquoted(sample), mark)
    raise sample.fault(
        max(0, sample.text.find(lines[0])),
        f"{quoted(lines[0])} has no tags that can be read. A corpus is CoNLL-U, word/TAG, "
        "word_TAG, columns, Penn brackets or JSON Lines.",
    )


def _telling_lines(sample: Piece) -> list[str]:
    """The lines that are neither blank nor, if there are others, comments and markup."""
    text = markup.in_single_lines(cells.unquoted(sample).text)
    lines = [line.rstrip() for line in text.split("\n") if line.strip()]
    telling = [
        line for line in lines if not (_COMMENT.fullmatch(line) or markup.LINE.fullmatch(line))
    ]
    return telling or lines


def _layout(
    sample: Piece, separator: str, tagset: str | None, needs_heading: bool
) -> Layout | None:
    """The layout, unless this separator only happens to be in the lines, as it is in prose."""
    rows: list[cells.Row] = []
    with suppress(InputError):  # the sample may end inside a quoted cell
        rows.extend(columns.rows([sample], sample.source, separator))
    if separator not in ",; ":
        return with_breaks(find_columns(rows, sample.source, tagset), rows, sample.source)

    tokens = token_rows(rows)
    width = usual_width(tokens) if tokens else 0
    table = [row for _, row in tokens if len(row) == width]
    if width < 2 or len(table) < 0.5 * len(tokens):
        return None
    layout = find_columns(rows, sample.source, tagset)
    if not layout.heading:
        tags = [row[layout.tag] for row in table]
        are_tags = len(tags) >= 20 or sum(tag == tag.upper() for tag in tags) > len(tags) / 2
        is_prose = width > _MAX_SPACED_COLUMNS or sum(" " in tag for tag in tags) > len(tags) / 2
        if needs_heading or is_prose or not are_tags or len(table) <= 0.6 * len(tokens):
            return None
    return with_breaks(layout, rows, sample.source)


def _has_a_token_on_each_line(sample: Piece, lines: list[str], items: list[str]) -> bool:
    """Whether lines of one `word/TAG` are tokens, and not sentences of one word."""
    has_blank_lines = re.search(r"\S\s*\n\S+\s*?\n\s*\n\S", sample.text)
    has_stops = any(item[:2] in ("./", "._") for item in items[:-1])
    return len(items) == len(lines) > 2 and bool(has_blank_lines or (has_stops and len(lines) > 5))


def _share(pattern: re.Pattern[str], texts: list[str]) -> float:
    return sum(map(bool, map(pattern.fullmatch, texts))) / max(1, len(texts))


def _is_token(line: str) -> bool:
    """Whether a line that opens with a bracket is that bracket as a word, with its tag."""
    return bool(re.match(r"\([/_,;]|\(\s+(\(|[^\s(]+)(\s+[^\s(]+)*$", line))
