"""UDPipe 1 as a peer for French. It is trained for one pass, since only its speed counts."""

import functools
import sys
from pathlib import Path
from typing import Any

import corpora
from tagger.files import write_atomically

# Beside the library that made it, so that it lasts from run to run and goes with `make clean`.
MODEL = Path(sys.prefix, "share", "fr_sequoia.udpipe")


def to_conllu(text: str) -> str:
    """Run its tokenizer and its tagger, which also gives FEATS and lemmas."""
    from ufal.udpipe import Pipeline

    return str(
        Pipeline(model(), "tokenize", Pipeline.DEFAULT, Pipeline.NONE, "conllu").process(text)
    )


@functools.cache
def model() -> Any:
    from ufal.udpipe import Model

    if not MODEL.is_file():
        print("Training UDPipe on French. This takes a few minutes, once.", file=sys.stderr)
        with write_atomically(MODEL) as stream:
            stream.write(_train(corpora.fetch("fr_sequoia") / "fr_sequoia-ud-train.conllu"))
    return Model.load(str(MODEL))


def _train(path: Path) -> bytes:
    from ufal.udpipe import InputFormat, ProcessingError, Sentence, Sentences, Trainer

    reader, sentences, error = InputFormat.newConlluInputFormat(), Sentences(), ProcessingError()
    reader.setText(path.read_text(encoding="utf-8"))
    while reader.nextSentence(sentence := Sentence()):
        sentences.append(sentence)
    trained = Trainer.train(
        "morphodita_parsito",
        sentences,
        Sentences(),
        "epochs=1",
        "iterations=1",
        Trainer.NONE,
        error,
    )
    if error.occurred():
        raise RuntimeError(f"UDPipe could not be trained: {error.message}")
    return bytes(trained)
