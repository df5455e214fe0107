# Triumph as a batch of games.
#
# Needs dice/rules.pxi, rules.pxi.


cdef inline bint copy_rules(State* to, State* s) noexcept nogil:
    return clone(to, s)


cdef inline size_t observed_size(State* s, size_t actions) noexcept nogil:
    return CELLS + 4


cdef void observe(State* s, int viewer, int8_t* owners, int8_t* mask, size_t actions, int8_t* out) noexcept nogil:
    cdef int cell
    for cell in range(CELLS):
        out[cell] = sign_of(viewer) * s.cells[cell]
    out[CELLS], out[CELLS + 1], out[CELLS + 2], out[CELLS + 3] = s.roll, s.extra, until_pressure(s), viewer == 0


include "../../search/batch.pxi"
