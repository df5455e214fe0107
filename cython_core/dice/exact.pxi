# What the exact tables of both dice games have in common. search/README.md has their interface.
#
# Needs nothing.

cdef enum:  # how `build_exact` ends
    READY
    UNFINISHED
    TOO_LARGE

cdef enum:
    WIPED_AT_ONCE = 1 << 16

# Each turn shrinks an advantage by this factor. That is far below the six decimals that are told, and it makes the
# side that is ahead prefer the quicker of two equal ways.
cdef double DISCOUNT = 1 - 1e-10


cdef bint wipe(void* start, size_t size, Meter* meter) noexcept nogil:
    """Zero memory, unless the job ends first: the first touch of each page is slow."""
    assert start != NULL
    cdef size_t at = 0
    while at < size:
        if spend(meter, min(size - at, <size_t>WIPED_AT_ONCE) // 16):
            return False
        memset(<char*>start + at, 0, min(size - at, <size_t>WIPED_AT_ONCE))
        at += WIPED_AT_ONCE
    return True
