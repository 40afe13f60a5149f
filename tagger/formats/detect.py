"""Telling a corpus file's format from its name and its first lines."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from tagger.formats import brackets, columns, conllu, jsonl, slash
from tagger.formats.streams import (
    malformed,
    name_of,
    quoted,
    read_chunks,
    suffix_of,
    whole_blocks,
    whole_lines,
)
from tagger.sentences.excerpt import Excerpt
from tagger.sentences.gathering import gathered

_SAMPLE = 1 << 15  # characters
# Loose, so that damaged CoNLL-U gets its own errors, but not a number in n-best TSV.
_CONLLU = re.compile(r"(?!.*\t-?\d+\.\d{4}$)\d+([-.]\d+)?((\t[^\t]*){5,}|( +\S+){9})")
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
    sample = head.lstrip()[:_SAMPLE]
    if len(sample) == _SAMPLE:  # its last line may be cut short
        sample = sample.rpartition("\n")[0] or sample
    every_line = [line.rstrip() for line in re.split(r"[\r\n]", sample) if line.strip()]
    lines = [line for line in every_line if not columns.MARKUP.fullmatch(line)] or every_line
    body = "\n".join(line for line in lines if not line.startswith(("*x*", ";;"))).lstrip()

    if suffix == ".conllu" or not lines or _share(_CONLLU, lines) > 0.5:
        return conllu.read(whole_blocks(chunks, source), tagset)
    if suffix == ".jsonl" or re.match(r'\{\s*"\w+"\s*:', body):
        return gathered(jsonl.read(whole_lines(chunks, source), source))
    is_tabbed = sum("\t" in line.strip() for line in lines) > len(lines) / 2
    if suffix in (".mrg", ".ptb") or (_TREE.match(body) and not _is_token(lines[0])):
        return gathered(brackets.read(chunks, source))
    items = [item for line in every_line for item in slash.items(slash.RANK.sub("", line))]
    is_nbest = lines[0].count("\t") == 2 and slash.RANK.search(lines[0])
    if is_nbest or not is_tabbed:
        separator = max(_TAGGED, key=lambda mark: _share(_TAGGED[mark], items))
        if _share(_TAGGED[separator], items) > 0.5:
            return gathered(slash.read(whole_lines(chunks, source), source, separator))
    layout = columns.find_layout(lines, "\t" if is_tabbed else None, tagset)
    if is_tabbed or _is_table(lines, layout):
        return gathered(columns.read(whole_lines(chunks, source), source, layout))
    raise malformed(
        source,
        head.count("\n", 0, head.index(lines[0])) + 1,
        f"{quoted(lines[0])} has no tags that can be read. A corpus is CoNLL-U, word/TAG, "
        "word_TAG, columns between tabs or spaces, Penn brackets or JSON Lines.",
    )


def _share(pattern: re.Pattern[str], texts: list[str]) -> float:
    return sum(1 for text in texts if pattern.fullmatch(text)) / max(1, len(texts))


def _is_table(lines: list[str], layout: columns.Layout) -> bool:
    """Whether lines of words between spaces are columns, and not short lines of prose."""
    rows = [row for row in map(str.split, lines) if len(row) == layout.width]
    if not max(layout.word, layout.tag) < layout.width <= _MAX_SPACED_COLUMNS:
        return False
    tags = [row[layout.tag] for row in rows]
    are_tags = len(rows) >= 20 or sum(tag == tag.upper() for tag in tags) > len(tags) / 2
    return are_tags and len(rows) > 0.6 * len(lines)


def _is_token(line: str) -> bool:
    """Whether a line that opens with a bracket is that bracket as a word, with its tag."""
    return bool(re.match(r"\([/_]|\(\s+(\(|[^\s(]+)(\s+[^\s(]+)*$", line))
