"""Hidden Markov models over any kind of observation."""
