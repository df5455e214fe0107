# What the solver asks of a flat board.


cdef bint may_win(State* s, int team) noexcept nogil:
    return s.board.sight.length > 0


cdef inline uint64_t longest_game(State* s) noexcept nogil:
    return s.empties
