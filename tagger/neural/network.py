"""The small network that is trained: from the encoder's vectors to a score for each analysis.

An *analysis* is a state together with FEATS (analyses.py).
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

# These were chosen on dev splits. Saved weights depend on the first two.
FEATURE_WIDTH = 128
CONTEXT_WEIGHT = 2.0  # An LSTM's outputs are small beside its inputs, to which they are added.
DROPOUT = 0.4
DIMENSION_DROPOUT = 0.2
VECTOR_DROPOUT = 0.15
"""The share of words whose whole vector is hidden, so that features must do the work."""
FEATURE_DROPOUT = 0.4


class Batch(NamedTuple):
    """Some sentences, end to end. None of them is empty."""

    vectors: Tensor
    """(word, size): the encoder's vectors, after `Network.standardized`."""
    features: Tensor
    """(word, feature): numbers from `FeatureIndex`."""
    lengths: Tensor
    """(sentences,): the number of words in each."""

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(tensor.to(device) for tensor in self))


class Network(nn.Module):  # type: ignore[misc]
    """A bidirectional LSTM with a residual connection, over each word's vector and features."""

    def __init__(self, size: int, features: int, analyses: int, width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(size))
        self.register_buffer("deviation", torch.ones(size))
        self.from_vector = nn.Linear(size, width)
        self.embeddings = nn.EmbeddingBag(features, FEATURE_WIDTH, mode="sum", padding_idx=0)
        nn.init.normal_(self.embeddings.weight, std=0.1)
        self.from_features = nn.Linear(FEATURE_WIDTH, width, bias=False)
        self.rightward = nn.LSTM(width, width // 2, batch_first=True)
        self.leftward = nn.LSTM(width, width // 2, batch_first=True)
        self.output = nn.Linear(width, analyses)

    def standardized(self, vectors: Tensor) -> Tensor:
        """Give each dimension of the encoder's vectors a mean of 0 and a deviation of 1."""
        return (vectors.to(self.mean.device) - self.mean) / self.deviation

    def forward(self, batch: Batch) -> Tensor:
        """(word, width): the hidden states, which `output` turns into scores."""
        vectors, features, lengths = batch
        shares = None
        if self.training:
            vectors = vectors * _dropout(torch.ones_like(vectors[:1]), DIMENSION_DROPOUT)
            vectors = vectors * (torch.rand_like(vectors[:, :1]) >= VECTOR_DROPOUT)
            shares = _dropout(torch.ones_like(features, dtype=torch.float32), FEATURE_DROPOUT)
        embedded = self.embeddings(features, per_sample_weights=shares)
        own = functional.gelu(self.from_vector(vectors) + self.from_features(embedded))
        context = self._context(_dropout(own, DROPOUT) if self.training else own, lengths)
        hidden = own + CONTEXT_WEIGHT * context
        return _dropout(hidden, DROPOUT) if self.training else hidden

    def _context(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        """Run each LSTM over every sentence.

        torch's own way to skip padding is several times slower on a processor. So each direction
        gets the words in its own order, with the padding last, where it can affect no word.
        """
        times = torch.arange(int(lengths.max()), device=lengths.device)
        is_word = times < lengths[:, None]
        ends = lengths.cumsum(0)[:, None]
        rightward = (ends - lengths[:, None] + times) * is_word  # (sentence, time): the word read
        leftward = (ends - 1 - times) * is_word
        cells = is_word.flatten().nonzero()[:, 0]
        halves = []
        for lstm, order in (self.rightward, rightward), (self.leftward, leftward):
            outputs, _ = lstm(functional.embedding(order, inputs))
            # Reversing a sentence twice restores it, so `order` also leads back to the words.
            halves.append(outputs.flatten(0, 1).index_select(0, cells[order[is_word]]))
        return torch.cat(halves, 1)


def _dropout(values: Tensor, share: float) -> Tensor:
    """Do what torch's dropout does, with random numbers that are quicker to draw."""
    is_kept = torch.rand(values.shape, device=values.device) >= share
    return values * (is_kept.to(values.dtype) / (1 - share))
