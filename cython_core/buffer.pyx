"""Writable memory on loan from a Python object. A typed memoryview would add a third to every module's C."""

from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport uint8_t


cdef class Buffer:
    def __cinit__(self, owner):
        PyObject_GetBuffer(owner, &self.view, PyBUF_WRITABLE)
        self.start, self.size = <uint8_t*>self.view.buf, self.view.len

    def __dealloc__(self):
        PyBuffer_Release(&self.view)
