"""Shows an HMM's probabilities, each with its *working*: the arithmetic that gave it."""

from html import escape
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from tagger.document import Document
from tagger.errors import InputError
from tagger.hmm import smoothing
from tagger.hmm.scorer import HMMScorer
from tagger.words.quotes import DIRECTIONS

START, END = "<s>", "</s>"


class Model(Protocol):
    @property
    def scorer(self) -> object: ...


class Working(NamedTuple):
    """One probability, P(outcome | given). `sum` is its arithmetic, written out."""

    given: str
    outcome: str
    seen: int
    """How often the corpus had this outcome under that condition."""
    probability: float
    sum: str


class Workings(list[Working]):
    """Some probabilities, likeliest first. A notebook shows them as a table."""

    HEADINGS = ("Given", "Outcome", "Count", "Probability", "Sum")

    def __init__(self, rows: list[Working], formula: str) -> None:
        super().__init__(sorted(rows, key=lambda row: -row.probability))
        if len({row.outcome for row in rows}) > 1:
            self.sort(key=lambda row: row.given)
        self.formula = formula

    def cells(self) -> list[list[str]]:
        return [
            [row.given, row.outcome, f"{row.seen:,}", f"{row.probability:.6g}", row.sum]
            for row in self
        ]

    def _repr_html_(self) -> str:
        rows = [("th", self.HEADINGS), *(("td", cells) for cells in self.cells())]
        lines = ["".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) for tag, row in rows]
        body = "".join(f"<tr>{line}</tr>" for line in lines)
        return (
            f'<table class="tex2jax_ignore"><caption>{escape(self.formula)}</caption>{body}</table>'
        )


def transitions(model: Model, tag: str, then: str | None = None) -> Workings:
    """P(next tag | tag), or at order 2 P(next tag | tag, then). "<s>" is the sentence's start."""
    hmm = _hmm(model)
    if then is None:
        return _bigrams(hmm, _states(hmm, tag))
    if hmm.options.order == 1:
        raise InputError("this model is of order 1, so it looks one tag back. Name just one.")
    return _trigrams(hmm, [(a, b) for a in _states(hmm, tag) for b in _states(hmm, then)])


def transition_matrix(model: Model) -> tuple[NDArray[np.float64], list[str], list[str]]:
    """P(next tag | tag) for all tags, and the names of its rows and of its columns."""
    hmm = _hmm(model)
    matrix = smoothing.bigram_transitions(hmm.tables, hmm.options.alpha)
    matrix[-1, -1] = 0  # no sentence is empty
    return matrix, _names(hmm, START), _names(hmm, END)


def emissions(model: Model, name: str, most: int | None = 50) -> Workings:
    """P(word | tag): for each candidate tag of a word, and for the `most` common words of a tag.

    `name` is a word or a tag. One such as `,` can be both.
    """
    hmm = _hmm(model)
    states, tables = _matching(hmm, name), hmm.tables
    words = DIRECTIONS.get(name, [name]) if hmm.knows(name) or not states else []
    rows = [row for word in words for row in _emitted(hmm, word)]
    if states and not rows and not hmm.vocabulary.words:
        raise InputError(
            "this model was saved without its words, so it cannot list those of a tag. "
            "Name a word, or train the model again."
        )
    for state in states if hmm.vocabulary.words else ():
        cells = np.flatnonzero(tables.word_states == state)
        cells = cells[np.argsort(-tables.word_counts[cells], kind="stable")[:most]]
        for place in (np.searchsorted(tables.word_bounds, cells, side="right") - 1).tolist():
            rows += _emitted(hmm, hmm.vocabulary.words[place], state)
    formula = "(count + the spelling's pseudo-count + any from its other case) / count(tag)"
    if hmm.backoff.largest_loan and name.istitle():
        formula += ". This is inside a sentence: at its start, the word in lower case adds counts."
    if hmm.options.smoothing == "laplace":
        formula = "(count + alpha) / (count(tag) + alpha × known words)"
    return Workings(list(dict.fromkeys(rows)), f"P(word | tag) = {formula}")


