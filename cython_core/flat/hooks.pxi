# What alpha-beta is told of fours and threes. search/README.md says what each hook is for.
#
# Needs board.pxi, candidates.pxi, network.pxi, patterns.pxi, rules.pxi, threats.pxi.

cdef enum:
    RANK_UNIT = NAT


cdef inline Tactic find_tactic(State* s) noexcept nogil:
    cdef uint32_t own = summary(s, s.turn), other = summary(s, 1 - s.turn)
    cdef Tactic tactic = Tactic(0, 0, False, False, own & FOURS != 0)
    cdef bint hopeless
    if own & WINS:
        tactic.plies, tactic.move = 1, first_cell(s, s.turn, WINS)
    elif other & WINS:
        tactic.move = cell_to_block(s, &hopeless)
        tactic.move, tactic.plies, tactic.forced = legal_or_any(s, tactic.move), -2 if hopeless else 0, True
    elif has_fork(s, s.turn, own):
        tactic.plies, tactic.move = 3, first_fork(s, s.turn)
    else:
        tactic.threatened = has_fork(s, 1 - s.turn, other)
    return tactic


cdef inline int quickest_unseen_win(State* s) noexcept nogil:
    return 3 if s.board.rules.renju else 5


cdef inline int win_by_threats(State* s, Meter* meter, move_t* move) noexcept nogil:
    assert not (summary(s, 0) | summary(s, 1)) & WINS
    cdef int cell = 0, plies = vcf(s, meter, &cell)
    move[0] = cell
    return plies


cdef inline void rank_candidates(State* s, bint threatened, Moves* out, Meter* meter) noexcept nogil:
    if threatened:
        list_answers(s, out)
    else:
        list_near(s, out)
    rank_moves(s, out)


cdef inline move_t move_of(Moves* moves, int item) noexcept nogil:
    return item & (MAX_CELLS - 1)


cdef inline MoveKind move_kind(State* s, move_t move, bint threatened) noexcept nogil:
    cdef uint32_t tally = s.tally[s.turn][move]
    return FORCING if tally & FOURS else EVASION if threatened else THREAT if tally & OPEN_THREES else QUIET


cdef inline int forcing_moves(State* s, move_t* out) noexcept nogil:
    return 0  # `win_by_threats` has followed the fours


cdef inline bint may_win(State* s, int team) noexcept nogil:
    return True
