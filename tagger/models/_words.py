# mypy: disable-error-code="valid-type, index, operator, attr-defined, misc, arg-type"
# mypy: disable-error-code="untyped-decorator, no-any-return"
"""Kernel: from sentences of strings to the numbers of their word types."""

import sys
from typing import Any

import cython
import numpy as np
from cython.cimports.cpython.unicode import PyUnicode_DATA, PyUnicode_GET_LENGTH, PyUnicode_KIND
from cython.cimports.libc.string import memcpy

from tagger.document import Document
from tagger.errors import InputError

Index = cython.typedef(cython.Py_ssize_t)
Key = cython.typedef(cython.ulonglong)
Offsets = cython.typedef(cython.const[cython.longlong][::1])


def flatten(sentences: Any) -> Document:
    """Put sentences, each a sequence of words, into one batch."""
    return take(each_of(sentences), sys.maxsize)


def each_of(sentences: Any) -> Any:
    """Return an iterator for `take`."""
    if isinstance(sentences, (str, bytes)):
        raise InputError("expected sentences of words, not one string. Use tag_text for raw text.")
    return iter(sentences)


def take(sentences: Any, enough: Index) -> Document:
    """Make a batch of an iterator's next sentences, until it has `enough` words."""
    words: list[Any] = []
    offsets: list[int] = [0]
    for sentence in sentences:
        if type(sentence) is not list and (
            isinstance(sentence, (str, bytes)) or not hasattr(sentence, "__iter__")
        ):
            raise InputError(
                f"expected a list of words, not {sentence!r:.40}. "
                "Split a string into words first, or use tag_text for raw text."
            )
        words.extend(sentence)
        offsets.append(len(words))
        if len(words) >= enough:
            break
    return Document(words, np.array(offsets, np.int64))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _quote(word: Any) -> cython.int:
    """2 for a double quotation mark of any style, 1 for a single one, and otherwise 0."""
    text: str = cython.cast(str, word)
    if PyUnicode_GET_LENGTH(word) > 2:
        return 0
    if len(text) == 1:
        return 2 if text[0] in '"“”„‟' else 1 if text[0] in "'‘’‚‛`" else 0
    return 2 if len(text) == 2 and text[0] in "`'" and text[1] == text[0] else 0


