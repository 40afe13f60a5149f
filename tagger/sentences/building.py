"""Collecting the sentences of a corpus into Documents.

A *mark* notes the word at which a file, a document or a paragraph begins. A sentence is
*model-labelled* if a neural model gave its tags.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

import numpy as np

from tagger.document import EMPTY, Document, Mark
from tagger.sentences.text import Multiword, with_text

PLAIN_TAGS = "tag"
"""The name of the tag column in a corpus that does not say which tag set it has."""
BATCH_WORDS = 8192


class DocumentBuilder:
    """Takes sentences one at a time, and gives them back as a series of Documents.

    Each Document begins with a mark of the kind "file", if the name of the file is known.
    """

    def __init__(self, file: str = "") -> None:
        self._names = {"file": file, "document": ""}
        self._waiting_marks: dict[str, str] = {}
        self._records_spacing = False
        self.is_model_labelled = False
        self._clear()

    def _clear(self) -> None:
        self._words: list[str] = []
        self._offsets = [0]
        self._columns: dict[str, list[str]] = {}
        self._lines: list[int] = []
        self._marks: list[Mark] = []
        self._multiwords: list[Multiword] = []
        self._spaces: list[bool] = []
        self._texts: list[str | None] = []
        if self._names["file"]:
            self._waiting_marks = {"file": self._names["file"], **self._waiting_marks}

    def __bool__(self) -> bool:
        return bool(self._words)

    @property
    def is_full(self) -> bool:
        """Whether it is time to call `take`."""
        return len(self._words) >= BATCH_WORDS

    def mark(self, kind: str, name: str = "") -> None:
        """Say that the next sentence begins a "paragraph", or is in this "file" or "document"."""
        if kind == "paragraph" or name != self._names[kind]:
            self._names[kind] = self._waiting_marks[kind] = name

    def add(
        self,
        words: Sequence[str],
        columns: Mapping[str, Iterable[str]],
        lines: Iterable[int] = (),
        *,
        multiwords: Iterable[Multiword] = (),
        spaces: Sequence[bool] | None = None,
        text: str | None = None,
    ) -> None:
        """Add a sentence, unless it has no words.

        `lines` has the line of each word, and `spaces` says whether a space follows each word.
        `text` is the sentence as it was written. A column that a sentence lacks gets gaps.
        """
        if not words:
            return
        start = len(self._words)
        if self._waiting_marks:
            self._marks += [Mark(start, *mark) for mark in self._waiting_marks.items()]
            self._waiting_marks = {}
        for name, values in columns.items():
            column = self._columns.setdefault(name, [])
            column += [EMPTY] * (start - len(column))
            column += values
        for first, stop, form in multiwords:
            self._multiwords.append(Multiword(start + first, start + stop, form))
        if spaces or text:
            self._spaces += chain([True] * (start - len(self._spaces)), spaces or ())
            # If a space follows every word, the text was probably cut before it was recorded.
            self._records_spacing |= bool(text) or False in (spaces or ())
        self._words += words
        self._lines += lines
        self._texts.append(text)
        self._offsets.append(len(self._words))

    def take(self) -> Document:
        """Return the sentences that were added since the last call. There must be some."""
        size = len(self._words)
        columns = {
            name: column + [EMPTY] * (size - len(column)) for name, column in self._columns.items()
        }
        lines = np.fromiter(self._lines, np.int64, size) if len(self._lines) == size else None
        document = Document(
            self._words, self._offsets, columns=columns, lines=lines, marks=self._marks
        )
        if self._records_spacing and (self._spaces or any(self._texts)):
            spaces = self._spaces + [True] * (size - len(self._spaces))
            document = with_text(document, self._multiwords, spaces, self._texts)
        elif self._multiwords:
            document = with_text(document, self._multiwords)
        self._clear()
        return document.replace(is_model_labelled=True) if self.is_model_labelled else document

    def rest(self) -> list[Document]:
        """Return a last Document, if any sentences are left."""
        return [self.take()] if self else []


def concatenate(documents: Iterable[Document]) -> Document:
    """Join Documents into one, which has their words, columns, lines and marks, but no text.

    A word has a gap in each column that its Document lacks, and line 0 if its line is not known.
    """
    words: list[str] = []
    columns: dict[str, list[str]] = {}
    marks: list[Mark] = []
    offsets, lines = [np.zeros(1, np.int64)], [np.zeros(0, np.int64)]
    for document in documents:
        start, size = len(words), len(document.forms)
        words += document.words
        columns |= {name: [EMPTY] * start for name in document.coded if name not in columns}
        for name, column in columns.items():
            column += document.coded.get(name, [EMPTY] * size)
        marks += [mark._replace(word=start + mark.word) for mark in document.marks]
        offsets.append(start + document.offsets[1:])
        lines.append(np.zeros(size, np.int64) if document.lines is None else document.lines)
    return Document(
        words, np.concatenate(offsets), columns=columns, lines=np.concatenate(lines), marks=marks
    )


def names_of_sentences(document: Document, kind: str, earlier: str = "") -> list[str]:
    """Return the name of the "file" or the "document" that each sentence is in.

    Sentences before the first mark of that kind get `earlier`.
    """
    marks = [mark for mark in document.marks if mark.kind == kind]
    names = [earlier, *(mark.text for mark in marks)]
    latest = np.searchsorted([mark.word for mark in marks], document.offsets[:-1], "right")
    return [names[index] for index in latest.tolist()]
