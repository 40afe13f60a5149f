ctypedef Py_ssize_t Index

# Some nodes of a layer: `first`, `first + stride` and so on, below `stop`.
cdef struct Sources:
    const double* values  # (nodes,): each one's score or mass
    const int* rows  # (nodes,): the row of edges that leave it
    Index first
    Index stop
    Index stride

cdef void max_of_rows(
    const Sources* sources, const double* table, Index width, const double* emissions, double* into
) noexcept nogil
cdef void sum_of_rows(
    const Sources* sources, const double* table, Index width, double* into
) noexcept nogil
cdef void add_to_rows(
    const Sources* sources, const double* table, Index width, const double* vector, double* restrict sums
) noexcept nogil
cdef void exponentiate(double* values, Index count) noexcept nogil
