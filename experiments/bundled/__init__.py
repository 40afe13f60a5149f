"""The recipe for the bundled English model. Run: python -m experiments.bundled"""
