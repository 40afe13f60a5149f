cimport cython

from tagger.hashing cimport Key

cdef enum:
    MOST_FEATURES = 96
    MOST_KEPT = 512  # candidates of a ranking that is learnt from
    BLOCK = 32  # columns that are summed at once

cdef struct Features:
    int count
    Key keys[MOST_FEATURES]

@cython.final
cdef class Weights:
    cdef readonly object array
    cdef public float rate
    cdef signed char* rounded
    cdef Key rows, draw
    cdef float unit
    cdef float[:, ::1] exact
    cdef int dropout
    cdef void prepare(self, Features* features) noexcept
    cdef void locate(self, Features* features) noexcept
    cdef void drop_some(self, Features* features) noexcept
    cdef float total(self, Features* features, int column) noexcept
    cdef void totals(self, Features* features, int first, int count, float* out) noexcept
    cdef void descend(self, Features* features, int first, int count, float* slopes) noexcept

cdef void note(Features* features, Key key) noexcept
cdef int softmax(float* scores, int count, float* chances) noexcept
cdef Key shape_of(str text) noexcept

@cython.final
cdef class Ranking:
    cdef Weights weights
    cdef str best
    cdef float best_score
    cdef list candidates
    cdef bytearray kept
    cdef int offer(self, str candidate, Features* features) except -1
    cdef str take_best(self)
    cdef int correct(self, str gold) except -1
