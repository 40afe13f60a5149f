"""The bundled model inside other libraries."""

import shutil
from collections.abc import Iterator
from typing import Any

import tagger
from experiments.benchmarks import inputs, peers
from experiments.benchmarks.inputs import size
from experiments.benchmarks.tagging import EVERY_INTERFACE, PER_CALL
from experiments.benchmarks.timing import Row, scaled, seconds
from tagger.integrations.nltk import NltkTagger
from tagger.integrations.sklearn import TaggerEstimator
from tagger.models import loading

SPACY_PARAGRAPHS = 3000


def rows() -> Iterator[Row]:
    brown = inputs.brown()
    tokens, nltk = size(brown), peers.rates(["NLTK perceptron"], brown)
    ours = tokens / seconds(lambda _: list(map(tagger.pos_tag, brown)), _fresh_model)
    yield Row("`pos_tag`", PER_CALL, ours, nltk, target=EVERY_INTERFACE, headline=True)
    ours = tokens / seconds(lambda model: NltkTagger(model).tag_sents(brown), _fresh_model)
    yield Row("NLTK adapter", "Brown", ours, nltk, target=EVERY_INTERFACE)
    ours = tokens / seconds(
        lambda fit: fit.predict(brown), lambda: TaggerEstimator().fit(inputs.training("treebank"))
    )
    yield Row("scikit-learn estimator, HMM", "Brown", ours)
    for library, make_rows in (("spaCy", _spacy), ("Spark", _spark)):
        try:
            yield from make_rows()
        except ImportError:
            yield Row(library, "", None)


def _fresh_model() -> tagger.Tagger:
    loading.bundled.cache_clear()
    return tagger.load()


def _spacy() -> Iterator[Row]:
    import spacy

    from tagger.integrations.spacy import TreebankTagger

    paragraphs = inputs.gutenberg().split("\n\n")[: scaled(SPACY_PARAGRAPHS)]
    count = sum(map(len, spacy.blank("en").pipe(paragraphs)))

    def pipeline() -> Any:
        _fresh_model()
        nlp = spacy.blank("en")
        nlp.add_pipe("treebank_tagger")
        return nlp

    def cut() -> list[Any]:
        _fresh_model()
        return list(spacy.blank("en").pipe(paragraphs))

    label, theirs = "start of Gutenberg", peers.spacy_on_raw_text(inputs.gutenberg())
    ours = count / seconds(lambda nlp: list(nlp.pipe(paragraphs)), pipeline)
    yield Row("spaCy's tokenizer and our component", label, ours, theirs, target=EVERY_INTERFACE)
    ours = count / seconds(lambda docs: list(TreebankTagger().pipe(docs)), cut)
    tokenizer = count / seconds(lambda nlp: list(nlp.pipe(paragraphs)), lambda: spacy.blank("en"))
    yield Row("The component alone", label, ours, {"spaCy's tokenizer": tokenizer})


def _spark() -> Iterator[Row]:
    from experiments.benchmarks.spark import time_workers

    if not shutil.which("java"):
        raise ImportError("Spark needs Java")
    paragraphs = inputs.gutenberg().split("\n\n")
    words = inputs.count_words(loading.BUNDLED, inputs.gutenberg())
    counts = {"Brown": size(inputs.brown()), "Gutenberg": words}
    columns = {"Brown": inputs.brown(), "Gutenberg": paragraphs}
    one, two = (time_workers(columns, workers) for workers in (1, 2))
    for name, count in counts.items():
        yield Row("Spark, 2 workers", name, count / two[name], {"1 worker": count / one[name]})
