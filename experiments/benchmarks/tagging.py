"""The Python interfaces that tag, each on a freshly loaded model that reads its input once."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import tagger
from experiments.benchmarks import commands, inputs, peers
from experiments.benchmarks.inputs import SMALL, first, size
from experiments.benchmarks.shell import HALF_OF_PLAIN, as_text, lines_of
from experiments.benchmarks.timing import AtLeast, Row, seconds
from experiments.peers import TRAINERS, Words
from tagger.models import flatten

MODELS = {"hmm": "HMM", "crf": "CRF", "bundled": "bundled"}
FASTEST = ("rustling HMM", "rustling perceptron")
STEP = 500  # sentences in a call to tag_batch
PER_CALL = "Brown, a sentence per call"

EVERY_INTERFACE = AtLeast(3)
HEADLINES = {
    ("HMM `predict`", "Brown"): AtLeast(15, "rustling HMM"),
    ("CRF `predict`", "Brown"): AtLeast(15, "rustling perceptron"),
}
TARGETS = HEADLINES | {("HMM `tag`", PER_CALL): AtLeast(4, "rustling HMM")}

Job = Callable[[tagger.Tagger, Any], object]


def rate(job: Job, method: str, data: Any, tokens: int, corpus: str = "treebank") -> float:
    path = inputs.model_file(method, corpus)
    return tokens / seconds(lambda model: job(model, data), lambda: tagger.load(path))


def singly(model: tagger.Tagger, sentences: Words) -> object:
    return [model.tag(words) for words in sentences]


def batches(model: tagger.Tagger, sentences: Words, **options: Any) -> None:
    for start in range(0, len(sentences), STEP):
        model.tag_batch(flatten(sentences[start : start + STEP]), **options)


def rows() -> Iterator[Row]:
    yield from _given_words()
    yield from _raw_text()
    yield from _options()


def _given_words() -> Iterator[Row]:
    brown, czech = inputs.brown(), inputs.czech()
    small, rates = first(brown, SMALL), peers.rates(TRAINERS, brown)
    for name, value in rates.items():
        yield Row(f"peer: {name}", "Brown", value)
    predict = tagger.Tagger.predict
    cases: list[tuple[str, Job, str, Words, str, peers.Figures]] = [
        ("predict", predict, "Brown", brown, "treebank", rates),
        ("predict", predict, "10k", small, "treebank", peers.rates(FASTEST, small)),
        ("predict", predict, "Czech", czech, "cs_cltt", peers.rates(FASTEST, czech, "cs_cltt")),
        ("tag_sents", tagger.Tagger.tag_sents, "Brown", brown, "treebank", rates),
        ("tag", singly, PER_CALL, brown, "treebank", peers.rates(FASTEST, brown, singly=True)),
    ]
    for name, job, label, sentences, corpus, others in cases:
        for method, title in MODELS.items():
            if method != "bundled" or corpus == "treebank":
                ours = rate(job, method, sentences, size(sentences), corpus)
                key = f"{title} `{name}`", label
                target = TARGETS.get(key, EVERY_INTERFACE)
                yield Row(*key, ours, others, target=target, headline=key in HEADLINES)


def _raw_text() -> Iterator[Row]:
    text = inputs.gutenberg()
    tokens = inputs.count_words(inputs.model_file("bundled"), text)
    spacy = peers.spacy_on_raw_text(text)
    rates = {method: rate(tagger.Tagger.tag_text, method, text, tokens) for method in MODELS}
    for method, title in MODELS.items():
        yield Row(f"{title} `tag_text`", "Gutenberg", rates[method], spacy, target=EVERY_INTERFACE)

    lines, whole = lines_of(text), {"`tag_text` on it whole": rates["bundled"]}
    ours = rate(tagger.Tagger.tag_texts, "bundled", lines, tokens)
    label = f"Gutenberg as {len(lines):,} lines"
    yield Row("bundled `tag_texts`", label, ours, whole, target=HALF_OF_PLAIN)
    pieces = inputs.gutenberg_pieces()
    conllu = commands.tagger("tag", as_text(text), "--format", "conllu").seconds
    ours, others = (
        rate(tagger.Tagger.table, "bundled", pieces, tokens),
        {"CoNLL-U": tokens / conllu},
    )
    yield Row("bundled `table`", "Gutenberg", ours, others, target=AtLeast(1))
    few = lines[: len(lines) * SMALL // tokens]
    count = inputs.count_words(inputs.model_file("bundled"), "\n".join(few))
    one_by_one = rate(lambda model, texts: list(map(model.tag_text, texts)), "bundled", few, count)
    ours = rate(tagger.Tagger.tag_texts, "bundled", few, count)
    yield Row("bundled `tag_texts`", "10k", ours, {"`tag_text` on each line": one_by_one})
    yield Row("bundled `table`", "10k", rate(tagger.Tagger.table, "bundled", few, count))


def _options() -> Iterator[Row]:
    third = first(inputs.brown(), size(inputs.brown()) // 3)
    lexicon = {words[-2]: "NN" for words in third[:2000] if len(words) > 1}
    options: dict[str, Job] = {
        "probabilities": partial(batches, probabilities=True),
        "5-best": partial(batches, nbest=5),
        "a lexicon": lambda model, sentences: batches(model.with_lexicon(lexicon), sentences),
    }
    for method, title in MODELS.items():
        plain = {"plain tagging": rate(batches, method, third, size(third))}
        for name, job in options.items():
            ours = rate(job, method, third, size(third))
            yield Row(f"{title} with {name}", "a third of Brown", ours, plain)
