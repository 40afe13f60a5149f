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

LONGEST_WINDOW = 254  # pieces
RESERVED_POSITIONS = 4  # Two mark the ends of a window, and RoBERTa never uses another two.
WORD_ENDS = 32  # Only this many characters are read at each end of a long word, such as a URL.


class Pieces(NamedTuple):
    """Some words, cut into the pieces of an encoder's vocabulary."""

    ids: Positions
    """(pieces,): each piece's number in the vocabulary."""
    bounds: Positions
    """(words + 1,): where each word's pieces begin. Every word has at least one."""


class PieceWindow(NamedTuple):
    """The pieces that the encoder reads at once: a sentence, or part of a long one."""

    read: range
    kept: range
    """The pieces that take their vectors from this window. The others are only context."""


class PieceBatch(NamedTuple):
    """The input of one call to the encoder."""

    ids: Positions
    """(window, piece): each window, between the marks of a text's start and end."""
    is_kept: NDArray[np.bool_]
    """(window, piece): whether the output at this place is used."""
    pieces: Positions
    """The position in `Pieces.ids` of each place that is kept."""


class PieceTokenizer:
    """The tokenizer of an encoder of BERT's family, for words that are already cut."""

    def __init__(self, folder: Path) -> None:
        # transformers would take several times the time and memory to build the same tokenizer.
        if (file := folder / "tokenizer.json").is_file():
            self._tokenizer = Tokenizer.from_file(str(file))
        elif not any(chain(folder.glob("vocab.*"), folder.glob("*.model"))):
            raise ValueError("it has no tokenizer.json")  # transformers would make an empty one.
        else:
            built = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            self._tokenizer = built.backend_tokenizer
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        marks = self._tokenizer.encode("").ids
        self._before, self._after = np.array(marks[:1], np.int64), np.array(marks[1:], np.int64)

    def vocabulary(self) -> list[str | None]:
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

    def bytes_per_piece(self, words: Sequence[str]) -> float:
        """Return the mean size of the pieces of some running text's words, in UTF-8."""
        spelt = [word for word in words if word.isalpha()] or ["?"]
        pieces = map(self._tokenizer.id_to_token, self.split(spelt).ids.tolist())
        count = sum(piece != "▁" for piece in pieces)  # That one only marks the start of a word.
        return len("".join(spelt).encode()) / max(count, 1)

    def batches(
        self, pieces: Pieces, offsets: Positions, longest: int, size: int
    ) -> Iterator[PieceBatch]:
        """Yield the sentences at `offsets` in batches of about `size` pieces.

        The windows of a batch all have one length, of at most `longest` pieces. Padding would
        change the order in which the encoder adds numbers up, and so how they are rounded.
        Without it, a window's vectors do not depend on the rest of its batch.
        """
        by_length = defaultdict(list)
        for first, end in pairwise(pieces.bounds[offsets].tolist()):
            for window in windows_of(first, end, longest):
                by_length[len(window.read)].append(window)
        for length, windows in sorted(by_length.items()):
            count = max(size // (length + 2), 1)
            for first in range(0, len(windows), count):
                yield self._batch(pieces, windows[first : first + count])

    def _batch(self, pieces: Pieces, windows: list[PieceWindow]) -> PieceBatch:
        rows = [pieces.ids[read.start : read.stop] for read, _ in windows]
        ids = np.stack([np.concatenate([self._before, row, self._after]) for row in rows])
        is_kept = np.zeros(ids.shape, bool)
        for row, (read, kept) in zip(is_kept[:, len(self._before) :], windows, strict=True):
            row[kept.start - read.start : kept.stop - read.start] = True
        return PieceBatch(ids, is_kept, np.concatenate([kept for _, kept in windows]))


def longest_window(config: Any) -> int:
    """Return how many pieces a network with this configuration is given at once."""
    return int(min(LONGEST_WINDOW, config.max_position_embeddings - RESERVED_POSITIONS))


def windows_of(first: int, end: int, longest: int) -> Iterator[PieceWindow]:
    """Cover a sentence's pieces with windows that overlap, so that each piece has context."""
    margin, done = longest // 8, first
    while done < end:
        start = max(min(done - margin, end - longest), first)
        stop = min(start + longest, end)
        kept = range(done, end if stop == end else stop - margin)
        yield PieceWindow(range(start, stop), kept)
        done = kept.stop


def _readable(word: str) -> str:
    """Shorten a very long word, and replace what is not valid Unicode."""
    if len(word) > 2 * WORD_ENDS:
        word = word[:WORD_ENDS] + word[-WORD_ENDS:]
    return word.encode(errors="replace").decode()
