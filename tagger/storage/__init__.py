"""The model file, and the parts that save themselves in it."""
