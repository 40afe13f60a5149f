"""Readers and writers. Corpora come in through corpus.py, and text to tag through inputs.py."""
