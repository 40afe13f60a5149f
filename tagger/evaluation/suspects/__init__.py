"""Finding what a person should look at again: wrong gold tags, and a model's doubtful ones."""
