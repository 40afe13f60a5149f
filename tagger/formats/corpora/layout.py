"""Finding which column of a table holds what: from `--layout`, from a heading, or by position.

A *heading* is the row that names the columns. The *kind* of a column is its name in COLUMN_NAMES.
"Our" output is what `tagger tag` writes.
"""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from tagger.document import EMPTY, JOINER, UNIVERSAL_TAGS
from tagger.errors import OptionError
from tagger.formats import markup
from tagger.formats.cells import Row
from tagger.formats.corpora.rows import (
    ANNOTATIONS,
    HEADINGS,
    TITLE_ROWS,
    are_features,
    are_lemmas,
    find_heading,
    plain_names,
    usual_width,
)
from tagger.formats.corpora.source import CorpusFile

COLUMN_NAMES = ("document", "sentence", "id", "form", *ANNOTATIONS, "misc", EMPTY)
DOCUMENT_START = "-DOCSTART-"  # The files of CoNLL-2003 have this row before each document.
NAME_THE_COLUMNS = "Name its columns in order with --layout, as in --layout {}."

# This is how the vertical files of Korp, and ours, declare their columns.
_DECLARATION = re.compile(r"<!-- #vrt positional-attributes: (.+?) -->")
_DEFAULT_HEADING = re.compile(r"(0 1|(v|x|column ?)1 \2 ?2)\b.*")  # pandas, R, Excel write these.
_WORDS = re.compile(r"[^\W\d]+([ -][^\W\d]+)*")
_FEW_TAGS = 15
_PROBABILITY = re.compile(r"\d\.\d{4}")


class Layout(NamedTuple):
    """The columns of a table, and where its tokens begin."""

    columns: dict[str, int]
    """The position of each column that is read, by its name in COLUMN_NAMES."""
    titles: list[str]
    """What the heading calls each column of the table, or "" where it has no name."""
    heading: list[str] | None = None
    first_line: int = 1
    """Any lines before this one are a title."""

    @property
    def width(self) -> int:
        return len(self.titles)


def parse_layout(layout: str | Iterable[str]) -> tuple[str, ...]:
    """Check the names that a user has given to the columns."""
    given = layout.split(",") if isinstance(layout, str) else layout
    names = tuple(str(name).strip().lower() for name in given)
    for name in names:
        if name not in COLUMN_NAMES:
            raise OptionError(f"{name!r} is no column. Choose from {','.join(COLUMN_NAMES)}.")
        if name != EMPTY and names.count(name) > 1:
            raise OptionError(f"the layout has {name} twice. Write _ for a column to pass over.")
    if "form" not in names or not set(names).intersection(ANNOTATIONS):
        raise OptionError("a layout needs form and something to learn, as in form,lemma,upos.")
    return names


def markup_of(row: list[str]) -> str:
    """Return the markup that is all that a row holds, or else ""."""
    is_markup = row[0].startswith("<") and not any(row[1:]) and markup.LINE.fullmatch(row[0])
    return row[0] if is_markup else ""


def is_comment(row: list[str]) -> bool:
    return row[0].startswith("#") and not any(row[1:])


def token_rows(sample: list[Row]) -> list[Row]:
    """Return the rows that are not blank or markup, nor comments if there are others."""
    filled = [row for row in sample if any(row[1]) and not markup_of(row[1])]
    filled = [row for row in filled if not row[1][0].startswith(DOCUMENT_START)]
    return [row for row in filled if not is_comment(row[1])] or filled


def cells_at(rows: list[Row], position: int) -> list[str]:
    """Return one column of some rows."""
    return [row[position] if position < len(row) else "" for _, row in rows]


def repeats_often(cells: list[str]) -> bool:
    """Whether most of the cells equal the one above, as the numbers of sentences do."""
    return sum(above == cell for above, cell in pairwise(cells)) > max(len(cells) - 1, 0) / 2


def find_layout(file: CorpusFile, sample: list[Row], separator: str) -> Layout:
    """Return the layout of a table, or refuse one whose columns are not plain."""
    rows = token_rows(sample) or [(1, ["", ""])]
    # Between tabs, a row may have lost the empty cells at its end.
    width = max(len(row) for _, row in rows) if separator == "\t" else usual_width(rows)
    if file.layout:
        layout = _given(file, rows, width)
    elif declared := _DECLARATION.search(file.sample.text):
        layout = _headed([(0, declared[1].split()), *rows], width)._replace(heading=None)
    elif (index := find_heading(rows)) is not None:
        layout = _headed(rows[index:], width)
    else:
        layout = _unheaded(file, rows, width)
    if "form" not in layout.columns or not layout.columns.keys() & ANNOTATIONS:
        example = NAME_THE_COLUMNS.format("sentence,form,lemma,upos")
        raise file.unclear("no two columns plainly hold the words and their tags.", example)
    return layout


def _given(file: CorpusFile, rows: list[Row], width: int) -> Layout:
    """Take the columns from `--layout`, and pass over a heading if there is one."""
    if len(file.layout) > width and rows[0][1] != ["", ""]:
        problem = f"--layout names {len(file.layout)} columns, but the table has {width}."
        raise file.unclear(problem, "Name each column once, or give the format with --input.")
    columns = {name: at for at, name in enumerate(file.layout) if name != EMPTY}
    index = find_heading(rows)
    if index is None:
        tags = next(columns[name] for name in ANNOTATIONS if name in columns)
        index = _unknown_heading(rows, columns["form"], tags)
    if index is None:
        return Layout(columns, [""] * width)
    line, heading = rows[index]
    return Layout(columns, [*heading, *[""] * (width - len(heading))], heading, line)


