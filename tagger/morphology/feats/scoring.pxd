cimport cython

from tagger.hashing cimport Key
from tagger.learn.templates cimport MOST_INPUTS, Templates
from tagger.learn.weights cimport Features, HashedWeights
from tagger.morphology.cache cimport RecordCache
from tagger.morphology.feats.spelling cimport OWN_ATTRIBUTES, SpellingFeatures

cdef enum:
    MOST_CANDIDATES = 16
    MOST_PLACES = 20
    LINK_GAIN = 2  # A link has few weights, so each counts for more.

cdef enum:  # the attributes that depend on the sentence
    DISTANCE = OWN_ATTRIBUTES
    BUNDLE

cdef struct ScoredState:
    int state
    float score

cdef struct TaggedType:  # what is known of a word with its tags, wherever it stands
    int width  # This is the number of candidates.
    int classes  # This has a bit for each class that its tag is in.
    unsigned int present  # This has a bit for each feature that some candidate has.
    unsigned int disputed  # This has a bit for each feature in which the candidates differ.
    Key attributes[OWN_ATTRIBUTES]
    ScoredState candidates[MOST_CANDIDATES]  # The best comes first.

cdef struct TaggedWord:  # a word in its sentence
    TaggedType* word
    Py_ssize_t position  # This counts from the start of the document.
    int best  # the index of its best candidate so far
    bint is_settled  # The best candidate is so probable that step 3 skips the word.
    int places[MOST_PLACES]  # the position in the sentence of each place, or -1
    float scores[MOST_CANDIDATES]  # These are the candidates' scores after step 2.
    float probabilities[MOST_CANDIDATES]

@cython.final
cdef class PlacedTemplates:
    cdef Templates templates
    cdef int count
    cdef int attributes[MOST_INPUTS]
    cdef int places[MOST_INPUTS]

@cython.final
cdef class BundleScorer:
    cdef readonly HashedWeights weights
    cdef SpellingFeatures spelling
    cdef RecordCache cache
    cdef object bundles
    cdef dict tags
    cdef const int[::1] tag_bounds, tag_states, tag_classes, value_bounds, state_values
    cdef const int[::1] added_values, bundle_numbers, feature_numbers, link_bounds
    cdef const int[:, ::1] places
    cdef PlacedTemplates word_templates, bundle_templates, link_templates
    cdef int first_values, first_width, feature_count, reach, most_candidates, passes
    cdef float beam, lead, sure
    cdef float[::1] value_scores, state_scores, link_scores, uses

    cdef void decode(self, TaggedWord* words, int count) noexcept
    cdef int score_word(self, str text, str tag, str fine, bint is_masked, TaggedType* word, Features* features) except -1
    cdef void prune(self, int tag, TaggedType* word) noexcept
    cdef void mark_features(self, TaggedType* word) noexcept
    cdef void score_context(self, TaggedWord* words, int count, int at, Features* features) noexcept
    cdef void score_agreement(self, TaggedWord* words, int at, Features* features) noexcept
    cdef TaggedWord* follow_link(self, TaggedWord* words, int at, int link, const Key* inputs, Features* features) noexcept
    cdef void find_places(self, TaggedWord* words, int count, int at) noexcept
    cdef void read_inputs(self, PlacedTemplates templates, TaggedWord* words, int at, Key* inputs) noexcept
    cdef void extract(self, PlacedTemplates templates, TaggedWord* words, int at, Features* features) noexcept
    cdef void score_values(self, Features* features) noexcept
    cdef void rescore(self, TaggedWord* word, Features* features, float* scores) noexcept
    cdef float sum_values(self, int state) noexcept

cdef int position_in_pass(int number, int step, int count) noexcept
