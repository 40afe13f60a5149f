cimport cython

from tagger.hashing cimport Key, KeyTable
from tagger.text.learned.letters cimport Spelling

ctypedef Py_ssize_t Index
ctypedef unsigned int Attribute

cdef enum:  # the values of Atom.rule
    JOINED, TOKEN, SENTENCE

cdef enum:  # the bits of Atom.exceptions, which stops.py explains
    ABBREVIATION = 1
    ORDINAL = 2
    SPEECH_TAG = 4
    AFTER_STOP = 8  # The place follows a word, its full stop and a space.

cdef enum:
    MEMORY = 60  # No decision looks further than this many atoms.

# An atom's row also describes the place just before it. Saved templates name these attributes, so
# add a new one rather than change what one means.
cdef struct Atom:
    Attribute key
    Attribute initial, final, ending  # the keys of its first letter, its last, and its last two
    Attribute size  # its letters, up to 7
    Py_UCS4 shape  # a for `word`, A for `Word`, B for `WORD`, or else the script or symbol's class
    Py_UCS4 script  # the same without regard to case
    Attribute unspaced  # whether its script is written without spaces
    Attribute space  # whether a space comes before it
    Attribute rule  # what the rules made of the place
    Attribute flags  # the flags of the rules' token that starts here
    Attribute word_kind, sentence_kind  # A classifier decides all places of a kind, or none.
    Attribute since  # roughly how many atoms ago the rules' sentence began
    Attribute opener  # the shape of that sentence's first atom
    Attribute depth  # whether a bracket or a quotation is open in it
    Attribute echo  # a bit each for sharing its key, initial and ending with the atom before
    Attribute begins, begins_tag, begins_casing  # the longest known word that begins with it
    Attribute ends, ends_tag, ends_count  # the longest known word that ends with it
    Attribute across, across_tag  # the longest known word that runs across the place
    # The rest are not features.
    Attribute start, end  # its span in the text
    Attribute is_token, is_sentence  # whether one begins here, as decided so far
    Attribute token_is_free, sentence_is_free  # whether that decision may still change
    Attribute exceptions
    Spelling spelling

@cython.final
cdef class Atoms:
    cdef str text
    cdef KeyTable unspaced
    cdef object array
    cdef Atom* rows
    cdef Index count, room
    cdef Index add(self, Index start, Index limit, bint is_whole) except -1
    cdef int describe_gap(self, Atom* atom) except -1
    cdef void describe_places(self) noexcept
    cdef void protect_capitals(self) noexcept
    cdef Index next_start(self, Index atom, bint of_sentence) noexcept
