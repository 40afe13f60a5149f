cdef extern from "Python.h":
    void PyObject_GC_UnTrack(void* object)

cdef void put(list items, Py_ssize_t place, object item) noexcept
cdef bint pause_collector()
cdef void resume_collector(bint was_on)
