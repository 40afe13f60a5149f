from tagger.lattice.transitions cimport Transitions
from tagger.lattice.trellis cimport Sequence
from tagger.lattice.vectors cimport Sources
from tagger.lattice.viterbi cimport Chart, Way

cdef double viterbi_over_pairs(
    Transitions transitions, Sequence sequence, const Chart* chart, int* path
) noexcept nogil
cdef Way best_source(Transitions transitions, const Sources* sources, int state) noexcept nogil
