"""Scores for FEATS, lemmas and tokenization, which have too many values for a confusion matrix.

A *kind* of mistake is a pair of a gold value and the value that the model gave in its place.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from tagger.evaluation.scores.morphology import feature_of

PLACES = 5  # This many places are kept for each kind of mistake.


class Mistake(NamedTuple):
    """How often the model gave one thing where the corpus has another."""

    gold: str
    predicted: str
    times: int
    places: list[tuple[int, int]]
    """A few places, each as the numbers in the corpus of its first word and the word after it."""


class Mistakes:
    """Counts mistakes by their kind."""

    def __init__(self) -> None:
        self._times: Counter[tuple[str, str]] = Counter()
        self._places: defaultdict[tuple[str, str], list[tuple[int, int]]] = defaultdict(list)

    def add(self, gold: str, predicted: str, first: int, last: int) -> None:
        self._times[gold, predicted] += 1
        times, places = self._times[gold, predicted], self._places[gold, predicted]
        if times <= PLACES:
            places.append((first, last))
        elif times.bit_count() == 1:  # Taking one at each doubling spreads them over the corpus.
            places[:] = [*places[1:], (first, last)]

    def __len__(self) -> int:
        """The number of different kinds."""
        return len(self._times)

    def top(self, limit: int | None = 10, feature: str | None = None) -> list[Mistake]:
        """Return the commonest kinds, or all for None. In FEATS, `feature` picks a feature."""
        ranked = self._times.most_common(None if feature else limit)
        if feature:
            ranked = [row for row in ranked if feature_of(row[0][0]) == feature][:limit]
        return [Mistake(*kind, times, self._places[kind]) for kind, times in ranked]

    def to_json(self) -> list[dict[str, Any]]:
        return [
            {"gold": mistake.gold, "predicted": mistake.predicted, "times": mistake.times}
            for mistake in self.top()
        ]


class FeatureErrors(NamedTuple):
    """How many words have one feature wrong, whether its value is another, missing or in excess."""

    feature: str
    errors: int
    tokens: int
    """How many words have the feature, in the corpus or from the model."""


class Agreement(NamedTuple):
    """How many words have the right FEATS, or the right lemma."""

    tokens: int
    correct: int
    mistakes: Mistakes
    unscored_words: int = 0
    """The words with neither a gold tag nor a value in this column. `tokens` leaves them out."""
    gaps: int = 0
    """The tokens without a gold lemma. They count as correct, as they do in UD's scorer."""
    per_feature: Sequence[FeatureErrors] = ()
    """For FEATS, each feature that is scored, starting with the one that has the most errors."""

    @property
    def accuracy(self) -> float:
        return self.correct / self.tokens

    def to_json(self) -> dict[str, Any]:
        return {
            "tokens": self.tokens,
            "correct": self.correct,
            "accuracy": self.accuracy,
            "unscored_words": self.unscored_words,
            "gaps": self.gaps,
            "mistakes": self.mistakes.to_json(),
            "kinds_of_mistake": len(self.mistakes),
        } | (
            {"per_feature": [row._asdict() for row in self.per_feature]} if self.per_feature else {}
        )


class Matches(NamedTuple):
    """How many things the gold standard has, how many the model found, and how many agree."""

    gold: int
    predicted: int
    correct: int

    @property
    def precision(self) -> float:
        return self.correct / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        return self.correct / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.correct / (self.gold + self.predicted) if self.correct else 0.0

    def to_json(self) -> dict[str, float]:
        return {**self._asdict(), "precision": self.precision, "recall": self.recall, "f1": self.f1}
