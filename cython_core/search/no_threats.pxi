# Alpha-beta's hooks for a game that knows no threats beyond a win in one. They are made from `candidates`.
#
# Needs from the game `State`, `candidates`, `winning_move`.

cdef enum:
    INDEX_BITS = 8
    RANK_UNIT = 256  # a doubling of a move's weight

cdef struct Defences:
    char unused

cdef struct Moves:
    int count
    bint complete
    int[WIDTH] items
    Choices choices


cdef inline Tactic find_tactic(State* s) noexcept nogil:
    cdef Tactic tactic = Tactic(0, 0, False, False, 3, False)
    tactic.plies = winning_move(s, &tactic.move)
    return tactic


cdef inline int win_by_threats(State* s, int most_plies, Meter* meter, move_t* move) noexcept nogil:
    return 0


cdef inline int find_defences(State* s, int most_plies, Defences* out, Meter* meter) noexcept nogil:
    return 0


cdef inline bint is_defence(Defences* defences, move_t move) noexcept nogil:
    return True


cdef inline void rank_candidates(State* s, bint threatened, Moves* out, Meter* meter) noexcept nogil:
    cdef int i
    candidates(s, False, &out.choices, meter)
    assert 0 < out.choices.count <= WIDTH
    out.count, out.complete = out.choices.count, out.choices.complete
    for i in range(out.count):
        out.items[i] = log2_fixed(out.choices.items[i].weight) * (1 << INDEX_BITS) + WIDTH - i


cdef inline move_t move_of(Moves* moves, int item) noexcept nogil:
    return moves.choices.items[WIDTH - (item & WIDTH)].move


cdef inline MoveKind move_kind(State* s, move_t move, bint threatened) noexcept nogil:
    return QUIET


include "move_list.pxi"
