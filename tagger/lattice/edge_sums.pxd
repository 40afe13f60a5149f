from tagger.lattice.transitions cimport Transitions, EdgeWeights
from tagger.lattice.trellis cimport Candidates, Index
from tagger.lattice.vectors cimport Sources

# The edges from some nodes of one layer into one lane of the next.
cdef struct LaneStep:
    Sources sources
    Candidates column  # the lane's candidates
    bint logs  # whether masses are logarithms
    int* slots  # (states + 1,), sparse transitions only: room for each state's place in the column

cdef void spread(Transitions transitions, EdgeWeights weights, const LaneStep* step, double* into) noexcept nogil
cdef void collect(
    Transitions transitions,
    EdgeWeights weights,
    const LaneStep* step,
    const double* ahead,
    double* beta,
    double* uses,
) noexcept nogil
