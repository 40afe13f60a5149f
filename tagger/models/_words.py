# mypy: disable-error-code="valid-type, index, attr-defined, misc, arg-type, untyped-decorator"
"""Kernel: from sentences of strings to the numbers of their word types."""

from typing import Any

import cython
import numpy as np

from tagger.errors import InputError
from tagger.tokens import Batch

Index = cython.typedef(cython.Py_ssize_t)
Offsets = cython.typedef(cython.const[cython.longlong][::1])


def flatten(sentences: Any) -> Batch:
    """Put sentences, each a sequence of words, into one batch."""
    if isinstance(sentences, (str, bytes)):
        raise InputError("expected sentences of words, not one string. Use tag_text for raw text.")
    listed: list[Any] = sentences if type(sentences) is list else list(sentences)
    words: list[Any] = []
    result = np.zeros(len(listed) + 1, np.int64)
    offsets: cython.longlong[::1] = result
    number: Index
    for number in range(offsets.shape[0] - 1):
        sentence = listed[number]
        if isinstance(sentence, (str, bytes)):
            raise InputError(
                f"expected a list of words, not the string {sentence[:40]!r}. "
                "Split it into words first, or use tag_text for raw text."
            )
        words.extend(sentence)
        offsets[number + 1] = len(words)
    return tuple.__new__(Batch, (words, result, None, None))


@cython.cfunc
@cython.inline
def _quote(word: Any) -> cython.int:
    """2 for a double quotation mark of any style, 1 for a single one, and otherwise 0."""
    if len(cython.cast(str, word)) != 1:
        return 0
    mark: cython.Py_UCS4 = cython.cast(str, word)[0]
    return 2 if mark in '"“”„‟' else 1 if mark in "'‘’‚‛" else 0


def directed(batch: Batch) -> list[str]:
    """Return the words with each quotation mark spelt the Penn way: `` and '', or ` and '.

    Treebanks tag opening and closing marks differently, and people type either in many styles.
    So the style is ignored, and the direction comes from the mark's surroundings.
    """
    words: list[Any] = batch[0]
    result: list[Any] = words
    offsets: Offsets = batch[1]
    sentence: Index
    at: Index
    is_open = cython.declare(cython.bint[3])
    for sentence in range(offsets.shape[0] - 1):
        is_open[1] = is_open[2] = False
        for at in range(offsets[sentence], offsets[sentence + 1]):
            word = words[at]
            if not isinstance(word, str):
                raise InputError(
                    f"sentence {sentence + 1}, word {at - offsets[sentence] + 1}: "
                    f"expected a string, not {word!r:.40}. Give each sentence as a list of words."
                )
            kind: cython.int = _quote(word)
            if kind:
                if result is words:
                    result = words.copy()
                is_open[kind] = _opens(
                    batch, at, offsets[sentence], offsets[sentence + 1], is_open[kind]
                )
                result[at] = ("``" if kind == 2 else "`") if is_open[kind] else "''"[:kind]
    return result


LOOK_AHEAD = cython.declare(Index, 200)  # words; it keeps a huge sentence linear


@cython.cfunc
def _opens(batch: Any, at: Index, first: Index, stop: Index, is_open: cython.bint) -> cython.bint:
    words: list[Any] = batch[0]
    if at == first or at + 1 == stop:
        return at + 1 < stop
    if batch[2] is not None:  # in running text, a mark clings to what it encloses
        starts, ends = batch[2], batch[3]
        gap_before: cython.bint = starts[at] > ends[at - 1]
        gap_after: cython.bint = starts[at + 1] > ends[at]
        if gap_before != gap_after:
            return gap_before
    before: str = str(words[at - 1])
    if is_open or words[at + 1] in (".", ",", "?", "!", ";", ":", ")"):
        return False
    kind: cython.int = _quote(words[at])
    later: Index = 0
    last: Index = at
    other: Index
    for other in range(at + 1, min(stop, at + LOOK_AHEAD)):
        if isinstance(words[other], str) and _quote(words[other]) == kind:
            later, last = later + 1, other
    if kind == 1:
        return later > 0 and not before.endswith(("s", "S"))  # not a plural's possessive
    if before in (".", "?", "!"):
        return later > 0 and last + 1 == stop and later % 2 == 1
    if before != ",":
        return True
    # After a comma: `He said, "Go."` opens, but `Go," he said.` closes an earlier quotation.
    return later % 2 == 1 or (later == 0 and stop - at > at - first)


@cython.cfunc
@cython.inline
def _is_mark(word: Any) -> cython.bint:
    return len(cython.cast(str, word)) > 0 and not cython.cast(str, word)[0].isalnum()


def openings(batch: Batch) -> list[int]:
    """The positions of each sentence's first word, and of the marks before it."""
    words: list[Any] = batch[0]
    offsets: Offsets = batch[1]
    found: list[int] = []
    sentence: Index
    at: Index
    for sentence in range(offsets.shape[0] - 1):
        for at in range(offsets[sentence], _opening_end(words, offsets, sentence)):
            found.append(at)
    return found


@cython.cfunc
@cython.inline
def _opening_end(words: list[Any], offsets: Offsets, sentence: Index) -> Index:
    at: Index = offsets[sentence]
    while at < offsets[sentence + 1] and _is_mark(words[at]):
        at += 1
    return min(at + 1, offsets[sentence + 1])


@cython.final
@cython.cclass
class WordTypes:
    """Numbers word types in the order in which it meets them."""

    inside: dict[Any, int]
    opening: dict[Any, int]
    count = cython.declare(Index, visibility="readonly")

    def __init__(self, by_opening: bool) -> None:
        """With `by_opening`, a word that opens a sentence is a type of its own."""
        self.inside = {}
        self.opening = {} if by_opening else self.inside

    def number(self, words: list[Any], keys: list[Any], offsets: Offsets) -> Any:
        """Return each key's number, the keys that were new, and which of those open a sentence.

        A key is the word itself, or anything else that should be scored apart from it.
        """
        result = np.empty(len(keys), np.int32)
        numbers: cython.int[::1] = result
        new: list[Any] = []
        opens: bytearray = bytearray()
        sentence: Index
        at: Index
        for sentence in range(offsets.shape[0] - 1):
            inside_from: Index = 0
            if self.opening is not self.inside:
                inside_from = _opening_end(words, offsets, sentence)
            for at in range(offsets[sentence], offsets[sentence + 1]):
                table: dict[Any, int] = self.inside if at >= inside_from else self.opening
                key = keys[at]
                number = table.get(key)
                if number is None:
                    number = table[key] = self.count
                    self.count += 1
                    new.append(key)
                    opens.append(at < inside_from)
                numbers[at] = number
        return result, new, opens
