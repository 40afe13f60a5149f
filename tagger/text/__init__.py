"""Cutting text into sentences and tokens. Start at tokenizer.py.

rules/ makes the first cuts, and learned/ corrects them with what a treebank's text has taught.
"""

from tagger.text.conventions import Conventions
from tagger.text.rules import MAX_SENTENCE_LENGTH
from tagger.text.tokenizer import Tokenizer

__all__ = ["MAX_SENTENCE_LENGTH", "Conventions", "Tokenizer"]
