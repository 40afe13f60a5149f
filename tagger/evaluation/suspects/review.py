"""Words for a person to look at again, and finding those that a model is least sure of."""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from tagger.document import Document


class Conflict(NamedTuple):
    """Another place with the same phrase, where the word has another tag."""

    phrase: str
    tag: str
    times: int
    """How often the word has that tag between the same two neighbours."""
    sentence: int
    position: int
    file: str | None
    line: int | None


class Suspect(NamedTuple):
    """A word whose tag may be wrong. Sentences, positions and lines count from 1."""

    sentence: int
    position: int
    word: str
    gold: str | None
    """The corpus's tag, or None in text that had no tags."""
    predicted: str
    probability: float
    """The probability of `predicted`."""
    tagset: str
    file: str | None
    line: int | None
    words: list[str]
    """The whole sentence."""
    conflict: Conflict | None = None
    alternative: str | None = None
    """In text that had no tags, the likeliest other tag."""

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"conflict": self.conflict and self.conflict._asdict()}


def least_sure(pieces: Iterable[tuple[Document, str, Sequence[int]]], top: int) -> list[Suspect]:
    """Return the `top` words whose tags have the lowest probability, lowest first.

    Each piece is a Document tagged with probabilities, its file's name, and each word's line.
    """
    found: list[Suspect] = []
    earlier_sentences = 0
    for tagged, file, lines in pieces:
        assert tagged.probabilities is not None and tagged.alternatives is not None
        for index in np.argsort(tagged.probabilities, kind="stable")[:top].tolist():
            sentence = int(tagged.offsets.searchsorted(index, side="right"))
            start, end = tagged.offsets[sentence - 1 : sentence + 1].tolist()
            others = tagged.alternatives[index]
            suspect = Suspect(
                sentence=earlier_sentences + sentence,
                position=index - start + 1,
                word=tagged.words[index],
                gold=None,
                predicted=tagged.tags[index],
                probability=tagged.probabilities[index],
                tagset=tagged.tagset or next(iter(tagged.tagsets)),
                file=file,
                line=int(lines[index]),
                words=tagged.words[start:end],
                alternative=others[0][0] if others else None,
            )
            found.append(suspect)
        found = sorted(found, key=attrgetter("probability"))[:top]
        earlier_sentences += len(tagged.offsets) - 1
    return found
