cimport cython

from tagger.hashing cimport Key, KeyTable

cdef enum:  # in the order of NAMES
    FORM, WORD, CLASS, GROUP, SHAPE
    SUFFIX3, SUFFIX1, SUFFIX2, SUFFIX4, SUFFIX5, PREFIX1, PREFIX2, PREFIX3, PREFIX4
    LOWER_CLASS, TITLE_CLASS, TAIL_CLASS, STEM_CLASS, STEM_AND_ENDING
    SHAPE_AND_SUFFIX, SHAPE_AND_OPENING, LENGTH, FIRST_KIND, KINDS
    FEATURES

cdef struct Word:
    Key features[FEATURES]
    int place  # among the known words, or -1
    int other_case  # the place of "are", for "ARE" and for an "Are" that opens a sentence
    bint is_verb

@cython.final
cdef class Describer:
    cdef KeyTable known
    cdef const int[::1] classes
    cdef dict stand_ins
    cdef int count, longest_ending, shortest_stem, longest_length
    cpdef int find(self, str spelling)
    cpdef str spelling(self, str word)
    cdef void describe(self, str spelling, bint opens, Word* word) noexcept
    cdef Key class_of(self, Key key) noexcept
