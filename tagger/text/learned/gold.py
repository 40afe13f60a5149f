"""A treebank's running text, with its tokens and sentences, in the folds that training uses."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tagger.document import EMPTY, Document, Positions
from tagger.text.conventions import read_lists

FOLDS = 8
MOST_TAGS = 255  # a byte holds them, and 0 is for an unknown word


class Gold(NamedTuple):
    """A text as its treebank cuts it. A token is one word or several."""

    text: str
    spans: Positions
    """(tokens, 2)"""
    offsets: Positions
    """(sentences + 1,): where each begins among the tokens."""
    first_words: Positions
    """(tokens + 1,): where each begins among the words."""
    words: list[str]
    tags: NDArray[np.uint8]
    """(words,): numbered from 1."""

    @classmethod
    def of(cls, documents: Sequence[Document]) -> Self:
        """Join documents that have their text, with a blank line between them."""
        texts, spans, offsets, first_words = [], [], [], []
        characters = tokens = words = 0
        for document in documents:
            assert document.starts is not None and document.ends is not None
            begins = np.ones(len(document.words) + 1, bool)
            for first, stop in document.ranges.tolist():
                begins[first + 1 : stop] = False
            (bounds,) = np.nonzero(begins)
            starts, ends = document.starts[bounds[:-1]], document.ends[bounds[1:] - 1]
            spans.append(characters + np.column_stack([starts, ends]))
            offsets.append(tokens + np.searchsorted(bounds, document.offsets[:-1]))
            first_words.append(words + bounds[:-1])
            texts.append(f"{document.text}\n\n")
            characters += len(texts[-1])
            tokens += len(starts)
            words += len(document.words)
        gold = cls(
            "".join(texts),
            np.concatenate(spans),
            np.concatenate([*offsets, [tokens]]),
            np.concatenate([*first_words, [words]]),
            list(chain.from_iterable(document.words for document in documents)),
            _tag_numbers(documents),
        )
        return gold._with_sentences_apart()

    def forms(self, tokens: Positions) -> list[str]:
        """How these tokens are written."""
        return [self.text[start:end] for start, end in self.spans[tokens].tolist()]

    def multiwords(self) -> dict[int, tuple[str, tuple[str, ...]]]:
        """For each token of several words, its form and those words."""
        (tokens,) = np.nonzero(np.diff(self.first_words) > 1)
        return {
            token: (form, tuple(self.words[self.first_words[token] : self.first_words[token + 1]]))
            for token, form in zip(tokens.tolist(), self.forms(tokens), strict=True)
        }

    def missing_contractions(self) -> list[Self]:
        """A text of the tokens that complete the treebank's groups of contractions, if any do."""
        seen = {f"{form}={'+'.join(words)}".lower() for form, words in self.multiwords().values()}
        known = {*map(str.lower, set(self.words)), *(entry.partition("=")[0] for entry in seen)}
        groups = map(str.split, read_lists("closed_classes")["contractions"])
        entries = [entry.split("=") for group in groups if seen & {*group} for entry in group]
        missing = {form: words.split("+") for form, words in entries if form not in known}
        if not missing:
            return []
        ends = np.cumsum([len(form) + 1 for form in missing]) - 1
        spans = np.column_stack([ends - list(map(len, missing)), ends])
        words = list(chain.from_iterable(missing.values()))
        tags = dict(zip(self.words, self.tags.tolist(), strict=True))
        first_words = np.cumsum([0, *map(len, missing.values())])
        numbers = np.array([tags.get(word, 0) for word in words], np.uint8)
        offsets = np.array([0, len(missing)])
        return [type(self)(" ".join(missing), spans, offsets, first_words, words, numbers)]

    def joined(self, continues: NDArray[np.bool_]) -> Self:
        """Make each token that `continues` a part of the one before."""
        (bounds,) = np.nonzero(~np.append(continues, False))
        return self._replace(
            spans=np.column_stack([self.spans[bounds[:-1], 0], self.spans[bounds[1:] - 1, 1]]),
            offsets=np.searchsorted(bounds, self.offsets),
            first_words=self.first_words[bounds],
        )

    def folds(self) -> Iterator[Self]:
        """Runs of sentences. Neighbours share their rare words, and so stay together."""
        bounds = np.unique(np.linspace(0, len(self.offsets) - 1, FOLDS + 1).astype(np.int64))
        return map(self._stretch, bounds[:-1], bounds[1:])

    def _stretch(self, first: int, limit: int) -> Self:
        """The sentences from `first` up to `limit`."""
        offsets = self.offsets[first : limit + 1]
        spans = self.spans[offsets[0] : offsets[-1]]
        first_words = self.first_words[offsets[0] : offsets[-1] + 1]
        words = slice(first_words[0], first_words[-1])
        return type(self)(
            self.text[spans[0, 0] : spans[-1, 1]],
            spans - spans[0, 0],
            offsets - offsets[0],
            first_words - first_words[0],
            self.words[words],
            self.tags[words],
        )

    def _with_sentences_apart(self) -> Self:
        """Put a space between sentences whose letters touch. Some treebanks of scripts without
        spaces record none there, although a space is what ends their sentences.
        """
        firsts = self.offsets[1:-1]
        touching = self.spans[firsts[self.spans[firsts, 0] == self.spans[firsts - 1, 1]], 0]
        # The last letter may carry marks, so the test for it is that it is no punctuation.
        gaps = [at for at in touching.tolist() if ("a" + self.text[at - 1 : at + 1]).isidentifier()]
        text = " ".join(self.text[start:end] for start, end in pairwise([0, *gaps, None]))
        shifts = np.searchsorted(gaps, self.spans[:, :1], "right")
        return self._replace(text=text, spans=self.spans + shifts)


def coarse_tags(document: Document) -> list[str]:
    """UPOS if there is one, or else the first column."""
    columns = document.columns
    return columns.get("upos") or next(iter(columns.values()), [EMPTY] * len(document.words))


def _tag_numbers(documents: Sequence[Document]) -> NDArray[np.uint8]:
    tags = list(chain.from_iterable(map(coarse_tags, documents)))
    ranked = Counter(tags).most_common()
    numbers = {tag: min(rank, MOST_TAGS) for rank, (tag, _) in enumerate(ranked, 1)}
    return np.fromiter(map(numbers.__getitem__, tags), np.uint8, len(tags))
