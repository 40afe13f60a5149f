"""Scoring a model against a gold corpus, comparing two models, and cross-validation."""
