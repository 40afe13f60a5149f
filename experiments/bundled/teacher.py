"""The teacher: RoBERTa tuned on a treebank to predict a word's UPOS, XPOS and FEATS together."""

import random
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import torch
from tqdm import tqdm
from transformers import (
    AutoModelForTokenClassification,
    AutoTokenizer,
    get_linear_schedule_with_warmup,
)

from experiments.bundled.sentences import Sentence, Word

BASE = "FacebookAI/roberta-base"
EPOCHS = 2
LEARNING_RATE = 8e-5
TUNING_BATCH = 640  # pieces
LABELLING_BATCH = 2048
IGNORED = -100  # the label that the loss skips
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# bfloat16 is several times as fast with instructions for it, and far slower without.
HAS_BFLOAT16 = (
    torch.cuda.is_bf16_supported(including_emulation=False)
    if DEVICE == "cuda"
    else torch.ops.mkldnn._is_mkldnn_bf16_supported()
)

Words = Sequence[str]
Labels = Sequence[str]


class Teacher:
    """A tagger that labels each word from the first of its subword pieces."""

    def __init__(self, source: str | Path, labels: Labels = ()) -> None:
        names = {"id2label": dict(enumerate(labels))} if labels else {}
        self.pieces = AutoTokenizer.from_pretrained(source, add_prefix_space=True)
        self.network = AutoModelForTokenClassification.from_pretrained(source, **names)
        self.network.to(DEVICE)

    def batches(self, sentences: Sequence[Words], size: int) -> list[list[int]]:
        """Group sentence numbers by length in pieces, so that little of a batch is padding."""
        encoded = self.pieces([list(words) for words in sentences], is_split_into_words=True)
        lengths = [len(pieces) for pieces in encoded["input_ids"]]
        groups: list[list[int]] = [[]]
        for number in sorted(range(len(sentences)), key=lengths.__getitem__):
            if groups[-1] and (len(groups[-1]) + 1) * lengths[number] > size:
                groups.append([])
            groups[-1].append(number)
        return groups

    def encode(self, sentences: Sequence[Words]) -> tuple[dict[str, torch.Tensor], torch.Tensor]:
        """Return the network's inputs, and a (sentence, piece) mask of the words' first pieces."""
        inputs = self.pieces(
            [list(words) for words in sentences],
            is_split_into_words=True,
            padding=True,
            return_tensors="pt",
        )
        first = torch.zeros_like(inputs["input_ids"], dtype=torch.bool)
        for row in range(len(sentences)):
            owners = inputs.word_ids(row)
            first[row, 1:] = torch.tensor(
                [now not in (None, before) for before, now in pairwise(owners)]
            )
        return {name: tensor.to(DEVICE) for name, tensor in inputs.items()}, first

    def label(self, sentences: Sequence[Words]) -> list[Sentence]:
        """Give every word a label."""
        network = self.network.eval().to(torch.bfloat16 if HAS_BFLOAT16 else torch.float32)
        labels = {number: label.split() for number, label in network.config.id2label.items()}
        result: list[Sentence] = [[] for _ in sentences]
        with torch.inference_mode():
            for batch in self.batches(sentences, LABELLING_BATCH):
                inputs, first = self.encode([sentences[number] for number in batch])
                best = network(**inputs).logits.argmax(-1).cpu()
                for row, number in enumerate(batch):
                    pairs = zip(sentences[number], best[row, first[row]].tolist(), strict=True)
                    result[number] = [Word(text, *labels[label]) for text, label in pairs]
        return result


def tune(gold: Sequence[Sentence], folder: Path) -> None:
    """Tune the base model and save it in `folder`. A stopped run resumes at its last epoch."""
    torch.manual_seed(0)
    sentences = [[word.text for word in words] for words in gold]
    names = sorted({word.label for words in gold for word in words})
    teacher = Teacher(BASE, names)
    network = teacher.network.train()
    network.roberta.embeddings.requires_grad_(False)  # a third of the weights, and no gain
    weights = [weight for weight in network.parameters() if weight.requires_grad]
    groups = teacher.batches(sentences, TUNING_BATCH)
    steps = EPOCHS * len(groups)
    optimizer = torch.optim.AdamW(weights, lr=LEARNING_RATE, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, steps // 16, steps)

    parts = {"network": network, "optimizer": optimizer, "schedule": schedule}
    checkpoint = folder.with_suffix(".checkpoint")
    if checkpoint.exists():
        for name, state in torch.load(checkpoint, map_location=DEVICE).items():
            parts[name].load_state_dict(state)

    for epoch in range(schedule.last_epoch // len(groups), EPOCHS):
        order = random.Random(epoch).sample(groups, len(groups))
        for batch in tqdm(order, desc=f"teacher, epoch {epoch + 1}", mininterval=10):
            inputs, first = teacher.encode([sentences[number] for number in batch])
            targets = torch.full(first.shape, IGNORED)
            targets[first] = torch.tensor([names.index(x.label) for n in batch for x in gold[n]])
            with torch.autocast(DEVICE, dtype=torch.bfloat16, enabled=HAS_BFLOAT16):
                loss = network(**inputs, labels=targets.to(DEVICE)).loss
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        partial = folder.with_suffix(".partial")
        torch.save({name: part.state_dict() for name, part in parts.items()}, partial)
        partial.replace(checkpoint)

    teacher.pieces.save_pretrained(folder)
    network.save_pretrained(folder)
    checkpoint.unlink()
