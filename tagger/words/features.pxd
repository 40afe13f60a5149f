cimport cython

from tagger.hashing cimport Key, KeyTable
from tagger.words.dictionary cimport Dictionary

cdef enum:  # in the order of NAMES
    FORM, WORD, CLASS, GROUP, SHAPE
    SUFFIX3, SUFFIX1, SUFFIX2, SUFFIX4, SUFFIX5, PREFIX1, PREFIX2, PREFIX3, PREFIX4
    LOWER_CLASS, TITLE_CLASS, TAIL_CLASS, STEM_CLASS, STEM_AND_ENDING
    SHAPE_AND_SUFFIX, SHAPE_AND_OPENING, LENGTH, FIRST_KIND, KINDS
    USUAL_TAG, CASELESS_CLASS, CLUSTER
    LEMMA_CLASS, LEMMA_CLASS_AND_EDIT
    FROM_DICTIONARY  # the first of those in dictionary_features.pxd
    FEATURES = 43

cdef enum:  # the bits of a word's roles. The second to fourth are those of attributes.py
    IS_VERB = 1, IS_AUXILIARY = 2, IS_ADVERB = 4, IS_NOMINAL = 8
    IS_LOWER = 16, IS_LONG_LOWER = 32, IS_TITLE = 64, IS_UPPER = 128

cdef struct Attributes:  # a row of `Vocabulary.attributes`
    unsigned short roles, usual_tag, caseless_class, cluster

cdef struct WordFeatures:
    Key features[FEATURES]
    int count  # the features from here on are all 0
    int place  # its index among the known words, or -1
    int other_case  # the place of "are", for "ARE" and for an "Are" that opens a sentence
    int roles

cdef struct Scan:  # the keys that one pass over a word's characters makes
    Key form, lower, title
    Key folded  # in lower case, with every digit alike
    Key tail  # what follows the last hyphen
    Key shape, kinds
    Key prefixes[4]
    Key suffixes[7]  # by length
    Key stems[8]  # the word's longest proper prefixes, in lower case, by their length modulo 8

@cython.final
cdef class FeatureExtractor:
    cdef KeyTable known
    cdef const int[::1] classes
    cdef const unsigned short[:, ::1] attributes
    cdef Dictionary dictionary
    cdef KeyTable lemmas
    cdef const unsigned int[::1] classes_of_lemmas, lemma_classes_of_words
    cdef dict stand_ins, spellings
    cdef object mark_states
    cdef int count, longest_ending, shortest_stem, longest_length
    cpdef int find(self, str spelling)
    cpdef str spelling(self, str word)
    cdef void extract(self, str spelling, bint opens, WordFeatures* word) noexcept
    cdef object only_states(self, str spelling, WordFeatures* word)
    cdef void add_parts(self, Scan* scan, Py_ssize_t length, Key* features) noexcept
    cdef bint add_classes(self, Scan* scan, bint opens, WordFeatures* word) noexcept
    cdef void add_evidence(self, str spelling, bint has_class, WordFeatures* word) noexcept
    cdef Key class_at(self, int place) noexcept
    cdef Attributes attributes_at(self, int place) noexcept
