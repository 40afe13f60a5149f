"""The neural method, which uses every core. Its encoder is downloaded on first use."""

import os
from collections.abc import Iterator
from importlib.util import find_spec
from unittest import mock

from experiments.benchmarks import commands, inputs
from experiments.benchmarks.inputs import WORK, written
from experiments.benchmarks.languages import FRENCH, SENTENCE
from experiments.benchmarks.timing import AtMost, Growth, Row

TRAINING_SHARE = 0.1  # All of the treebank would take as long as the other benchmarks together.


def rows() -> Iterator[Row | Growth]:
    if not (find_spec("torch") and find_spec("transformers")):
        yield Row("The neural method", "", None)
        return
    cores, model = str(os.cpu_count()), WORK / "neural.tagger"
    with mock.patch.dict(os.environ, OMP_NUM_THREADS=cores, MKL_NUM_THREADS=cores):
        corpus = inputs.conllu(FRENCH, share=TRAINING_SHARE)
        options = ["--method", "neural", "--device", "cpu", "-o", model]
        training = commands.python_once("-m", "tagger", "train", corpus, *options)
        job, label = "`tagger train --method neural`", "a tenth of French train"
        yield Row(job, label, training.seconds, unit="s")
        yield Row(f"{job}, peak memory", label, training.megabytes, {}, "MB", AtMost(4000))

        text = " ".join(inputs.unseen(FRENCH))
        options = ["-m", model, "--device", "cpu", "--format", "conllu"]
        tenth, whole, sentence = (
            commands.tagger("tag", written("french.txt", part), *options)
            for part in (text[: len(text) // 10], text, SENTENCE)
        )
    job, words = "Neural French text to CoNLL-U", inputs.count_words(model, text)
    yield Row(job, "dev and test, 20k", words / whole.seconds, headline=True)
    yield Growth(job, "dev and test, 20k", tenth, whole, sentence)
