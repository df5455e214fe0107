# Ultimate as a batch of games. A copy leaves out the network's sums, which only a search needs.
#
# Needs state.pxi.

include "../search/planes.pxi"


cdef inline bint copy_rules(State* to, State* s) noexcept nogil:
    to.now = s.now
    return True


include "../search/batch.pxi"
