"""Input that is already cut into tokens, and that may have values for some of them."""

from collections.abc import Mapping, Sequence
from itertools import compress, count
from typing import Any, NamedTuple

import numpy as np

from tagger.columns import Memo, column_of
from tagger.document import EMPTY, JOINER, TAGSETS, Document, Mark
from tagger.formats.conllu import NO_SPACE
from tagger.text import Tokenizer

VALUES = ("tag", "lemma", "upos", "xpos", "feats")


class TokenRows(NamedTuple):
    """Some sentences of a table or of JSON Lines that have the form of our own output."""

    forms: list[str]
    offsets: list[int]
    """(sentences + 1,): the first token of each sentence."""
    lines: list[int]
    """The line of each token."""
    values: dict[str, list[str]]
    """The columns of VALUES that the file has. A gap is empty or `_`."""
    notes: list[str]
    """For each token, what our `misc` column would say of it."""
    original: Any
    """What the writer needs in order to give the same file back with other values."""

    def document(self, tokenizer: Tokenizer, keep: bool) -> Document:
        """Return the words, with their values as columns. `keep` is that of `with_multiwords`."""
        columns = {name: with_gaps(column_of(column)) for name, column in self.values.items()}
        parts, tokens, marks = {}, [], []
        for at in compress(count(), self.notes):
            for key, _, value in (item.partition("=") for item in self.notes[at].split("|")):
                if key == "Words" and all(value.split(JOINER)):
                    parts[at] = value.split(JOINER)
                elif key == "NewPar":
                    marks.append(Mark(at, "paragraph"))
                elif key == "Token" and (stop := _end_of_token(self.forms, at, value)):
                    tokens.append((at, stop, value))
        document = Document(self.forms, self.offsets, columns=columns, marks=marks)
        document = with_text(document, [NO_SPACE not in note for note in self.notes], tokens)
        return with_multiwords(document, tokenizer, keep, parts)


def value_or_gap(cell: str) -> str:
    return cell.strip() or EMPTY


with_gaps = Memo(lambda cell: None if value_or_gap(cell) == cell else value_or_gap(cell)).column
"""It applies `value_or_gap` to a Column."""


def with_multiwords(
    document: Document,
    tokenizer: Tokenizer,
    keep: bool = False,
    parts: Mapping[int, Sequence[str]] = {},
) -> Document:
    """Cut each multiword token, such as `au`, into its words, and share out its `ADP+DET`.

    `parts` has the words that the file itself gives for some positions. If given values are to be
    kept, a token stays whole where it has one tag and the tokenizer finds several words.
    """
    found = tokenizer.multiwords(document)
    tags = [document.coded[name] for name in ("tag", *TAGSETS) if keep and name in document.coded]
    found = {
        at: words
        for at, words in found.items()
        if all(tag[at] == EMPTY or tag[at].count(JOINER) == len(words) - 1 for tag in tags)
    }
    return cut_into_words(document, dict(sorted({**found, **parts}.items())))


def cut_into_words(document: Document, cuts: Mapping[int, Sequence[str]]) -> Document:
    """Put several words at each of some rising positions, and share out the token's values."""
    if not cuts:
        return document
    spliced = document.splice(list(cuts), list(cuts.values()))
    sizes = np.zeros(len(document.forms), np.int64)
    sizes[list(cuts)] = list(map(len, cuts.values()))
    is_cut = (sizes > 0).repeat(sizes.clip(1))
    columns = {
        name: spliced.coded[name].with_values(
            is_cut, [value for at in cuts for value in _shared_out(column[at], len(cuts[at]))]
        )
        for name, column in document.coded.items()
    }
    return spliced.replace(columns=columns)


def with_text(
    document: Document, spaces: Sequence[bool], tokens: Sequence[tuple[int, int, str]]
) -> Document:
    """Give words the running text that they stand for, and their spans in it.

    `spaces` says whether a space follows each word. `tokens` has the first word of each multiword
    token, the word after its last, and its form.
    """
    pieces, has_space = list(document.words), np.array(spaces, bool)
    owners = np.arange(len(pieces))  # Each word takes the span of this word's piece.
    for first, stop, form in tokens:
        has_space[first : stop - 1] = False
        if "".join(pieces[first:stop]) != form:
            pieces[first:stop], owners[first:stop] = [form] + [""] * (stop - first - 1), first
    lengths = np.fromiter(map(len, pieces), np.int64, len(pieces))
    ends = (lengths + has_space).cumsum() - has_space
    spaced = zip(pieces, has_space.tolist(), strict=True)
    return document.replace(
        text="".join([piece + " " if space else piece for piece, space in spaced]),
        starts=(ends - lengths)[owners],
        ends=ends[owners],
        ranges=np.array([token[:2] for token in tokens], np.int64).reshape(-1, 2),
    )


def _shared_out(value: str, size: int) -> list[str]:
    """Return the value of each word of a token. One that cannot be shared out is a gap."""
    values = list(map(value_or_gap, value.split(JOINER)))
    return values if len(values) == size else [EMPTY] * size


def _end_of_token(forms: list[str], first: int, token: str) -> int | None:
    """Return the row after those that spell a token. After an edit, there may be no such rows."""
    stops = range(first + 2, min(first + len(token), len(forms)) + 1)
    return next((stop for stop in stops if "".join(forms[first:stop]) == token), None)
