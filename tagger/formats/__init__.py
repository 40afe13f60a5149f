"""Readers and writers, a file per format."""

from tagger.formats.corpus import open_corpus, read_corpus
from tagger.formats.lexicon import read_lexicon
from tagger.sentences import CorpusStream

__all__ = ["CorpusStream", "open_corpus", "read_corpus", "read_lexicon"]
