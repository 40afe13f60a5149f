from tagger.hashing cimport Key

cdef struct Spelling:
    Key key
    Key scale

cdef struct Letter:
    Spelling spelling
    Key accents  # the part of the key that its accents make
    Py_UCS4 shape, script  # as in atoms.pxd
    bint is_ideograph, is_vowel_sign

cdef packed struct Count:  # a row of TokenCounts.rows, which counts.py describes
    unsigned char tag, casing, word, whole, split

cdef Letter* letter_of(Py_UCS4 character) except NULL
cdef Spelling spell(str text, Py_ssize_t start, Py_ssize_t end) except *
