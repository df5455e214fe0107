# The game interface's proof side. The network steers the solver, and only dead lines prove anything.
#
# Needs board.pxi, evaluation.pxi, state.pxi, tables.pxi.

cdef enum:
    EVEN_PROOF = 180  # the attacker's centipawns at which a win is as much work to prove as to refute
    CP_PER_FOLD = 140  # so many more make the one e times easier, and the other e times harder
    MOST_FOLDS = 3
    OTHERS_TURN = 2  # a team's aim takes so many times the work if the other is to move


cdef inline uint64_t proof_key(State* s, int attacker) noexcept nogil:
    """A won block on none of its owner's open lines is as good as drawn, unless blocks are counted."""
    cdef uint64_t total = s.now.sum
    cdef int team, idle
    for team in range(0 if s.now.board.by_count else 2):
        idle = s.now.board.won[team] & ~ON_LINES[s.now.hopes[team]]
        while idle:
            total += <uint64_t>(DRAWN - (WON ^ team)) * FACTORS[lowest(idle)]
            idle &= idle - 1
    assert attacker == 0 or attacker == 1
    return key_from(s, total) ^ attacker


cdef inline void guess_numbers(State* s, int attacker, uint32_t* win, uint32_t* hold, Meter* meter) noexcept nogil:
    if not may_win(s, attacker):
        hold[0] = 0
        return
    cdef bint attacking = turn(s) == attacker
    cdef double lead = ((evaluate(s) if attacking else -evaluate(s)) - EVEN_PROOF) / <double>CP_PER_FOLD
    cdef double size = 0.9 + 0.15 * open_cells(&s.now.board)  # the logarithm of the work in an even position
    cdef int to_defend = popcount(ON_LINES[s.now.hopes[attacker]] & s.now.board.open)
    lead = max(min(lead, <double>MOST_FOLDS), -<double>MOST_FOLDS)
    win[0] = <uint32_t>min(1 + exp(size - lead) * (1 if attacking else OTHERS_TURN), 1e6)
    hold[0] = <uint32_t>min(1 + exp(size + lead + 0.65 * to_defend) * (OTHERS_TURN if attacking else 1), 1e6)


cdef inline void proof_moves(State* s, int attacker, Choices* out, Meter* meter) noexcept nogil:
    candidates(s, False, out, meter)


cdef inline uint32_t proof_delay(State* s, int attacker, int rank, float share) noexcept nogil:
    return 0


cdef inline void prepare_proofs(State* s) noexcept:
    pass
