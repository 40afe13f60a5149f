from tagger.lattice.trellis cimport Index

cdef void prune(double* best, Index count, Index beam, double* spare) noexcept nogil
