"""Adapters for NLTK, scikit-learn, spaCy and Spark."""
