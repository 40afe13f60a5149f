"""Cross-validation: train on all folds of a corpus but one, and score on that one, in turn."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from tagger.errors import InputError
from tagger.evaluation.folds import fold, tagged_sentences, whole_corpus
from tagger.evaluation.scores.gold import read_gold, shared_columns
from tagger.evaluation.scores.result import Evaluation
from tagger.evaluation.scores.scoring import GoldTokenRun
from tagger.evaluation.scores.tally import Tally
from tagger.languages.dictionaries import read_dictionaries
from tagger.languages.training import train
from tagger.progress import progress
from tagger.sentences import Sentences
from tagger.sentences.building import names_of_sentences

_FOLD_SCORES = ("sentences", "tokens", "accuracy", "known_accuracy", "unknown_accuracy")


@dataclass(frozen=True)
class CrossValidation:
    """The result on each fold."""

    folds: tuple[Evaluation, ...]
    pooled: Evaluation
    """All the folds as one result, in which each word was tagged by the model that held it out."""
    documents: int
    """How many documents the corpus has."""

    @property
    def by_document(self) -> bool:
        """Whether each document lies in one fold. If not, a fold is a run of sentences."""
        return self.documents >= len(self.folds)

    @property
    def mean(self) -> float:
        """The mean of the folds' accuracies."""
        return float(np.mean([each.accuracy for each in self.folds]))

    @property
    def standard_deviation(self) -> float:
        """The sample standard deviation of the folds' accuracies."""
        return float(np.std([each.accuracy for each in self.folds], ddof=1))

    def to_json(self) -> dict[str, Any]:
        """The scores as plain data."""
        return {
            "tagset": self.folds[0].tagset,
            "documents": self.documents,
            "by_document": self.by_document,
            "mean": self.mean,
            "standard_deviation": self.standard_deviation,
            "folds": list(map(_scores, self.folds)),
            "pooled": self.pooled.to_json(),
        }


def _scores(result: Evaluation) -> dict[str, Any]:
    others = {"feats": result.feats, "lemmas": result.lemmas}
    return {name: getattr(result, name) for name in _FOLD_SCORES} | {
        name: agreement.to_json() for name, agreement in others.items() if agreement
    }


def crossval(
    corpus: Sentences, folds: int = 5, *, probabilities: bool = False, **options: Any
) -> CrossValidation:
    """Cross-validate `tagger.train` with these options. `probabilities` adds calibration.

    Sentences of one document share names and topics, so splitting it would flatter the model.
    Documents stay whole if there is at least one for each fold; otherwise neighbours stay together.
    """
    from sklearn.model_selection import GroupKFold, KFold  # It is slow to import.

    whole = whole_corpus(corpus)
    whole = whole.take_sentences(tagged_sentences(whole))
    names = names_of_sentences(whole, "document")
    if not 2 <= folds <= len(names):
        raise InputError(
            f"cannot make {folds} folds of {len(names)} sentences with tags. "
            "Use at least two folds, and no more folds than sentences."
        )
    documents = len(set(names))
    if documents >= folds:
        splits = GroupKFold(folds).split(names, groups=names)
    else:
        splits = KFold(folds).split(names)

    results, pooled = [], None
    tagset = options.get("tagset")
    options["dictionary"] = read_dictionaries(options.get("dictionary"))  # once for all folds
    for training, held_out in progress(list(splits), "Cross-validating", "fold"):
        model = train(fold(whole, training), **options)
        tagset, (gold,) = read_gold([model], fold(whole, held_out), tagset)
        columns = shared_columns(model, gold)
        # The tag set is not checked: a tiny fold may share no tag with the rest.
        run = GoldTokenRun(model, tagset, columns, probabilities=probabilities)
        tagged = run.add(gold)
        results.append(run.result())
        pooled = pooled or Tally(model, tagset, columns)
        pooled.change_model(model)
        pooled.add(gold, tagged.columns, tagged.probabilities)
    assert pooled
    return CrossValidation(tuple(results), pooled.result(), documents)
