"""What FEATS and lemmas share: the columns that they read, their weights, and training's noise."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Self
from unicodedata import is_normalized

import numpy as np
from numpy.typing import NDArray

from tagger.columns import Column
from tagger.document import EMPTY, TAGSETS, Document
from tagger.errors import InputError
from tagger.learn.weights import HashedWeights
from tagger.storage.part import require
from tagger.words.spelling import respell


class TagColumns(NamedTuple):
    """The names of the columns that hold the tag and the fine tag.

    These are UPOS and XPOS. If a corpus has only one of them, that is the tag.
    """

    tag: str
    fine: str | None
    ignores_repeats: bool = True
    """Whether a fine tag that equals the tag counts as absent. Otherwise their two hashes cancel
    in `mix`, which models saved with version 1 of these parts depend on."""

    @classmethod
    def shared_by(cls, documents: list[Document]) -> Self | None:
        """Return the columns that all the documents have, or None if they share no tags."""
        names = [name for name in ("upos", "xpos") if all(name in d.coded for d in documents)]
        return cls(names[0], names[1] if len(names) > 1 else None) if names and documents else None

    @classmethod
    def load(cls, fields: dict[str, Any]) -> Self:
        tag, fine = fields["columns"]
        require((tag, fine) in [("upos", "xpos"), ("upos", None), ("xpos", None)], "unknown tags")
        return cls(tag, fine, bool(fields.get("ignores_repeats")))

    def fields(self) -> dict[str, Any]:
        return {"columns": [self.tag, self.fine], "ignores_repeats": self.ignores_repeats}

    def read(self, document: Document, reads_feats: bool = True) -> list[Column | None]:
        """Return the forms, tags, fine tags and FEATS. A column that is missing is None."""
        coded = document.coded
        if self.tag not in coded:
            raise InputError(f"the words have no {self.tag} tags. Tag them first.")
        feats = coded.get("feats") if reads_feats else None
        return [document.forms, coded[self.tag], coded.get(self.fine or ""), feats]

    def repeated_tags(self, documents: list[Document]) -> set[str]:
        """Return the tags that some word has as its fine tag too."""
        pairs = [(each.coded[self.tag], each.coded[self.fine]) for each in documents if self.fine]
        return {tag for tags, fine in pairs for tag in tags[tags.codes == fine.codes]}

    def fine_tag(self, tag: str, fine: str) -> str:
        return EMPTY if self.ignores_repeats and fine == tag else fine


def with_column(documents: Iterable[Document], name: str) -> list[Document]:
    """Return the tagged documents that have this column."""
    return [each for each in documents if name in each.coded and each.coded.keys() & TAGSETS]


def is_plain(word: str) -> bool:
    """Return whether a word is made of letters that have no other spelling, as most words are."""
    return word.isalpha() and (word.isascii() or ("ʼ" not in word and is_normalized("NFKC", word)))


def plain(word: str) -> str:
    """Return a word's plainest spelling."""
    return word if is_plain(word) else respell(word)


def hashed_weights(array: NDArray[np.int8], width: int) -> HashedWeights:
    """Arrange an array as rows of `width` weights, in the way that saved models depend on."""
    return HashedWeights(array, width, len(array) - width - 32, 0x9E3779B97F4A7C15)


def swapped(groups: NDArray[Any], share: float, random: np.random.Generator) -> NDArray[np.int64]:
    """Return the positions in order, but with a random `share` shuffled within their `groups`.

    Training swaps labels in this way to imitate a tagger's errors.
    """
    chosen = np.flatnonzero(random.random(len(groups), np.float32) < share)
    targets, sources = chosen, random.permutation(chosen)
    positions = np.arange(len(groups))
    positions[targets[groups[targets].argsort(kind="stable")]] = sources[
        groups[sources].argsort(kind="stable")
    ]
    return positions
