cimport cython

from tagger.hashing cimport Key
from tagger.morphology.lemmas.ranking cimport Ranking
from tagger.words.dictionary cimport Dictionary

@cython.final
cdef class Suggestions:
    cdef Dictionary dictionary
    cdef list lemmas
    cdef bint is_listed
    cdef Key status, edit
    cdef int add(self, str start, str form, Key route) except -1
    cdef void describe(self, str lemma, Ranking ranking)
