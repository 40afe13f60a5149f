cimport cython

from tagger.columns cimport Column, Table
from tagger.hashing cimport Key, KeyTable

@cython.final
cdef class Records:
    cdef Table table
    cdef KeyTable numbers
    cdef list items

@cython.final
cdef class RecordCache:
    cdef Records records
    cdef tuple look_up(self, list columns, object make_record)
