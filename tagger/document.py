"""The one record that passes from reader to tokenizer, model, evaluation and writer."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, pairwise
from math import prod
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tagger.columns import Column, column_of

Positions = NDArray[np.int64]
Strings = Column | Iterable[str]

MAX_TAGS = 4096  # The richest treebanks have about half as many.
MAX_TOKEN_LENGTH = 100_000  # A token may have so many characters.

TAGSETS = ("xpos", "upos")
"""The columns that are tags, with the default first. The others are "feats" and "lemma"."""
EMPTY = "_"
"""In any column, what a word has where its corpus gives nothing."""
JOINER = "+"
"""It stands between the values of the words of one token, as in `ADP+DET`."""
UNIVERSAL_TAGS = frozenset(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()  # noqa: SIM905
)
NO_RANGES: Positions = np.empty((0, 2), np.int64)


class Tagging(NamedTuple):
    """One way to tag a sentence."""

    tags: list[str]
    log_prob: float
    """The natural log of the probability of these tags, given the words."""


class Mark(NamedTuple):
    """Something that comes just before a word, or after the last one."""

    word: int
    kind: str
    """"file", "document" or "paragraph" where one begins, or "glue" where no space comes first."""
    text: str = ""
    """The name of the file or the document."""


class Document:
    """Many sentences in flat columns, so that one call into a kernel serves them all.

    A Document is never changed. Each step hands on a copy with more fields filled, and a long file
    is a series of Documents. All columns of one Document share a table, so equal strings have
    equal codes. `words`, `tags` and `columns` show the same columns as lists, for Python callers.
    """

    forms: Column
    """The syntactic words, which are what is tagged: `de` and `le`, not `du`."""
    offsets: Positions
    """(sentences + 1,): sentence i has the words from `offsets[i]` up to `offsets[i + 1]`."""
    starts: Positions | None = None
    """(words,): where each word begins in `text`, if it was cut from one."""
    ends: Positions | None = None
    text: str | None = None
    ranges: Positions = NO_RANGES
    """(multiword tokens, 2): the first word of each, and the word after its last.

    Words that spell their token, as `do` and `n't` do, have spans of their own. Otherwise each
    has the span of the whole token.
    """
    asides: Sequence[int] = ()
    """The positions of the words that are only markup, such as Markdown's `*`, in rising order."""
    marks: Sequence[Mark] = ()
    """Where files, documents and paragraphs begin, and any "glue", in the order of the text."""
    lines: Positions | None = None
    """(words,): in a corpus, the line of its file that each word is on."""
    coded: Mapping[str, Column] = {}
    """Each word's "xpos", "upos", "feats" and "lemma", for those that are known."""
    is_model_labelled: bool = False
    """Whether a neural model made these sentences' columns, which training must then know."""
    written: Column | None = None
    """The forms as they were written, if `forms` have been respelt for a model to look up."""
    tagset: str | None = None
    """The column that `tags` and the next three speak of. None is the first of `tagsets`."""
    probabilities: list[float] | None = None
    """(words,): the probability of each of `tags`."""
    alternatives: list[tuple[tuple[str, float], ...]] | None = None
    """(words,): the other tags that have at least a 1% chance, likeliest first."""
    nbest: list[list[Tagging]] | None = None
    """(sentences,): the best taggings, best first."""

    # These fields have an item for each word, and `take` keeps them in step.
    _BY_WORD = ("starts", "ends", "lines", "written", "probabilities", "alternatives")

    def __init__(
        self,
        words: Strings,
        offsets: ArrayLike,
        starts: Positions | None = None,
        ends: Positions | None = None,
        text: str | None = None,
        **fields: Any,
    ) -> None:
        """`fields` are any of the others. `columns` may be given as lists or as Columns."""
        self.forms, self.offsets = column_of(words), np.ascontiguousarray(offsets, np.int64)
        self.starts, self.ends, self.text = starts, ends, text
        if fields:
            self._set(fields)

    def replace(self, **fields: Any) -> Self:
        """Return a copy with other values for some of the constructor's arguments."""
        copy = object.__new__(type(self))
        copy.__dict__ = self.__dict__.copy()
        copy._set(fields)
        return copy

    def with_columns(self, columns: Mapping[str, Strings]) -> Self:
        """Return a copy that has these columns too."""
        return self.replace(columns={**self.coded, **columns})

    def _set(self, fields: dict[str, Any]) -> None:
        table = self.forms.table
        if "words" in fields:
            self.forms = column_of(fields.pop("words"), table)
        if "columns" in fields:
            given = fields.pop("columns").items()
            self.coded = {name: column_of(values, table) for name, values in given}
        if "offsets" in fields:
            self.offsets = np.ascontiguousarray(fields.pop("offsets"), np.int64)
        if not fields.keys() <= _FIELDS:
            raise TypeError(f"a Document has no field {min(fields.keys() - _FIELDS)!r}")
        self.__dict__.update(fields)

    def __setstate__(self, fields: dict[str, Any]) -> None:
        self.__dict__ = fields
        self._set({"columns": self.coded})  # Each column was unpickled alone.

    def __repr__(self) -> str:
        return f"<Document: {len(self.offsets) - 1} sentences, {len(self.forms)} words>"

    @property
    def words(self) -> list[str]:
        """The forms, as a list."""
        return self.forms.tolist()

    @property
    def columns(self) -> dict[str, list[str]]:
        """The coded columns, as lists."""
        return {name: column.tolist() for name, column in self.coded.items()}

    @property
    def tagsets(self) -> dict[str, list[str]]:
        """The columns that are tags, as lists."""
        return {name: self.coded[name].tolist() for name in TAGSETS if name in self.coded}

    @property
    def tag_column(self) -> Column:
        """Each word's tag."""
        return self.coded[self.tagset or next(filter(self.coded.__contains__, TAGSETS))]

    @property
    def tags(self) -> list[str]:
        """Each word's tag, as a list."""
        return self.tag_column.tolist()

    def take(self, positions: ArrayLike) -> Self:
        """Return the words at some positions, which must not fall. A position may repeat.

        Every sentence stays, even if it loses all its words. A mark stays before the next word.
        """
        positions = np.asarray(positions, np.int64)
        offsets, ranges = positions.searchsorted(self.offsets), positions.searchsorted(self.ranges)
        places = positions.searchsorted([mark.word for mark in self.marks]).tolist()
        is_aside = np.zeros(len(self.forms), bool)
        is_aside[list(self.asides)] = True
        return self.replace(
            words=self.forms[positions],
            offsets=offsets,
            columns={name: column[positions] for name, column in self.coded.items()},
            ranges=ranges[ranges[:, 1] - ranges[:, 0] > 1],
            asides=is_aside[positions].nonzero()[0].tolist(),
            marks=[Mark(at, *mark[1:]) for mark, at in zip(self.marks, places, strict=True)],
            nbest=self.nbest and self._nbest_at(positions, offsets),
            **{name: items_at(getattr(self, name), positions) for name in self._BY_WORD},
        )

    def take_sentences(self, numbers: ArrayLike) -> Self:
        """Return the sentences with these numbers, which must rise."""
        numbers, lengths = np.asarray(numbers, np.int64), np.diff(self.offsets)
        is_taken = np.zeros(len(lengths), bool)
        is_taken[numbers] = True
        taken = self.take(is_taken.repeat(lengths).nonzero()[0])
        offsets = np.append(0, lengths[numbers].cumsum())
        return taken.replace(offsets=offsets, nbest=items_at(taken.nbest, numbers))

    def splice(self, positions: ArrayLike, parts: Sequence[Sequence[str]]) -> Self:
        """Put several words in the place of the word at each of some rising positions.

        The new words form a multiword token. Each has the span and the values of the old word.
        """
        positions, sizes = np.asarray(positions, np.int64), np.ones(len(self.forms), np.int64)
        sizes[positions] = list(map(len, parts))
        origins = np.arange(len(sizes)).repeat(sizes)
        is_replaced = np.zeros(len(sizes), bool)
        is_replaced[positions] = True
        spliced = self.take(origins)
        # A word that was already part of a multiword token only makes that token longer.
        ranges_before = self.ranges[:, 0].searchsorted(positions, "right")
        last_range_end = np.append(0, self.ranges[:, 1])[ranges_before]
        opened = positions[(positions >= last_range_end) & (sizes[positions] > 1)]
        ranges = np.vstack([spliced.ranges, origins.searchsorted(opened[:, None] + [0, 1])])
        return spliced.replace(
            words=spliced.forms.with_values(is_replaced[origins], chain.from_iterable(parts)),
            ranges=ranges[ranges[:, 0].argsort()],
        )

    def merge(
        self,
        groups: ArrayLike,
        words: Iterable[str],
        joins: Mapping[str, Callable[[list[str]], str]] | None = None,
    ) -> Self:
        """Make one word of each group, and give it the next of `words` as its form.

        `groups` is like `ranges`. The words' values are joined with JOINER, or by the function
        that `joins` has for their column, and their probabilities are multiplied.
        """
        groups = np.asarray(groups, np.int64).reshape(-1, 2)
        # The running sum of this is 1 inside a group, after its first word, and 0 elsewhere.
        steps = np.zeros(len(self.forms) + 1, np.int64)
        steps[groups[:, 0] + 1] += 1
        steps[groups[:, 1]] -= 1
        kept = np.flatnonzero(steps.cumsum()[:-1] == 0)
        merged, rows, bounds = self.take(kept), kept.searchsorted(groups[:, 0]), groups.tolist()
        columns = {}
        for name, values in self.columns.items():
            join = (joins or {}).get(name, JOINER.join)
            joined = [join(values[first:stop]) for first, stop in bounds]
            columns[name] = merged.coded[name].with_values(rows, joined)
        # `take` made these fields afresh, so they can still be changed.
        if self.ends is not None and merged.ends is not None:
            merged.ends[rows] = self.ends[groups[:, 1] - 1]
        if self.probabilities or self.nbest:
            self._merge_probabilities(merged, rows.tolist(), bounds)
        return merged.replace(words=merged.forms.with_values(rows, words), columns=columns)

    def _merge_probabilities(self, merged: Self, rows: list[int], groups: list[list[int]]) -> None:
        """Give the merged words at `rows` their probabilities and their tags in n-best lists."""
        for row, (first, stop) in zip(rows, groups, strict=True):
            if self.probabilities and merged.probabilities:
                merged.probabilities[row] = prod(self.probabilities[first:stop])
            if merged.alternatives:
                merged.alternatives[row] = ()
            if self.nbest and merged.nbest:
                sentence = self.offsets.searchsorted(first, "right") - 1
                start, new_start = self.offsets[sentence], merged.offsets[sentence]
                for old, new in zip(self.nbest[sentence], merged.nbest[sentence], strict=True):
                    new.tags[row - new_start] = JOINER.join(old.tags[first - start : stop - start])

    def _nbest_at(self, positions: Positions, offsets: Positions) -> list[list[Tagging]]:
        """Return the n-best lists with the tags of the words at `positions` alone."""
        result = []
        sentences = zip(self.nbest or (), self.offsets, pairwise(offsets), strict=False)
        for taggings, start, (first, stop) in sentences:
            places = positions[first:stop] - start
            result.append([Tagging(items_at(tags, places), score) for tags, score in taggings])
        return result


_FIELDS = frozenset(Document.__annotations__) - {"forms", "coded"}


def items_at(items: Any, positions: Positions) -> Any:
    """Index an array, a Column or a list by an array of positions. None stays None."""
    if items is None:
        return None
    if isinstance(items, np.ndarray | Column):
        return items[positions]
    return list(map(items.__getitem__, positions.tolist()))
