cimport cython

from tagger.hashing cimport KeyTable
from tagger.learn.templates cimport MOST_INPUTS, Templates

@cython.final
cdef class Classifier:
    cdef readonly object name, row_type, template_texts, weights, recorded
    cdef readonly KeyTable features
    cdef Templates templates
    cdef const float[:, ::1] rows
    cdef int width, inputs
    cdef int shifts[MOST_INPUTS]
    cdef int columns[MOST_INPUTS]
    cdef int score(
        self, const void* row, Py_ssize_t before, Py_ssize_t after, bint begins_group, double* scores
    ) except -1
