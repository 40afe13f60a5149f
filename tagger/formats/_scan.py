# mypy: disable-error-code="attr-defined, import-not-found, index, operator"
# mypy: disable-error-code="no-any-return, untyped-decorator, valid-type"
"""Kernel: the loops that find words in input that is already cut into tokens.

In CoNLL-U, a *range* is the line of a multiword token, with an ID such as `1-2`. An *empty node* is
the line of an elided word, with an ID such as `1.1`.
"""

from typing import Any, NamedTuple

import cython
import numpy as np
from cython.cimports.cpython.unicode import PyUnicode_FindChar, PyUnicode_Substring
from numpy.typing import NDArray

from tagger.columns import column_of_spans
from tagger.document import Document
from tagger.formats.streams import Piece, quoted

Position = cython.typedef(cython.Py_ssize_t)
Positions = cython.typedef(cython.longlong[::1])
Spans = cython.typedef(cython.const[cython.longlong][:])
IntegerRows = cython.typedef(cython.longlong[:, ::1])


class Conllu(NamedTuple):
    """Where things are in a piece of CoNLL-U. Ranges and empty nodes are not words."""

    document: Document
    columns: NDArray[np.int64]
    """(words, 11): where each column of a word begins, then one past the end of its line."""
    bodies: NDArray[np.int64]
    """(sentences,): where the first line after a sentence's comments begins."""
    lines: NDArray[np.int64]
    """(words,): the number of each word's line."""
    multiwords: list[tuple[int, int, str, str]]
    """Each range's first word, the word after its last, its FORM and its MISC."""
    comments: list[tuple[int, int, str]]
    """The sentence that each comment comes before, its line number, and its text."""
    is_tidy: bool
    """Whether it ends with a blank line, and has no carriage return or stray white space."""


def slices(text: str, starts: NDArray[np.int64], ends: NDArray[np.int64]) -> list[str]:
    """Return `text[start:end]` for each pair."""
    if len(starts) != len(ends):
        raise ValueError("each start needs an end")
    left: Spans = starts
    right: Spans = ends
    return [PyUnicode_Substring(text, left[row], right[row]) for row in range(len(starts))]


def split_tokens(text: str) -> Document:
    """Read a sentence from each line. A no-break space between digits does not end a token."""
    return _split(text, False)


def split_vertical(text: str) -> Document:
    """Read a token from the first column of each line. A blank line ends a sentence."""
    return _split(text, True)


def cells_after(text: str, word_ends: NDArray[np.int64], count: Position) -> NDArray[np.int64]:
    """Return the span of the rest of each word's line after `count` cells, from its first tab."""
    result = np.empty((len(word_ends), 2), np.int64)
    words: Spans = word_ends
    spans: IntegerRows = result
    size: Position = len(text)
    for word in range(words.shape[0]):
        start: Position = max(words[word], 0)
        end: Position = start
        tabs: Position = 0
        while end < size and text[end] != "\n":
            tabs += text[end] == "\t"
            end += 1
            if tabs < count:
                start = end
        spans[word, 0], spans[word, 1] = start, _trim_end(text, start, end)
    return result


