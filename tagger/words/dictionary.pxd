cimport cython

from tagger.hashing cimport Key

cdef enum:
    LONGEST_WORD = 100  # characters; a longer form or lemma is in no dictionary
    MOST_ANALYSES = 8  # A look-up returns at most this many entries for one form.
    PARADIGM_EDITS = 6

# Every key below is the same in all dictionaries and on all computers, so weights may depend on it.

cdef struct Paradigm:  # what a dictionary shows of a lemma
    unsigned int edits[PARADIGM_EDITS]  # the keys of its forms' edits, commonest first, then 0s
    unsigned int tags  # the key of the tags of its first entry that has any, or 0
    unsigned int size  # the bit length of its number of forms: 1 for one, 2 for two or three...

cdef struct Analysis:  # one entry for a form
    unsigned int edit  # the key of the edit from the form to the lemma, or 0 if there is no lemma
    unsigned int tags  # the key of its tags, or 0
    const Paradigm* paradigm  # the lemma's, or NULL if there is no lemma
    Key lemma_key  # the `lasting_key` of the lemma
    int table, number  # the index of its table, and of its edit in that table
    int length  # the length of the lemma
    Py_UCS4 lemma[LONGEST_WORD]

@cython.final
cdef class DictionaryTable:
    cdef readonly dict source, arrays
    cdef const unsigned int[::1] form_buckets, form_records
    cdef const unsigned int[::1] lemma_buckets, lemma_checks, lemma_paradigms
    cdef const unsigned int[:, ::1] paradigms, edit_keys
    cdef const long long[::1] edit_bounds
    cdef str edit_text
    cdef unsigned int edit_mask
    cdef int analyse(self, const Py_UCS4* form, int length, Key key, Analysis* found, int room) noexcept
    cdef bint apply(self, int number, const Py_UCS4* form, int length, Analysis* analysis) noexcept
    cdef const Paradigm* paradigm(self, Key lemma_key) noexcept nogil

@cython.final
cdef class Dictionary:
    cdef readonly tuple tables
    cdef int analyse(self, const Py_UCS4* form, int length, Analysis* found) noexcept
    cdef const Paradigm* paradigm(self, Key lemma_key) noexcept

cdef int read_characters(str word, Py_UCS4* characters) noexcept
