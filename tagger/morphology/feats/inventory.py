"""Bundles of features, such as `Case=Nom|Number=Sing`, and which of them go with each tag.

Here `Case` is a *feature*, `Case=Nom` is a *value*, and a *state* is a tag with one of its bundles.
"""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from tagger.document import EMPTY

State = tuple[str, str]

UNKNOWN = ("", EMPTY)
"""The one state of any tag that the corpus lacks."""


def tidy(feats: str) -> str:
    """Return a bundle as UD writes it, with each feature once and everything in order."""
    features: dict[str, set[str]] = {}
    for pair in feats.split("|"):
        name, _, values = pair.partition("=")
        if name.strip() not in ("", EMPTY):
            features.setdefault(name.strip(), set()).update(map(str.strip, values.split(",")))
    pairs = [
        f"{name}={','.join(_sorted(values - {''}))}".removesuffix("=")
        for name, values in features.items()
    ]
    return "|".join(_sorted(pairs)) or EMPTY


def values_of(bundle: str) -> list[str]:
    """Return the values of a bundle, such as `Case=Nom`."""
    return [] if bundle == EMPTY else bundle.split("|")


def feature_names(bundle: str) -> str:
    """Return a bundle without its values, such as `Case|Number`."""
    return "|".join(value.partition("=")[0] for value in bundle.split("|"))


class Inventory:
    """All the values and states. Each has a column of weights, and that column's number.

    The columns hold the first corpus's values, and then its states, with those of a tag together.
    States that are `added` later follow, each after any new values, so no column ever moves.
    """

    def __init__(self, bundles_by_tag: dict[str, list[str]], added: Sequence[State] = ()) -> None:
        self.bundles_by_tag, self.added = bundles_by_tag, list(added)
        first = [(tag, bundle) for tag, bundles in bundles_by_tag.items() for bundle in bundles]
        columns: dict[str | State, int] = {}
        for name in chain(*(values_of(bundle) for _, bundle in first)):
            columns.setdefault(name, len(columns))
        self.first_values = len(columns)
        self.first_width = len(columns) + len(first) + 1
        for state in [*first, UNKNOWN, *added]:
            for name in (*values_of(state[1]), state):  # type: ignore[assignment]
                columns.setdefault(name, len(columns))
        self.width = len(columns)
        self.states = {name: at for name, at in columns.items() if isinstance(name, tuple)}
        values = {name: at for name, at in columns.items() if isinstance(name, str)}
        self.added_values = np.array(list(values.values())[self.first_values :], np.int32)

        by_tag: dict[str, list[int]] = {}
        for (tag, _), column in self.states.items():
            by_tag.setdefault(tag, []).append(column)
        self.tags = {tag: number for number, tag in enumerate(by_tag)}
        self.tag_bounds, self.tag_states = _ragged(list(by_tag.values()))
        """The states of tag t are `tag_states[tag_bounds[t]:tag_bounds[t + 1]]`."""
        self.bundles = [name[1] if isinstance(name, tuple) else EMPTY for name in columns]
        """(columns,): each state's bundle."""
        rows = [[values[value] for value in values_of(bundle)] for bundle in self.bundles]
        self.value_bounds, self.state_values = _ragged(rows)
        """The values of each state, in the same way."""
        self.bundle_numbers = self._numbered({at: state[1] for state, at in self.states.items()})
        """(columns,): a number that is the same for all states with one bundle."""
        self.feature_numbers = self._numbered({at: v.split("=")[0] for v, at in values.items()})
        """(columns,): a number that is the same for all values of one feature, such as Case."""

    @classmethod
    def of(cls, states: Iterable[State]) -> Self:
        by_tag: dict[str, list[str]] = {}
        for tag, bundle in sorted(states):
            by_tag.setdefault(tag, []).append(bundle)
        return cls(by_tag)

    def with_states(self, states: Iterable[State]) -> Self:
        """Return an inventory that has these states too."""
        return type(self)(self.bundles_by_tag, self.added + sorted(set(states) - set(self.states)))

    def nearest_state(self, tag: str, bundle: str) -> int:
        """Return the state whose values differ least from a bundle's, preferably of this tag."""
        if (tag, bundle) in self.states:
            return self.states[tag, bundle]
        values = set(values_of(tidy(bundle)))
        distances = {
            (len(values ^ set(values_of(b))), t != tag): at for (t, b), at in self.states.items()
        }
        return distances[min(distances)]

    def _numbered(self, names: dict[int, str]) -> NDArray[np.int32]:
        numbers: dict[str, int] = {}
        result = np.zeros(self.width, np.int32)
        result[list(names)] = [numbers.setdefault(name, len(numbers)) for name in names.values()]
        return result


def _ragged(rows: list[list[int]]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Return where each row begins, and all the rows in one array."""
    bounds = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return bounds, np.array(list(chain.from_iterable(rows)), np.int32)


def _sorted(names: Iterable[str]) -> list[str]:
    return sorted(sorted(names), key=str.lower)
