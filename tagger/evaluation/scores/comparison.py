"""Comparing two models on one corpus: whether they differ by more than chance, and where."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tagger.evaluation.scores.gold import read_gold
from tagger.evaluation.scores.result import Confusion, Evaluation
from tagger.evaluation.scores.scoring import evaluate_all
from tagger.evaluation.scores.statistics import Interval, bootstrap_interval, paired_p_value
from tagger.lazy import cached_property
from tagger.models import Tagger
from tagger.sentences import Sentences

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Comparison:
    """A model's result, and that of the baseline on the same tokens."""

    result: Evaluation
    baseline: Evaluation

    @property
    def difference(self) -> float:
        """The model's accuracy less the baseline's."""
        return (self.result.correct - self.baseline.correct) / self.result.tokens

    @cached_property
    def interval(self) -> Interval:
        """The 95% interval of `difference`, from a paired bootstrap over sentences."""
        return bootstrap_interval(self._gains, self.result.lengths)

    @cached_property
    def p_value(self) -> float:
        """From a two-sided, paired permutation test over sentences."""
        return paired_p_value(self._gains)

    @property
    def verdict(self) -> str:
        """Which model is better, in a sentence."""
        if self.p_value < SIGNIFICANCE and self.difference > 0:
            return "The model is better than the baseline."
        if self.p_value < SIGNIFICANCE:
            return "The baseline is better than the model."
        if self.fixed or self.introduced:
            return "Neither model is clearly better: the difference could be chance."
        return "Neither model is better: they are wrong on the same words."

    @property
    def scores(self) -> dict[str, tuple[float | None, float | None]]:
        """Each score that both have, by its title: the model's, and the baseline's."""
        ours, theirs = self.result.headline, self.baseline.headline
        return {title: (ours[title], theirs[title]) for title in ours if title in theirs}

    @property
    def fixed(self) -> int:
        """How many tokens only the baseline gets wrong."""
        return int(np.count_nonzero(self.result.right & ~self.baseline.right))

    @property
    def introduced(self) -> int:
        """How many tokens only the model gets wrong."""
        return int(np.count_nonzero(self.baseline.right & ~self.result.right))

    def top_fixed(self, limit: int | None = 10) -> list[Confusion]:
        """The baseline's most frequent errors among those that the model avoids."""
        return self.baseline.top_confusions(limit, self.result.right)

    def top_introduced(self, limit: int | None = 10) -> list[Confusion]:
        """The model's most frequent errors among those that the baseline avoids."""
        return self.result.top_confusions(limit, self.baseline.right)

    def to_json(self) -> dict[str, Any]:
        """The comparison as plain data. `accuracy` is the baseline's."""
        return {
            "accuracy": self.baseline.accuracy,
            "verdict": self.verdict,
            "difference": self.difference,
            "interval": list(self.interval),
            "p_value": self.p_value,
            "fixed": self.fixed,
            "introduced": self.introduced,
            "top_fixed": [confusion._asdict() for confusion in self.top_fixed()],
            "top_introduced": [confusion._asdict() for confusion in self.top_introduced()],
        }

    @property
    def _gains(self) -> NDArray[np.int64]:
        return self.result.right_per_sentence - self.baseline.right_per_sentence


def compare(
    model: Tagger,
    baseline: Tagger,
    gold: Sentences,
    *,
    tagset: str | None = None,
    beam: int | None = None,
    probabilities: bool = False,
    raw: bool = False,
) -> Comparison:
    """Evaluate two models on the same sentences. The options are those of `evaluate`."""
    models = [model, baseline]
    tagset, documents = read_gold(models, gold, tagset, raw)
    return Comparison(*evaluate_all(models, documents, tagset, beam, probabilities, raw))
