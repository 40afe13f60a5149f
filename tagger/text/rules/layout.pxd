from tagger.text.rules.tokens cimport Index, Tokens

cdef Index label_end(Tokens tokens, Index token) except -1
