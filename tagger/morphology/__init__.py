"""FEATS and lemmas, which are predicted for words that already have their tags."""

from tagger.morphology.feats.predictor import FeaturePredictor
from tagger.morphology.lemmas.lemmatizer import Lemmatizer

__all__ = ["FeaturePredictor", "Lemmatizer"]
