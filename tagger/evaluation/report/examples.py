"""Words and sentences that illustrate a result, few enough to keep the page small."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagger.evaluation.scores.mistakes import Mistakes
from tagger.evaluation.scores.result import Evaluation
from tagger.evaluation.snippets import Snippet

MOST_PER_CELL = 12
BUDGET = 4000  # A page has at most this many sentences, unless it has more kinds of error.
KINDS_LISTED = 15
WORDS_PER_TAG = 4


class ErrorExample(NamedTuple):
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
    examples: list[ErrorExample]


class MistakeRow(NamedTuple):
    """A row of a ranked list of mistakes."""

    gold: str
    predicted: str
    times: int
    snippets: list[Snippet]


class MistakeList(NamedTuple):
    """The commonest kinds of mistake, and how many kinds there are in all."""

    rows: list[MistakeRow]
    kinds: int


def error_cells(result: Evaluation, among: NDArray[np.bool_] | None = None) -> list[ErrorCell]:
    """Return every kind of error, commonest first, with examples taken evenly from the corpus.

    A kind of error is a pair of a gold and a predicted tag. `among` selects the tokens to look at.
    """
    wrong = np.flatnonzero(~result.right if among is None else ~result.right & among)
    wrong = wrong[np.argsort(result.cells[wrong], kind="stable")]
    places = np.flatnonzero(result.scored)[wrong]
    cells, firsts, counts = np.unique(result.cells[wrong], return_index=True, return_counts=True)
    limit = MOST_PER_CELL
    while limit > 1 and np.minimum(counts, limit).sum() > BUDGET:
        limit -= 1

    def example(index: int) -> ErrorExample:
        snippet = result.text.snippet(places[index], places[index] + 1)
        return ErrorExample(*snippet, known=bool(result.known[wrong[index]]))

    found = []
    for cell, first, count in zip(cells.tolist(), firsts.tolist(), counts.tolist(), strict=True):
        taken = min(count, limit)
        examples = [example(first + step * count // taken) for step in range(taken)]
        gold, predicted = divmod(cell, len(result.tags))
        found.append(ErrorCell(gold, predicted, count, examples))
    return sorted(found, key=lambda cell: -cell.tokens)


def listed_errors(result: Evaluation, avoided_by: Evaluation) -> MistakeList:
    """Return the commonest errors of one model among those that another does not make."""
    cells = error_cells(result, avoided_by.right)
    rows = [
        MistakeRow(
            result.tags[cell.gold],
            result.tags[cell.predicted],
            cell.tokens,
            [Snippet(example.before, example.word, example.after) for example in cell.examples],
        )
        for cell in cells[:KINDS_LISTED]
    ]
    return MistakeList(rows, len(cells))


def listed_mistakes(result: Evaluation, mistakes: Mistakes) -> MistakeList:
    """Return the commonest mistakes in FEATS, lemmas or tokenization."""
    rows = [
        MistakeRow(gold, predicted, times, [result.text.snippet(*place) for place in places])
        for gold, predicted, times, places in mistakes.top(KINDS_LISTED)
    ]
    return MistakeList(rows, len(mistakes))


def common_words(result: Evaluation) -> dict[str, list[str]]:
    """Return the most frequent words of each gold tag."""
    vocabulary = result.text.vocabulary
    size = len(vocabulary)
    pairs, counts = np.unique(result.gold * np.int64(size) + result.words, return_counts=True)
    tags, words = np.divmod(pairs[np.lexsort((-counts, pairs // size))], size)
    bounds = np.searchsorted(tags, np.arange(1, len(result.tags)))
    return {
        tag: [vocabulary[word] for word in ranked[:WORDS_PER_TAG]]
        for tag, ranked in zip(result.tags, np.split(words, bounds), strict=True)
    }
