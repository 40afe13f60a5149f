cimport cython

from tagger.lattice.trellis cimport Candidates, Index

# Edge scores as probabilities: exp((score - peak) / temperature).
@cython.final
cdef class EdgeWeights:
    cdef double temperature
    cdef double peak
    cdef bint thin  # whether a possible edge's weight is so small that products may underflow
    cdef double* values  # (edges,)
    cdef double* reversed  # after `reverse`, a row of the edges into each state; else NULL
    cdef object memory
    cdef object reversed_memory
    cdef int reverse(self, Index side) except -1

@cython.final
cdef class Transitions:
    cdef readonly object edges
    cdef readonly int size
    cdef readonly int order
    cdef readonly bint is_sparse  # order 1, with every row a list
    cdef Index side  # size + 1
    cdef Index dense_rows
    cdef Index dense_edges
    cdef bint all_dense
    cdef int full_width  # a column this wide goes to `vectors.py`; 0 if none does
    cdef Candidates boundary  # what comes before and after every sequence
    cdef double nothing  # the boundary's own score
    cdef double* scores  # this and the next five are the arrays of `edges`
    cdef const int* contexts
    cdef const long long* bounds
    cdef const int* targets
    cdef const int* back_off_rows
    cdef const double* back_off_weights
    cdef EdgeWeights last_weights
    cdef double look_up(self, Index row, int state) noexcept nogil
    cdef void follow_lists(
        self, Candidates previous, const double* earlier, Candidates column, double* best, int* back, int* slots
    ) noexcept nogil
    cdef EdgeWeights weights(self, double temperature)
    cdef void set_score(self, Index edge, double score) noexcept
