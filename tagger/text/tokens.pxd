cimport cython

ctypedef Py_ssize_t Index
ctypedef Py_UCS4 Character

cdef struct Span:
    long long start
    long long end

cdef class Tokens:
    cdef str text
    cdef object sketch_array, span_array
    cdef readonly bytearray flag_array
    cdef unsigned short* sketch
    cdef Span* spans
    cdef unsigned char* flags
    cdef Index count, floor, limit

    cdef void share(self, Tokens other) noexcept
    cdef Index next_with(self, Index token, int flags) noexcept
    cdef Character initial(self, Index token) noexcept
    cdef Character final(self, Index token) noexcept
    cdef Index length(self, Index token) noexcept
    cdef bint touches(self, Index token) noexcept
    cdef bint is_spaced(self, Index token) noexcept
    cdef bint is_capital(self, Index token) noexcept
    cdef Index past_asides(self, Index token) noexcept
    cdef str spelling(self, Index token)
    cdef str spelling_between(self, Index start, Index end)
