"""The other taggers, each behind one call. One that is not installed raises ImportError."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

from experiments.benchmarks.inputs import WORK, Words, training, words_of
from experiments.benchmarks.timing import seconds
from tagger.sentences import Corpus

Predict = Callable[[Words], object]


def _tags_of(corpus: Corpus) -> list[list[str]]:
    return [[tag for _, tag in sentence] for sentence in corpus]


def _rustling_hmm(corpus: Corpus) -> Any:
    from rustling.hmm import HiddenMarkovModel

    model = HiddenMarkovModel(n_states=1)  # the labels decide the number
    model.fit(words_of(corpus), _tags_of(corpus))
    return model.predict


def _rustling_perceptron(corpus: Corpus) -> Any:
    from rustling.perceptron_pos_tagger import AveragedPerceptron

    model = AveragedPerceptron(random_seed=0)
    model.fit(words_of(corpus), _tags_of(corpus))
    return model.predict


def _nltk_hmm(corpus: Corpus) -> Any:
    from nltk.probability import LaplaceProbDist
    from nltk.tag.hmm import HiddenMarkovModelTrainer

    return HiddenMarkovModelTrainer().train_supervised(corpus, LaplaceProbDist).tag_sents


def _nltk_tnt(corpus: Corpus) -> Any:
    from nltk.tag import TnT

    model = TnT(C=True)
    model.train(corpus)
    return model.tag_sents


def _nltk_perceptron(corpus: Corpus) -> Any:
    from nltk.tag import PerceptronTagger

    model = PerceptronTagger(load=False)
    model.train(list(corpus))
    return model.tag_sents


def _crfsuite(corpus: Corpus) -> Any:
    """Affixes and shape in a window of two words each way, and 100 steps of L-BFGS."""
    import pycrfsuite

    def features(words: Any) -> list[list[str]]:
        lower = ["<s>", "<s>", *(word.lower() for word in words), "</s>", "</s>"]
        return [
            [
                *(f"w{step}={lower[at + 2 + step]}" for step in range(-2, 3)),
                *(f"s{step}={lower[at + 2 + step][-3:]}" for step in (-1, 1)),
                *(f"suffix={lower[at + 2][-length:]}" for length in range(1, 5)),
                *(f"prefix={lower[at + 2][:length]}" for length in range(1, 4)),
                f"shape={word[:1].isupper():d}{word.isupper():d}{word.isalpha():d}{'-' in word:d}",
            ]
            for at, word in enumerate(words)
        ]

    trainer = pycrfsuite.Trainer(params={"c2": 0.1, "max_iterations": 100}, verbose=False)
    for words, tags in zip(words_of(corpus), _tags_of(corpus), strict=True):
        trainer.append(features(words), tags)
    WORK.mkdir(parents=True, exist_ok=True)
    trainer.train(str(WORK / "peer.crfsuite"))
    model = pycrfsuite.Tagger()
    model.open(str(WORK / "peer.crfsuite"))
    return lambda sentences: [model.tag(features(words)) for words in sentences]


class Peer(NamedTuple):
    train: Callable[[Corpus], Predict]
    most_tokens: int
    """A slow peer is timed on only the start of a long input."""


TRAINABLE = {
    "rustling HMM": Peer(_rustling_hmm, 10**7),
    "rustling perceptron": Peer(_rustling_perceptron, 10**7),
    "NLTK TnT": Peer(_nltk_tnt, 100_000),
    "NLTK perceptron": Peer(_nltk_perceptron, 50_000),
    "NLTK HMM": Peer(_nltk_hmm, 5_000),
    "CRFsuite": Peer(_crfsuite, 50_000),
}

# With the parser, which finds its sentences, spaCy is slower still.
NOT_FOR_TAGGING = ["parser", "ner", "lemmatizer", "senter"]
SPACY_CHARACTERS = 150_000


@functools.cache
def spacy_sm() -> Any:
    import en_core_web_sm

    return en_core_web_sm.load(exclude=NOT_FOR_TAGGING)


@functools.cache
def spacy_on_raw_text(text: str) -> dict[str, float | None]:
    """Tokens per second, on paragraphs from all through the text."""

    def measure() -> float:
        paragraphs = text.split("\n\n")[:: len(text) // SPACY_CHARACTERS + 1]
        paragraphs = [" ".join(paragraph.split()) for paragraph in paragraphs]
        tokens = sum(len(spacy_sm().make_doc(paragraph)) for paragraph in paragraphs)
        return tokens / seconds(lambda _: list(spacy_sm().pipe(paragraphs)))

    return {"spaCy sm": unless_missing(measure)}


@functools.cache
def trained(name: str, corpus: str) -> tuple[Predict, float]:
    """A peer's tagging function, and the seconds that its training took."""
    sentences, results = training(corpus), []
    TRAINABLE[name].train(Corpus(sentences[:5]))  # its imports are not timed
    elapsed = seconds(lambda _: results.append(TRAINABLE[name].train(sentences)))
    return results[-1], elapsed


def unless_missing(measure: Callable[[], float]) -> float | None:
    try:
        return measure()
    except ImportError:
        return None
