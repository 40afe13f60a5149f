cimport cython

from tagger.lattice.transitions cimport Transitions
from tagger.lattice.trellis cimport Candidates, Index, Sizes, Trellis
from tagger.lattice.vectors cimport Sources
from tagger.lattice.viterbi cimport Chart

# The part of the chart that belongs to the start, a position or the end.
cdef struct Layer:
    Index first  # the number of its first node
    Index lanes  # how many times it repeats its column: more than once only at order 2
    Candidates column

@cython.final
@cython.no_gc
cdef class Decoder:
    cdef Transitions transitions
    cdef Trellis trellis
    cdef Sizes sizes
    cdef Chart chart
    cdef Layer* layers  # (length + 2,), after `lay_out`
    cdef object memory
    cdef object layer_memory
    cdef int decode(self, Index first, Index stop, int* path, double* totals) except -1 nogil
    cdef Index lay_out(self, Index number) except -1
    cdef Index dead_end(self, Index number) except -1
    cdef int state(self, Index depth, Index node) noexcept
    cdef Sources sources(self, Index depth, Index node) noexcept
    cdef Index back_pointer(self, Index depth, Index node) noexcept

cdef Decoder new_decoder(Transitions transitions, Trellis trellis, Index beam)
cdef int best_paths(
    Transitions transitions, Trellis trellis, Index beam, int* path, double* totals
) except -1
