"""Paths and probabilities from arrays of scores."""
