"""Taggers: each turns words into scores for the lattice."""
