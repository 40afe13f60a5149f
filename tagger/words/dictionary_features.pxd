from tagger.hashing cimport Key
from tagger.words.dictionary cimport Dictionary

cdef enum:  # in the order of NAMES
    CASES, EDIT, EDIT_AND_LEMMA_ENDING, LEMMA_ENDING, PARADIGM_SIZE, PARADIGM, PARADIGM_AND_EDIT
    OTHER_EDITS  # this and the next three
    TAGS = 11, SECOND_TAGS, SECOND_ENTRY
    DICTIONARY_FEATURES

cdef struct Evidence:
    Key features[DICTIONARY_FEATURES]  # 0 for those that the word lacks
    Key lemma  # the `lasting_key` of its first lemma, or 0

cdef void gather_evidence(Dictionary dictionary, str spelling, Evidence* evidence) noexcept
