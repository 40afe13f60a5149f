"""Sentences as an encoder reads them: subword pieces, in windows, in batches without padding."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import transformers
from numpy.typing import NDArray
from tokenizers import Tokenizer

from tagger.document import Positions

WORD_ENDS = 32  # Of a very long word, such as a URL, only so many characters at each end are read.


class Pieces(NamedTuple):
    """Some words, cut into the pieces of an encoder's vocabulary."""

    ids: Positions
    """(pieces,): each piece's number in the vocabulary."""
    bounds: Positions
    """(words + 1,): where each word's pieces begin. Every word has at least one."""


class Window(NamedTuple):
    """The pieces that the encoder reads at once: a sentence, or part of a long one."""

    start: int
    stop: int
    kept: range
    """The pieces that take their vectors from this window. The others are only context."""


class PieceTokenizer:
    """The tokenizer of an encoder of BERT's family, for words that are already cut."""

    def __init__(self, folder: Path) -> None:
        # transformers would take several times the time and memory to build the same tokenizer.
        if (file := folder / "tokenizer.json").is_file():
            self._tokenizer = Tokenizer.from_file(str(file))
        else:
            built = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            self._tokenizer = built.backend_tokenizer
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        marks = self._tokenizer.encode("").ids
        self._before, self._after = np.array(marks[:1], np.int64), np.array(marks[1:], np.int64)
        self.lead = len(self._before)

    def vocabulary(self) -> list[str]:
        """The pieces, in the order of their numbers."""
        return list(map(self._tokenizer.id_to_token, range(self._tokenizer.get_vocab_size())))

    def split(self, words: Sequence[str]) -> Pieces:
        """Cut words into pieces. A word that has none, such as a control code, counts as "?"."""
        distinct = list(dict.fromkeys([*words, "?"]))
        # Some vocabularies mark the start of a word by the space before it.
        texts = [" " + _readable(word) for word in distinct]
        found = self._tokenizer.encode_batch_fast(texts, add_special_tokens=False)
        by_word = {word: encoding.ids for word, encoding in zip(distinct, found, strict=True)}
        each = [by_word[word] or by_word["?"] for word in words]
        bounds = np.cumsum([0, *map(len, each)], dtype=np.int64)
        return Pieces(np.fromiter(chain.from_iterable(each), np.int64, bounds[-1]), bounds)

    def batch(self, pieces: Pieces, windows: Sequence[Window]) -> NDArray[Any]:
        """(window, piece): windows of one length, each between the marks of a text's ends.

        A window's own pieces begin at `self.lead`.
        """
        rows = (pieces.ids[window.start : window.stop] for window in windows)
        return np.stack([np.concatenate([self._before, row, self._after]) for row in rows])


def windows_of(pieces: Pieces, offsets: Positions, longest: int) -> Iterator[Window]:
    """Cover each sentence with windows of at most `longest` pieces.

    The windows of a long sentence overlap, so that every piece has context on both sides.
    """
    margin = longest // 8
    for first, end in pairwise(pieces.bounds[offsets].tolist()):
        done = first
        while done < end:
            start = max(min(done - margin, end - longest), first)
            stop = min(start + longest, end)
            kept = range(done, end if stop == end else stop - margin)
            yield Window(start, stop, kept)
            done = kept.stop


def batches_of(windows: Iterator[Window], size: int) -> list[list[Window]]:
    """Group windows into batches of about `size` pieces, each with windows of a single length.

    Padding would change the order in which the encoder adds numbers up, and with it their
    rounding. Without padding, a window's vectors do not depend on the rest of its batch.
    """
    by_length = defaultdict(list)
    for window in windows:
        by_length[window.stop - window.start].append(window)
    batches = []
    for length, equals in sorted(by_length.items()):
        count = max(size // (length + 2), 1)
        batches += [equals[first : first + count] for first in range(0, len(equals), count)]
    return batches


def _readable(word: str) -> str:
    """Shorten a very long word, and replace what is not valid Unicode."""
    if len(word) > 2 * WORD_ENDS:
        word = word[:WORD_ENDS] + word[-WORD_ENDS:]
    return word.encode(errors="replace").decode()
