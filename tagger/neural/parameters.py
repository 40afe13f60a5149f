"""All that a model file holds of the network, in a form that needs no torch."""

import re
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tagger.labels import Labels
from tagger.neural.analyses import Analyses
from tagger.neural.features import FeatureIndex
from tagger.storage.part import Part, joined, require
from tagger.words.dictionary import Dictionary


class EncoderSource(NamedTuple):
    """Which encoder a network learnt on. The model file does not hold the encoder's weights."""

    name: str
    """Its name on the model hub, or its folder."""
    revision: str | None
    """Its commit on the hub."""
    layers: list[int]
    checksum: str


class Parameters(NamedTuple):
    encoder: EncoderSource
    features: FeatureIndex
    analyses: Analyses
    weights: dict[str, NDArray[np.float16]]
    """The network's weights, by their names in `Network`."""

    def saved(self) -> Part:
        arrays: dict[str, NDArray[Any]] = {
            f"network.{name}": weight for name, weight in self.weights.items()
        }
        own = Part({"encoder": self.encoder._asdict()}, arrays)
        return joined(own, self.features.saved(), self.analyses.saved())

    @classmethod
    def load(cls, part: Part, labels: Labels, dictionary: Dictionary) -> Self:
        """Check all but the shapes of the weights, which torch checks as it takes them."""
        encoder = EncoderSource(**part.fields["encoder"])
        require(encoder.name.encode() and encoder.checksum.encode(), "bad encoder")
        require(re.fullmatch("[0-9a-f]*", encoder.revision or ""), "bad revision")
        require(min(encoder.layers) >= 1 and {*map(type, encoder.layers)} == {int}, "bad layers")
        weights = {
            name.removeprefix("network."): part.array(name, np.float16, *array.shape)
            for name, array in part.arrays.items()
            if name.startswith("network.")
        }
        features, analyses = FeatureIndex.load(part, dictionary), Analyses.load(part, labels)
        return cls(encoder, features, analyses, weights)
