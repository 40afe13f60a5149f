cimport cython

from tagger.hashing cimport KeyTable
from tagger.words.features cimport WordFeatures

@cython.final
cdef class UnknownWordModel:
    cdef readonly object keys, saved_weights
    cdef readonly const float[::1] bias
    cdef KeyTable rows
    cdef const float[:, ::1] weights
    cdef float[::1] logits
    cdef double margin, narrowing
    cdef int most_guesses, most_ties
    cdef int guess(self, const WordFeatures* word, object allowed, double* probabilities) except -1
    cdef float add_weights(self, const WordFeatures* word) noexcept
    cdef float least_logit(self, float top) noexcept
