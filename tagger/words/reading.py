"""Tagged sentences as a scorer learns from them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tagger.document import TAGSETS, Document
from tagger.labels import Label
from tagger.progress import progress
from tagger.sentences import PLAIN_TAGS, documents_of
from tagger.words.quotes import directed

Sentences = Iterable[Sequence[tuple[str, str]]]


class Lesson(NamedTuple):
    """Some sentences, end to end, with the words as a scorer will meet them."""

    words: list[str]
    offsets: list[int]
    """Sentence i is `words[offsets[i]:offsets[i + 1]]`."""
    labels: Sequence[Label]

    @classmethod
    def of(cls, document: Document) -> "Lesson":
        offsets, columns = document.offsets.tolist(), document.columns
        words = directed(document.words, offsets)
        if PLAIN_TAGS in columns:
            return cls(words, offsets, columns[PLAIN_TAGS])
        absent = [None] * len(words)
        rows = zip(*(columns.get(name, absent) for name in TAGSETS), strict=True)
        return cls(words, offsets, list(rows))


class Sources:
    """How much was read of each corpus, for a model's description. Parts add up with `+=`."""

    def __init__(self) -> None:
        self._sentences: Counter[tuple[str, str | None]] = Counter()
        self._tokens: Counter[tuple[str, str | None]] = Counter()

    def read(self, sentences: Sentences) -> Iterator[Document]:
        """Pass on a corpus a piece at a time, and note its size."""
        name = getattr(sentences, "name", "") or "given sentences"
        # Models get passed on, so they do not record the user's folders.
        source = without_folders(str(name)), getattr(sentences, "licence", None)
        for document in progress(documents_of(sentences), "reading", " pieces"):
            self._sentences[source] += len(document.offsets) - 1
            self._tokens[source] += len(document.words)
            yield document

    def __iadd__(self, other: "Sources") -> "Sources":
        self._sentences.update(other._sentences)
        self._tokens.update(other._tokens)
        return self

    def described(self) -> list[dict[str, Any]]:
        return [
            {"name": name, "sentences": count, "tokens": tokens, "licence": licence}
            for ((name, licence), count), tokens in zip(
                self._sentences.items(), self._tokens.values(), strict=True
            )
        ]


def without_folders(names: str) -> str:
    """A corpus's name, or several between commas, with only the last part of each path."""
    return ", ".join(Path(name).name or Path(name).resolve().name for name in names.split(", "))
