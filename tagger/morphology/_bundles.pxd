cimport cython

from tagger.hashing cimport Key
from tagger.morphology._spelling cimport OWN_ATTRIBUTES, Speller
from tagger.morphology._weights cimport Features, Weights

cdef enum:
    MOST_CANDIDATES = 16
    MOST_PLACES = 20
    MOST_PARTS = 4
    LINK_GAIN = 2  # a link has few weights, so each counts for more

cdef enum:  # the attributes that depend on the sentence
    DISTANCE = OWN_ATTRIBUTES
    BUNDLE

cdef struct Candidate:
    int state
    float score

cdef struct Word:  # what is known of a word with its tags, wherever it stands
    int width, classes
    unsigned int given, contested  # a bit for each feature that some candidate has, or some differ in
    Key attributes[OWN_ATTRIBUTES]
    Candidate candidates[MOST_CANDIDATES]  # best first

cdef struct Token:  # a word in its sentence
    Word* word
    Py_ssize_t position  # in the document
    int best
    bint is_settled
    int places[MOST_PLACES]  # where each is in the sentence, or -1
    float scores[MOST_CANDIDATES]  # before agreement
    float chances[MOST_CANDIDATES]

@cython.final
cdef class Chooser:
    cdef Weights weights
    cdef Speller speller
    cdef dict tags
    cdef list bundles
    cdef const int[::1] tag_bounds, tag_classes, bundle_numbers
    cdef const int[::1] value_bounds, values, feature_numbers, link_bounds
    cdef const int[:, ::1] places
    cdef const int[:, :, ::1] word_templates, bundle_templates, link_templates
    cdef int value_count, feature_count, reach, most, passes
    cdef float beam, lead, sure
    cdef float[::1] state_scores, value_scores, feature_scores

    cdef void settle(self, Token* tokens, int count) noexcept
    cdef int read_word(self, str text, str tag, str fine, bint is_blind, Word* word, Features* features) except -1
    cdef void shortlist(self, int tag, Word* word) noexcept
    cdef void mark_features(self, Word* word) noexcept
    cdef void read_context(self, Token* tokens, int count, int at, Features* features) noexcept
    cdef void agree(self, Token* tokens, int at, Features* features) noexcept
    cdef Token* link(self, Token* tokens, int at, int number, Features* features) noexcept
    cdef void find_places(self, Token* tokens, int count, int at) noexcept
    cdef void describe(self, Token* tokens, int at, const int* templates, int count, Key seed, Features* features) noexcept
    cdef void rescore(self, Token* token, Features* features, float* scores) noexcept
    cdef float value_total(self, int state) noexcept

cdef int turn_of(int number, int step, int count) noexcept
