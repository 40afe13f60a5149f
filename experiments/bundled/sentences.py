"""Labelled sentences as the recipe passes them on, and the folders that keep them.

In a folder, `labels.txt` has a line of "UPOS XPOS FEATS" for each label. Each text is a file
NAME.txt.xz with a line for each sentence, of `word/N`, where N counts the labels from 0.
"""

import functools
import itertools
import lzma
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tagger import InputError
from tagger.document import EMPTY, Document
from tagger.files import write_atomically
from tagger.words.spelling import normalize

PIECE = 1000  # sentences in a Document


class Word(NamedTuple):
    text: str
    upos: str
    xpos: str
    feats: str = EMPTY

    @property
    def label(self) -> str:
        return f"{self.upos} {self.xpos} {self.feats}"

    def spelt(self, text: str) -> "Word":
        return Word(text, self.upos, self.xpos, self.feats)


Sentence = list[Word]


def sentences_of(documents: Iterable[Document]) -> Iterator[Sentence]:
    for document in documents:
        labels = [document.columns[name] for name in Word._fields[1:]]
        words = list(map(Word, map(normalize, document.words), *labels))
        for first, stop in itertools.pairwise(document.offsets.tolist()):
            yield words[first:stop]


def as_documents(sentences: Iterable[Sentence]) -> Iterator[Document]:
    remaining = iter(sentences)
    while piece := list(itertools.islice(remaining, PIECE)):
        words = list(itertools.chain.from_iterable(piece))
        texts, *labels = ([word[at] for word in words] for at in range(len(Word._fields)))
        columns = dict(zip(Word._fields[1:], labels, strict=True))
        yield Document(texts, np.cumsum([0, *map(len, piece)]), columns=columns)


class Folder:
    """Labelled texts, by name."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def has(self, name: str) -> bool:
        return self._file(name).is_file()

    def read(self, name: str) -> list[Sentence]:
        path, labels = self._file(name), self._labels()

        @functools.cache  # so millions of words share some thousand objects
        def parse(item: str) -> Word:
            text, _, number = item.rpartition("/")
            if not (text and number.isdecimal() and int(number) < len(labels)):
                raise InputError(
                    f"{path} has {item!r:.40}, which is not a word, a slash and the number of a "
                    "line of labels.txt. Restore both files, or remove this one to label it anew."
                )
            return Word(text, *labels[int(number)].split())

        try:
            with lzma.open(path, "rt", encoding="utf-8-sig") as lines:
                return [list(map(parse, line.split())) for line in lines if line.strip()]
        except (EOFError, lzma.LZMAError, UnicodeDecodeError) as error:
            raise InputError(f"{path} is damaged. Remove it, to label it anew.") from error

    def write(self, name: str, sentences: list[Sentence]) -> None:
        """New labels go last, so that the folder's other texts keep their meaning."""
        labels = self._labels()
        labels += sorted({word.label for words in sentences for word in words}.difference(labels))
        numbers = {label: number for number, label in enumerate(labels)}
        lines = (" ".join(f"{x.text}/{numbers[x.label]}" for x in words) for words in sentences)
        with write_atomically(self.path / "labels.txt") as stream:
            stream.write("".join(f"{label}\n" for label in labels).encode())
        with write_atomically(self._file(name)) as stream:
            stream.write(lzma.compress("".join(f"{line}\n" for line in lines).encode(), preset=1))

    def _file(self, name: str) -> Path:
        return self.path / f"{name}.txt.xz"

    def _labels(self) -> list[str]:
        path = self.path / "labels.txt"
        lines = path.read_text(encoding="utf-8-sig").rstrip().splitlines() if path.is_file() else []
        for number, line in enumerate(lines, 1):
            if len(line.split()) != len(Word._fields[1:]):
                raise InputError(
                    f"{path}:{number}: expected UPOS, XPOS and FEATS. Restore the file."
                )
        return lines
