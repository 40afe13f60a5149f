"""Saving and loading a general HMM. The constructors check the arrays that are loaded."""

from typing import Any

import numpy as np

from tagger.markov.emissions import Categorical, Emissions
from tagger.markov.gaussian import Gaussian, GaussianMixture
from tagger.markov.starting import HMMArguments
from tagger.storage.container import Contents
from tagger.storage.part import Part, require

KIND = "general-hmm"

# Each family's class, and the attributes that its constructor takes, with their numbers of axes.
_FAMILIES: dict[str, tuple[type[Emissions], dict[str, int]]] = {
    "categorical": (Categorical, {"probabilities": 2}),
    "gaussian": (Gaussian, {"means": 2, "variances": 2, "min_variance": 1}),
    "mixture": (GaussianMixture, {"weights": 2, "means": 3, "variances": 3, "min_variance": 1}),
}


def pack(parts: HMMArguments) -> Contents:
    """Return what the file holds."""
    header: dict[str, Any] = {"states": parts.states, "emissions": None}
    arrays: dict[str, Any] = {"start": parts.start}
    if isinstance(parts.transitions, np.ndarray):
        arrays["transitions"] = parts.transitions
    else:
        edges = parts.transitions.tocoo()
        arrays |= {"transitions": edges.data, "edges": np.array(edges.coords, np.int32)}
    for family, (kind, attributes) in _FAMILIES.items():
        if isinstance(parts.emissions, kind):
            header["emissions"] = family
            arrays |= {name: getattr(parts.emissions, name) for name in attributes}
    if isinstance(parts.emissions, Categorical):
        header["symbols"] = parts.emissions.symbols
    return Contents(KIND, {"hmm": Part(header, arrays)})


def unpack(contents: Contents) -> HMMArguments:
    """The reverse of `pack`."""
    part = contents.parts["hmm"]
    part.expect("HMM", 1)
    start = part.array("start", np.float64, None)
    size = len(start)
    if "edges" in part.arrays:
        from scipy.sparse import coo_array  # slow to import

        edges = part.array("edges", np.int32, 2, None, below=size)
        probabilities = part.array("transitions", np.float64, edges.shape[1])
        transitions = coo_array((probabilities, tuple(edges)), (size, size))
    else:
        transitions = part.array("transitions", np.float64, size, size)

    emissions = None
    if (family := part.fields["emissions"]) is not None:
        kind, attributes = _FAMILIES[family]
        arguments: dict[str, Any] = {
            name: part.array(name, np.float64, *[None] * axes) for name, axes in attributes.items()
        }
        if kind is Categorical:
            arguments["symbols"] = _names(part, "symbols")
        emissions = kind(**arguments)
    return HMMArguments(start, transitions, emissions, _names(part, "states"))


def _names(part: Part, key: str) -> tuple[str, ...] | None:
    names = part.fields[key]
    require(names is None or isinstance(names, list), f"{key} is not a list")
    return None if names is None else tuple(names)
