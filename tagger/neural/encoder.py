"""The pretrained encoder, which gives each word a vector that depends on its sentence.

The encoder reads *pieces*, which are the parts of words that its vocabulary has (pieces.py).
"""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import pairwise
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from torch import Tensor, nn

from tagger.document import Positions
from tagger.errors import ModelError
from tagger.neural.devices import for_inference
from tagger.neural.pieces import PieceTokenizer, longest_window

DEPTHS = (1 / 6, 1 / 3, 1 / 2, 2 / 3)
"""The layers that are read, as shares of all layers: 2, 4, 6 and 8 of 12. Chosen on dev splits."""
CHUNK = 10_000  # words
CPU_BATCH = 512  # pieces
GPU_BATCH = 8192


class Encoder:
    """The lower layers of a network of BERT's family. They are never trained."""

    def __init__(self, folder: Path, layers: Sequence[int], device: torch.device) -> None:
        self.layers, config = list(layers), _config(folder)
        config.num_hidden_layers = min(max(layers), config.num_hidden_layers)
        self.tokenizer = PieceTokenizer(folder)
        self.size: int = config.hidden_size
        self.longest = longest_window(config)
        network, vocabulary = _network(folder, config), self.tokenizer.vocabulary()
        if len(vocabulary) > config.vocab_size:
            raise ValueError("its tokenizer has more pieces than its network")
        self.checksum = _checksum(network, vocabulary)
        self.network, self.device = for_inference(network, device), device

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def vectors(self, words: Sequence[str], offsets: Positions) -> Tensor:
        """Return (word, size): each word's mean over its pieces and over the chosen layers."""
        pieces = self.tokenizer.split(words)
        counts = np.diff(pieces.bounds)
        owners = torch.from_numpy(np.arange(len(words)).repeat(counts))
        sums = torch.zeros(len(words), self.size)
        size = CPU_BATCH if self.device.type == "cpu" else GPU_BATCH
        for batch in self.tokenizer.batches(pieces, offsets, self.longest, size):
            ids = torch.from_numpy(batch.ids).to(self.device)
            states = self.network(input_ids=ids, output_hidden_states=True).hidden_states
            totals = torch.stack([states[layer] for layer in self.layers]).float().sum(0).cpu()
            sums.index_add_(0, owners[batch.pieces], totals[torch.from_numpy(batch.is_kept)])
        return sums / torch.from_numpy(counts * len(self.layers))[:, None]


def chunks_of(offsets: Positions) -> list[tuple[slice, Positions]]:
    """Cut a text into chunks of whole sentences, so that few vectors are held at once.

    Return the words of each chunk, and its own offsets, which leave out any empty sentence.
    """
    offsets = np.unique(offsets)
    cuts = np.flatnonzero(np.diff(offsets[:-1] // CHUNK, prepend=-1)).tolist()
    chunks = [offsets[first : last + 1] for first, last in pairwise([*cuts, len(offsets) - 1])]
    return [(slice(own[0], own[-1]), own - own[0]) for own in chunks]


def load_encoder(folder: Path, layers: Sequence[int] | None, device: torch.device) -> Encoder:
    """Open the encoder in a folder. The last one stays open, for models that share it.

    `layers` count from 1, and None chooses them by DEPTHS.
    """
    try:
        with _quietly(), torch.random.fork_rng([]):
            depth = _config(folder).num_hidden_layers
            layers = layers or sorted({ceil(share * depth) for share in DEPTHS})
            changes = tuple(sorted(path.stat().st_mtime_ns for path in folder.iterdir()))
            return _opened(folder, tuple(layers), device, changes)
    except Exception as error:  # Each library that reads a file has errors of its own.
        reason = str(error).strip().partition("\n")[0].rstrip(".")
        raise ModelError(
            f"{folder} cannot be used as an encoder: {reason}. It needs the config.json, "
            "model.safetensors and tokenizer of a model such as BERT or XLM-RoBERTa."
        ) from error


@lru_cache(maxsize=1)
def _opened(folder: Path, layers: Sequence[int], device: torch.device, changes: object) -> Encoder:
    """`changes` are the times of the files, so that changed files are read again."""
    return Encoder(folder, layers, device)


def _config(folder: Path) -> Any:
    return transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)


def _network(folder: Path, config: Any) -> nn.Module:
    network, report = transformers.AutoModel.from_pretrained(
        folder,
        config=config,
        dtype=torch.float32,
        use_safetensors=True,
        trust_remote_code=False,
        output_loading_info=True,
    )
    network.pooler = None  # It sums up a whole text, and many files have no weights for it.
    if missing := [name for name in report["missing_keys"] if not name.startswith("pooler.")]:
        raise ValueError(f"it has no weights for {min(missing)}")
    return network


def _checksum(network: nn.Module, vocabulary: list[str | None]) -> str:
    """Hash the weights that are used and the vocabulary, however the files arrange them."""
    pieces = json.dumps(vocabulary).encode()
    weights = [weight.detach().contiguous().numpy() for weight in network.parameters()]
    digests = sorted(hashlib.sha256(data).digest() for data in [pieces, *weights])
    return hashlib.sha256(b"".join(digests)).hexdigest()


@contextmanager
def _quietly() -> Iterator[None]:
    """Keep transformers from drawing a bar, and from listing the layers that are left out."""
    logging = transformers.logging
    verbosity, had_bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if had_bars:
            logging.enable_progress_bar()
