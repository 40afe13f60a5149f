"""What the models see of a word: its type, its spelling features, and its neighbours."""
