"""What is known of a word type: its spellings, its case, its features and its lemmas."""
