from tagger.hashing cimport Key

cdef struct Spelling:
    Key key
    Key scale

cdef struct Letter:
    Spelling spelling
    Key accents
    unsigned int shape
    unsigned int script
    bint is_ideograph
    bint is_vowel_sign

# A row of Lexicon.entries.
cdef packed struct Entry:
    unsigned char tag
    unsigned char casing
    unsigned char word
    unsigned char whole
    unsigned char split

cdef Letter* letter_of(Py_UCS4 character) except NULL
cdef Spelling spell(str text, Py_ssize_t start, Py_ssize_t end) except *
