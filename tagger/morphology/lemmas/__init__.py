"""Lemmas. Begin with lemmatizer.py; candidates.py explains how a new word gets its lemma."""
