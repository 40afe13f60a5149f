cimport cython

from tagger.hashing cimport Key

cdef struct Parameter:  # These lie together, so that an update waits for memory only once.
    float weight
    float squares  # the sum of the squares of its gradients so far

@cython.final
cdef class AdaGrad:
    cdef object table, rounded_owner
    cdef Parameter* parameters
    cdef signed char* rounded
    cdef float step, negligible
    cdef public float rate
    cdef void update(self, const int* slots, int count, int first, int columns, const float* gradients) noexcept nogil

@cython.final
cdef class Dropout:
    cdef Key state
    cdef unsigned int threshold
    cdef int drop(self, int* slots, int count) noexcept nogil
    cdef bint keeps(self, Py_ssize_t number) noexcept nogil
