from libc.stdint cimport uint8_t


cdef class Buffer:
    cdef Py_buffer view
    cdef uint8_t* start
    cdef size_t size
