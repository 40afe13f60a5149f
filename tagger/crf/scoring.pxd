cimport cython

from tagger.lattice.trellis cimport Trellis
from tagger.learn.templates cimport MOST_INPUTS, Templates
from tagger.learn.weights cimport HashedWeights
from tagger.words.features cimport WordFeatures

cdef enum:
    ATTRIBUTES = 8  # the features of a word that templates may use
    REACH = 3  # how many words a numbered place may lie each way
    MOST_SLOTS = 64  # the limit on a word's own features, and also on its context features
    MOST_TAGS = 16400  # the limit on the tags of all tag sets together, plus one block of padding

cdef enum:  # in the order of `templates.PLACES`, which begins with the numbered places
    VERB_BEFORE = 7, VERB_AFTER, AUXILIARY_BEFORE, BEFORE_ADVERBS, BEFORE_NOMINALS, SENTENCE
    PLACES

cdef struct WordType:  # followed in memory by its candidates' states, and then by their scores
    unsigned int attributes[ATTRIBUTES]
    int roles  # bits such as IS_VERB and IS_TITLE, from words/features.pxd
    int width  # the number of its candidates
    int last_tag  # the highest tag number that its candidates have

cdef struct Occurrence:  # a word in a sentence
    const WordType* type
    double* scores  # of its candidates, in the trellis
    int count
    int slots[MOST_SLOTS]  # of the context features that are still to be added to the scores

cdef struct Window:  # the words that templates can see from one position
    const WordType* around[PLACES]
    Py_ssize_t verb  # the position of the next verb
    WordType sentence  # stands for the whole sentence

cdef struct Input:  # one attribute at one place, which some template reads
    int attribute
    int place

cdef struct PruningLimits:  # parameters.py explains these
    int margin
    int listed_margin
    int most_candidates
    int narrowing
    int first_templates
    int lead

@cython.final
cdef class StateScorer:
    cdef readonly HashedWeights weights
    cdef Templates templates
    cdef Input inputs[MOST_INPUTS]
    cdef int attribute_features[ATTRIBUTES]
    cdef int size, columns, last_tag
    cdef double step
    cdef PruningLimits pruning
    cdef object owner  # keeps the arrays below alive
    cdef const int* tags
    cdef const int* biases
    cdef const int* entries
    cdef const long long* entry_bounds
    cdef const int* entry_states
    cdef const int* all_states

    cdef int own_slots(self, const WordFeatures* word, int* slots) noexcept nogil
    cdef int state_sum(self, const short* row, int state) noexcept nogil
    cdef int choose_candidates(self, const WordFeatures* word, const short* row, int* chosen) noexcept nogil
    cdef void fill_type(self, WordType* type, const WordFeatures* word, const short* row, const int* chosen, int width) noexcept nogil
    cdef void start(self, Occurrence* word, const WordType* type, double* scores) noexcept nogil
    cdef void context_slots(self, const Window* window, int first, int stop, Occurrence* word) noexcept nogil
    cdef void add_context(self, Occurrence* words, int count) noexcept nogil
    cdef int score_in_stages(self, Occurrence* words, const Window* windows, int count) noexcept nogil
    cdef bint has_leader(self, const Occurrence* word) noexcept nogil
    cdef void fill_trellis(self, const WordType** types, Trellis trellis) noexcept nogil

cdef Py_ssize_t type_size(int width) noexcept nogil
cdef int* states_of(const WordType* type) noexcept nogil
cdef void move(Window* window, const WordType** types, Py_ssize_t at, Py_ssize_t length) noexcept nogil
