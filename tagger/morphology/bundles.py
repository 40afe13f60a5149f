"""Bundles of features, such as `Case=Nom|Number=Sing`, and which of them go with each tag."""

from collections.abc import Iterable
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from tagger.document import EMPTY

DIGITS = "<digits>"
"""If a corpus has no number in digits, the inventory has this tag, with the one bundle for them."""


def is_digits(word: str) -> bool:
    """Whether it is a number in digits, such as `2020`, `3.5` or `10:30`."""
    return word[:1].isdigit() and not any(map(str.isalpha, word))


def tidy(feats: str) -> str:
    """A bundle as UD wants it: each feature once, and features and values in order."""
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


def _sorted(names: Iterable[str]) -> list[str]:
    return sorted(sorted(names), key=str.lower)


class Inventory:
    """The states to choose from. A state is a tag with a bundle that the corpus gave it.

    One more tag, whose only bundle is empty, stands for all that the corpus lacks.
    """

    def __init__(self, bundles_by_tag: dict[str, list[str]]) -> None:
        self.bundles_by_tag = bundles_by_tag
        self.tags = {tag: number for number, tag in enumerate(bundles_by_tag)}
        groups = [*bundles_by_tag.values(), [EMPTY]]
        self.bundles = list(chain.from_iterable(groups))
        """Of each state."""
        self.tag_bounds = _bounds(groups)
        """(tags + 2,): where each tag's states begin."""
        self.bundle_numbers = _numbers(self.bundles)
        """(states,): equal for states with the same bundle."""
        pairs = [[] if bundle == EMPTY else bundle.split("|") for bundle in self.bundles]
        self.value_bounds = _bounds(pairs)
        """(states + 1,): where each state's entries in `values` begin."""
        self.values = _numbers(chain.from_iterable(pairs))
        """Each is the number of a value, such as Case=Nom."""
        distinct = dict.fromkeys(chain.from_iterable(pairs))
        self.feature_numbers = _numbers(pair.partition("=")[0] for pair in distinct)
        """(values,): the number of each value's feature, such as Case."""
        self.width = len(distinct) + len(self.bundles)
        """A row of weights has a column for each value, and then one for each state."""


def _bounds(groups: list[list[str]]) -> NDArray[np.int32]:
    return np.cumsum([0, *map(len, groups)], dtype=np.int32)


def _numbers(names: Iterable[str]) -> NDArray[np.int32]:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int32)
