"""Paths and probabilities from arrays of scores. Nothing here knows what a word is.

Scores are natural logs, and impossible is minus infinity. A path's score is the sum of its
`Trellis` scores and its `Transitions` scores. Time comes first in every array, and transitions go
from row to column.
"""

# ruff: noqa: E402
from tagger.processor import prefer_wide_vectors

prefer_wide_vectors("tagger.lattice.vectors")  # The other kernels must not import it first.

from tagger.lattice.inference import (
    PartialPath,
    Path,
    Paths,
    Posteriors,
    log_likelihood,
    nbest,
    partial_paths,
    posteriors,
    viterbi,
)
from tagger.lattice.limits import limited
from tagger.lattice.transitions import Transitions
from tagger.lattice.trellis import Trellis

__all__ = [
    "PartialPath",
    "Path",
    "Paths",
    "Posteriors",
    "Transitions",
    "Trellis",
    "limited",
    "log_likelihood",
    "nbest",
    "partial_paths",
    "posteriors",
    "viterbi",
]
