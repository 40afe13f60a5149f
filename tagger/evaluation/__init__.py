"""Scoring taggers against gold corpora."""
