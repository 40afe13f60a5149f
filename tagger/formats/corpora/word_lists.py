"""The one reader of word lists, which are dictionaries for training and lexicons for tagging.

A list is a table with a heading, or is in the layout of UniMorph or of TreeTagger, or has plain
lines of a word and its tags. Its first lines decide which.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from tagger.document import EMPTY
from tagger.files import PathLike
from tagger.formats.cells import Row, without_guard
from tagger.formats.corpora.annotations import MISSING
from tagger.formats.corpora.checks import FAMILIAR_TAGS
from tagger.formats.corpora.rows import (
    ANNOTATIONS,
    HEADINGS,
    are_lemmas,
    batches_of_rows,
    find_heading,
    plain_names,
)
from tagger.formats.corpora.source import CorpusFile
from tagger.formats.streams import malformed, quoted

_ADD_A_HEADING = "Add a first line that names each column, of form, lemma, upos, xpos and feats."
_FIRST_SEPARATOR = re.compile(r'(?:"[^"]*"|(?:[^,;]|(?<=\d),(?=\d))+)([,;])')
_UNIMORPH_FEATURES = re.compile(r"[A-Z][^\s;=]*(;[^\s;]+)+")
_UNIMORPH_TAGS = {"N": "NOUN", "V": "VERB", "PRO": "PRON", "ART": "DET", "COMP": "SCONJ"} | {
    tag: tag for tag in ("ADJ", "ADP", "ADV", "AUX", "DET", "INTJ", "NUM", "PART", "PROPN")
}


class WordList(NamedTuple):
    """Some entries of a word list. A word has one entry for each of its analyses."""

    columns: dict[str, list[str]]
    """It has "form", and some of "lemma", "upos", "xpos", "feats" and "tag". A gap is EMPTY.

    "tag" holds the tags of a set that the file does not name.
    """
    lines: list[int]
    source: str
    has_universal_features: bool = True
    """If this is false, "feats" holds UniMorph's own features, such as `V;PST`."""


_RowParser = Callable[[list[Row], str], WordList]


def read_word_list(
    path: PathLike, encoding: str = "utf-8", known_tags: Collection[str] = ()
) -> Iterator[WordList]:
    """Yield the entries of a file, some thousand at a time.

    `known_tags` are those of the model, if there is one. They help to tell a tag from a lemma.
    """
    file, known = CorpusFile(Path(path), encoding), frozenset(known_tags)
    separator = file.separator_of_heading() or _separator(file.lines)
    sample = _entries(file.rows(separator), known)
    parse, first_line = _choose_parser(file, sample, known)
    for batch in batches_of_rows(file.pieces(), file.name, separator):
        if batch and batch[0][0] < first_line:
            batch = [row for row in batch if row[0] >= first_line]
        if rows := _entries(batch, known):
            entries = _without_missing_values(parse(rows, file.name))
            _check_entries(entries, known)
            yield entries


def _separator(lines: list[str]) -> str:
    """Return the comma or semicolon that follows the word in most lines, or else a tab."""
    found = ("\t" not in line and _FIRST_SEPARATOR.match(line) for line in lines or [""])
    return Counter(match[1] if match else "\t" for match in found).most_common(1)[0][0]


def _entries(rows: list[Row], known: frozenset[str]) -> list[Row]:
    """Leave out blank rows and comments."""
    return [row for row in rows if row[1][0][:1] not in "#" or _is_entry(row[1], known)]


def _is_entry(row: list[str], known: frozenset[str]) -> bool:
    """`#` is a word too, so a line that begins with it is a comment only if it is no entry."""
    if not row[0] or not (row[0].startswith("# ") or not any(row[1:])):
        return any(row)
    tags = " ".join(row).split()[1:]
    return bool(tags) and known.issuperset(tags)


def _choose_parser(
    file: CorpusFile, sample: list[Row], known: frozenset[str]
) -> tuple[_RowParser, int]:
    """Return what parses the rows of a file, and the line that its entries begin on."""
    if (index := find_heading(sample)) is not None:
        line, heading = sample[index]
        return partial(_parse_table, heading, _positions(heading, file.name, line)), line + 1
    half = len(sample) / 2
    if sum(len(row) > 2 and bool(_UNIMORPH_FEATURES.fullmatch(row[2])) for _, row in sample) > half:
        return _parse_unimorph, 1
    words = [_word_and_items(row) for _, row in sample]
    tags = known | {items[0] for _, items in words if items}
    if _lack_tags(words, known):
        raise file.unclear("the second column seems to hold words, not tags.", _ADD_A_HEADING)
    if sum(word.partition(" ")[0] in FAMILIAR_TAGS for word, _ in words) > max(half, 1):
        raise file.unclear("the first column seems to hold tags, not words.", _ADD_A_HEADING)
    has_pairs = sum(_has_pairs(word, items, tags) for word, items in words) > half
    return _parse_treetagger if has_pairs else _parse_tags, 1


