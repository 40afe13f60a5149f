"""The states of a model. Each is one tag, or an XPOS and a UPOS tag that were seen together."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from tagger.document import MAX_TAGS, TAGSETS
from tagger.errors import InputError
from tagger.lattice.checks import Indices
from tagger.storage.container import require

LEAST_COVER = 0.7


class States:
    """For each of a model's tag sets, the tag of every state. The first tag set is the default."""

    def __init__(self, columns: Mapping[str, Sequence[str]]) -> None:
        self.columns = {
            name: [tag if type(tag) is str else str.__str__(tag) for tag in columns[name]]
            for name in TAGSETS
            if name in columns
        }
        self.tagsets = tuple(self.columns)

    @classmethod
    def from_json(cls, columns: Any) -> Self:
        """Check and adopt the `columns` of a model file."""
        states = cls(columns)
        require(states.tagsets and len(states.tagsets) == len(columns), "unknown tag set")
        require(0 < len(states) <= MAX_TAGS, "too few or too many tags")
        for column in states.columns.values():
            require(len(column) == len(states), "tag sets of different lengths")
            require(all(tag and tag.encode() for tag in column), "an empty tag")
        return states

    def __len__(self) -> int:
        return len(self.columns[self.tagsets[0]])

    def rows(self) -> list[tuple[str, ...]]:
        """The tags of each state."""
        return list(zip(*self.columns.values(), strict=True))

    def column(self, tagset: str | None) -> list[str]:
        """The tag of each state."""
        try:
            return self.columns[tagset or self.tagsets[0]]
        except KeyError:
            raise InputError(
                f"this model has no {tagset!r} tags, only {' and '.join(self.tagsets)}. "
                "Ask for those, or train a model on a CoNLL-U corpus that has the others."
            ) from None

    def cover(self, tags: Sequence[str], tagset: str) -> bool:
        """Whether a corpus's `tags` are plainly of this tag set, though a few may be new."""
        own = set(self.columns.get(tagset, ()))
        return sum(tag in own for tag in tags) >= LEAST_COVER * len(tags)

    def matching(
        self, tags: str | Iterable[str], tagset: str | None, place: str
    ) -> tuple[int, ...]:
        """The states that have any of `tags`. `place` says where they were given."""
        column = self.column(tagset)
        wanted = {tags} if isinstance(tags, str) else set(tags)
        if not wanted or not wanted.issubset(column):
            stray = sorted(map(repr, wanted.difference(column)))
            fault = f"the model has no tag {stray[0]}" if stray else "no tag is allowed"
            raise InputError(f"{place}: {fault}. Choose from {' '.join(sorted(set(column)))}")
        return tuple(state for state, tag in enumerate(column) if tag in wanted)

    @cached_property
    def parts(self) -> Indices:
        """(state, tag set): a number for each tag, the same in all states that share the tag.

        Tags are numbered as they first appear, so added states leave the numbers as they were.
        """
        numbers: dict[tuple[int, str], int] = {}
        parts = [
            [numbers.setdefault(part, len(numbers)) for part in enumerate(row)]
            for row in self.rows()
        ]
        return np.array(parts, dtype=np.int32)

    @cached_property
    def verbs(self) -> list[bool]:
        """Which states are verbs or govern one, going by the names that treebanks give them."""
        return [
            any(tag[0] in "Vv" or tag in ("AUX", "MD", "TO") for tag in row) for row in self.rows()
        ]
