"""From any iterable of sentences to the flat columns that training and evaluation read."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple, cast

import numpy as np

from tagger.document import TAGSETS, Document
from tagger.errors import InputError
from tagger.sentences.excerpt import Excerpt, Heading, Multiword
from tagger.sentences.sentence import Sentence

PLAIN_TAGS = "tag"
"""The column of a corpus that does not say which tag set it has."""
EXCERPT_WORDS = 8192

Sentences = Iterable[Sequence[tuple[str, str]]]


class Entry(NamedTuple):
    """One sentence of an Excerpt, whose fields these are."""

    words: Sequence[str]
    columns: Mapping[str, Sequence[str]]
    heading: Heading = Heading()
    multiwords: Sequence[Multiword] = ()
    spaces: Sequence[bool] | None = None
    lines: Sequence[int] | None = None


def plain_entry(words: Sequence[str], tags: Sequence[str], heading: Heading) -> Entry:
    """A sentence that has nothing but words and tags."""
    return Entry(words, {PLAIN_TAGS: tags}, heading)


def documents_of(sentences: Sentences) -> Iterator[Document]:
    """The sentences that have words, some thousand words at a time, as their user left them.

    Each Document has the columns that its own sentences have: "xpos", "upos", "feats" and "lemma",
    or PLAIN_TAGS. A gap in a column is EMPTY.
    """
    earlier = None
    for excerpt in excerpts_of(sentences):
        yield excerpt.as_document(earlier)
        earlier = excerpt.headings[-1].document


def excerpts_of(sentences: Sentences) -> Iterator[Excerpt]:
    """The same stretches as `documents_of`, with each sentence's file and line, and no text."""
    if hasattr(sentences, "excerpts"):  # straight from the files
        return cast("Iterator[Excerpt]", sentences.excerpts())
    if isinstance(sentences, str | bytes) or not isinstance(sentences, Iterable):
        raise InputError(
            f"expected sentences of (word, tag), not {sentences!r:.60}. "
            "Read a corpus with tagger.read_corpus first."
        )
    name = getattr(sentences, "name", "") or "given sentences"
    return gathered(_entry(sentence, name, number) for number, sentence in enumerate(sentences, 1))


def gathered(entries: Iterable[Entry]) -> Iterator[Excerpt]:
    """Join the sentences that have words, as long as they record the same things."""
    filled = (entry for entry in entries if entry.words)
    for _, alike in groupby(
        filled, lambda entry: (*entry.columns, not entry.spaces, not entry.lines)
    ):
        held, size = [], 0
        for entry in alike:
            held.append(entry)
            size += len(entry.words)
            if size >= EXCERPT_WORDS:
                yield _joined(held)
                held, size = [], 0
        if held:
            yield _joined(held)


def _joined(entries: list[Entry]) -> Excerpt:
    words: list[str] = []
    columns: dict[str, list[str]] = {name: [] for name in entries[0].columns}
    offsets, multiwords = [0], []
    spaces: list[bool] = []
    lines: list[int] = []
    for entry in entries:
        for first, stop, form in entry.multiwords:
            multiwords.append(Multiword(first + len(words), stop + len(words), form))
        words += entry.words
        for name, column in columns.items():
            column += entry.columns[name]
        spaces += entry.spaces or ()
        lines += entry.lines or ()
        offsets.append(len(words))
    headings = [entry.heading for entry in entries]
    bounds = np.array(offsets, np.int64)
    return Excerpt(words, bounds, columns, headings, multiwords, spaces or None, lines or None)


def _words_and_tags(sentence: Any, name: str, number: int) -> tuple[Sequence[str], Sequence[str]]:
    if isinstance(sentence, Sentence) and sentence.is_as_read:  # its reader has checked it
        return [word for word, _ in sentence], [tag for _, tag in sentence]
    try:
        pairs = list(sentence)
        words, tags = zip(*pairs, strict=True) if pairs else ((), ())
        "".join(words + tags).encode()  # fails unless all are strings that can be saved
        if not all(issubclass(kind, tuple | list | np.ndarray) for kind in set(map(type, pairs))):
            raise TypeError
    except (TypeError, ValueError):
        raise InputError(
            f"{name}, sentence {number}: expected a list of (word, tag) strings, not "
            f'{sentence!r:.60}. Give a list of such lists, as in [[("Time", "NN")]].'
        ) from None
    return words, tags


def _entry(sentence: Any, name: str, number: int) -> Entry:
    words, tags = _words_and_tags(sentence, name, number)
    if not isinstance(sentence, Sentence):
        return Entry(words, {PLAIN_TAGS: tags})

    sentence = sentence.up_to_date()
    tagsets = sentence.tagsets
    columns = {key: tagsets[key] for key in TAGSETS if key in tagsets} or {PLAIN_TAGS: tags}
    columns.update(sentence.morphology)
    for column, values in columns.items():
        if len(values) != len(words):
            raise InputError(
                f"{name}, sentence {number}: it has {len(words)} words, but {len(values)} values "
                f"of {column}. Give each word one."
            )
    spaces = sentence.spaces
    if spaces is None and sentence.text:
        spaces = [True] * len(words)
    return Entry(words, columns, sentence.heading, sentence.multiwords, spaces, sentence.lines)
