"""Taggers: each turns words into scores, and leaves paths and probabilities to the lattice."""

from tagger.models._words import flatten
from tagger.models.base import Tagger
from tagger.models.loading import from_bytes, load

__all__ = ["Tagger", "flatten", "from_bytes", "load"]
