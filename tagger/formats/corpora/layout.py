"""Finding, from its first lines, how a file with a token on each line is laid out."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from tagger.document import EMPTY
from tagger.formats import markup
from tagger.formats.cells import Row
from tagger.formats.streams import malformed, quoted

DOCUMENT_START = "-DOCSTART-"  # as in the CoNLL-2003 files
LONGEST_SENTENCE = 1000  # words that a file may begin with, and still have breaks further on
SENTENCE_TAG = "SENT"
"""TreeTagger writes no blank lines, and gives this tag to the stop that ends a sentence."""
STOPS = {".", "!", "?", "。", "।", "؟"}
MISSING = {"NA", "<NA>", "NaN", "nan", "#N/A"}
"""What R, pandas and Excel write for a missing value."""
NO_TAG = {"", EMPTY, *MISSING}

# For each kind of column, its headings from the best to the worst.
_HEADINGS = {
    "word": "form|word form|wordform|word|words|token|tokens|surface|orth|text|wort|mot|palabra",
    "tag": "xpos|pos|pos tag|postag|pos tags|part of speech|upos|tag|tags|label|"
    "ptb|penn|stts|claws|claws5|claws7|msd|wortart",
    "lemma": "lemma|lemmas",
    "sentence": "sentence id|sent id|sentenceid|sentid|sentence number|sentence no|sentence num|"
    "sentence idx|sentence index|sent no|sent num|sent idx|sid|sentence|sent",
    "document": "document id|doc id|docid|document|doc|file|filename|source",
}
_IDENTIFIER = re.compile(r".*\d")  # 12, s12, 3.12, wsj_0001
_FEW_ROWS = 5
_TITLE_ROWS = 5  # that may stand above a heading
_MANY_ROWS = 20
_LEMMA_ROWS = 500
_OUR_COLUMNS = {"form", "tag", "lemma", "upos", "xpos", "feats"}


class Layout(NamedTuple):
    """Which cell of a row holds what, and where sentences end."""

    width: int
    word: int = 0
    tag: int = 1
    lemma: int | None = None
    document: int | None = None
    sentence: int | None = None
    """A sentence begins where this cell changes, unless it is empty."""
    texts: tuple[int, ...] = ()
    """Or where one of these does, because the sentences of each text are numbered anew."""
    number: int | None = None
    """A sentence begins where this number does not rise."""
    position: int | None = None
    """The word's number, which is a range such as 1-2 in the row of a multiword token."""
    ends_at_tag: bool = False
    heading: list[str] | None = None
    names: tuple[str, ...] = ()
    """Each column's heading, in small letters and without punctuation."""
    first_line: int = 1
    """The lines before this one are a title."""
    has_markup: bool = False
    """If so, `&amp;` is `&`."""
    has_guards: bool = False
    """Whether this is our own CSV, in which `'=` is `=`."""


def markup_of(cells: list[str]) -> str:
    """The markup that is all that a row holds, or else ""."""
    if not cells[0].startswith("<"):
        return ""
    return cells[0] if not any(cells[1:]) and markup.LINE.fullmatch(cells[0]) else ""


def find_columns(sample: list[Row], source: str, tagset: str | None) -> Layout:
    """Find the word and the tag by their headings; else they come first, after any numbering."""
    rows = token_rows(sample)
    if not rows:
        return Layout(2)
    width = usual_width(rows)
    layout = _headed(rows, width, source, tagset) or _unheaded(rows, width, source)
    return layout._replace(has_markup=any(markup_of(cells) for _, cells in sample if cells))


def token_rows(sample: list[Row]) -> list[Row]:
    """The rows that are not blank or markup, nor comments if there are others."""
    filled = [row for row in sample if any(row[1]) and not markup_of(row[1])]
    filled = [row for row in filled if not row[1][0].startswith(DOCUMENT_START)]
    return [row for row in filled if not is_comment(row[1])] or filled


def usual_width(rows: list[Row]) -> int:
    """How many cells most rows have. In a tie, a title or a heading loses."""
    return Counter(len(cells) for _, cells in reversed(rows)).most_common(1)[0][0]


def is_comment(cells: list[str]) -> bool:
    """Whether a row that is no token can be passed over."""
    return cells[0].startswith("#") and not any(cells[1:])


