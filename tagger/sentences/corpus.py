"""A corpus in memory, a corpus that is streamed from its files, and the summary of either.

PLAIN_TAGS names a column whose tag set the corpus does not state. A sentence is *model-labelled* if
its file says that a neural model gave its tags.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from tagger.document import EMPTY, TAGSETS, Document
from tagger.sentences.building import PLAIN_TAGS
from tagger.sentences.sentence import Sentence, documents_of, sentences_of


class Summary(NamedTuple):
    """What was read, so that users can see whether that is what they meant."""

    files: int
    sentences: int
    tokens: int
    tags: dict[str, int]
    """How many different tags each tag column has."""
    filled: Mapping[str, int] = {}
    """For each column that was read, how many words have a value in it."""
    left_out: tuple[str, ...] = ()
    """The columns that the files have, but that were not read."""
    model_labelled: int = 0
    """How many sentences are marked as the work of a neural model."""

    def __str__(self) -> str:
        tags = " and ".join(
            _counted(count, "tag" if name == PLAIN_TAGS else f"{name.upper()} tag")
            for name, count in self.tags.items()
        )
        sizes = zip(self[:3], ("file", "sentence", "token"), strict=True)
        return ", ".join([*(_counted(*size) for size in sizes), tags or "0 tags"])

    def describe_columns(self) -> str:
        """Name the columns that were found, with their gaps, and those that were left out."""
        found = ["form"]
        for name, count in self.filled.items():
            # An empty FEATS cell usually means that the word has no features, so it is no gap.
            gaps = 0 if name == "feats" else self.tokens - count
            found.append(f"{name} ({_counted(gaps, 'gap')})" if gaps else name)
        left_out = f". Left out: {', '.join(self.left_out)}" if self.left_out else ""
        return f"Columns: {', '.join(found)}{left_out}"


class Corpus(list[Sentence]):
    """Tagged sentences, and where they came from."""

    def __init__(
        self, sentences: Iterable[Sentence] = (), name: str = "", licence: str | None = None
    ) -> None:
        super().__init__(sentences)
        self.name = name
        self.licence = licence
        self.left_out = sentences.left_out if isinstance(sentences, CorpusStream) else []

    def summary(self) -> Summary:
        """Count the files, sentences, tokens and tags."""
        return CorpusStream("", None, lambda: documents_of(self, False), self.left_out).summary()


class CorpusStream:
    """A corpus that is read from its files each time that it is iterated."""

    def __init__(
        self,
        name: str,
        licence: str | None,
        read: Callable[[], Iterable[Document]],
        left_out: list[str] | None = None,
    ) -> None:
        self.name = name
        """The source or, if that is a folder of splits, the files that were taken from it."""
        self.licence = licence
        self.left_out = [] if left_out is None else left_out
        """The reader adds the name of each column that it passes over to this list."""
        self._read = read
        self._summary: Summary | None = None

    def __iter__(self) -> Iterator[Sentence]:
        return sentences_of(self.documents())

    def __repr__(self) -> str:
        return f"CorpusStream({self.name!r})"

    def documents(self) -> Iterator[Document]:
        """Read the files, without making a list for each sentence."""
        files: set[str] = set()
        tags: dict[str, set[str]] = {}
        filled: Counter[str] = Counter()
        sentences = tokens = labelled = 0
        for document in self._read():
            files.update(mark.text for mark in document.marks if mark.kind == "file")
            sentences += len(document.offsets) - 1
            labelled += (len(document.offsets) - 1) * document.is_model_labelled
            tokens += len(document.forms)
            for name, column in document.coded.items():
                filled[name] += int(np.count_nonzero(~column.equals(EMPTY)))
                if name in (*TAGSETS, PLAIN_TAGS):
                    tags.setdefault(name, set()).update(column)
            yield document
        sizes = {name: len(found - {EMPTY}) for name, found in tags.items()}
        left_out = tuple(dict.fromkeys(self.left_out))
        self._summary = Summary(
            len(files - {""}), sentences, tokens, sizes, dict(filled), left_out, labelled
        )

    def summary(self) -> Summary:
        """Return what the last whole pass found. If there has been none, this makes one."""
        if self._summary is None:
            for _ in self.documents():
                pass
        assert self._summary is not None
        return self._summary


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
