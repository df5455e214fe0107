# The general grid as a batch of games. A copy leaves out the network's tables, which only a search needs.
#
# Needs store.pxi.

include "../search/planes.pxi"


cdef inline bint copy_rules(State* to, State* s) noexcept nogil:
    return copy_position(to, s)


include "../search/batch.pxi"
