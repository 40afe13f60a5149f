cimport cython

@cython.final
cdef class RunningText:
    cdef bint has_words, has_space, joins_word
    cdef int boundary
    cdef Py_ssize_t length
    cdef list notes, tags, _parts, _runs
    cdef str _tail

    cdef add_words(self, str words, Py_ssize_t offset, Py_ssize_t surplus)
    @cython.locals(note=RunningText)
    cdef end_paragraph(self)
    cdef bint ends_in_hyphen(self) except -1
    cdef _add(self, str text)
