"""Baum-Welch on text: does unlabelled text improve a tagger made from 100 labelled sentences?"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import click

import corpora
import tagger
from experiments.applications.command import Application

STEPS = [0, 1, 2, 5, 10, 20]
# Chosen on treebank:dev, for the tagger before Baum-Welch.
ALPHA = 0.01
WORDS = 150  # the commonest; any other is known only by its shape
SHAPES = 30

Sentences = Sequence[Sequence[tuple[str, str]]]


class Stage(NamedTuple):
    steps: int
    log_likelihood: float
    """For each word of the training text."""
    accuracy: float


def shape(word: str) -> str:
    if any(map(str.isdigit, word)):
        return "<number>"
    return "<capital>" if word[:1].isupper() else f"<-{word[-2:]}>"


def stages(
    labelled: Sentences, unlabelled: Sequence[Sequence[str]], test: Sentences, steps: Sequence[int]
) -> Iterator[Stage]:
    """Count the labelled sentences, then train on all the words, scoring after each of `steps`."""
    text = [*([word for word, _ in sentence] for sentence in labelled), *unlabelled]
    counts = Counter(chain.from_iterable(text))
    common = {word for word, _ in counts.most_common(WORDS)}
    shapes = Counter(shape(word) for word in counts.elements() if word not in common)
    symbols = common | {name for name, _ in shapes.most_common(SHAPES)} | {"<other>"}

    def encode(words: Sequence[str]) -> list[str]:
        return [next(filter(symbols.__contains__, (w, shape(w), "<other>"))) for w in words]

    sequences = list(map(encode, text))
    tags = [[tag for _, tag in sentence] for sentence in labelled]
    hmm = tagger.HMM.from_labelled(
        sequences[: len(tags)], tags, alpha=ALPHA, symbols=sorted(symbols)
    )
    questions = [encode([word for word, _ in sentence]) for sentence in test]
    answers = [tag for sentence in test for _, tag in sentence]
    for done, wanted in pairwise([0, *steps]):
        if wanted > done:
            hmm = hmm.baum_welch(
                sequences, iterations=wanted - done, tolerance=0, alpha=ALPHA
            ).model
        guesses = chain.from_iterable(path.states for path in hmm.decode_many(questions))
        right = sum(guess == answer for guess, answer in zip(guesses, answers, strict=True))
        likelihood = hmm.log_likelihood_many(sequences).sum() / counts.total()
        yield Stage(wanted, float(likelihood), right / len(answers))


@click.command(cls=Application, context_settings={"show_default": True})
@click.argument("corpus", default="treebank:train")
@click.argument("test", default="treebank:test")
@click.option("--labelled", type=click.IntRange(1), default=100, help="Sentences that keep tags.")
def main(corpus: str, test: str, labelled: int) -> None:
    """Keep the tags of CORPUS's first sentences, hide the rest, and score on TEST."""
    if any(name.startswith("treebank:") for name in (corpus, test)):
        corpora.fetch("treebank")
    sentences = list(tagger.read_corpus(corpus))
    hidden = [[word for word, _ in sentence] for sentence in sentences[labelled:]]
    click.echo(f"{len(sentences) - len(hidden)} labelled and {len(hidden)} unlabelled sentences")
    click.echo(f"{'steps':>5}{'log likelihood':>16}{'accuracy':>10}")
    for stage in stages(sentences[:labelled], hidden, list(tagger.read_corpus(test)), STEPS):
        click.echo(f"{stage.steps:5}{stage.log_likelihood:16.3f}{stage.accuracy:10.1%}")


if __name__ == "__main__":
    main()
