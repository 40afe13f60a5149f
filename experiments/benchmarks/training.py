"""The work around tagging: reading corpora, training, loading, evaluating and reporting."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

import tagger
from experiments.accuracy import penn_sample
from experiments.benchmarks import commands, inputs, peers
from experiments.benchmarks.inputs import CORPORA, WORK, size
from experiments.benchmarks.tagging import MODELS
from experiments.benchmarks.timing import AtLeast, AtMost, Growth, Row, seconds
from tagger.morphology import FeaturePredictor, Lemmatizer
from tagger.sentences import documents_of
from tagger.text import Tokenizer
from tagger.words.spelling import normalize


def rows() -> Iterator[Row | Growth]:
    yield from _reading()
    yield from _training_tags()
    yield from _training_other_parts()
    yield from _training_everything()
    yield from _evaluating()


def _reading() -> Iterator[Row]:
    ewt, tokens = inputs.conllu("en_ewt"), size(inputs.training("en_ewt"))

    def conllu_package() -> float:
        import conllu

        return tokens / seconds(lambda _: conllu.parse(ewt.read_text(encoding="utf-8")))

    ours = tokens / seconds(lambda _: tagger.read_corpus(ewt))
    yield Row("`read_corpus`", "EWT train", ours, {"conllu": peers.unless_missing(conllu_package)})
    ours = size(penn_sample("train")) / seconds(tagger.read_corpus, lambda: "treebank:train")
    yield Row("`read_corpus`", "Penn train", ours)
    for method, title in MODELS.items():
        loading = seconds(tagger.load, partial(inputs.model_file, method))
        yield Row(f"{title} `load`", "", 1000 * loading, unit="ms")


def _training_tags() -> Iterator[Row]:
    inputs.model_file("hmm")  # imports are not timed, here or for the peers

    def row(method: str, corpus: str, rival: str | None = None, ratio: float = 1) -> Row:
        ours = seconds(partial(tagger.train, method=method), partial(inputs.training, corpus))
        alone = Row(f"{MODELS[method]} training, tags", CORPORA[corpus][0], ours, unit="s")
        if rival is None:
            return alone
        theirs = peers.unless_missing(lambda: peers.trained(rival, corpus)[1])
        return alone._replace(others={rival: theirs}, target=AtLeast(ratio))

    for corpus in CORPORA:
        yield row("hmm", corpus, "NLTK TnT")
    yield row("crf", "treebank", "CRFsuite", 30)._replace(headline=True)
    # CRFsuite takes minutes on the larger corpus and on the larger tag set.
    yield row("crf", "en_ewt")
    yield row("crf", "cs_cltt")


def _training_other_parts() -> Iterator[Row]:
    def row(part: str, corpus: str, title: str) -> Row:
        documents = list(documents_of(tagger.open_corpus(inputs.conllu(corpus))))
        counts = Counter(normalize(word) for document in documents for word in document.words)
        trainers: dict[str, Callable[..., object]] = {
            "Tokenizer": partial(Tokenizer.train, counts),
            "FEATS": FeaturePredictor.train,
            "Lemma": Lemmatizer.train,
        }
        return Row(f"{part} training", title, seconds(trainers[part], documents.copy), unit="s")

    for part in ("Tokenizer", "FEATS", "Lemma"):
        yield row(part, "fr_sequoia", "French train")
    yield row("Tokenizer", "th_tud", "Thai train")


def _training_everything() -> Iterator[Row | Growth]:
    for method in ("hmm", "crf"):
        tenth, whole = (
            commands.tagger("train", path, "--method", method, "-o", WORK / "ewt.tagger")
            for path in (inputs.conllu("en_ewt", share=0.1), inputs.conllu("en_ewt"))
        )
        job = f"`tagger train --method {method}`"
        yield Row(job, "EWT train", whole.seconds, {}, "s", AtMost(60))
        yield Row(f"{job}, peak memory", "EWT train", whole.megabytes, {}, "MB", AtMost(1500))
        yield Growth(job, "EWT train", tenth, whole)


def _evaluating() -> Iterator[Row | Growth]:
    gold, fresh = inputs.training("en_ewt"), partial(tagger.load, inputs.model_file("crf"))
    rate = size(gold) / seconds(lambda model: tagger.evaluate(model, gold), fresh)
    yield Row("`evaluate`", "EWT train", rate)
    result = tagger.evaluate(fresh(), gold, probabilities=True)
    writing = seconds(lambda _: tagger.write_report(result, WORK / "report"))
    yield Row("`write_report`", "EWT train", writing, unit="s")

    files = (inputs.conllu("en_ewt", share=share) for share in (1, 10))
    usages = (commands.tagger("evaluate", path, "--raw") for path in files)
    raw = Growth("`tagger evaluate --raw`", "EWT train ten times", *usages)
    yield Row(f"{raw.job}, peak memory", raw.input, raw.whole.megabytes, {}, "MB", AtMost(300))
    yield raw

    files = (inputs.conllu("fr_sequoia", share=share) for share in (0.1, 1))
    usages = (commands.tagger("suspects", path) for path in files)
    suspects = Growth("`tagger suspects`", "French train", *usages)
    yield Row(suspects.job, suspects.input, suspects.whole.seconds, {}, "s", AtMost(30))
    yield suspects
