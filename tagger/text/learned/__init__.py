"""What a treebank's running text teaches: where the rules go wrong, and multiword tokens.

`corrections.py` holds the parts together, and is the place to start reading.
"""
