"""Words and sentences that illustrate a result, few enough to keep the page small."""

from typing import NamedTuple

import numpy as np

from tagger.evaluation.result import Evaluation

MOST_PER_CELL = 12
BUDGET = 4000  # sentences in a page, unless there are more kinds of error than this
CONTEXT_WORDS = 12  # on each side
CONTEXT_CHARACTERS = 90
WORDS_PER_TAG = 4


class Example(NamedTuple):
    """A mistagged word in its sentence."""

    before: str
    word: str
    after: str
    known: bool


class ErrorCell(NamedTuple):
    """A cell of the confusion matrix, off its diagonal. Tags are indices."""

    gold: int
    predicted: int
    tokens: int
    examples: list[Example]


def error_cells(result: Evaluation) -> list[ErrorCell]:
    """Every kind of error, each with at least one example, taken evenly from the corpus."""
    wrong = np.flatnonzero(~result.right)
    wrong = wrong[np.argsort(result.cells[wrong], kind="stable")]
    cells, firsts, counts = np.unique(result.cells[wrong], return_index=True, return_counts=True)
    limit = MOST_PER_CELL
    while limit > 1 and np.minimum(counts, limit).sum() > BUDGET:
        limit -= 1

    found = []
    for cell, first, count in zip(cells.tolist(), firsts.tolist(), counts.tolist(), strict=True):
        taken = min(count, limit)
        tokens = [int(wrong[first + step * count // taken]) for step in range(taken)]
        gold, predicted = divmod(cell, len(result.tags))
        found.append(ErrorCell(gold, predicted, count, [_example(result, at) for at in tokens]))
    return found


def common_words(result: Evaluation) -> dict[str, list[str]]:
    """The most frequent words of each gold tag."""
    size = len(result.vocabulary)
    pairs, counts = np.unique(result.gold * np.int64(size) + result.words, return_counts=True)
    tags, words = np.divmod(pairs[np.lexsort((-counts, pairs // size))], size)
    bounds = np.searchsorted(tags, np.arange(1, len(result.tags)))
    return {
        tag: [result.vocabulary[word] for word in ranked[:WORDS_PER_TAG]]
        for tag, ranked in zip(result.tags, np.split(words, bounds), strict=True)
    }


def _example(result: Evaluation, token: int) -> Example:
    sentence = int(result.offsets.searchsorted(token, side="right"))
    start, end = result.offsets[sentence - 1 : sentence + 1].tolist()
    first, last = max(start, token - CONTEXT_WORDS), min(end, token + 1 + CONTEXT_WORDS)
    words = [result.vocabulary[word] for word in result.words[first:last].tolist()]
    before, after = words[: token - first], words[token - first + 1 :]
    while len(" ".join(before)) > CONTEXT_CHARACTERS:
        del before[0]
    while len(" ".join(after)) > CONTEXT_CHARACTERS:
        del after[-1]
    return Example(
        " ".join(["…", *before] if token - len(before) > start else before),
        words[token - first][:CONTEXT_CHARACTERS],
        " ".join([*after, "…"] if token + len(after) + 1 < end else after),
        bool(result.known[token]),
    )
