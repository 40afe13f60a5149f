"""The other taggers, each behind one call. One that is not installed raises ImportError."""

import functools
import random
import tempfile
from collections.abc import Callable, Sequence
from operator import attrgetter, itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import corpora
from tagger.sentences import Corpus

Words = Sequence[Sequence[str]]

# With the parser, which finds its sentences, spaCy is slower still.
NOT_FOR_TAGGING = ["parser", "ner", "lemmatizer", "senter"]


class Peer(NamedTuple):
    """A tagger that is ready for use."""

    predict: Callable[[Words], Any]
    """Its own call for many sentences, which is what is timed."""
    tag_of: Callable[[Any], str] = str
    """Reads a tag from what `predict` gives for a word."""

    def tags(self, sentences: Words) -> list[list[str]]:
        return [list(map(self.tag_of, sentence)) for sentence in self.predict(sentences)]


def words_of(corpus: Corpus) -> list[list[str]]:
    return [[word for word, _ in sentence] for sentence in corpus]


def _tags_of(corpus: Corpus) -> list[list[str]]:
    return [[tag for _, tag in sentence] for sentence in corpus]


def _rustling_hmm(corpus: Corpus) -> Peer:
    from rustling.hmm import HiddenMarkovModel

    model = HiddenMarkovModel(n_states=1)  # the labels decide the number
    tags = _tags_of(corpus)
    model.fit(words_of(corpus), tags)
    states = sorted(set().union(*tags))  # it returns their numbers
    return Peer(model.predict, states.__getitem__)


def _rustling_perceptron(corpus: Corpus) -> Peer:
    from rustling.perceptron_pos_tagger import AveragedPerceptron

    model = AveragedPerceptron(random_seed=0)
    model.fit(words_of(corpus), _tags_of(corpus))
    return Peer(model.predict)


def _nltk_hmm(corpus: Corpus) -> Peer:
    from nltk.probability import LaplaceProbDist
    from nltk.tag.hmm import HiddenMarkovModelTrainer

    model = HiddenMarkovModelTrainer().train_supervised(corpus, LaplaceProbDist)
    return Peer(model.tag_sents, itemgetter(1))


def _nltk_tnt(corpus: Corpus) -> Peer:
    from nltk.tag import TnT

    model = TnT(C=True)
    model.train(corpus)
    return Peer(model.tag_sents, itemgetter(1))


def _nltk_perceptron(corpus: Corpus) -> Peer:
    from nltk.tag import PerceptronTagger

    model = PerceptronTagger(load=False)
    random.seed(0)  # it shuffles with the shared generator
    model.train(list(corpus))
    return Peer(model.tag_sents, itemgetter(1))


def _crfsuite(corpus: Corpus) -> Peer:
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
    model = pycrfsuite.Tagger()
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder, "model"))
        trainer.train(path)
        model.open(path)  # this reads all of it
    return Peer(lambda sentences: [model.tag(features(words)) for words in sentences])


TRAINERS: dict[str, Callable[[Corpus], Peer]] = {
    "rustling HMM": _rustling_hmm,
    "rustling perceptron": _rustling_perceptron,
    "NLTK TnT": _nltk_tnt,
    "NLTK perceptron": _nltk_perceptron,
    "NLTK HMM": _nltk_hmm,
    "CRFsuite": _crfsuite,
}


@functools.cache
def spacy_sm() -> Any:
    import en_core_web_sm

    return en_core_web_sm.load(exclude=NOT_FOR_TAGGING)


def _spacy_on_words() -> Peer:
    from spacy.tokens import Doc

    nlp = spacy_sm()
    return Peer(
        lambda sentences: list(nlp.pipe(Doc(nlp.vocab, words) for words in sentences)),
        attrgetter("tag_"),
    )


def _nltk_pos_tag() -> Peer:
    import nltk

    corpora.fetch("averaged_perceptron_tagger_eng")
    return Peer(nltk.pos_tag_sents, itemgetter(1))


READY_MADE = {"spaCy sm": _spacy_on_words, "`nltk.pos_tag`": _nltk_pos_tag}
