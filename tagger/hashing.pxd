cimport cython

ctypedef unsigned long long Key

cdef packed struct Slot:
    Key key
    int number

cdef extern from *:  # `prefetch` starts to load memory into the processor's cache.
    void prefetch "__builtin_prefetch"(const void* address) noexcept nogil

cdef Key mix(Key state, Key value) noexcept nogil
cdef Key lasting_key(str text) noexcept
cdef Key characters_key(const Py_UCS4* characters, Py_ssize_t length) noexcept nogil
cdef Key backward_key(str text, Py_ssize_t start, Py_ssize_t stop) noexcept
cdef Key folded_key(str text, Py_ssize_t start, Py_ssize_t stop) noexcept
cdef Key folded(Py_UCS4 character) noexcept

@cython.final
cdef class KeyTable:
    cdef Slot* slots
    cdef int shift
    cdef readonly Py_ssize_t count
    cdef Slot* slot(self, Key key) noexcept nogil
    cdef int find(self, Key key) noexcept nogil
    cdef void find_many(self, const Key* keys, Py_ssize_t count, int* numbers) noexcept nogil
    cdef int add(self, Key key) except -1
    cdef int make_room(self, Py_ssize_t count) except -1
