cimport cython

from tagger.words.features cimport Describer, Word
from tagger.hashing cimport Key, KeyTable

@cython.final
cdef class Store:
    cdef KeyTable numbers
    cdef void** records
    cdef Py_ssize_t capacity
    cdef list blocks
    cdef char* free
    cdef Py_ssize_t left, used
    cdef void* allocate(self, Py_ssize_t size) except NULL
    cdef int keep(self, Key key, void* record) except -1

@cython.final
cdef class Found:
    cdef void** records
    cdef Store store

cdef class TypeCache:
    cdef Describer describer
    cdef bint by_opening
    cdef Store store
    cdef Found look_up(self, list words, list offsets, object allowed)
    cdef int add(self, Key key, str text, bint opens, object allowed, Store store) except -1
    cdef void* record(self, Word* word, object allowed, Store store) except *