def _headed(rows: list[Row], width: int, source: str, tagset: str | None) -> Layout | None:
    wide = [at for at, (_, cells) in enumerate(rows[:_TITLE_ROWS]) if sum(map(bool, cells)) > 1]
    named = [at for at in wide if {"word", "tag"} <= _named_columns(_names(rows[at][1]), []).keys()]
    at = (named or wide or [0])[0]
    line, heading = rows[at]
    below = [cells for _, cells in rows[at + 1 :] if len(cells) == width and cells != heading]
    numbered = _numbered_columns(below)
    # R writes no heading above its row numbers.
    cells = [""] * (len(heading) == width - 1 and 0 in numbered) + heading
    names = _names(cells)
    is_unique = bool(below) and all(row[-1] != cells[-1] for row in below)
    if is_unique and len(cells) == width and _are_default_names(names):
        return _unheaded(rows[at + 1 :], width, source)._replace(heading=heading, first_line=line)
    ours = _start_of_ours(names)
    found = _named_columns(names, below, tagset, ours)
    unnamed = [at for at, name in enumerate(names) if name and at not in numbered]
    unnamed = [at for at in unnamed if at not in found.values()]
    if ours is None and "word" in found and _is_of_labels(below, found["word"]):
        # As in `text sentence w pos`. With no other choice, the words really are numbers.
        before = [at for at in unnamed if at < found.get("tag", 0)]
        if others := [at for at in before if not _is_of_labels(below, at)]:
            unnamed = others
            del found["word"]

    if "word" not in found or "tag" not in found:
        missing = [kind for kind in ("word", "tag") if kind not in found]
        guessed = found | dict(zip(missing, unnamed, strict=False))
        if len(cells) != width or "tag" not in guessed or not below:
            return None
        tags = [row[guessed["tag"]] for row in below]
        top = cells[guessed["tag"]]
        # The only heading that is also a tag is Penn's POS, and no file starts with its word 's.
        is_named = missing == ["word"] and top.isupper() and guessed["word"] < guessed["tag"]
        if not (is_named or _is_no_tag(top, tags, has_other_sign=len(missing) == 1)):
            return None
        if len(unnamed) != len(missing):
            reason = f"{quoted(' '.join(heading))} is a heading. Name two columns word and tag."
            raise malformed(source, line, reason)
        found = guessed

    return Layout(
        width=len(cells),
        word=found["word"],
        tag=found["tag"],
        lemma=found.get("lemma"),
        document=found.get("document"),
        sentence=found.get("sentence"),
        heading=heading,
        names=tuple(names),
        first_line=line,
        has_guards=ours is not None,
    )


def _names(cells: list[str]) -> list[str]:
    return [" ".join(re.findall(r"[^\W_]+", cell.lower())) for cell in cells]


def _start_of_ours(names: list[str]) -> int | None:
    """If this is our own CSV, where its columns follow the fields of a record."""
    starts = [
        at
        for at, (name, after) in enumerate(pairwise(names))
        if name == "sentence" and after in _OUR_COLUMNS and "form" in names[at:]
    ]
    return max(starts, default=None)


def _named_columns(
    names: list[str], below: list[list[str]], tagset: str | None = None, ours: int | None = None
) -> dict[str, int]:
    """The column of each kind: the one with the best heading, unless its cells belie that."""
    found = {}
    for kind, choices in _HEADINGS.items():
        ranked = [tagset] * (kind == "tag") + choices.split("|")
        known = [at for wanted in ranked for at, name in enumerate(names) if name == wanted]
        if ours is not None and kind != "document":
            known = [at for at in known if at >= ours] or known * (kind == "tag")
        if kind == "word" and len(known) > 1:
            known.sort(key=lambda at: _is_of_labels(below, at))
        if kind == "tag" and len(known) > 1:
            numbered = _numbered_columns(below)  # a `pos` of numbers is a position
            empty = [at for at in known if set(_column(below, at)) <= NO_TAG]
            known.sort(key=lambda at: at in numbered or (at in empty and names[at] != tagset))
        if known:
            found[kind] = known[0]
    return found