def directed(batch: Document) -> list[str]:
    """Return the words with each quotation mark spelt the Penn way: `` or ''.

    Treebanks tag opening and closing marks differently, and people type either in many styles.
    So the style is ignored, and the direction comes from the mark's surroundings. A single
    mark after an s that neither opens nor closes anything is an apostrophe, and is spelt '.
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
            if type(word) is not str and isinstance(word, str):  # NumPy's, say
                result = words.copy() if result is words else result
                word = result[at] = "".join(word)
            elif type(word) is not str:
                raise InputError(
                    f"expected each word to be a string, not {word!r:.40}, in the sentence that "
                    f"starts {words[offsets[sentence] : at + 1][:5]!r:.80}. Give a list of words."
                )
            kind: cython.int = _quote(word)
            if not kind:
                continue
            result = words.copy() if result is words else result
            was_open: cython.bint = is_open[kind]
            if word[0] == "`" or len(word) == 2:  # the Penn spelling has its direction already
                is_open[kind] = word[0] == "`"
            else:
                is_open[kind] = _opens(
                    batch, at, offsets[sentence], offsets[sentence + 1], was_open
                )
            result[at] = "``" if is_open[kind] else "''"
            lone: cython.bint = kind == 1 and not (was_open or is_open[kind])
            if lone and at > offsets[sentence] and _takes_apostrophe(words[at - 1]):
                result[at] = "'"
    return result


@cython.cfunc
def _takes_apostrophe(word: Any) -> cython.bint:
    return str(word).endswith(("s", "S", "x", "z"))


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
    if kind == 1:  # after an s, it may be a possessive, unless the last mark must be a closing one
        return later > 0 and (
            not _takes_apostrophe(before) or not _takes_apostrophe(words[last - 1])
        )
    if before in (".", "?", "!"):
        return later > 0 and last + 1 == stop and later % 2 == 1
    if before != ",":
        return True
    # After a comma: `He said, "Go."` opens, but `Go," he said.` closes an earlier quotation.
    return later % 2 == 1 or (later == 0 and stop - at > at - first)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_mark(word: Any) -> cython.bint:
    return len(cython.cast(str, word)) > 0 and not cython.cast(str, word)[0].isalnum()


def openings(batch: Document) -> list[int]:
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


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _fingerprint(word: Any) -> Key:
    """64 bits that stand for a string in this process. It is quicker to find than the string."""
    size: Index = PyUnicode_GET_LENGTH(word) * PyUnicode_KIND(word)
    data: cython.p_uchar = cython.cast(cython.p_uchar, PyUnicode_DATA(word))
    key: Key = _scramble(size * 8 + PyUnicode_KIND(word))
    if size < 4:
        return _scramble(key ^ (data[0] | data[size // 2] << 8 | data[size - (size > 0)] << 16))
    low: cython.uint = 0
    high: cython.uint = 0
    at: Index
    for at in range(0, size, 8):  # the last reads overlap, so as to stay inside the string
        memcpy(cython.address(low), data + min(at, size - 4), 4)
        memcpy(cython.address(high), data + min(at + 4, size - 4), 4)
        key = _scramble(key ^ (cython.cast(Key, high) << 32 | low))
    return key


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _scramble(key: Key) -> Key:
    key = (key ^ (key >> 32)) * cython.cast(Key, 0xD6E8FEB86659FD93)
    return key ^ (key >> 32)


@cython.final
@cython.cclass
class WordTypes:
    """Numbers word types in the order in which it meets them."""

    by_opening: cython.bint
    table: Key[:, ::1]  # open addressing: a fingerprint, and its number plus 1
    count: Index

    def __init__(self, by_opening: bool) -> None:
        """With `by_opening`, a word that opens a sentence is a type of its own."""
        self.by_opening = by_opening
        self.table = np.zeros((1024, 2), np.uint64)

    def number(
        self, words: list[Any], offsets: Offsets, apart: dict[int, Any] | None = None
    ) -> Any:
        """Number words from `directed`. Also return where new types are, and which open a sentence.

        A word whose position is in `apart` is a type of its own for each value there.
        """
        result = np.empty(len(words), np.int32)
        numbers: cython.int[::1] = result
        new: list[int] = []
        opens: bytearray = bytearray()
        sentence: Index
        at: Index
        for sentence in range(offsets.shape[0] - 1):
            inside_from: Index = _opening_end(words, offsets, sentence) if self.by_opening else 0
            for at in range(offsets[sentence], offsets[sentence + 1]):
                key: Key = _fingerprint(words[at]) ^ (at < inside_from)
                if apart is not None and at in apart:
                    key = _scramble(key ^ _fingerprint(repr(apart[at])))
                slot: Index = self.slot(key)
                numbers[at] = self.table[slot, 1] - 1
                if numbers[at] < 0:
                    numbers[at] = self.insert(slot, key)
                    new.append(at)
                    opens.append(at < inside_from)
        return result, new, opens

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def slot(self, key: Key) -> Index:
        mask: Key = self.table.shape[0] - 1
        slot: Index = key & mask
        while self.table[slot, 0] != key and self.table[slot, 1]:
            slot = (slot + 1) & mask
        return slot

    def bytes_used(self) -> int:
        return 16 * self.table.shape[0]

    @cython.cfunc
    def insert(self, slot: Index, key: Key) -> Index:
        self.count += 1
        self.table[slot, 0], self.table[slot, 1] = key, self.count
        if 2 * self.count > self.table.shape[0]:
            old: Key[:, ::1] = self.table
            self.table = np.zeros((2 * old.shape[0], 2), np.uint64)
            row: Index
            for row in range(old.shape[0]):
                if old[row, 1]:
                    slot = self.slot(old[row, 0])
                    self.table[slot, 0], self.table[slot, 1] = old[row, 0], old[row, 1]
        return self.count - 1
