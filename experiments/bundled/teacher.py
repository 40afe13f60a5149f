"""The teacher: RoBERTa tuned on a treebank to predict a word's UPOS, XPOS and FEATS together."""

import random
import shutil
from collections.abc import Sequence
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm
from transformers import AutoModelForTokenClassification, get_linear_schedule_with_warmup

from experiments.bundled.sentences import Sentence, Word
from tagger.neural import hub
from tagger.neural.devices import choose_device, for_inference, has_bfloat16
from tagger.neural.pieces import PieceTokenizer, longest_window

BASE = "FacebookAI/roberta-base"
EPOCHS = 2
LEARNING_RATE = 8e-5
TUNING_BATCH = 640  # pieces
LABELLING_BATCH = 2048
IGNORED = -100  # The loss skips pieces that have this label.

Words = Sequence[str]


class Teacher:
    """A tuned network, which labels each word from the first of its subword pieces."""

    def __init__(self, folder: Path) -> None:
        self._device, self._tokenizer = choose_device(None), PieceTokenizer(folder)
        network = AutoModelForTokenClassification.from_pretrained(folder)
        self._network = for_inference(network, self._device)

    def label(self, sentences: Sequence[Words]) -> list[Sentence]:
        """Give every word a label."""
        config = self._network.config
        offsets = np.cumsum([0, *map(len, sentences)])
        words = list(chain.from_iterable(sentences))
        pieces = self._tokenizer.split(words)
        best = np.zeros(len(pieces.ids), np.int64)
        with torch.inference_mode():
            for batch in self._tokenizer.batches(
                pieces, offsets, longest_window(config), LABELLING_BATCH
            ):
                scores = self._network(torch.from_numpy(batch.ids).to(self._device)).logits
                best[batch.pieces] = scores.argmax(-1).cpu().numpy()[batch.is_kept]
        labels = [config.id2label[number].split() for number in best[pieces.bounds[:-1]].tolist()]
        labelled = [Word(text, *label) for text, label in zip(words, labels, strict=True)]
        return [labelled[first:stop] for first, stop in pairwise(offsets)]


def tune(gold: Sequence[Sentence], folder: Path, base: str = BASE) -> None:
    """Tune the base model and save it in `folder`. A stopped run resumes at its last epoch."""
    torch.manual_seed(0)
    words = list(chain.from_iterable(gold))
    names, labels = np.unique([word.label for word in words], return_inverse=True)
    source, device = hub.locate(base, None)[0], choose_device(None)
    network = AutoModelForTokenClassification.from_pretrained(
        source, id2label=dict(enumerate(names.tolist()))
    )
    network.to(device).train()
    network.base_model.embeddings.requires_grad_(False)  # Tuning them is slow, and gains nothing.

    tokenizer = PieceTokenizer(source)
    pieces = tokenizer.split([word.text for word in words])
    piece_labels = np.full(len(pieces.ids), IGNORED)
    piece_labels[pieces.bounds[:-1]] = labels
    offsets = np.cumsum([0, *map(len, gold)])
    batches = list(tokenizer.batches(pieces, offsets, longest_window(network.config), TUNING_BATCH))

    weights = [weight for weight in network.parameters() if weight.requires_grad]
    steps = EPOCHS * len(batches)
    optimizer = torch.optim.AdamW(weights, lr=LEARNING_RATE, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, steps // 16, steps)

    parts = {"network": network, "optimizer": optimizer, "schedule": schedule}
    checkpoint = folder.with_suffix(".checkpoint")
    if checkpoint.exists():
        for name, state in torch.load(checkpoint, map_location=device).items():
            parts[name].load_state_dict(state)

    for epoch in range(schedule.last_epoch // len(batches), EPOCHS):
        order = random.Random(epoch).sample(batches, len(batches))
        for batch in tqdm(order, desc=f"teacher, epoch {epoch + 1}", mininterval=10):
            targets = np.full(batch.ids.shape, IGNORED)
            targets[batch.is_kept] = piece_labels[batch.pieces]
            ids, wanted = (torch.from_numpy(array).to(device) for array in (batch.ids, targets))
            with torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device)):
                loss = network(ids, labels=wanted).loss
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        partial = folder.with_suffix(".partial")
        torch.save({name: part.state_dict() for name, part in parts.items()}, partial)
        partial.replace(checkpoint)

    folder.mkdir(exist_ok=True)
    shutil.copyfile(source / "tokenizer.json", folder / "tokenizer.json")
    network.save_pretrained(folder)
    checkpoint.unlink()
