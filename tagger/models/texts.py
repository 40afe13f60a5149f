"""Raw texts in batches of a size that is quick to tag, and the table of their words."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from tagger.document import Document
from tagger.errors import InputError
from tagger.text import Tokenizer

PIECE = 40_960  # A batch has about this many characters, so that it stays in the processor's cache.
WORD_COLUMNS = ("lemma", "upos", "xpos", "feats")


class TextBatch(NamedTuple):
    """Some short texts, or one piece of a long text, cut into words."""

    document: Document
    first_text: int
    """The number of its first text among all those that were given, from 0."""
    first_sentences: list[int]
    """Text i of the batch has the sentences from `first_sentences[i]` up to the next entry."""
    shifts: list[int]
    """Where each text begins in `document.text`. For a later piece of a text, it is negative."""
    earlier_sentences: int = 0
    """The earlier pieces of its text had this many sentences."""


def batches(tokenizer: Tokenizer, texts: Iterable[str]) -> Iterator[TextBatch]:
    """Cut texts into words. Every text is in at least one batch, even if it is empty."""
    number = 0
    for group in _groups(texts):
        if len(group) == 1:
            yield from batches_of_one(tokenizer, group[0], number)
        else:
            document, first_sentences, starts = tokenizer.split_texts(group)
            yield TextBatch(document, number, first_sentences.tolist(), starts.tolist())
        number += len(group)


def batches_of_one(tokenizer: Tokenizer, text: str, number: int = 0) -> Iterator[TextBatch]:
    """Cut one text into words, a piece at a time if it is long."""
    pieces: Iterable[str] = [text]
    if len(text) > PIECE:
        pieces = tokenizer.pieces(text[at : at + PIECE] for at in range(0, len(text), PIECE))
    start = sentences = 0
    for piece in pieces:
        document = tokenizer.split(piece)
        count = len(document.offsets) - 1
        yield TextBatch(document, number, [0, count], [-start], sentences)
        start, sentences = start + len(piece), sentences + count


def table_of(tagged: Iterable[TextBatch]) -> dict[str, list[Any]]:
    """Return equal lists, with a row for each word. A column that the model lacks holds None."""
    table: dict[str, list[Any]] = {
        name: [] for name in ("text", "sentence", "form", *WORD_COLUMNS, "start", "end")
    }
    for document, first_text, first_sentences, shifts, earlier_sentences in tagged:
        assert document.starts is not None and document.ends is not None
        owners = np.arange(len(shifts)).repeat(np.diff(first_sentences))
        places = np.arange(len(owners)) - np.take(first_sentences, owners)
        lengths, absent = np.diff(document.offsets), [None] * len(document.forms)
        # An array of objects repeats references, so no new int is made for each word.
        for name, numbers in (
            ("text", owners + first_text),
            ("sentence", places + earlier_sentences),
        ):
            table[name] += numbers.astype(object).repeat(lengths).tolist()
        table["form"] += document.words
        for name in WORD_COLUMNS:
            table[name] += document.coded[name].tolist() if name in document.coded else absent
        word_shifts = np.take(shifts, owners).repeat(lengths)
        table["start"] += (document.starts - word_shifts).tolist()
        table["end"] += (document.ends - word_shifts).tolist()
    return table


def with_missing_as_empty(texts: Any) -> Iterator[Any]:
    """Yield the texts, with "" for each that is missing, as pandas, polars or Arrow mark that."""
    for text in _each_of(texts):
        is_missing = not isinstance(text, str) and str(text) in ("None", "nan", "<NA>")
        yield "" if is_missing else text


def _each_of(texts: Any) -> Iterable[Any]:
    if isinstance(texts, str):
        raise InputError("expected many texts, not one string. Put it in a list, or use tag_text.")
    if isinstance(texts, Mapping) or len(getattr(texts, "shape", ())) > 1:
        raise InputError('expected one column of texts, not a table. Choose one, as frame["text"].')
    # Arrow's arrays would yield wrappers round their strings.
    listed: Iterable[Any] = texts.to_pylist() if hasattr(texts, "to_pylist") else texts
    return listed


def _groups(texts: Iterable[str]) -> Iterator[list[str]]:
    """Yield short texts in groups of about a piece, and long ones alone."""
    group: list[str] = []
    size = 0
    for number, text in enumerate(_each_of(texts), 1):
        if not isinstance(text, str):
            raise InputError(
                f"text {number} is {text!r:.40}, not a string. "
                'Give "" for a missing one, as pandas does with .fillna("").'
            )
        size += len(text) + 2
        if size > PIECE and group:
            yield group
            group, size = [], len(text)
        group.append(text)
    if group:
        yield group
