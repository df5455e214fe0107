# What the two dice games' rules have in common. A State is plain data with the fields `turn` and `result`, and the
# game defines `is_chance`, `open_actions` (a bit for each legal action), `take_roll` and `act`.
#
# A move is an action, from 0, or ROLL plus the number thrown; engine/dice.py has the same value.
#
# Needs from the game `State`, `act`, `is_chance`, `open_actions`, `take_roll`.

cdef enum:
    FACES = 6
    ROLL = 16
    MAX_ACTIONS = 10
    MAX_PLAYOUT = 20000  # moves; a random game this long is as good as impossible

ctypedef State Undo


cdef inline bint clone(State* to, State* s) noexcept nogil:
    to[0] = s[0]
    return True


cdef inline bint reserve(State* s) noexcept nogil:
    return True


cdef inline void release(State* s) noexcept nogil:
    pass


cdef inline int teams(State* s) noexcept nogil:
    return 2


cdef inline int turn(State* s) noexcept nogil:
    return s.turn


cdef inline int result(State* s) noexcept nogil:
    return s.result


cdef inline int node_work(State* s) noexcept nogil:
    return 2


cdef inline uint64_t legal_bits(State* s) noexcept nogil:
    if s.result != PLAYING:
        return 0
    return ((1 << FACES) - 1) << (ROLL + 1) if is_chance(s) else open_actions(s)


cdef inline uint64_t count_moves(State* s) noexcept nogil:
    return popcount(legal_bits(s))


cdef inline bint is_legal(State* s, move_t move) noexcept nogil:
    return move <= ROLL + FACES and legal_bits(s) >> move & 1


cdef inline int list_moves(State* s, move_t first, move_t* out, int room) noexcept nogil:
    cdef uint64_t bits = legal_bits(s) >> first << first if first <= ROLL + FACES else 0
    cdef int count = 0
    while bits and count < room:
        out[count] = lowest(bits)
        bits &= bits - 1
        count += 1
    return count


cdef inline void advance(State* s, move_t move) noexcept nogil:
    assert is_legal(s, move)
    if move > ROLL:
        take_roll(s, <int>move - ROLL)
    else:
        act(s, <int>move)


cdef inline void make(State* s, move_t move, Undo* undo) noexcept nogil:
    undo[0] = s[0]
    advance(s, move)


cdef inline void unmake(State* s, move_t move, Undo* undo) noexcept nogil:
    s[0] = undo[0]


cdef inline move_t random_move(State* s, uint64_t* rng) noexcept nogil:
    if is_chance(s):
        return ROLL + 1 + random_below(rng, FACES)
    cdef uint64_t bits = open_actions(s)
    return nth_bit(bits, <int>random_below(rng, popcount(bits)))


cdef bint winning_move(State* s, move_t* out) noexcept nogil:
    cdef uint64_t bits = 0 if is_chance(s) else legal_bits(s)
    cdef State after
    while bits:
        after = s[0]
        act(&after, lowest(bits))
        if after.result == s.turn:
            out[0] = lowest(bits)
            return True
        bits &= bits - 1
    return False


cdef inline bint count_leaves(State* s, int depth, uint64_t* leaves) noexcept nogil:
    if depth == 1:
        leaves[0] = count_moves(s)
    return depth == 1


cdef int playout(State* s, Meter* meter) noexcept nogil:
    cdef State game = s[0]
    cdef uint64_t rng = meter.rng
    cdef int length = 0
    while game.result == PLAYING and length < MAX_PLAYOUT:
        advance(&game, random_move(&game, &rng))
        length += 1
    meter.rng = rng
    spend(meter, length)
    return DRAW if game.result == PLAYING else game.result


cdef void random_games(State* s, uint64_t count, uint64_t* tally, Meter* meter) noexcept nogil:
    while count and not meter.out:
        tally[playout(s, meter)] += 1
        count -= 1


cdef void candidates(State* s, bint widely, Choices* out, Meter* meter) noexcept nogil:
    cdef move_t[MAX_ACTIONS] moves
    cdef int i
    out.count = list_moves(s, 0, moves, MAX_ACTIONS)
    out.complete = True
    for i in range(out.count):
        out.items[i] = Choice(moves[i], 1)