def _column(table: list[list[str]], at: int) -> list[str]:
    return [cells[at] for cells in table if at < len(cells)]


def _is_of_labels(table: list[list[str]], at: int) -> bool:
    """Whether a column numbers the rows, or names the text that they are in."""
    cells = _column(table, at)
    identifiers = sum(1 for cell in cells if _IDENTIFIER.fullmatch(cell))
    return identifiers > 0.9 * len(cells) or is_steady(cells)


def is_steady(cells: list[str]) -> bool:
    """Whether most cells of a column are the same as the one above."""
    return sum(above == cell for above, cell in pairwise(cells)) > max(len(cells) - 1, 0) / 2


def _are_default_names(names: list[str]) -> bool:
    """Whether these are what pandas, R and Excel call columns that have no names: 0 1, or V1 V2."""
    given = names[1:] if names[0] == "" else names
    return len(given) > 1 and any(
        given == [f"{prefix}{first + at}" for at in range(len(given))]
        for prefix, first in (("", 0), ("v", 1), ("x", 1), ("column", 1), ("column ", 1))
    )


def _is_no_tag(cell: str, below: list[str], has_other_sign: bool) -> bool:
    """Whether the top cell of the tag column is a word, too unlike the others to be one of them."""
    style = _style(cell)
    if not style or cell in below:
        return False
    is_unlike = style not in map(_style, below) or len(cell) > max(map(len, below)) + 2
    is_name = len(cell) > 3 and (style == "capital" or len(below) >= _MANY_ROWS)
    enough = _FEW_ROWS if cell != cell.upper() else _MANY_ROWS  # some scripts have no case
    is_among_capitals = len(below) >= enough and all(tag == tag.upper() for tag in below)
    return is_unlike and (
        has_other_sign or is_name or (is_among_capitals and cell.upper() not in below)
    )


def _style(cell: str) -> str | None:
    if cell.isupper() or not re.fullmatch(r"[^\W\d_]+([ _-][^\W\d_]+)*", cell):
        return None
    return "capital" if cell[0].isupper() else "small"


def _unheaded(rows: list[Row], width: int, source: str) -> Layout:
    table = [cells for _, cells in rows if len(cells) == width]
    numbered = _numbered_columns(table)
    word = next(at for at in range(width + 1) if not (at in numbered or _is_of_ids(table, at)))
    # A file of numbers may have a tag and its probability, or its first n-best tag, beside each.
    if word + 2 > width or all(
        cells[word + 1] == cells[word] or re.fullmatch(r"\d\.\d+", cells[word + 1])
        for cells in table
    ):
        word = 0
    if width > word + 2 and _has_lemmas_before_tags(
        [cells[word:] for cells in table[:_LEMMA_ROWS]]
    ):
        reason = (
            "the column after the words repeats the words, as lemmas do. Add a first line that "
            "names each column, such as word, lemma and tag."
        )
        raise malformed(source, rows[0][0], reason)
    return Layout(width, word, word + 1)


def _has_lemmas_before_tags(table: list[list[str]]) -> bool:
    """Whether the second column often repeats the first, and a later one is in capitals."""
    lettered = [cells for cells in table if cells[0] != cells[0].upper()]
    repeats = [cells[1] for cells in lettered if cells[1] in (cells[0], cells[0].lower())]
    later = list(zip(*lettered, strict=True))[2:]
    is_often = len(set(repeats)) > 1 and len(repeats) > len(lettered) / 4
    return is_often and any(all(map(str.isupper, column)) for column in later)


def _is_of_ids(table: list[list[str]], at: int) -> bool:
    """Whether a column has names such as s12 or 3.12, and there are words and tags after it."""
    if len(table) < 2 or at + 2 >= len(table[0]):
        return False
    has_words = any(cell != cell.upper() for cells in table for cell in cells[at + 1 : -1])
    return has_words and all(_IDENTIFIER.fullmatch(cells[at]) for cells in table)


def _numbered_columns(table: list[list[str]]) -> list[int]:
    """A few odd cells are allowed, so that their lines get an error of their own."""
    columns = enumerate(zip(*table, strict=True))
    return [at for at, cells in columns if sum(map(str.isdecimal, cells)) > 0.9 * len(cells)]
