cimport cython

from tagger.formats.xml.text cimport RunningText

@cython.final
@cython.no_gc
cdef class _Element:
    cdef str name, reading
    cdef int kind
    cdef bint in_sentence, in_token, goes_on, is_apart

@cython.final
cdef class XmlReader:
    cdef object _parser
    cdef frozenset _blocks, _inline, _spaced, _skipped, _notes
    cdef list _open, _interrupted
    cdef RunningText _text, _main_text
    cdef str _xml, _root, _prefix, _unread
    cdef object _settled
    cdef Py_ssize_t _xml_offset, _offset, _line_ends, _alternative_end, _skipped_depth
    cdef bint _awaits_words

    cdef _Element _innermost(self)
    @cython.locals(index=Py_ssize_t, event=str)
    cdef Py_ssize_t _read(self, list events) except -1
    @cython.locals(words=str, start=Py_ssize_t, end=Py_ssize_t)
    cdef _characters(self, str event, Py_ssize_t offset)
    cdef _start_tag(self, str event, str name, list whole)
    cdef _Element _start_note(self, str name)
    @cython.locals(element=_Element)
    cdef _end_tag(self, str event)
    cdef int _kind_of(self, str name, _Element parent) except -1
    cdef _tag(self, str event, _Element element, _Element parent)
    cdef _separate(self, str event, _Element element, bint is_end)
    cdef _add_tag(self, str event, str name, int kind)
    cdef _end_paragraph(self, Py_ssize_t offset)

@cython.locals(start=Py_ssize_t, end=Py_ssize_t)
cdef str _name_in(str tag)
