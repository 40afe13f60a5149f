cimport cython

from tagger.hashing cimport KeyTable

ctypedef Py_ssize_t Index
ctypedef Py_UCS4 Character

cdef struct Span:
    long long start
    long long end

# These are the lists of the conventions that a word may be in.
cdef enum:
    CLITIC = 1
    ELISION = 2
    WHOLE = 4
    PREFIX = 8
    FUSED = 16
    DOTTED = 32  # the beginnings of abbreviations with inner stops
    OPENER = 64
    LINKING = 128
    ABBREVIATED = 256
    SURE_TITLE = 512  # titles that can be nothing else

@cython.final
cdef class WordLists:
    cdef readonly object conventions, known
    cdef KeyTable table
    cdef list memberships
    cdef dict fused
    cdef unsigned int fused_lengths[32][32]

cdef class Tokens:
    cdef WordLists lists
    cdef object conventions, known
    cdef str text
    cdef object class_array, span_array
    cdef readonly bytearray flag_array
    cdef unsigned short* classes
    cdef Span* spans
    cdef unsigned char* flags
    cdef Index count, first, limit

    cdef void share(self, Tokens other) noexcept
    cdef Index next_with(self, Index token, int flags) noexcept
    cdef Character initial(self, Index token) noexcept
    cdef Character final(self, Index token) noexcept
    cdef Index length(self, Index token) noexcept
    cdef bint touches(self, Index token) noexcept
    cdef bint is_spaced(self, Index token) noexcept
    cdef bint may_break(self, Index token) noexcept
    cdef int check_lengths(self, Index first, Index end) except -1
    cdef bint is_capital(self, Index token) noexcept
    cdef Index past_asides(self, Index token) noexcept
    cdef int lists_of(self, Index token) except -1
    cdef int lists_between(self, Index start, Index end) except -1
    cdef str spelling(self, Index token)
    cdef str spelling_between(self, Index start, Index end)
