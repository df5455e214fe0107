# The names that a game's module and the templates it includes have in common.
#
# Needs nothing.

from libc.math cimport INFINITY, exp, log, sqrt, sqrtf  # no-cython-lint
from libc.stdint cimport INT32_MAX, INT32_MIN, UINT16_MAX, UINT32_MAX, UINT64_MAX  # no-cython-lint
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t  # no-cython-lint
from libc.stdlib cimport calloc, free, malloc, realloc  # no-cython-lint
from libc.string cimport memcmp, memcpy, memmove, memset  # no-cython-lint

from cython_core import IllegalGameError  # no-cython-lint
from cython_core.base cimport *  # no-cython-lint
from cython_core.buffer cimport Buffer  # no-cython-lint
from cython_core.job cimport *  # no-cython-lint
from cython_core.ply cimport *  # no-cython-lint
from cython_core.simd cimport *  # no-cython-lint