def _split(text: str, is_vertical: cython.bint) -> Document:
    size: Position = len(text)
    arrays = np.empty((3, size // 2 + 2), np.int64)
    offsets: Positions = arrays[0]
    starts: Positions = arrays[1]
    ends: Positions = arrays[2]
    words: Position = 0
    sentences: Position = 0
    position: Position = 0
    offsets[0] = 0
    while position <= size + 1:  # A blank line is imagined after the last sentence.
        line_end: Position = _find(text, "\n", position, size)
        start: Position = _trim_start(text, position, line_end)
        ends_sentence: cython.bint = start == line_end or not is_vertical
        while start < line_end:
            end: Position = _find(text, "\t", start, line_end) if is_vertical else start
            while not is_vertical and end < line_end and not _separates(text, end, line_end):
                end += 1
            starts[words], ends[words] = start, _trim_end(text, start, end)
            words += 1
            start = line_end if is_vertical else _trim_start(text, end, line_end)
        if ends_sentence and words > offsets[sentences]:
            sentences += 1
            offsets[sentences] = words
        position = line_end + 1
    return _document(text, arrays[0, : sentences + 1], arrays[1, :words], arrays[2, :words])


def scan_conllu(piece: Piece) -> Conllu:
    """Find the words of whole CoNLL-U sentences, checking the columns and the numbering."""
    text: str = piece.text
    size: Position = len(text)
    lines = text.count("\n") + 2
    column_array, sentence_array = np.empty((lines, 11), np.int64), np.zeros((3, lines), np.int64)
    columns: IntegerRows = column_array
    offsets: Positions = sentence_array[0]
    bodies: Positions = sentence_array[1]
    word_lines: Positions = sentence_array[2]
    comments, multiwords = [], []
    words: Position = 0
    sentences: Position = 0
    position: Position = 0
    line: Position = piece.line
    range_end: Position = 0  # This is the ID of the last word of the latest multiword token.
    range_start: Position = 0  # This is where that token's line begins in the text.
    is_open: cython.bint = False  # It is true from a sentence's first row to its blank line.
    is_tidy: cython.bint = size == 0 or text.endswith("\n\n")
    while position <= size + 1:
        line_end: Position = _find(text, "\n", position, size)
        start: Position = _trim_start(text, position, line_end)
        end: Position = _trim_end(text, start, line_end)
        count: Position = words - offsets[sentences]
        if start == end:
            if range_end > count:
                raise piece.fault(range_start, "this range goes past the end of its sentence.")
            if is_open and not count:
                raise piece.fault(bodies[sentences], "this sentence has no numbered words.")
            if position < size and (position < line_end or not is_open):
                is_tidy = False
            if is_open:
                sentences += 1
                offsets[sentences], range_end, is_open = words, 0, False
        elif text[start] == "#":
            if is_open:
                raise piece.fault(start, "a comment inside a sentence. Put a blank line before it.")
            comments.append((sentences, line, PyUnicode_Substring(text, start + 1, end)))
            is_tidy &= start == position and text[line_end - 1] != "\r"
        else:
            is_tidy &= start == position and end == line_end
            if not is_open:
                bodies[sentences], is_open = position, True
            row: cython.p_longlong = cython.address(columns[words, 0])
            _find_columns(piece, text, start, end, row)
            mark: Position = start
            while "0" <= text[mark] <= "9":
                mark += 1
            number: Position = _number(text, start, mark)
            second: Position = _number(text, mark + 1, row[1] - 1)
            if text[mark] == "\t" and number == count + 1:
                word_lines[words] = line
                words += 1
            elif text[mark] == "-" and range_end < number == count + 1 and second >= number:
                range_start, range_end = start, second
                form, note = text[row[1] : row[2] - 1], text[row[9] : end]
                multiwords.append((words, offsets[sentences] + second, form, note))
            elif not (text[mark] == "." and number == count and second > 0):
                found = quoted(text[start : row[1] - 1])
                raise piece.fault(
                    start,
                    f"the ID is {found} where word {count + 1} is due. "
                    "Number the words from 1, and put a blank line after each sentence.",
                )
        position = line_end + 1
        line += 1
    table = column_array[:words]
    starts, ends = table[:, 1].copy(), table[:, 2] - 1
    document = _document(text, sentence_array[0, : sentences + 1], starts, ends)
    body_starts, numbers = sentence_array[1, :sentences], sentence_array[2, :words]
    return Conllu(document, table, body_starts, numbers, multiwords, comments, is_tidy)


def _document(text: Any, offsets: Any, starts: Any, ends: Any) -> Document:
    return Document(column_of_spans(text, starts, ends), offsets, starts, ends)


@cython.cfunc
def _find_columns(
    piece: Any, text: str, start: Position, end: Position, row: cython.p_longlong
) -> cython.void:
    """Fill `row` with the start of each of a line's columns, and check that there are ten."""
    count: Position = 1
    position: Position
    row[0] = start
    for position in range(start, end):
        # This is overwritten until a tab comes, which is quicker than a branch on each character.
        row[min(count, 10)] = position + 1
        count += text[position] == "\t"
    row[10] = end + 1
    if count != 10:
        raise piece.fault(
            start,
            f"CoNLL-U has 10 columns between tabs, and this line has {count}. "
            "Write _ in an empty column.",
        )
    if _trim_start(text, row[1], row[2] - 1) == row[2] - 1:
        raise piece.fault(start, "the second column, the word, is empty.")


@cython.cfunc
@cython.exceptval(check=False)
def _number(text: str, start: Position, end: Position) -> Position:
    """Return the value of a plain decimal number, or -1."""
    if not 0 < end - start < 10 or (text[start] == "0" and end - start > 1):
        return -1
    value: Position = 0
    position: Position
    for position in range(start, end):
        digit: cython.Py_UCS4 = text[position]
        if not "0" <= digit <= "9":
            return -1
        value = 10 * value + ord(digit) - ord("0")
    return value


@cython.cfunc
@cython.inline
def _find(text: str, wanted: cython.Py_UCS4, start: Position, end: Position) -> Position:
    found: Position = PyUnicode_FindChar(text, wanted, start, end, 1)
    return found if found >= 0 else max(start, end)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _trim_start(text: str, start: Position, end: Position) -> Position:
    while start < end and _is_space(text[start]):
        start += 1
    return start


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _trim_end(text: str, start: Position, end: Position) -> Position:
    while end > start and _is_space(text[end - 1]):
        end -= 1
    return end


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_space(character: cython.Py_UCS4) -> cython.bint:
    """Whether this is white space or a byte order mark, which joining files leaves in a text."""
    return not " " < character <= "~" and (character.isspace() or character == "\ufeff")


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _separates(text: str, position: Position, size: Position) -> cython.bint:
    """Whether this character ends the token that the one before it is part of."""
    character: cython.Py_UCS4 = text[position]
    if " " < character <= "~" or not character.isspace():
        return False
    if character not in "\u00a0\u2007\u202f" or position + 1 == size:
        return True
    return not ("0" <= text[position - 1] <= "9" and "0" <= text[position + 1] <= "9")
