"""Finding, from its first lines, how a file with a token on each line is laid out."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from tagger.formats import markup
from tagger.formats.cells import Row
from tagger.formats.streams import malformed, quoted

DOCUMENT_START = "-DOCSTART-"  # as in the CoNLL-2003 files
LONGEST_SENTENCE = 1000  # words that a file may begin with, and still have breaks further on
SENTENCE_TAG = "SENT"
"""TreeTagger writes no blank lines, and gives this tag to the stop that ends a sentence."""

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
_OPENS_SENTENCE = re.compile(r"[^\W\d_]|##|</?\w")  # a word, or a row that stands for a break
_STOPS = {".", "!", "?", "。", "।", "؟"}


class Layout(NamedTuple):
    """Which cell of a row holds what, and where sentences end."""

    width: int
    word: int = 0
    tag: int = 1
    lemma: int | None = None
    document: int | None = None
    sentence: slice | None = None
    """A sentence begins where these cells change, unless the last of them is empty."""
    number: int | None = None
    """A sentence begins where this number does not rise."""
    ends_at_tag: bool = False
    heading: list[str] | None = None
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
    layout = _headed(rows, width, source, tagset) or _unheaded(rows, width)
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
    at = next((at for at, row in enumerate(rows[:_TITLE_ROWS]) if sum(map(bool, row[1])) > 1), 0)
    line, heading = rows[at]
    below = [cells for _, cells in rows[at + 1 :] if len(cells) == width and cells != heading]
    numbered = _numbered_columns(below)
    # R writes no heading above its row numbers.
    cells = [""] * (len(heading) == width - 1 and 0 in numbered) + heading
    names = [" ".join(re.findall(r"[^\W_]+", cell.lower())) for cell in cells]
    is_unique = bool(below) and all(row[-1] != cells[-1] for row in below)
    if is_unique and len(cells) == width and _are_default_names(names):
        return _unheaded(rows[at + 1 :], width)._replace(heading=heading, first_line=line)
    found = {}
    for kind, choices in _HEADINGS.items():
        ranked = [tagset] * (kind == "tag") + choices.split("|")
        known = [names.index(name) for name in ranked if name in names]
        if kind == "tag" and len(known) > 1:  # a `pos` of numbers is a position
            known = [at for at in known if at not in numbered] or known
        if known:
            found[kind] = known[0]

    if "word" not in found or "tag" not in found:
        unnamed = [at for at, name in enumerate(names) if name and at not in numbered]
        unnamed = [at for at in unnamed if at not in found.values()]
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

    at = found.pop("sentence", -1)
    is_ours = names[max(at, 0) :][:2] == ["sentence", "form"]  # numbered anew in each record
    return Layout(
        width=len(cells),
        word=found["word"],
        tag=found["tag"],
        lemma=found.get("lemma"),
        document=found.get("document"),
        sentence=None if at < 0 else slice(0 if is_ours else at, at + 1),
        heading=heading,
        first_line=line,
        has_guards=is_ours,
    )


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


def _unheaded(rows: list[Row], width: int) -> Layout:
    table = [cells for _, cells in rows if len(cells) == width]
    numbered = _numbered_columns(table)
    word = next(at for at in range(width + 1) if not (at in numbered or _is_of_ids(table, at)))
    # A file of numbers may have a tag and its probability, or its first n-best tag, beside each.
    if word + 2 > width or all(
        cells[word + 1] == cells[word] or re.fullmatch(r"\d\.\d+", cells[word + 1])
        for cells in table
    ):
        word = 0
    return Layout(width, word, word + 1)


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


def with_breaks(layout: Layout, sample: list[Row], source: str) -> Layout:
    """Find what ends a sentence if blank lines do not, and refuse a file in which nothing does."""
    if layout.sentence:
        return layout
    runs: list[list[Row]] = [[]]
    sentence_ends = 0  # and not those of paragraphs, which may hold several sentences
    for line, cells in sample:
        elements = markup.names_in(markup_of(cells)) if cells else set()
        if not any(cells) or elements & markup.BLOCKS:
            sentence_ends += bool(runs[-1] and (not elements or elements & markup.UTTERANCES))
            runs.append([])
        elif elements:
            continue
        elif len(cells) > max(layout.word, layout.tag) and cells != layout.heading:
            runs[-1].append((line, cells))
    is_closed = not runs[-1]
    runs = [run for run in runs if run]
    sentence_ends = min(sentence_ends, len(runs) - 1)
    neighbours = [pair for run in runs for pair in pairwise(run)]

    for at in range(min(layout.word, layout.tag)):
        steps = [
            int(after[at]) - int(before[at])
            for (_, before), (_, after) in neighbours
            if before[at].isdecimal() and after[at].isdecimal()
        ]
        if steps and min(steps) < 0:
            return layout._replace(number=at)
        repeats = sum(before[at] == after[at] for (_, before), (_, after) in neighbours)
        if len(neighbours) / 2 < repeats < len(neighbours):
            layout = layout._replace(sentence=slice(at, at + 1))
    if layout.sentence:
        return layout
    if sum(cells[layout.tag] == SENTENCE_TAG for (_, cells), _ in neighbours) > 2 * sentence_ends:
        return layout._replace(ends_at_tag=True)

    stops = [
        line
        for (line, before), (_, after) in neighbours
        if before[layout.word] in _STOPS
        and _OPENS_SENTENCE.match(after[layout.word])
        and (before[layout.word] == "." or not after[layout.word].islower())
    ]
    is_endless = len(runs) == 1 and len(runs[0]) > LONGEST_SENTENCE
    allowed = 5 * sentence_ends + len(runs) // 4 + is_closed
    if is_endless or (runs and len(stops) > allowed):
        raise malformed(
            source,
            stops[0] if stops else runs[0][-1][0],
            "nothing in this file marks where sentences end. Put a blank line after each, or add "
            "a column with the heading sentence_id.",
        )
    return layout
