"""Scoring taggers against gold corpora."""

from tagger.evaluation.comparison import Comparison, compare
from tagger.evaluation.crossvalidation import CrossValidation, crossval
from tagger.evaluation.result import Evaluation
from tagger.evaluation.scoring import evaluate

__all__ = ["Comparison", "CrossValidation", "Evaluation", "compare", "crossval", "evaluate"]
