"""Pairing the model's words with the gold ones, as in the CoNLL 2018 shared task.

A word is a stretch of the text without its white space. Two words pair up if they are the same
stretch. The words of a multiword token share one stretch, so there they pair up by spelling.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tagger.document import Document

UNPAIRED = -1


class PlacedWord(NamedTuple):
    """A word and its place. Places count only the characters that can be seen."""

    form: str
    start: int
    end: int
    in_multiword: bool
    sentence_start: int
    sentence_end: int


def place(document: Document, offset: int) -> tuple[list[PlacedWord], int]:
    """Return the words of a document whose text begins at `offset`, and where that text ends."""
    assert document.text is not None and document.starts is not None and document.ends is not None
    codes = np.frombuffer(document.text.encode("utf-32-le", "surrogatepass"), np.uint32)
    # One side may drop a character such as a byte order mark, and the other keep it.
    unseen = [ord(each) for each in set(document.text) if each == " " or not each.isprintable()]
    places = offset + np.concatenate([[0], np.cumsum(~np.isin(codes, unseen))])

    starts, ends = places[document.starts], places[document.ends]
    in_multiword = np.zeros(len(starts), bool)
    for first, last in document.ranges.tolist():
        starts[first:last], ends[first:last] = starts[first], ends[last - 1]
        in_multiword[first:last] = True
    lengths = np.diff(document.offsets)
    sentence_starts = np.repeat(starts[document.offsets[:-1]], lengths)
    sentence_ends = np.repeat(ends[document.offsets[1:] - 1], lengths)
    columns = (starts, ends, in_multiword, sentence_starts, sentence_ends)
    words = list(map(PlacedWord, document.words, *(column.tolist() for column in columns)))
    return words, int(places[-1])


def align(gold: Sequence[PlacedWord], found: Sequence[PlacedWord]) -> list[int]:
    """Return for each gold word the index of its partner in `found`, or UNPAIRED."""
    partners = [UNPAIRED] * len(gold)
    at_gold = at_found = 0
    while at_gold < len(gold) and at_found < len(found):
        expected, given = gold[at_gold], found[at_found]
        if expected.in_multiword or given.in_multiword:
            gold_run, found_run = _multiword_region(gold, found, at_gold, at_found)
            forms = _spellings(gold, gold_run), _spellings(found, found_run)
            for row, column in _common_subsequence(*forms):
                partners[gold_run[row]] = found_run[column]
            at_gold, at_found = gold_run.stop, found_run.stop
        elif expected.start == given.start and expected.end == given.end:
            partners[at_gold] = at_found
            at_gold += 1
            at_found += 1
        elif expected.start <= given.start:
            at_gold += 1
        else:
            at_found += 1
    return partners


def _multiword_region(
    gold: Sequence[PlacedWord], found: Sequence[PlacedWord], at_gold: int, at_found: int
) -> tuple[range, range]:
    """Return the words of each side that lie in a multiword token, or in others that overlap it."""
    expected, given = gold[at_gold], found[at_found]
    end = expected.end if expected.in_multiword else given.end
    # A plain word that begins before the token is left over from an earlier disagreement.
    at_gold += not expected.in_multiword and expected.start < given.start
    at_found += not given.in_multiword and given.start < expected.start
    first_gold, first_found = at_gold, at_found

    def is_inside(words: Sequence[PlacedWord], index: int) -> bool:
        if index == len(words):
            return False
        return words[index].start < end if words[index].in_multiword else words[index].end <= end

    while is_inside(gold, at_gold) or is_inside(found, at_found):
        if at_found == len(found) or (
            at_gold < len(gold) and gold[at_gold].start <= found[at_found].start
        ):
            taken = gold[at_gold]
            at_gold += 1
        else:
            taken = found[at_found]
            at_found += 1
        if taken.in_multiword:
            end = max(end, taken.end)
    return range(first_gold, at_gold), range(first_found, at_found)


def _spellings(words: Sequence[PlacedWord], run: range) -> list[str]:
    return ["".join(words[index].form.lower().split()) for index in run]


def _common_subsequence(rows: list[str], columns: list[str]) -> list[tuple[int, int]]:
    """Return the index pairs of a longest common subsequence. Ties go as in UD's scorer."""
    # Each cell has the length of the longest common subsequence from there to the end.
    longest = [[0] * (len(columns) + 1) for _ in range(len(rows) + 1)]
    for row in reversed(range(len(rows))):
        for column in reversed(range(len(columns))):
            if rows[row] == columns[column]:
                longest[row][column] = 1 + longest[row + 1][column + 1]
            else:
                longest[row][column] = max(longest[row + 1][column], longest[row][column + 1])

    pairs = []
    row = column = 0
    while row < len(rows) and column < len(columns):
        if rows[row] == columns[column]:
            pairs.append((row, column))
            row += 1
            column += 1
        elif longest[row][column] == longest[row + 1][column]:
            row += 1
        else:
            column += 1
    return pairs
