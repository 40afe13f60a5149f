"""The hidden Markov tagger: count, smooth, and score words for the Viterbi decoder."""
