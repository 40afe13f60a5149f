"""What a method is given to learn from, and the record of where that came from."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tagger.document import TAGSETS, Document
from tagger.labels import Label
from tagger.progress import progress
from tagger.sentences import PLAIN_TAGS, documents_of
from tagger.words.dictionary import Dictionary
from tagger.words.quotes import directed

Sentences = Iterable[Sequence[tuple[str, str]]]


class TrainingData(NamedTuple):
    """All that a method may learn from. Each method takes what it has a use for."""

    documents: Iterable[Document]
    """They have all the columns to learn, and have been through `as_scored`.

    They may be streamed from a file, so they can be read only once.
    """
    tagset: str | None = None
    """The one tag set to learn. None means all that the documents share."""
    dev: Sequence[Document] = ()
    """Held-out documents of the same kind, by which a method may choose when to stop."""
    dictionary: Dictionary = Dictionary()
    """Forms with their lemmas, from outside the corpus. It is empty if none was given."""
    more_templates: Sequence[str] = ()
    """Context features that a new CRF gets beside its usual ones."""


def as_scored(document: Document) -> Document:
    """Spell a corpus's words as a scorer will meet them in tagging."""
    return document.replace(
        words=directed(document.forms, document.offsets), written=document.forms
    )


def labels_of(document: Document) -> Sequence[Label]:
    """Return each word's plain tag, or else its tag in each tag set."""
    columns = document.coded
    if PLAIN_TAGS in columns:
        return columns[PLAIN_TAGS].tolist()
    absent = [None] * len(document.forms)
    return list(zip(*(columns.get(name, absent) for name in TAGSETS), strict=True))


class CorpusSizes:
    """How much was read of each corpus, for a model's description. Parts add up with `+=`."""

    def __init__(self) -> None:
        self._sentences: Counter[tuple[str, str | None]] = Counter()
        self._tokens: Counter[tuple[str, str | None]] = Counter()

    def read(self, sentences: Sentences) -> Iterator[Document]:
        """Pass on a corpus a piece at a time, and note its size."""
        name = getattr(sentences, "name", "") or "given sentences"
        # Models get passed on, so they do not record the user's folders.
        name, licence = without_folders(str(name)), getattr(sentences, "licence", None)
        for document in progress(documents_of(sentences), "reading", " pieces"):
            source = f"{name} (model-labelled)" if document.is_model_labelled else name, licence
            self._sentences[source] += len(document.offsets) - 1
            self._tokens[source] += len(document.words)
            yield document

    def __iadd__(self, other: "CorpusSizes") -> "CorpusSizes":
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
