"""Cutting text into sentences and tokens."""

from tagger.text.conventions import Conventions
from tagger.text.rules import MAX_SENTENCE_LENGTH
from tagger.text.tokenizer import Tokenizer

__all__ = ["MAX_SENTENCE_LENGTH", "Conventions", "Tokenizer"]
