cimport cython

from tagger.hashing cimport Key
from tagger.learn.optimizer cimport AdaGrad, Dropout

cdef enum:
    BLOCK = 16  # Columns are summed this many at a time.
    DOUBLE_BLOCK = 32
    MOST_FEATURES = 96

cdef struct Features:  # the features of one example, such as a word to tag
    int count
    Key keys[MOST_FEATURES]
    int slots[MOST_FEATURES]  # which `prepare` fills in

@cython.final
cdef class HashedWeights:
    cdef readonly object array
    cdef readonly AdaGrad optimizer
    cdef Dropout dropout
    cdef const signed char* bytes
    cdef Key slot_count, multiplier
    cdef float step, unit
    cdef void locate(self, const Key* keys, int count, int last_column, int* slots) noexcept nogil
    cdef void add_rows(self, const int* slots, int count, int first, int columns, short* sums) noexcept nogil
    cdef int drop(self, int* slots, int count) noexcept nogil

    cdef void prepare(self, Features* features) noexcept nogil
    cdef float score(self, const Features* features, int column) noexcept nogil
    cdef void scores(self, const Features* features, int first, int columns, float* out) noexcept nogil
    cdef void update(self, const Features* features, int first, int columns, const float* gradients) noexcept nogil

cdef void add_feature(Features* features, Key key) noexcept nogil
cdef int softmax(const float* scores, int count, float* probabilities) noexcept nogil
