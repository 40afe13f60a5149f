cimport cython

from tagger.hashing cimport Key, KeyTable
from tagger.learn.weights cimport Features
from tagger.words.dictionary cimport Dictionary

cdef enum:  # the attributes that a word has wherever it stands, in the order of scoring.ATTRIBUTES
    WORD, TAG, FINE, SUFFIX2
    OWN_ATTRIBUTES

@cython.final
cdef class SpellingFeatures:
    cdef Dictionary dictionary  # or None
    cdef KeyTable stems
    cdef const unsigned int[:, ::1] facts
    cdef void extract(self, str text, bint is_masked, Key* attributes, Features* features) noexcept
    cdef void add_stems(self, str text, Key* prefixes, Key* attributes, Features* features) noexcept

cdef Key shape_of(str text) noexcept
