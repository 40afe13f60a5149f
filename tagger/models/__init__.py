"""A model is a bundle of parts. `Tagger` runs them in order, and `train` and `load` make them."""

from tagger.models.lists import flatten
from tagger.models.loading import from_bytes, load
from tagger.models.model import Tagger

__all__ = ["Tagger", "flatten", "from_bytes", "load"]
