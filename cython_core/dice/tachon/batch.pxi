# Tachón as a batch of games.
#
# Needs dice/rules.pxi, rules.pxi.


cdef inline bint copy_rules(State* to, State* s) noexcept nogil:
    return clone(to, s)


cdef inline size_t observed_size(State* s, size_t actions) noexcept nogil:
    return 4 * MAX_CHARACTERS + 2


cdef void observe(State* s, int viewer, int8_t* owners, int8_t* mask, size_t actions, int8_t* out) noexcept nogil:
    cdef int side
    for side in range(2):
        memcpy(out + side * MAX_CHARACTERS, s.sides[viewer ^ side].left, MAX_CHARACTERS)
        memcpy(out + (2 + side) * MAX_CHARACTERS, s.sides[viewer ^ side].size, MAX_CHARACTERS)
    out[4 * MAX_CHARACTERS], out[4 * MAX_CHARACTERS + 1] = s.pips, s.erasing


include "../../search/batch.pxi"
