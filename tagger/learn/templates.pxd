cimport cython

from tagger.hashing cimport Key

cdef enum:
    MOST_PARTS = 4
    MOST_TEMPLATES = 96
    MOST_INPUTS = 384  # if no two parts are alike

cdef struct Template:
    int size  # how many parts it has
    int needed  # how many inputs it and the templates before it read
    int inputs[MOST_PARTS]
    Key multipliers[MOST_PARTS]  # 0 for the parts that it lacks
    Key constant

@cython.final
cdef class Templates:
    cdef readonly int count
    cdef readonly list inputs
    cdef Template items[MOST_TEMPLATES]
    cdef void make_keys(self, const Key* values, int first, int stop, Key* keys) noexcept nogil
