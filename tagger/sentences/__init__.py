"""A corpus as its users see it, in lists of (word, tag), and as the library does, in Documents."""

from tagger.sentences.building import PLAIN_TAGS, DocumentBuilder, concatenate
from tagger.sentences.corpus import Corpus, CorpusStream, Summary
from tagger.sentences.sentence import Sentence, Sentences, documents_of

__all__ = [
    "PLAIN_TAGS",
    "Corpus",
    "CorpusStream",
    "DocumentBuilder",
    "Sentence",
    "Sentences",
    "Summary",
    "concatenate",
    "documents_of",
]
