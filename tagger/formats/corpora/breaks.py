"""Where sentences end, in a file with a token on each line."""

import re
from collections.abc import Callable
from itertools import groupby, pairwise
from operator import itemgetter

from tagger.formats import markup
from tagger.formats.cells import Row
from tagger.formats.corpora.layout import (
    LONGEST_SENTENCE,
    SENTENCE_TAG,
    STOPS,
    Layout,
    is_steady,
    markup_of,
    token_rows,
)
from tagger.formats.streams import malformed

NO_WORD = re.compile(r"\d+[-.]\d+")
"""The position of a multiword token, or of an empty node."""

_OPENS_SENTENCE = re.compile(r"[^\W\d_]|##|</?\w")  # a word, or a row that stands for a break
_CLOSERS = {"''", "”", "’", ")", "]", "-RRB-"}
_FIRST = re.compile(r"\D*0*[01](\.0+)?")  # the number of a text's first sentence: 1, s01, 1.0
_FIRST_POSITIONS = ("0", "1")
_NUMBERING = re.compile(r"(?!head|parent|gov).*(id| no| num|number|index|idx)")


def with_breaks(layout: Layout, sample: list[Row], source: str) -> Layout:
    """Find what ends a sentence if blank lines do not, and refuse a file in which nothing does."""
    rows = token_rows(sample) if _side_columns(layout) else []
    table = [cells for _, cells in rows if len(cells) == layout.width and cells != layout.heading]
    layout = layout._replace(position=_position(layout, table))
    if layout.sentence is not None:
        return _with_texts(layout, table)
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
        repeats = sum(before[at] == after[at] for (_, before), (_, after) in neighbours)
        if len(neighbours) / 2 < repeats < len(neighbours):
            layout = layout._replace(sentence=at)
        elif steps and min(steps) < 0:
            return _with_texts(layout, table)._replace(number=at)
    if layout.sentence is not None:
        return _with_texts(layout, table)
    if sum(cells[layout.tag] == SENTENCE_TAG for (_, cells), _ in neighbours) > 2 * sentence_ends:
        return layout._replace(ends_at_tag=True)

    stops = [
        line
        for (line, before), (_, after) in neighbours
        if before[layout.word] in STOPS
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


def _side_columns(layout: Layout) -> list[int]:
    """Those that may say where a word stands: before it, or with a heading such as text_id."""
    named = [at for at, name in enumerate(layout.names) if _NUMBERING.fullmatch(name)]
    return sorted({*range(layout.word), *named} - {layout.word, layout.tag, layout.sentence})


def _position(layout: Layout, table: list[list[str]]) -> int | None:
    """The column that counts words. One that often starts again is better than a row number."""
    starts = {}
    for at in _side_columns(layout):
        cells = [row[at] for row in table if not NO_WORD.fullmatch(row[at])]
        rises = sum(
            above.isdecimal() and cell == str(int(above) + 1) for above, cell in pairwise(cells)
        )
        if rises and rises >= (len(cells) - 1) / 2:
            starts[at] = cells.count("1") + len(table) - len(cells)
    return max(starts, key=starts.__getitem__, default=None)


def _with_texts(layout: Layout, table: list[list[str]]) -> Layout:
    """Find what parts two sentences of one number: their texts' names, or their words' numbers."""
    sentence, position = layout.sentence, layout.position
    if sentence is None:
        return layout
    table = [row for row in table if row[sentence]]

    def parts_sentences(changes: list[tuple[list[str], list[str]]]) -> bool:
        """A new text starts with its first sentence. A new page or line starts anywhere."""
        inside = [after for before, after in changes if before[sentence] == after[sentence]]
        return sum(not _FIRST.fullmatch(row[sentence]) for row in inside) <= len(changes) / 4

    texts = []
    for at in _side_columns(layout):
        cells = [row[at] for row in table]
        runs = [cell for cell, _ in groupby(cells)]
        is_field = layout.has_guards and at < sentence and layout.names[at] not in ("", "unnamed 0")
        is_name = is_steady(cells) and all(runs) and len(runs) == len(set(runs))
        changes = [(before, after) for before, after in pairwise(table) if before[at] != after[at]]
        if (is_field or is_name) and parts_sentences(changes):
            texts.append(at)
    layout = layout._replace(texts=tuple(texts))
    if position is None:
        return layout
    words = [row for row in table if row[position].isdecimal()]
    restarts = [pair for pair in pairwise(words) if _restarts(*pair, position)]
    return layout._replace(number=position) if restarts and parts_sentences(restarts) else layout


def sentence_starts(layout: Layout) -> Callable[[list[list[str]], list[str]], bool] | None:
    """What tells, from the rows before it, that a row starts a sentence with no blank line."""
    sentence, document, number = layout.sentence, layout.document, layout.number
    if sentence is None:
        if number is not None:
            return lambda held, row: bool(held) and _restarts(held[-1], row, number)
        return (lambda held, row: _follows_end(held, row, layout)) if layout.ends_at_tag else None
    key_of = itemgetter(sentence, *layout.texts)
    key: object = None

    def starts_sentence(held: list[list[str]], row: list[str]) -> bool:
        nonlocal key
        if document is not None and held and row[document] not in ("", held[0][document]):
            key = None
        if row[sentence] and key_of(row) != key:
            key = key_of(row)
            return True
        if number is None or row[number] not in _FIRST_POSITIONS:
            return False
        return bool(held) and _restarts(held[-1], row, number)

    return starts_sentence


def _restarts(before: list[str], after: list[str], at: int) -> bool:
    return before[at].isdecimal() and after[at].isdecimal() and int(after[at]) <= int(before[at])


def _follows_end(held: list[list[str]], row: list[str], layout: Layout) -> bool:
    """Whether a row starts a sentence, in a file from TreeTagger."""
    if not held or row[layout.tag] == SENTENCE_TAG:
        return False
    # Closing quotes and brackets belong to the sentence that their stop ends.
    closers = _CLOSERS | {'"'}
    last = next((one for one in reversed(held) if one[layout.word] not in closers), held[-1])
    if last[layout.tag] != SENTENCE_TAG or row[layout.word] in _CLOSERS or row[layout.tag] == "''":
        return False
    is_quoting = sum(one[layout.word] == '"' for one in held) % 2
    return not (row[layout.word] == '"' and is_quoting)