def _bigrams(hmm: HMMScorer, states: list[int]) -> Workings:
    alpha, counts, size = hmm.options.alpha, hmm.tables.bigram_counts(), len(hmm.labels)
    probabilities = smoothing.bigram_transitions(hmm.tables, alpha)
    givens, names = _names(hmm, START), _names(hmm, END)
    rows = []
    for state in states:
        outcomes, total = size + (state < size), int(counts[state].sum())
        for following in range(outcomes):
            count, probability = (
                int(counts[state, following]),
                float(probabilities[state, following]),
            )
            working = _laplace_sum(count, total, outcomes, alpha)
            rows.append(Working(givens[state], names[following], count, probability, working))
    formula = "P(next | tag) = (count + alpha) / (count(tag) + alpha × outcomes)"
    if hmm.options.order == 2:
        formula += ". This model looks two tags back: name two to see what it uses."
    return Workings(rows, formula)


def _trigrams(hmm: HMMScorer, pairs: list[tuple[int, int]]) -> Workings:
    (trigrams, totals, *_), alpha = hmm.tables, hmm.options.alpha
    priors = smoothing.bigram_transitions(hmm.tables, alpha)
    givens, names = _names(hmm, START), _names(hmm, END)
    is_laplace, rows = hmm.options.smoothing == "laplace", []
    for a, b in pairs:
        seen = (trigrams[:, :2] == (a, b)).all(axis=1)
        counts = np.bincount(trigrams[seen, 2], totals[seen], len(names)).astype(int).tolist()
        total, weight = sum(counts), hmm.backoff.trigram_weight * int(seen.sum()) or 1
        for following, count in enumerate(counts):
            working = (
                f"({count} + {weight:g} × {priors[b, following]:.6g}) / ({total} + {weight:g})"
            )
            if is_laplace:
                working = _laplace_sum(count, total, len(names), alpha)
            probability = float(np.exp(hmm.transitions.score(a, b, following)))
            rows.append(
                Working(f"{givens[a]}, {givens[b]}", names[following], count, probability, working)
            )
    formula = "(count + weight × P(next | b)) / (count(a, b) + weight)"
    if is_laplace:
        formula = "(count + alpha) / (count(a, b) + alpha × outcomes)"
    return Workings(rows, f"P(next | a, b) = {formula}")


def _emitted(hmm: HMMScorer, word: str, only: int | None = None) -> list[Working]:
    """The decoder's own scores for a word inside a sentence."""
    *_, widths, states, scores = hmm.trellis(Document(["a", word], [0, 2])).arrays()
    probabilities = dict(
        zip(states[widths[0] :].tolist(), np.exp(scores[widths[0] :]), strict=True)
    )
    counts, totals, names = hmm.counts_of(word), hmm.tables.tag_counts(), _names(hmm, END)
    guessed, borrowed = hmm.emissions.pseudo_counts(word, False)
    rows = []
    for state in sorted({*probabilities, *counts}) if only is None else [only]:
        count, total = counts.get(state, 0), int(totals[state])
        loan = f" + {borrowed[state]:.6g}" if borrowed[state] else ""
        working = f"({count} + {guessed[state]:.6g}{loan}) / {total}"
        if hmm.uses_laplace(word):
            working = _laplace_sum(count, total, len(hmm.vocabulary.keys), hmm.options.alpha)
        elif state not in probabilities:
            working = "too rare to be a candidate"
        rows.append(Working(names[state], word, count, float(probabilities.get(state, 0)), working))
    return rows


def _laplace_sum(count: int, total: int, outcomes: int, alpha: float) -> str:
    return f"({count} + {alpha:g}) / ({total} + {alpha:g} × {outcomes})"


def _hmm(model: Model) -> HMMScorer:
    if not isinstance(model.scorer, HMMScorer):
        raise InputError(
            "only an HMM has counts. Train one, as `make train` does, "
            "or see this model's reasons with `tagger explain`."
        )
    return model.scorer


def _names(hmm: HMMScorer, boundary: str) -> list[str]:
    return [*map(" ".join, hmm.labels.rows()), boundary]


def _matching(hmm: HMMScorer, tag: str) -> list[int]:
    """The states that have this tag in any tag set, or whose tags joined by a space spell it."""
    return [state for state, row in enumerate(hmm.labels.rows()) if tag in (*row, " ".join(row))]


def _states(hmm: HMMScorer, tag: str) -> list[int]:
    if states := _matching(hmm, tag) or [len(hmm.labels)] * (tag in (START, "start")):
        return states
    tags = " ".join(sorted({tag for row in hmm.labels.rows() for tag in row}))
    raise InputError(f"the model has no tag {tag!r}. Choose from {START} {tags}")
