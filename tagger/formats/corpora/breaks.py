"""Finding where sentences end, in a table that has no blank line after each."""

import re
from collections.abc import Callable
from itertools import pairwise

from tagger.formats import markup
from tagger.formats.cells import Row
from tagger.formats.corpora.checks import STOPS
from tagger.formats.corpora.layout import Layout, cells_at, markup_of, repeats_often
from tagger.formats.corpora.source import CorpusFile

SentenceTest = Callable[[list[list[str]], list[str]], bool]
"""From the rows of the sentence so far, it says whether the next row starts a new one."""

_LONGEST_SENTENCE = 1000  # words
_SENTENCE_TAG = "SENT"  # TreeTagger writes no blank lines, and gives this tag to a final stop.
_CLOSERS = {"''", "”", "’", "»", ")", "]", "-RRB-"}
_OPENS_SENTENCE = re.compile(r"[^\W\d_]|##")  # This is a word, or a row that stands for a break.
_FIRST_NUMBER = re.compile(r"\D*0*[01](\.0+)?")  # as in 1, s01 and 1.0


def with_word_numbers(layout: Layout, rows: list[Row]) -> Layout:
    """Add the column "id", if a column before the words mostly counts upwards by one.

    Of several, the one that most often starts again is taken, since the others count the rows.
    """
    restarts = {}
    for at in set(range(layout.columns["form"])).difference(layout.columns.values()):
        cells = cells_at(rows, at)
        numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 10]
        rises = sum(number == above + 1 for above, number in pairwise(numbers))
        if rises and rises >= (len(numbers) - 1) / 3:
            restarts[at] = numbers.count(1) + len(cells) - len(numbers)
    if "id" in layout.columns or not restarts:
        return layout
    return layout._replace(columns=layout.columns | {"id": max(restarts, key=restarts.__getitem__)})


def sentence_test(
    file: CorpusFile, layout: Layout, sample: list[Row], rows: list[Row]
) -> SentenceTest | None:
    """Choose what ends a sentence besides blank lines, and refuse a file in which nothing does.

    `sample` has the first rows of the file, and `rows` has those of them that are tokens.
    """
    columns = layout.columns
    if "sentence" in columns:
        return _SentenceNumbers(layout, rows).starts_sentence
    if "id" in columns and any(_restarts(a, b, columns["id"]) for (_, a), (_, b) in pairwise(rows)):
        return lambda held, row: bool(held) and _restarts(held[-1], row, columns["id"])
    breaks = _count_breaks(sample, rows)
    tag = columns.get("xpos", columns.get("tag"))
    if tag is not None and cells_at(rows[:-1], tag).count(_SENTENCE_TAG) > 2 * breaks:
        return lambda held, row: _follows_final_stop(held, row, columns["form"], tag)
    at = columns.get("document")
    if at is not None and not breaks and len(set(cells_at(rows, at)) - {""}) > 1:
        return lambda held, row: bool(held) and row[at] not in ("", held[0][at])

    words = cells_at(rows, columns["form"])
    stops = [
        line
        for (line, _), (word, after) in zip(rows, pairwise(words), strict=False)
        if word in STOPS and _OPENS_SENTENCE.match(after) and (word == "." or not after.islower())
    ]
    is_closed = bool(sample) and _is_break(sample[-1][1])
    if not breaks and (len(stops) > is_closed or len(rows) > _LONGEST_SENTENCE):
        raise file.unclear(
            "nothing in this file marks where sentences end.",
            "Put a blank line after each, or name a column that numbers them with --layout, as in "
            "--layout sentence,form,tag.",
            stops[0] if stops else rows[-1][0],
        )
    return None


def are_blank_rows_strays(layout: Layout, rows: list[Row]) -> bool:
    """Whether numbered sentences follow each other directly, so that a blank row means nothing."""
    if "sentence" not in layout.columns:
        return False
    numbers = cells_at(rows, layout.columns["sentence"])
    places = pairwise(zip((line for line, _ in rows), numbers, strict=True))
    return any(
        line == above + 1 and number not in ("", last) for (above, last), (line, number) in places
    )


def _count_breaks(sample: list[Row], rows: list[Row]) -> int:
    """Count the places between two tokens that have a blank line or an element such as `<s>`."""
    lines = {line for line, _ in rows}
    kinds = [line in lines for line, row in sample if line in lines or _is_break(row)]
    return max(0, list(pairwise([False, *kinds])).count((False, True)) - 1)


def _is_break(row: list[str]) -> bool:
    return not any(row) or bool(markup.names_in(markup_of(row)) & markup.UTTERANCES)


class _SentenceNumbers:
    """A sentence begins where the cell in the column "sentence" changes, unless it is empty.

    Each text may number its sentences anew, so a text of one sentence is followed by the same
    number. There the sign is that the words' numbers restart, or that the text's name changes.
    """

    def __init__(self, layout: Layout, rows: list[Row]) -> None:
        self._sentence, self._id = layout.columns["sentence"], layout.columns.get("id")
        self._document = layout.columns.get("document")
        self._text_names = [
            at
            for at, title in enumerate(layout.titles)
            if at not in layout.columns.values()
            and (at < self._sentence < layout.columns["form"] or title.lower().endswith("id"))
            and all(cells_at(rows, at))
            and repeats_often(cells_at(rows, at))
        ]
        self._number, self._is_first = "", False

    def starts_sentence(self, held: list[list[str]], row: list[str]) -> bool:
        number = row[self._sentence]
        if number and number != self._number:
            self._number, self._is_first = number, bool(_FIRST_NUMBER.fullmatch(number))
            return True
        if not (number and held and (self._is_first or self._document is not None)):
            return False
        if self._document is not None and row[self._document] not in ("", held[0][self._document]):
            return True
        return self._is_first and (
            any(row[at] not in ("", held[0][at]) for at in self._text_names)
            or (self._id is not None and _restarts(held[-1], row, self._id))
        )


def _restarts(before: list[str], after: list[str], at: int) -> bool:
    """Whether a word's number fails to rise. A range such as `1-2` counts as its first number."""
    if at >= min(len(before), len(after)) or not before[at].isdecimal():
        return False
    number = after[at].partition("-")[0]
    return number.isdecimal() and float(number) <= float(before[at])


def _follows_final_stop(held: list[list[str]], row: list[str], form: int, tag: int) -> bool:
    """Whether a row of TreeTagger's output comes after a final stop and its closing marks."""
    if not held or row[tag] in (_SENTENCE_TAG, "''") or row[form] in _CLOSERS:
        return False
    before = (one for one in reversed(held) if one[form] not in _CLOSERS and one[form] != '"')
    if next(before, held[-1])[tag] != _SENTENCE_TAG:
        return False
    is_quoting = sum(one[form] == '"' for one in held) % 2
    return not (row[form] == '"' and is_quoting)
