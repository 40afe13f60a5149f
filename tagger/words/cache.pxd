cimport cython

from tagger.columns cimport Column, Table
from tagger.words.features cimport FeatureExtractor, WordFeatures

@cython.final
cdef class Store:
    cdef Table table
    cdef void** records  # by index; see `TypeCache.look_up`
    cdef Py_ssize_t capacity
    cdef list limits  # by index: the states that the word was last limited to, or None
    cdef void** limited_records  # by index: its record for those states
    cdef list blocks
    cdef char* free
    cdef Py_ssize_t left, used
    cdef int make_room(self, bint for_limits) except -1
    cdef void* allocate(self, Py_ssize_t size) except NULL

@cython.final
cdef class Found:
    cdef void** records
    cdef Store store

cdef class TypeCache:
    cdef FeatureExtractor extractor
    cdef bint by_opening
    cdef Store store
    cdef Found look_up(self, Column forms, const long long* offsets, Py_ssize_t sentences, object limits)
    cdef void* limited_record(self, Py_ssize_t index, object allowed, Store store) except *
    cdef void* new_record(self, Py_ssize_t index, object allowed, Store store) except *
    cdef void* record(self, WordFeatures* word, object allowed, Store store) except *
