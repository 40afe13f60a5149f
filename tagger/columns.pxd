cimport cython

from tagger.hashing cimport Key, KeyTable

@cython.final
cdef class Table:
    cdef readonly list strings
    cdef KeyTable numbers
    cdef Py_ssize_t used
    cpdef int code(self, str text) except -1
    cdef int add(self, Key key, str text) except -1

@cython.final
@cython.no_gc
cdef class Column:
    cdef readonly Table table
    cdef int* items  # (length,): the codes
    cdef Py_ssize_t length
    cdef object memory, listed
    cdef str string(self, Py_ssize_t position)
    cdef Column copy(self)
    cpdef list tolist(self)

cpdef Table shared_table()
cdef Column new_column(Table table, Py_ssize_t length)
cpdef Column column_of(object values, Table table=*)
