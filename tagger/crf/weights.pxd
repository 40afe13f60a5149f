cimport cython

from tagger.words.features cimport Word
from tagger.hashing cimport Key
from tagger.lattice.trellis cimport Trellis

cdef enum:
    ATTRIBUTES = 8  # the features of a word that its neighbours' templates may use
    REACH = 3  # words each way
    MOST_SLOTS = 64  # own features, and likewise templates
    MOST_TAGS = 16400  # in all columns of the labels together, with room for a last block

cdef enum:  # in the order of `templates.PLACES`, which begins with the words within reach
    VERB_BEFORE = 7, VERB_AFTER, AUXILIARY_BEFORE, BEFORE_ADVERBS, BEFORE_NOMINALS, SENTENCE
    PLACES

cdef struct Type:  # followed in memory by its candidates' states, and then by their scores
    unsigned int attributes[ATTRIBUTES]
    int roles
    int width
    int last_tag  # the highest that its candidates have

cdef struct Token:  # whose context features are found, and not yet added
    const Type* type
    double* scores
    int count
    int slots[MOST_SLOTS]

cdef struct Window:
    const Type* around[PLACES]
    Py_ssize_t verb
    Type sentence

cdef struct Template:
    int places[3]
    int attributes[3]
    Key multipliers[3]

cdef struct Pruning:
    int margin
    int listed_margin
    int most_candidates
    int narrowing
    int first_templates
    int lead

@cython.final
cdef class Weights:
    cdef object owner
    cdef const signed char* weights
    cdef Key slots
    cdef readonly int size, columns, last_tag, template_count
    cdef double step
    cdef Pruning pruning
    cdef Template templates[MOST_SLOTS]
    cdef int attribute_features[ATTRIBUTES]
    cdef const int* tags
    cdef const int* biases
    cdef const int* entries
    cdef const long long* entry_bounds
    cdef const int* entry_states
    cdef const int* all_states

    cdef int slot(self, Key key) noexcept nogil
    cdef int total(self, const short* row, int state) noexcept nogil
    cdef void add_rows(self, const int* slots, int count, int last_tag, short* row) noexcept nogil
    cdef void own_slots(self, const Word* word, int* slots) noexcept nogil
    cdef int shortlist(self, const Word* word, const short* row, int* chosen) noexcept nogil
    cdef void fill(self, Type* type, const Word* word, const short* row, const int* chosen, int width) noexcept nogil
    cdef void context_slots(self, const Window* window, int first, int stop, int* slots) noexcept nogil
    cdef void begin(self, Token* token, const Type* type, double* scores) noexcept nogil
    cdef void add_context(self, Token* tokens, int count) noexcept nogil
    cdef int score(self, Token* tokens, const Window* windows, int count) noexcept nogil
    cdef bint has_leader(self, const Token* token) noexcept nogil

cdef Py_ssize_t type_size(int width) noexcept nogil
cdef int* states_of(const Type* type) noexcept nogil
cdef int present(int* slots, int count) noexcept nogil
cdef void move(Window* window, const Type** types, Py_ssize_t at, Py_ssize_t length) noexcept nogil
cdef void fill_trellis(Weights weights, const Type** types, Trellis trellis) noexcept nogil
