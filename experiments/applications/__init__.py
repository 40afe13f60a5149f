"""Classic uses of the Viterbi algorithm, each a script on the public API."""
