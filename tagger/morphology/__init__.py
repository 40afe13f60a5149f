"""FEATS and lemmas, predicted from words that are already tagged."""

from tagger.morphology.feats import FeaturePredictor
from tagger.morphology.lemmas import Lemmatizer

__all__ = ["FeaturePredictor", "Lemmatizer"]
