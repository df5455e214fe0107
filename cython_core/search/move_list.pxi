# A game's list of moves, read best first without sorting. `Moves.items` are each rank << INDEX_BITS | index.
#
# Needs from the game `Moves`.


cdef inline int best_below(Moves* moves, int below) noexcept nogil:
    """The highest item under `below`."""
    cdef uint32_t gap = UINT32_MAX  # an item at or above `below` wraps round to a wider gap than any other
    cdef int i
    for i in range(moves.count):
        gap = min(gap, <uint32_t>(below - 1) - <uint32_t>moves.items[i])
    assert moves.count and <int>(<uint32_t>(below - 1) - gap) < below
    return <uint32_t>(below - 1) - gap
