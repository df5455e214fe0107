"""Bags of rows, as PyTorch's `embedding_bag` takes them: `members` one bag after another, and where each `starts`."""

from libc.stdint cimport int32_t, uint32_t

from cython_core.buffer cimport Buffer


def transpose(members_array, starts_array, size_t rows):
    """The bags that each row is in, likewise. All are arrays of 32 bits, and `starts` has one more for the end."""
    cdef Buffer members_memory = Buffer(members_array), starts_memory = Buffer(starts_array)
    cdef uint32_t* members = <uint32_t*>members_memory.start
    cdef uint32_t* starts = <uint32_t*>starts_memory.start
    cdef size_t count = members_memory.size // 4, bag = 0, at
    cdef bytearray owners_array = bytearray(4 * count), firsts_array = bytearray(4 * (rows + 2))
    cdef int32_t* owners = <int32_t*><char*>owners_array
    cdef int32_t* firsts = <int32_t*><char*>firsts_array
    if starts_memory.size < 4 or starts[starts_memory.size // 4 - 1] != count:
        raise ValueError("the bags do not end with their members")
    for at in range(count):
        if members[at] >= rows:
            raise IndexError("no such row")
        firsts[members[at] + 2] += 1
    for at in range(rows):
        firsts[at + 2] += firsts[at + 1]
    for at in range(count):
        while starts[bag + 1] <= at:
            bag += 1
        owners[firsts[members[at] + 1]] = bag
        firsts[members[at] + 1] += 1
    del firsts_array[-4:]
    return owners_array, firsts_array
