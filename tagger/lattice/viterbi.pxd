from tagger.lattice.transitions cimport Transitions
from tagger.lattice.trellis cimport Index, Sequence

# Viterbi's table for one sequence: a node for the start, a layer of nodes for each position, and a
# node for the end.
cdef struct Chart:
    double* best  # (nodes,): the score of the best path from the start to this node
    int* back  # (nodes,): the node that it comes from, within the layer before; not for full columns
    int* rows  # (nodes,), order 2 only: the row of transitions that leave this node
    Index beam  # how many nodes of a layer survive
    double* spare  # (widest layer,): room for choosing them
    int* slots  # (states + 1,), sparse transitions only: each state's place in a column

cdef struct Way:
    double score
    int source

cdef double viterbi(
    Transitions transitions, Sequence sequence, Chart* chart, int* path
) noexcept nogil
