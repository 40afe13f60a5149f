"""What a treebank's running text teaches: where the rules go wrong, and multiword tokens."""
