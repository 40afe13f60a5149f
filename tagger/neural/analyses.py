"""The classes that the network chooses between. An *analysis* is a state together with FEATS."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tagger.document import EMPTY
from tagger.labels import Labels
from tagger.storage.part import Part, require


class Analyses:
    """The pairs of a state and FEATS that training saw, in the order of their states."""

    def __init__(self, states: Sequence[int] | NDArray[Any], feats: Sequence[str]) -> None:
        self.states, self.feats = np.array(states, np.int32), list(feats)
        self._firsts = np.flatnonzero(np.diff(self.states, prepend=-1))

    @classmethod
    def of(cls, seen: Iterable[tuple[int, str]], labels: Labels) -> Self:
        """Collect the `seen` pairs. A state that is in none gets one analysis, with empty FEATS."""
        pairs = set(seen)
        pairs |= {(state, EMPTY) for state in set(range(len(labels))) - dict(pairs).keys()}
        return cls(*zip(*sorted(pairs), strict=True))

    def __len__(self) -> int:
        return len(self.feats)

    def numbers(self, pairs: Iterable[tuple[int, str]]) -> list[int]:
        """Return the number of each of these analyses."""
        own = zip(self.states.tolist(), self.feats, strict=True)
        numbers = {pair: number for number, pair in enumerate(own)}
        return [numbers[pair] for pair in pairs]

    def parts(self, labels: Labels) -> NDArray[np.int64]:
        """Return (analysis, part): a number from 1 for each tag and feature, padded with zeros."""
        numbers: dict[tuple[str, str], int] = {}
        parts = np.zeros(
            (len(self), len(labels.tagsets) + 1 + max(feats.count("|") for feats in self.feats)),
            np.int64,
        )
        for row, state, feats in zip(parts, self.states.tolist(), self.feats, strict=True):
            own = [(name, tags[state]) for name, tags in labels.columns.items()]
            own += [("feats", feature) for feature in feats.split("|")]
            row[: len(own)] = [numbers.setdefault(part, len(numbers) + 1) for part in own]
        return parts

    def by_state(self, probabilities: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.int32]]:
        """From (word, analysis), return each state's probability and its likeliest analysis."""
        largest = np.maximum.reduceat(probabilities, self._firsts, axis=1)
        numbers = np.arange(len(self), dtype=np.int32)
        winners = np.where(probabilities == largest[:, self.states], numbers, numbers[-1])
        return (
            np.add.reduceat(probabilities, self._firsts, axis=1),
            np.minimum.reduceat(winners, self._firsts, axis=1),
        )

    def saved(self) -> Part:
        return Part({"analysis_feats": self.feats}, {"analysis_states": self.states})

    @classmethod
    def load(cls, part: Part, labels: Labels) -> Self:
        feats = part.fields["analysis_feats"]
        require(all(one.encode() for one in feats), "an analysis has no FEATS")
        states = part.array("analysis_states", np.int32, len(feats))
        is_complete = np.array_equal(np.unique(states), np.arange(len(labels)))
        require(is_complete and (np.diff(states) >= 0).all(), "analysis_states is out of order")
        return cls(states, feats)
