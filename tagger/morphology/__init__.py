"""FEATS and lemmas, which are predicted for words that already have their tags.

In this package, a word's *tag* is its UPOS and its *fine tag* is its XPOS. Its *labels* are those
two and its FEATS. A *bundle* is one word's whole FEATS, such as `Case=Nom|Number=Sing`.
"""

from tagger.morphology.feats.predictor import FeaturePredictor
from tagger.morphology.lemmas.lemmatizer import Lemmatizer

__all__ = ["FeaturePredictor", "Lemmatizer"]