def _lack_tags(words: list[tuple[str, list[str]]], known: frozenset[str]) -> bool:
    """Whether what follows the words are lemmas or prose, and so cannot be their tags."""
    pairs = [(word, items[0]) for word, items in words if items]
    if known.issuperset(item for _, item in pairs):
        return False
    different = {item for _, item in pairs if item.islower()}
    return are_lemmas(pairs) or len(different) > max(20, len(pairs) / 2)


def _word_and_items(row: list[str]) -> tuple[str, list[str]]:
    """Return a row's word and the items after it. In a row of one cell, a space ends the word."""
    if len(row) > 1 and any(row[1:]):
        return row[0], " ".join(row[1:]).split()
    word, *items = row[0].split()
    return word, items


def _has_pairs(word: str, items: list[str], tags: frozenset[str]) -> bool:
    """Whether a word's second item is a lemma, as in TreeTagger's lists, and not a mistyped tag."""
    if len(items) < 2 or items[1] == word:
        return len(items) > 1
    tag, lemma = items[:2]
    if lemma in tags or lemma.upper() in tags:
        return False
    return not lemma.isupper() if tag == tag.upper() else are_lemmas([(word, lemma)])


def _parse_tags(rows: list[Row], source: str) -> WordList:
    """Parse `word TAG TAG`."""
    lines, table = _transposed(rows)
    if len(table) == 2 and all(cell.split() == [cell] for cell in set(table[1])):
        return WordList({"form": table[0], "tag": table[1]}, lines, source)  # Each has one tag.
    forms: list[str] = []
    tags: list[str] = []
    lines = []
    for line, row in rows:
        word, items = _word_and_items(row)
        if not items:
            reason = f"{quoted(word)} has no tag. Write the word, a tab, then its tags."
            raise malformed(source, line, reason)
        forms += [word] * len(items)
        tags += items
        lines += [line] * len(items)
    return WordList({"form": forms, "tag": tags}, lines, source)


