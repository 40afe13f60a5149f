"""The bundled model inside other libraries."""

import shutil
from collections.abc import Iterator

import tagger
from experiments.benchmarks import inputs, peers
from experiments.benchmarks.inputs import first, size
from experiments.benchmarks.tagging import rate
from experiments.benchmarks.timing import Row, seconds
from tagger.integrations.nltk import NltkTagger
from tagger.integrations.sklearn import TaggerEstimator
from tagger.models import loading

SPACY_PARAGRAPHS = 3000


def rows() -> Iterator[Row]:
    brown = inputs.words_of(inputs.brown())
    tokens, part = size(brown), first(brown, 50_000)
    perceptron = peers.trained("NLTK perceptron", "treebank")[0]
    nltk = {"NLTK perceptron": size(part) / seconds(lambda _: perceptron(part))}
    ours = seconds(lambda _: list(map(tagger.pos_tag, brown)), loading.bundled.cache_clear)
    yield Row("`pos_tag`", "Brown, a sentence per call", tokens / ours, nltk)
    adapter = rate(lambda model, data: NltkTagger(model).tag_sents(data), "bundled", brown, tokens)
    yield Row("NLTK adapter", "Brown", adapter, nltk)
    ours = seconds(
        lambda fit: fit.predict(brown), lambda: TaggerEstimator().fit(inputs.training("treebank"))
    )
    yield Row("scikit-learn estimator, HMM", "Brown", tokens / ours)

    def component() -> float:
        import spacy

        import tagger.integrations.spacy  # noqa: F401

        def pipeline() -> object:
            loading.bundled.cache_clear()
            nlp = spacy.blank("en")
            nlp.add_pipe("treebank_tagger")
            return nlp

        paragraphs = inputs.gutenberg().split("\n\n")[:SPACY_PARAGRAPHS]
        count = sum(map(len, spacy.blank("en").pipe(paragraphs)))
        return count / seconds(lambda nlp: list(nlp.pipe(paragraphs)), pipeline)

    others = peers.spacy_on_raw_text(inputs.gutenberg())
    yield Row("spaCy component", "start of Gutenberg", peers.unless_missing(component), others)

    def spark(workers: int) -> float:
        from experiments.benchmarks.spark import time_workers

        if not shutil.which("java"):
            raise ImportError("Spark needs Java")
        return time_workers(brown, workers=[workers])[workers]

    one = {"1 worker": peers.unless_missing(lambda: spark(1))}
    yield Row("Spark, 2 workers", "Brown", peers.unless_missing(lambda: spark(2)), one)
