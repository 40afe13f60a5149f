"""Training the network. The encoder is frozen, so it reads the corpus only once."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.utils import parametrize

from tagger.document import Positions
from tagger.labels import Labels
from tagger.neural.devices import has_bfloat16
from tagger.neural.encoder import Encoder, chunks_of
from tagger.neural.examples import Examples
from tagger.neural.features import FeatureIndex
from tagger.neural.network import Batch, Network
from tagger.progress import progress

# These were chosen on dev splits.
WIDTH, LARGE_WIDTH = 256, 384
LARGE_CORPUS = 100_000  # words
RATE = 5e-3
EMBEDDING_RATE = 15e-3  # Most features are rare, so each must learn much from one example.
WEIGHT_DECAY = 0.05
WARM_UP = 0.04  # The rate rises for this share of the steps, and then falls to 0.
LABEL_SMOOTHING = 0.05
SMALLEST_BATCH, LARGEST_BATCH = 100, 800  # words
STEPS_PER_EPOCH = 100
LENGTH_NOISE = 0.3  # Batches hold sentences of about one length, but differ from epoch to epoch.

LEVELS = 16  # Standardized vectors are kept as int8, in this many steps per standard deviation.


class SharedWeights(nn.Module):  # type: ignore[misc]
    """Adds to each analysis's own weights those of its *parts*, which are its tags and features.

    An analysis is a state with FEATS. A rare one learns from all that share a part, as Case=Gen.
    """

    def __init__(self, parts: Tensor, width: int) -> None:
        super().__init__()
        self.register_buffer("parts", parts)
        self.sums = nn.EmbeddingBag(int(parts.max()) + 1, width, mode="sum", padding_idx=0)
        nn.init.normal_(self.sums.weight, std=0.03)

    def forward(self, own: Tensor) -> Tensor:
        return own + self.sums(self.parts)


def train_network(
    examples: Examples,
    features: FeatureIndex,
    labels: Labels,
    encoder: Encoder,
    epochs: int,
    seed: int,
) -> dict[str, NDArray[np.float16]]:
    """Return the trained network's weights, by name."""
    width = LARGE_WIDTH if len(examples.types) > LARGE_CORPUS else WIDTH
    devices = [encoder.device] if encoder.device.type != "cpu" else []
    # The caller's own random numbers and its wish for gradients are left as they were.
    with torch.random.fork_rng(devices, device_type=encoder.device.type), torch.enable_grad():
        torch.manual_seed(seed)
        network = Network(encoder.size, len(features), len(examples.analyses), width)
        vectors = _encoded(examples, encoder, network)
        nn.init.zeros_(network.output.weight)
        shared = SharedWeights(torch.from_numpy(examples.analyses.parts(labels)), width)
        parametrize.register_parametrization(network.output, "weight", shared)
        batches = list(_batches(examples.offsets, epochs, np.random.default_rng(seed)))
        rows = torch.from_numpy(features.numbers(examples.spellings))
        _fit(network.to(encoder.device), examples, vectors, rows, batches)
    parametrize.remove_parametrizations(network.output, "weight")  # This adds the parts in.
    return {name: weight.half().numpy() for name, weight in network.cpu().state_dict().items()}


def _encoded(examples: Examples, encoder: Encoder, network: Network) -> Tensor:
    """Return (word, size) vectors as int8. The first chunk sets the mean and the deviation."""
    stored = torch.empty(len(examples.types), encoder.size, dtype=torch.int8)
    for words, offsets in progress(chunks_of(examples.offsets), "encoding", " chunks"):
        spellings = [examples.spellings[number] for number in examples.types[words].tolist()]
        vectors = encoder.vectors(spellings, offsets)
        if words.start == 0:
            deviation, network.mean = torch.std_mean(vectors, dim=0, correction=0)
            # A few words can make a dimension look constant, which would blow it up for others.
            network.deviation = deviation.clamp(min=max(float(deviation.median()) / 2, 1e-3))
        stored[words] = (network.standardized(vectors) * LEVELS).round().clamp(-127, 127)
    return stored


def _batches(offsets: Positions, epochs: int, random: np.random.Generator) -> Iterator[Positions]:
    """Yield the numbers of the sentences for each step."""
    lengths = np.diff(offsets)
    size = np.clip(offsets[-1] // STEPS_PER_EPOCH, SMALLEST_BATCH, LARGEST_BATCH)
    for _ in range(epochs):
        order = np.argsort(lengths * random.uniform(1, 1 + LENGTH_NOISE, len(lengths)))
        cuts = np.flatnonzero(np.diff(lengths[order].cumsum() // size)) + 1
        bounds = list(pairwise([0, *cuts.tolist(), len(order)]))
        yield from (order[start:stop] for start, stop in random.permutation(bounds))


def _fit(
    network: Network, examples: Examples, vectors: Tensor, rows: Tensor, batches: list[Positions]
) -> None:
    """Take a step of AdamW for each batch. `rows` has the features of each word type."""
    device, embeddings = network.mean.device, network.embeddings.weight
    others = [weight for weight in network.parameters() if weight is not embeddings]
    optimizer = torch.optim.AdamW(
        [{"params": others, "lr": RATE}, {"params": [embeddings], "lr": EMBEDDING_RATE}],
        betas=(0.9, 0.99),
        weight_decay=WEIGHT_DECAY,
        fused=True,
    )
    steps = len(batches)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (WARM_UP * steps), 1 - step / steps)
    )
    starts, ends = examples.offsets[:-1], examples.offsets[1:]
    precision = torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device))
    for sentences in progress(batches, "training", " steps"):
        words = np.concatenate([np.arange(starts[one], ends[one]) for one in sentences])
        lengths = torch.from_numpy(ends[sentences] - starts[sentences])
        batch = Batch(vectors[words] / LEVELS, rows[examples.types[words]], lengths)
        with precision:
            scores = network.output(network(batch.to(device)))
        is_right = torch.from_numpy(examples.right_analyses(words))
        _loss(scores.float(), is_right.to(device)).backward()
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()


def _loss(scores: Tensor, is_right: Tensor) -> Tensor:
    """Cross-entropy with label smoothing. The right analyses of a word count together."""
    log_probs = scores.log_softmax(1)
    right = log_probs.masked_fill(~is_right, -torch.inf).logsumexp(1)
    return -((1 - LABEL_SMOOTHING) * right + LABEL_SMOOTHING * log_probs.mean(1)).mean()
