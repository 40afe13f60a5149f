cimport cython

from tagger.hashing cimport Key, KeyTable
from tagger.morphology._weights cimport Features

cdef enum:  # the keys that stand for a word in templates, in the order of ATTRIBUTES
    WORD, TAG, FINE, SUFFIX2
    OWN_ATTRIBUTES

@cython.final
cdef class Speller:
    cdef KeyTable stems
    cdef const unsigned int[:, ::1] facts
    cdef void describe(self, str text, bint is_blind, Key* attributes, Features* features) noexcept
    cdef void describe_stems(self, str text, Key* beginnings, Key* attributes, Features* features) noexcept
