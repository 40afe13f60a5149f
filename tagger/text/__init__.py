"""Cutting text into sentences and tokens."""
