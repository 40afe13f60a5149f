cimport cython

ctypedef Py_ssize_t Index

cdef enum:
    # Another thread that takes the interpreter's lock may keep it for milliseconds.
    FEWEST_CELLS_UNLOCKED = 2048

# The candidates of one position. Their states rise.
cdef struct Candidates:
    int width
    const int* states
    const double* scores

# Position t of a sequence has the column `columns[picks[t]]`.
cdef struct Sequence:
    Index length
    const Candidates* columns
    const int* picks

# The sizes that working memory depends on. A node is a candidate or, at order 2, a pair of them.
cdef struct Sizes:
    Index longest  # positions in a sequence
    Index nodes  # in a sequence, with its start and end
    Index widest  # nodes at a position
    Index cells  # candidates in the batch

@cython.final
@cython.no_gc
cdef class Trellis:
    cdef readonly int size
    cdef readonly Index sequences
    cdef readonly Index positions
    cdef Index* offsets  # (sequences + 1,): where each begins, from 0 to `positions`
    cdef Index distinct  # `positions`, unless they share columns
    cdef Candidates* columns  # (distinct,)
    cdef const int* picks  # (positions,): each one's column; from `new_trellis`, 0, 1, 2, ...
    cdef int* states  # room for candidates
    cdef double* scores
    cdef object owner  # keeps alive whatever else the columns point into
    cdef object memory
    cdef Sequence at(self, Index number) noexcept nogil
    cdef Sizes measure(self, int order) noexcept nogil

cdef Trellis new_trellis(int size, Index sequences, Index positions, Index cells)
cdef object allocate(Index size)
cdef void* address(object array) except? NULL
