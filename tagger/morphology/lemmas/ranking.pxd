cimport cython

from tagger.hashing cimport Key
from tagger.learn.templates cimport MOST_PARTS, MOST_TEMPLATES
from tagger.learn.weights cimport Features, HashedWeights

# These are the attributes that templates combine, where they are written in lower case. An
# attribute may be absent, and one marked "each" has a series of values. Where a line has several
# attributes, semicolons separate their descriptions.
cpdef enum Attribute:
    # Of the word:
    BIAS  # always 0
    TAG, FINE, LABEL  # the tag; both tags; both tags and FEATS
    SHAPE  # its mix of capitals, small letters, digits and signs
    VALUE  # each value of its FEATS, such as Case=Nom
    # Of the edit that made the candidate:
    EDIT  # the ending that is cut, with what is added
    ADDED, CUT_LENGTH, IS_CUT
    STEM_END, NEAR_STEM_END  # each of the stem's last 1 to 4 letters; its last 1 to 2
    DEPTH, CUT_START  # each of 1 to 4; so many letters of what is cut
    CUT_PAIR  # the first two letters of what is cut
    AFTER_DOUBLE  # the rest of what is cut, if the cut splits a double letter
    CHANGE, AFTER_CHANGE  # a change at the front or inside; the two letters after it
    LOOKED_UP  # present if no edit made it
    ORIGIN, IS_EDITED  # how it came about; whether it is other than the word itself
    # Of the candidate's letters:
    ENDING  # each of its last 1 to 4 letters
    ENDING_LENGTH, ENDING_COUNT  # each of 3 and 4; how many known lemmas end in so many of them
    LENGTH, SHORT_LENGTH  # up to 10; up to 6
    # Of what the table of lemmas knows of it:
    COUNT, TAGGED_COUNT, HAS_TAG  # how often it is a lemma; how often with this tag; whether ever
    IS_LISTED  # whether the lexicon has it as a lemma with this tag
    KNOWN_AS  # which of those three hold
    IS_FORM  # whether it differs from the word and is a known form
    LAST_PART  # the length of a known lemma that ends it, as in a compound
    IRREGULAR  # present if it is the word itself, though the lexicon lists the word as irregular
    LIKENESS  # each degree in which an entry of this form and lemma is like the word
    # Of what the dictionary says:
    SUGGESTED  # the routes by which it suggests the candidate, with how it lists the word
    ENTRY_EDIT  # the edit from the word to its first lemma there
    ENTRY_TAGS  # each set of tags with which it gives the word this lemma
    IS_REAL  # whether the candidate is a lemma there, and whether it is suggested
    PARADIGM_EDIT, PARADIGM_SIZE  # each common edit of its forms there; roughly how many it has
    # Of the case that it is written in:
    CASING  # whether that is lower case, title case or the word's, with the word's shape
    CASED_COUNT, CASED_LIKENESS  # as above, for just this spelling
    CASED_SUGGESTION  # the routes by which the dictionary suggests just this spelling
    LAST_PAIR, IS_WORD  # its last two letters; whether it has the word's letters

cdef enum:
    MOST_ATTRIBUTES = 64
    MOST_VALUES = 12  # A series has at most this many values.
    MOST_RANKED = 512  # Training compares at most this many candidates.

cdef struct NumberedTemplate:
    Key number
    Key needed  # a bit for each of its attributes
    int size
    int attributes[MOST_PARTS]

@cython.final
cdef class RankingModel:
    cdef readonly HashedWeights weights
    cdef int count
    cdef NumberedTemplate templates[MOST_TEMPLATES]

@cython.final
cdef class Ranking:
    cdef RankingModel model
    cdef Key present, series  # a bit for each attribute
    cdef int counts[MOST_ATTRIBUTES]
    cdef Key values[MOST_ATTRIBUTES][MOST_VALUES]
    cdef str best
    cdef float best_score
    cdef list candidates
    cdef bytearray memory
    cdef void set(self, int attribute, Key value) noexcept
    cdef void append(self, int attribute, Key value) noexcept
    cdef void clear(self, int first) noexcept
    cdef void extract(self, Features* features) noexcept
    cdef int offer(self, str candidate) except -1
    cdef str take_best(self)
    cdef int learn(self, str gold) except -1