def _parse_treetagger(rows: list[Row], source: str) -> WordList:
    """Parse `word TAG lemma TAG lemma`. TreeTagger writes `-` for a lemma that is not known."""
    forms: list[str] = []
    pairs: list[str] = []
    lines: list[int] = []
    for line, row in rows:
        word, items = _word_and_items(row)
        if " " in word:  # Its lemmas may have spaces too, so only tabs can end them.
            cells = list(filter(None, row[1:]))
            items = (
                cells if " " not in cells[0] else [x for one in cells for x in one.split(" ", 1)]
            )
        if not items or len(items) % 2:
            reason = f"{quoted(word)} should have pairs of a tag and a lemma, like the other words."
            raise malformed(source, line, reason)
        forms += [word] * (len(items) // 2)
        lines += [line] * (len(items) // 2)
        pairs += items
    lemmas = [EMPTY if lemma == "-" else lemma for lemma in pairs[1::2]]
    return WordList({"form": forms, "tag": pairs[::2], "lemma": lemmas}, lines, source)


def _parse_unimorph(rows: list[Row], source: str) -> WordList:
    """Parse `lemma word V;PST`. A fourth column, which cuts the word into morphs, is not read."""
    lines, table = _transposed(rows)
    lemmas, forms, features = [*table, [""] * len(rows), [""] * len(rows)][:3]
    kinds = set(features)
    if bad := {kind for kind in kinds if not kind[:1].isalnum() or kind.islower()}:
        line, row = rows[min(map(features.index, bad))]
        reason = f"{quoted(' '.join(row))} should be a lemma, a word and features such as V;PST."
        raise malformed(source, line, reason)
    tags = {kind: _universal_tag(kind) for kind in kinds}
    columns = {"form": forms, "lemma": _with_gaps(lemmas), "feats": features}
    return WordList(columns | {"upos": list(map(tags.__getitem__, features))}, lines, source, False)


def _universal_tag(features: str) -> str:
    names = (feature.partition(".")[0] for feature in features.split(";"))  # V.PTCP is a verb.
    return next(filter(None, map(_UNIMORPH_TAGS.get, names)), EMPTY)


def _positions(heading: list[str], source: str, line: int) -> dict[str, int]:
    """Find the columns of a table. Others are passed over, unless their names look mistyped."""
    from difflib import get_close_matches  # Few lists need it, and start-up must be quick.

    names, positions = plain_names(heading), {}
    for kind in ("form", *ANNOTATIONS):
        if name := next((name for name in HEADINGS[kind] if name in names), None):
            positions[kind] = names.index(name)
    if positions.get("feats", -1) == positions.get("tag"):  # Both may be called msd.
        del positions["feats"]
    unused = [kind for kind in ("lemma", "upos", "xpos", "feats") if kind not in positions]
    for at, name in enumerate(names):
        if at not in positions.values() and (meant := get_close_matches(name, unused, 1, 0.75)):
            reason = f"the heading has {quoted(heading[at])}. Did you mean {meant[0]}?"
            raise malformed(source, line, reason)
    return positions


def _parse_table(
    heading: list[str], positions: dict[str, int], rows: list[Row], source: str
) -> WordList:
    """Parse the rows below a heading. A cell of tags may have several, between spaces."""
    rows = [row for row in rows if row[1] != heading]  # Files may have been joined.
    for line, row in rows:
        if len(row) != len(heading) and (len(row) == 1 or any(row[len(heading) :])):
            shown = quoted(" | ".join(row))
            reason = f"the heading has {len(heading)} cells, and {shown} has {len(row)}. "
            remedy = "Write _ for a gap, and put quotes round a cell that holds the separator."
            raise malformed(source, line, reason + remedy)
    lines, table = _transposed(rows)
    table += [[""] * len(rows)] * (len(heading) - len(table))
    columns = {name: table[at] for name, at in positions.items()}
    for name, cells in columns.items():
        if "'" in "".join(cells):
            cells = list(map(without_guard, cells))
        columns[name] = cells if name == "form" else _with_gaps(cells)
    entries = WordList(columns, lines, source)
    for name in ("tag", "xpos", "upos"):
        if any(" " in cell for cell in set(columns.get(name, ()))):
            entries = _with_one_tag_each(entries, name)
    return entries


def _with_one_tag_each(entries: WordList, name: str) -> WordList:
    """Repeat each entry for each of the tags that it has in one column."""
    tags = [(at, tag) for at, cell in enumerate(entries.columns[name]) for tag in cell.split()]
    columns = {key: [cells[at] for at, _ in tags] for key, cells in entries.columns.items()}
    lines = [entries.lines[at] for at, _ in tags]
    return WordList(columns | {name: [tag for _, tag in tags]}, lines, entries.source)


def _transposed(rows: list[Row]) -> tuple[list[int], list[list[str]]]:
    """Return the lines of some rows, and their columns."""
    columns = zip_longest(*[row for _, row in rows], fillvalue="")
    return [line for line, _ in rows], list(map(list, columns))


def _with_gaps(cells: list[str]) -> list[str]:
    return [cell or EMPTY for cell in cells] if "" in cells else cells


def _without_missing_values(entries: WordList) -> WordList:
    """Make a gap of each cell such as `#N/A`. Other tag sets than UPOS may have a tag `NA`."""
    columns = dict(entries.columns)
    for name in columns.keys() & {"lemma", "feats", "upos"}:
        if not MISSING.isdisjoint(columns[name]):
            columns[name] = [
                EMPTY if cell in MISSING and (name, cell) != ("lemma", word) else cell
                for word, cell in zip(columns["form"], columns[name], strict=True)
            ]
    return entries._replace(columns=columns)


def _check_entries(entries: WordList, known: frozenset[str]) -> None:
    """Refuse an entry without a word, or with a tag where its lemma belongs."""
    columns, lines, source, _ = entries
    if "" in columns["form"]:
        reason = "this entry has no word. Fill it in, or remove the row."
        raise malformed(source, lines[columns["form"].index("")], reason)
    tags = FAMILIAR_TAGS.union(known, *(columns.get(name, ()) for name in ("tag", "xpos", "upos")))
    suspects = {tag for tag in tags.intersection(columns.get("lemma", ())) if tag.isupper()}
    for at, lemma in enumerate(columns["lemma"] if suspects else ()):
        word = columns["form"][at]
        if (
            lemma in suspects
            and len(lemma) > 1
            and lemma.lower() not in word.lower().replace(".", "")
        ):
            reason = f"{quoted(word)} has the tag {lemma} in the place of its lemma. "
            raise malformed(source, lines[at], reason + "Check the order of the columns.")
