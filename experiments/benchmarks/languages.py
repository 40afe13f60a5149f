"""`--language`, the learned tokenizer, FEATS and lemmas, on text that the models have not seen."""

import os
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from unittest import mock

import corpora
import tagger
from experiments.benchmarks import commands, inputs, peers, udpipe
from experiments.benchmarks.inputs import SMALL, written
from experiments.benchmarks.timing import AtLeast, AtMost, Growth, Row, scaled, seconds
from tagger.document import Document
from tagger.models.loading import BUNDLED

FRENCH = "fr_sequoia"
SENTENCE = "Il parle du pays."
COPIES = 100  # of the French text, which is too short to outweigh the command's start-up

Step = Callable[[tagger.Tagger, str], Document]


def cut(model: tagger.Tagger, text: str) -> Document:
    return model.tokenizer.split(text)


def annotated(*columns: str) -> Step:
    return lambda model, text: model.tag_batch(cut(model, text), columns=columns)


STEPS = {
    "tokenizer": cut,
    "text to tags": annotated(),
    "text to tags and FEATS": annotated("feats"),
    "text to tags, FEATS and lemmas": annotated("feats", "lemma"),
}


def rows() -> Iterator[Row | Growth]:
    with tempfile.TemporaryDirectory() as cache, mock.patch.dict(os.environ, TAGGER_CACHE=cache):
        get = ["languages", "get", FRENCH, "--from", corpora.fetch(FRENCH)]
        first = commands.python_once("-m", "tagger", *get).seconds
        job = "First use of `--language`, without the download"
        yield Row(job, "French train", first, {}, "s", AtMost(15), headline=True)
        [model] = Path(cache).rglob("*.tagger")
        sentence = written("sentence.txt", SENTENCE)
        later = commands.tagger("tag", sentence, "--language", FRENCH).seconds
        by_path = {"`-m`": commands.tagger("tag", sentence, "-m", model).seconds}
        yield Row("Later use of `--language`", "one sentence", later, by_path, "s")
        yield from _french(model)

    for name, title, space in (("vi_vtb", "Vietnamese", " "), ("th_tud", "Thai", "")):
        model, sentences = inputs.full_model_file(name), inputs.unseen(name)
        yield from _at_each_size(f"{title} tokenizer", cut, model, sentences, space)
    for name, step in STEPS.items():
        yield Row(
            f"English {name}",
            "Gutenberg",
            words_per_second(step, BUNDLED, inputs.gutenberg_pieces()),
        )


def _french(model: Path) -> Iterator[Row | Growth]:
    sentences = inputs.unseen(FRENCH)
    text = " ".join(sentences) + "\n\n"
    words = inputs.count_words(model, text)

    def udpipe_rate() -> float:
        return words / seconds(lambda _: udpipe.to_conllu(text), udpipe.model)

    theirs = {"UDPipe 1": peers.unless_missing(udpipe_rate)}
    copies = 10 * scaled(COPIES / 10)
    small = text[: len(text) * SMALL // words]
    usages = [
        commands.tagger("tag", written("french.txt", part), "-m", model, "--format", "conllu")
        for part in (text * (copies // 10), text * copies, SENTENCE, small)
    ]
    growth = Growth("French text to CoNLL-U", f"dev and test, {copies} times", *usages)
    rate = words * copies / growth.whole.seconds
    yield Row(growth.job, growth.input, rate, theirs, target=AtLeast(50), headline=True)
    yield growth

    *earlier, (last, everything) = STEPS.items()
    for name, step in earlier:
        yield from _at_each_size(f"French {name}", step, model, sentences, " ")
    *shorter, whole = _at_each_size(f"French {last}", everything, model, sentences, " ")
    yield from shorter
    yield whole._replace(others=theirs, target=AtLeast(50))

    load = partial(tagger.load, model)
    at_once = {"one call for all": words / seconds(lambda one: one.tag_text(text), load)}
    singly = words / seconds(lambda one: list(map(one.tag_text, sentences)), load)
    yield Row("French `tag_text`", "a sentence per call", singly, at_once, target=AtLeast(0.25))


def _at_each_size(
    job: str, step: Step, model: Path, sentences: list[str], space: str
) -> Iterator[Row]:
    text = space.join(sentences)
    words = inputs.count_words(model, text)
    yield Row(job, "a sentence per call", words_per_second(step, model, sentences))
    yield Row(job, "10k", words_per_second(step, model, [text[: len(text) * SMALL // words]]))
    yield Row(job, f"dev and test, {words / 1000:.0f}k", words_per_second(step, model, [text]))


def words_per_second(step: Step, path: Path, texts: list[str]) -> float:
    """Words per second, with a call for each text, by a model that has just been loaded."""
    counts = []

    def job(model: tagger.Tagger) -> None:
        counts.append(sum(len(step(model, text).forms) for text in texts))

    elapsed = seconds(job, partial(tagger.load, path))
    return counts[0] / elapsed
