"""The work around tagging: reading corpora, training, loading, evaluating and reporting."""

from collections.abc import Iterator
from functools import partial

import corpora
import tagger
from experiments.benchmarks import inputs, peers
from experiments.benchmarks.inputs import size
from experiments.benchmarks.shell import command, megabytes
from experiments.benchmarks.tagging import MODELS
from experiments.benchmarks.timing import Row, seconds

CORPORA = {"treebank": "Penn train", "en_ewt": "EWT train", "cs_cltt": "Czech train"}
# CRFsuite takes minutes on the larger corpus and on the larger tag set.
RIVALS = {("crf", "treebank"): "CRFsuite", **{("hmm", name): "NLTK TnT" for name in CORPORA}}


def training_time(method: str, corpus: str) -> Row:
    inputs.model_file("hmm")  # imports are not timed, here or for the peers
    ours = seconds(partial(tagger.train, method=method), lambda: inputs.training(corpus))
    others = {}
    if rival := RIVALS.get((method, corpus)):
        others[rival] = peers.unless_missing(lambda: peers.trained(rival, corpus)[1])
    return Row(f"{MODELS[method]} training", CORPORA[corpus], ours, others, "s")


def rows() -> Iterator[Row]:
    ewt = corpora.fetch("en_ewt") / "en_ewt-ud-train.conllu"
    tokens = size(inputs.training("en_ewt"))

    def conllu_package() -> float:
        import conllu

        return tokens / seconds(lambda _: conllu.parse(ewt.read_text(encoding="utf-8")))

    ours = tokens / seconds(lambda _: tagger.read_corpus(ewt))
    yield Row("`read_corpus`", "EWT train", ours, {"conllu": peers.unless_missing(conllu_package)})
    ours = size(inputs.training("treebank")) / seconds(tagger.read_corpus, lambda: "treebank:train")
    yield Row("`read_corpus`, through NLTK", "Penn train", ours)

    for method in ("hmm", "crf"):
        yield from (training_time(method, corpus) for corpus in CORPORA)
        train = command("train", ewt, "--method", method, "-o", inputs.WORK / "ewt.tagger")
        yield Row(
            f"{MODELS[method]} training, peak memory", "EWT train", megabytes(train), unit="MB"
        )
    for method, title in MODELS.items():
        loading = seconds(tagger.load, partial(inputs.model_file, method))
        yield Row(f"{title} `load`", "", 1000 * loading, unit="ms")

    gold, fresh = inputs.training("en_ewt"), partial(tagger.load, inputs.model_file("crf"))
    yield Row(
        "`evaluate`", "EWT train", tokens / seconds(lambda m: tagger.evaluate(m, gold), fresh)
    )
    result = tagger.evaluate(fresh(), gold, probabilities=True)
    writing = seconds(lambda _: tagger.write_report(result, inputs.WORK / "report"))
    yield Row("`write_report`", "EWT train", writing, unit="s")
