"""A fast, accurate part-of-speech tagger, and the HMM engine under it."""
