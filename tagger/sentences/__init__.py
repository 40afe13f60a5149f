"""A corpus as its users see it, lists of (word, tag), and as the library does, Documents."""

from tagger.sentences.corpus import Corpus, CorpusStream, Summary
from tagger.sentences.gathering import PLAIN_TAGS, documents_of, excerpts_of
from tagger.sentences.sentence import Sentence

__all__ = [
    "PLAIN_TAGS",
    "Corpus",
    "CorpusStream",
    "Sentence",
    "Summary",
    "documents_of",
    "excerpts_of",
]
