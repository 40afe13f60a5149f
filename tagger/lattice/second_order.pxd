from tagger.lattice.transitions cimport Transitions
from tagger.lattice.trellis cimport Sequence
from tagger.lattice.vectors cimport Sources
from tagger.lattice.viterbi cimport Chart, Way

cdef double viterbi_over_pairs(
    Transitions transitions, Sequence sequence, Chart* chart, int* path
) noexcept nogil
cdef Way best_source(Transitions transitions, Sources sources, int state) noexcept nogil
