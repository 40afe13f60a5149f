"""Do the sentences that `tagger tag --review` chooses teach more than random ones?

A CRF starts from 2,000 words of a treebank. In each of three rounds it tags the treebank's other
sentences, and 700 more words get their gold tags, as if a person had corrected them. The last model
is scored on every fifth sentence, which is never offered to it.

Run: python -m experiments.review [NAME]...
"""

import random
import sys
from collections.abc import Iterable, Sequence
from statistics import fmean

import tagger
from experiments.accuracy import OUT, publish_table
from experiments.catalogue import split
from tagger.evaluation.suspects.selection import worth_correcting
from tagger.models import flatten
from tagger.sentences import Sentence

TREEBANKS = ("sme_giella", "tr_imst", "cy_ccg")
FIRST_WORDS, ROUND_WORDS, ROUNDS = 2000, 700, 3
SEEDS = (1, 2, 3)


def first_words(sentences: Iterable[Sentence], words: int) -> list[Sentence]:
    """Take sentences in order, and pass over any that would make more than so many words."""
    taken = []
    for sentence in sentences:
        if len(sentence) <= words:
            taken.append(sentence)
            words -= len(sentence)
    return taken


def reviewed(model: tagger.Tagger, pool: Sequence[Sentence]) -> list[Sentence]:
    """Return sentences of the pool in the order in which `--review` lists them."""
    by_words = {tuple(word for word, _ in sentence): sentence for sentence in pool}
    tagged = model.tag_batch(flatten(by_words), probabilities=True)
    return [by_words[tuple(one.words)] for one in worth_correcting([tagged], ROUND_WORDS // 3)]


def accuracy(sentences: Sequence[Sentence], seed: int, reviews: bool) -> float:
    """Return the percentage of right UPOS tags after the last round."""
    test = sentences[::5]
    pool = [sentence for number, sentence in enumerate(sentences) if number % 5]
    random.Random(seed).shuffle(pool)
    corrected = first_words(pool, FIRST_WORDS)
    for _ in range(ROUNDS):
        pool = [sentence for sentence in pool if sentence not in corrected]
        corrected += first_words(
            reviewed(_train(corrected), pool) if reviews else pool, ROUND_WORDS
        )
    return 100 * tagger.evaluate(_train(corrected), test).accuracy


def _train(sentences: Sequence[Sentence]) -> tagger.Tagger:
    return tagger.train(sentences, method="crf", tagset="upos", columns=())


def compare(name: str, seeds: Sequence[int] = SEEDS) -> tuple[float, float]:
    """Return the mean accuracy with random sentences, and with those of `--review`."""
    train, test = split(name)
    random_, chosen = (
        fmean(accuracy([*train, *test], seed, reviews) for seed in seeds)
        for reviews in (False, True)
    )
    return random_, chosen


if __name__ == "__main__":
    rows = []
    for treebank in sys.argv[1:] or TREEBANKS:
        before, after = compare(treebank)
        rows.append([treebank, f"{before:.2f}", f"{after:.2f}", f"{after - before:+.2f}"])
    publish_table(OUT / "review.md", ["Treebank", "Random", "--review", "Gain"], rows)