def _headed(rows: list[Row], width: int) -> Layout:
    """Give each kind of column the best heading that it has. The first row is the heading."""
    (line, heading), below = rows[0], [row for row in rows[1:] if row[1] != rows[0][1]]
    # R writes no heading above the row numbers in its first column.
    has_row_numbers = len(heading) == width - 1 and _are_numbers(cells_at(below, 0))
    has_row_numbers &= bool(below) and usual_width(below) == width
    titles = [""] * has_row_numbers + heading
    names = plain_names(titles)
    # In our own CSV, the fields of a record come before `sentence`, and may have any name.
    is_ours = "sentence" in names and "form" in names[names.index("sentence") :]
    first = names.index("sentence") if is_ours else 0

    columns: dict[str, int] = {}
    for kind, known in HEADINGS.items():
        named = [at for wanted in known for at, name in enumerate(names) if name == wanted]
        for at in named:
            cells = cells_at(below, at)
            is_field = at < first and (names[at] != known[0] or repeats_often(cells))
            is_free = at not in columns.values() and (kind == "document" or not is_field)
            if is_free and _suits(kind, names[at], cells, at != named[-1]):
                columns[kind] = at
                break
    return Layout(columns, titles, heading, line)


def _suits(kind: str, name: str, cells: list[str], has_rival: bool) -> bool:
    """Whether a column's cells fit this kind, where its heading could also mean something else.

    `has_rival` says that a later choice of column also has a heading of this kind.
    """
    if name in ("token", "pos", "text") or (name == "word" and has_rival):
        # Such a column may number the words, or name the text that they are in.
        return not _are_numbers(cells) and not (name == "text" and repeats_often(cells))
    if name == "msd":
        return (kind == "feats") == are_features(cells)
    return kind != "feats" or name == "feats" or are_features(cells)


def _unheaded(file: CorpusFile, rows: list[Row], width: int) -> Layout:
    """Guess the layout of a table whose heading is missing or unknown.

    The word and its tag come first, after any numbering. Lemmas, FEATS or UPOS may follow.
    """
    table = [cells_at(rows, at) for at in range(width)]
    form = 0
    while form + 2 < width and _are_numbers(table[form]) and not _is_our_output(table[form:]):
        form += 1
    numbering = [at for at in range(form) if repeats_often(table[at])]
    columns = {"sentence": numbering[-1]} if numbering else {}
    columns |= {"form": form, "tag": form + 1} if width > 1 else {}
    for at in range(form + 2, width):
        if kind := _kind_of(table[form], table[at]):
            columns.setdefault(kind, at)

    if (index := _unknown_heading(rows, form, form + 1)) is not None:
        if width == 2:
            return Layout(columns, rows[index][1], rows[index][1], rows[index][0])
        problem = "this row looks like a heading, but does not name the words and the tags."
        raise file.unclear(problem, NAME_THE_COLUMNS.format("form,upos,lemma"), rows[index][0])
    if width > form + 2 and are_lemmas(zip(table[form], table[form + 1], strict=True)):
        example = NAME_THE_COLUMNS.format("_," * form + "form,lemma,tag")
        raise file.unclear("the column after the words holds lemmas, not tags.", example)
    if width > form + 2 and _are_words(table[form + 1], len(set(table[form]))):
        example = NAME_THE_COLUMNS.format("_," * form + "form,_,tag")
        raise file.unclear("the column after the words holds words too, not tags.", example)
    return Layout(columns, [""] * width)


def _are_words(cells: list[str], word_types: int) -> bool:
    """Whether a column has about as many different cells in small letters as there are words."""
    return len(set(filter(str.islower, cells))) > max(_FEW_TAGS, word_types / 2)


def _kind_of(words: list[str], cells: list[str]) -> str | None:
    """Name a column without a heading if its cells plainly are lemmas, FEATS or universal tags."""
    filled = [cell for cell in cells if cell.strip("_+")]
    if not filled:
        return None
    if are_features(filled):
        return "feats"
    if are_lemmas(zip(words, cells, strict=True)):
        return "lemma"
    return "upos" if UNIVERSAL_TAGS.issuperset(JOINER.join(filled).split(JOINER)) else None


def _are_numbers(cells: list[str]) -> bool:
    """Whether nearly all cells end in a digit, as in `12`, `s12` and `3.12`."""
    return sum(cell[-1:].isdecimal() for cell in cells) > 0.9 * len(cells)


def _is_our_output(table: list[list[str]]) -> bool:
    """Whether the second column is followed by its probabilities, or by the first of n taggings."""
    return table[1] == table[2] or all(map(_PROBABILITY.fullmatch, table[2]))


def _unknown_heading(rows: list[Row], form: int, tag: int) -> int | None:
    """Return the index of the first full row, if it looks like a heading with names of its own.

    It does if it has default names such as `V1`, or if no other word has its tag and that tag is a
    known heading, or is a word in small letters that is beside a known heading or among capitals.
    """
    full = (at for at, (_, row) in enumerate(rows[:TITLE_ROWS]) if sum(map(bool, row)) > 1)
    index = next(full, 0)
    row, others = rows[index][1], cells_at(rows[index + 1 :], tag)
    if len(row) <= max(form, tag) or not others or row[tag] in others:
        return None
    names = plain_names(row)
    is_word = row[tag] != row[tag].upper() and bool(_WORDS.fullmatch(row[tag]))
    is_heading = (
        _DEFAULT_HEADING.fullmatch(" ".join(names).strip())
        or any(names[tag] in HEADINGS[kind] for kind in ANNOTATIONS)
        or (is_word and names[form] in HEADINGS["form"] and len(names[tag]) > 4)
        or (is_word and "".join(others).isupper() and row[tag].upper() not in others)
    )
    return index if is_heading else None
