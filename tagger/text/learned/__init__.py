"""What a treebank's running text teaches: where the rules go wrong, and multiword tokens.

The *rules* are those of text/rules. A *multiword token* is written as one word but stands for
several, as French `au` does for `à le`. Start at corrections.py, which holds the parts together.
"""
