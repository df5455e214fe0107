# What the solver asks of the general grid.
#
# Needs evaluation.pxi, moves.pxi, rules.pxi, store.pxi, tactics.pxi.

cdef inline uint64_t proof_key(State* s, int attacker) noexcept nogil:
    return key(s) ^ attacker


cdef void guess_numbers(State* s, int attacker, uint32_t* win, uint32_t* hold, Meter* meter) noexcept nogil:
    """The mover needs one good move, and the other team an answer to each."""
    assert s.shape.teams == 2 and result(s) == PLAYING
    cdef uint32_t moves = min(count_moves(s) - 1, 1ULL << 16) + 1
    win[0] = 1 if s.now.turn == attacker else moves
    hold[0] = (moves if s.now.turn == attacker else 1) * may_win(s, attacker)
    spend(meter, s.shape.children * s.shape.directions // 8 if s.shape.rays else 0)


cdef inline void proof_moves(State* s, int attacker, Choices* out, Meter* meter) noexcept nogil:
    candidates(s, False, out, meter)


cdef inline uint32_t proof_delay(State* s, int attacker, int rank, float share) noexcept nogil:
    return 0


cdef inline void prepare_proofs(State* s) noexcept:
    pass
