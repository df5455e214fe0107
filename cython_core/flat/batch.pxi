# The flat kernel as a batch of games, which Renju needs.
#
# Needs rules.pxi.

include "../search/planes.pxi"


cdef inline bint copy_rules(State* to, State* s) noexcept nogil:
    return copy_marks(to, s, False)


include "../search/batch.pxi"
