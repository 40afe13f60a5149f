"""Cross-validation: train on all folds of a corpus but one, and score on that one, in turn."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from tagger.errors import InputError
from tagger.evaluation.gold import GoldSentence
from tagger.evaluation.result import Evaluation
from tagger.evaluation.scoring import evaluate_all
from tagger.models.training import train
from tagger.progress import progress

_FOLD_SCORES = ("sentences", "tokens", "accuracy", "known_accuracy", "unknown_accuracy")


@dataclass(frozen=True)
class CrossValidation:
    """The result on each fold."""

    folds: tuple[Evaluation, ...]
    documents: int
    """How many documents the corpus has."""

    @property
    def by_document(self) -> bool:
        """Whether each document lies in one fold. If not, a fold is a run of sentences."""
        return self.documents >= len(self.folds)

    @property
    def mean(self) -> float:
        """The mean of the folds' accuracies."""
        return float(np.mean([fold.accuracy for fold in self.folds]))

    @property
    def standard_deviation(self) -> float:
        """The sample standard deviation of the folds' accuracies."""
        return float(np.std([fold.accuracy for fold in self.folds], ddof=1))

    def to_json(self) -> dict[str, Any]:
        """The scores as plain data."""
        return {
            "tagset": self.folds[0].tagset,
            "documents": self.documents,
            "by_document": self.by_document,
            "mean": self.mean,
            "standard_deviation": self.standard_deviation,
            "folds": [{name: getattr(fold, name) for name in _FOLD_SCORES} for fold in self.folds],
        }


def crossval(corpus: Iterable[GoldSentence], folds: int = 5, **options: Any) -> CrossValidation:
    """Cross-validate `tagger.train` with these options.

    Sentences of one document share names and topics, so splitting it would flatter the model.
    Documents stay whole if there is at least one for each fold; otherwise neighbours stay together.
    """
    from sklearn.model_selection import GroupKFold, KFold  # slow to import

    sentences = list(filter(None, corpus))
    if not 2 <= folds <= len(sentences):
        raise InputError(
            f"cannot make {folds} folds of {len(sentences)} sentences. "
            "Use at least two folds, and no more folds than sentences."
        )
    names = [getattr(sentence, "document", None) or "" for sentence in sentences]
    documents = len(set(names))
    if documents >= folds:
        splits = GroupKFold(folds).split(names, groups=names)
    else:
        splits = KFold(folds).split(names)

    results = []
    for training, held_out in progress(list(splits), "Cross-validating", "fold"):
        model = train([sentences[index] for index in training], **options)
        # A tiny fold may share no tag with the rest, and is still of the same tag set.
        results += evaluate_all([model], [sentences[index] for index in held_out], check=False)
    return CrossValidation(tuple(results), documents)
