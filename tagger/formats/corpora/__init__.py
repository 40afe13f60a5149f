"""Readers of tagged corpora and word lists, for training and evaluation."""
