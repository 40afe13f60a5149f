"""Scoring taggers against gold corpora."""

from tagger.evaluation.scores.comparison import Comparison, compare
from tagger.evaluation.scores.crossvalidation import CrossValidation, crossval
from tagger.evaluation.scores.result import Evaluation
from tagger.evaluation.scores.scoring import evaluate

__all__ = ["Comparison", "CrossValidation", "Evaluation", "compare", "crossval", "evaluate"]
