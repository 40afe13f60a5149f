"""The encoder and the trained network on a device, ready to tag.

They give the probability of each *analysis*, which is a state together with FEATS (analyses.py).
"""

import os
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from tagger.document import Positions
from tagger.errors import ModelError
from tagger.neural import hub
from tagger.neural.devices import choose_device
from tagger.neural.encoder import Encoder, chunks_of, load_encoder
from tagger.neural.network import Batch, Network
from tagger.neural.parameters import EncoderSource, Parameters

BATCH = 2048  # words, with their padding
SLICE = 1024  # words. There may be thousands of analyses, so few words are scored at once.


class Predictor:
    """Gives the probability of each analysis of each word."""

    def __init__(self, parameters: Parameters, device: str | None) -> None:
        chosen, self._features = choose_device(device), parameters.features
        self._encoder = _encoder_of(parameters.encoder, chosen)
        sizes = self._encoder.size, len(self._features), len(parameters.analyses)
        weights = {name: torch.tensor(array).float() for name, array in parameters.weights.items()}
        try:
            with torch.device("meta"):  # This makes no weights, and draws no random numbers.
                network = Network(*sizes, width=len(weights["from_vector.bias"]))
            network.load_state_dict(weights, assign=True)
        except (KeyError, RuntimeError, TypeError, ValueError) as error:
            raise ModelError(
                "the model file is damaged: its network's weights do not fit. Train it again."
            ) from error
        self._network = network.to(chosen).eval().requires_grad_(False)

    def probabilities(
        self, words: Sequence[str], offsets: Positions
    ) -> Iterator[NDArray[np.float32]]:
        """Yield the probabilities as (word, analysis), for at most SLICE words at a time."""
        for chunk, bounds in chunks_of(offsets):
            for hidden in self._hidden(words[chunk], bounds).split(SLICE):
                yield self._network.output(hidden).softmax(1).cpu().numpy()

    def _hidden(self, words: Sequence[str], offsets: Positions) -> Tensor:
        vectors = self._network.standardized(self._encoder.vectors(words, offsets))
        numbers = {word: number for number, word in enumerate(dict.fromkeys(words))}
        features = self._features.numbers(list(numbers))[[numbers[word] for word in words]]
        places, states = [], []
        for sentences in _batches(offsets):
            places.append(np.concatenate(sentences))
            lengths = torch.tensor(list(map(len, sentences)))
            batch = Batch(vectors[places[-1]], torch.from_numpy(features[places[-1]]), lengths)
            states.append(self._network(batch.to(self._encoder.device)))
        return torch.cat(states)[np.concatenate(places).argsort()]


def _encoder_of(source: EncoderSource, device: torch.device) -> Encoder:
    """Open the encoder that a network learnt on. The environment may say where a copy is."""
    if named := os.environ.get(hub.VARIABLE):
        encoder = load_encoder(hub.locate(named, None)[0], source.layers, device)
        if encoder.checksum == source.checksum:
            return encoder
        hub.log.warning(f"{hub.VARIABLE} is ignored: this model learnt on other weights.")
    folder, _ = hub.locate(source.name, source.revision)
    encoder = load_encoder(folder, source.layers, device)
    if encoder.checksum != source.checksum:
        raise ModelError(
            f"the encoder in {folder} differs in its weights or its vocabulary from the one that "
            f"this model learnt on. Set {hub.VARIABLE} to a folder with that one, or train again."
        )
    return encoder


def _batches(offsets: Positions) -> list[list[Positions]]:
    """Group sentences of similar lengths. Each is given as the positions of its words."""
    batches: list[list[Positions]] = []
    for sentence in sorted((np.arange(*bounds) for bounds in pairwise(offsets)), key=len):
        if not batches or (len(batches[-1]) + 1) * len(sentence) > BATCH:
            batches.append([])
        batches[-1].append(sentence)
    return batches
