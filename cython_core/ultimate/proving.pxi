# The game interface's proof side.


cdef inline uint64_t proof_key(State* s, int attacker) noexcept nogil:
    return key(s) ^ attacker


cdef inline void proof_guess(State* s, int attacker, uint32_t* win, uint32_t* hold, Meter* meter) noexcept nogil:
    win[0] = 16
    hold[0] = 16 * may_win(s, attacker)


cdef inline void proof_moves(State* s, int attacker, Choices* out, Meter* meter) noexcept nogil:
    candidates(s, out, meter)
