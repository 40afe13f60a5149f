"""Readers of the text that `tagger tag` is given."""
