"""The Python interfaces that tag, each on a freshly loaded model that reads its input once."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import tagger
from experiments.benchmarks import inputs, peers
from experiments.benchmarks.inputs import Words, first, size
from experiments.benchmarks.timing import Row, seconds
from tagger.models import flatten

MODELS = {"hmm": "HMM", "crf": "CRF", "bundled": "bundled"}
FASTEST = ("rustling HMM", "rustling perceptron", "NLTK TnT")
SMALL = 10_000
STEP = 500  # sentences in a call to tag_batch

Job = Callable[[tagger.Tagger, Any], object]


def rate(job: Job, method: str, data: Any, tokens: int, corpus: str = "treebank") -> float:
    path = inputs.model_file(method, corpus)
    return tokens / seconds(lambda model: job(model, data), lambda: tagger.load(path))


def peer_rates(
    names: Iterable[str], sentences: Words, corpus: str = "treebank", singly: bool = False
) -> dict[str, float | None]:
    def measure(name: str) -> float:
        predict = peers.trained(name, corpus)[0]
        part = first(sentences, peers.TRAINABLE[name].most_tokens)
        return size(part) / seconds(
            lambda _: [predict([words]) for words in part] if singly else predict(part)
        )

    return {name: peers.unless_missing(partial(measure, name)) for name in names}


def singly(model: tagger.Tagger, sentences: Words) -> object:
    return [model.tag(words) for words in sentences]


def batches(model: tagger.Tagger, sentences: Words, **options: Any) -> None:
    for start in range(0, len(sentences), STEP):
        model.tag_batch(flatten(sentences[start : start + STEP]), **options)


def rows() -> Iterator[Row]:
    brown = inputs.words_of(inputs.brown())
    rates = peer_rates(peers.TRAINABLE, brown)
    for name, value in rates.items():
        yield Row(f"peer: {name}", "Brown", value)
    each, czech = peer_rates(FASTEST, brown, singly=True), inputs.czech()
    small = first(brown, SMALL)
    cases: list[tuple[str, Job, str, Words, str, dict[str, float | None]]] = [
        ("predict", tagger.Tagger.predict, "Brown", brown, "treebank", rates),
        ("predict", tagger.Tagger.predict, "10k", small, "treebank", peer_rates(FASTEST, small)),
        (
            "predict",
            tagger.Tagger.predict,
            "Czech",
            czech,
            "cs_cltt",
            peer_rates(FASTEST, czech, "cs_cltt"),
        ),
        ("tag_sents", tagger.Tagger.tag_sents, "Brown", brown, "treebank", rates),
        ("tag", singly, "Brown, a sentence per call", brown, "treebank", each),
    ]
    for name, job, label, sentences, corpus, others in cases:
        for method, title in MODELS.items():
            if method != "bundled" or corpus == "treebank":
                ours = rate(job, method, sentences, size(sentences), corpus)
                yield Row(f"{title} `{name}`", label, ours, others)

    text = inputs.gutenberg()
    for method, title in MODELS.items():
        tokens = len(tagger.load(inputs.model_file(method)).tokenizer.split(text).words)
        ours = rate(tagger.Tagger.tag_text, method, text, tokens)
        yield Row(f"{title} `tag_text`", "Gutenberg", ours, peers.spacy_on_raw_text(text))

    lexicon = {words[-2]: "NN" for words in brown[:2000] if len(words) > 1}
    options: dict[str, Job] = {
        "probabilities": partial(batches, probabilities=True),
        "5-best": partial(batches, nbest=5),
        "a lexicon": lambda model, sentences: batches(model.with_lexicon(lexicon), sentences),
    }
    for method, title in MODELS.items():
        plain = {"plain tagging": rate(batches, method, brown, size(brown))}
        for name, job in options.items():
            yield Row(f"{title} with {name}", "Brown", rate(job, method, brown, size(brown)), plain)
