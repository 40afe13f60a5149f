from tagger.lattice.transitions cimport Transitions
from tagger.lattice.trellis cimport Trellis

cdef int sum_paths(
    Transitions transitions,
    Trellis trellis,
    double temperature,
    double* log_likelihoods,
    double* posteriors,
    double* uses,
) except -1
