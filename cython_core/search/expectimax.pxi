# Expectimax for two teams and a die, with alpha-beta at decisions and Ballard's Star1 at rolls. Depth counts turns.
# Values are advantages, from -1 to 1. Threads search the same root and share the table.
#
# Needs dice/evaluation.pxi, dice/exact.pxi, dice/rules.pxi; and from the game `Exact`, `State`, `act`,
# `distinct_actions`, `exact_value`, `is_chance`, `may_win`, `search_key`, `take_roll`.

cdef enum:
    UPPER = 1
    LOWER = 2
    VALUE_BITS = 54

# Below the root, an action that looks worse than the best by more than this is not searched.
cdef double MOVE_FILTER = 0.06

cdef struct TTSlot:
    uint64_t check  # key ^ data, so that a slot torn by two threads matches no key
    uint64_t data  # from the low end: bounds 2 bits, depth 8, value

cdef struct TranspositionTable:
    TTSlot* items
    uint64_t count
    uint64_t salt  # is mixed into every key, so a new one clears the table

cdef struct ExpectimaxThread:
    Meter* meter
    TranspositionTable tt
    Exact* exact  # values the leaves, if it is not NULL

cdef struct Successor:
    State after
    double value


cdef inline double chance_node(ExpectimaxThread* t, State* s, double alpha, double beta, int depth) noexcept nogil:
    """Stops as soon as the rolls so far put the mean outside the window, whatever the others bring."""
    assert is_chance(s) and depth >= 0 and alpha <= beta
    if depth == 0:
        spend_node(t.meter, 15)
        return evaluate(s) if t.exact == NULL else exact_value(t.exact, s)
    cdef double low = -<double>may_win(s, 1 - s.turn), high = may_win(s, s.turn), total = 0, least, most
    cdef State after
    cdef int rest
    if high <= alpha or low >= beta or low == high:
        return high if high <= alpha else low
    for rest in range(FACES - 1, -1, -1):  # high rolls first: they decide the most
        after = s[0]
        take_roll(&after, rest + 1)
        least, most = FACES * alpha - total - rest * high, FACES * beta - total - rest * low
        total += expectimax(t, &after, s.turn, least, most, depth)
        if total + rest * high <= FACES * alpha:
            return (total + rest * high) / <double>FACES * DISCOUNT
        if total + rest * low >= FACES * beta:
            return (total + rest * low) / <double>FACES * DISCOUNT
    return total / <double>FACES * DISCOUNT


cdef double expectimax(ExpectimaxThread* t, State* s, int team, double alpha, double beta, int depth) noexcept nogil:
    """For the team that has just rolled or acted; `depth` includes its turn."""
    if s.result != PLAYING:
        return advantage_of(s.result, team)
    if not is_chance(s):
        return decision_node(t, s, alpha, beta, depth)
    if s.turn == team:
        return chance_node(t, s, alpha, beta, depth - 1)
    return -chance_node(t, s, -beta, -alpha, depth - 1)


cdef inline int list_successors(ExpectimaxThread* t, State* s, Successor* successors) noexcept nogil:
    """Each distinct action's position, and its value if only this turn is searched; best first."""
    cdef uint64_t bits = distinct_actions(s)
    cdef Successor successor
    cdef int count = 0, at
    while bits:
        successor.after = s[0]
        act(&successor.after, lowest(bits))
        successor.value = expectimax(t, &successor.after, s.turn, -INFINITY, INFINITY, 1)
        at = count
        while at and successors[at - 1].value < successor.value:
            successors[at] = successors[at - 1]
            at -= 1
        successors[at] = successor
        count += 1
        bits &= bits - 1
    return count


cdef double decision_node(ExpectimaxThread* t, State* s, double alpha, double beta, int depth) noexcept nogil:
    cdef uint64_t position = search_key(s) ^ t.tt.salt
    cdef TTSlot* slot = t.tt.items + high_product(mix(position + (depth == 1)), t.tt.count)
    cdef uint64_t data = atomic_load(&slot.data)
    cdef double best = (data >> 10) / <double>(1ULL << VALUE_BITS - 2) - 1
    if spend(t.meter, 5):
        return 0
    if atomic_load(&slot.check) ^ data == position and <uint8_t>(data >> 2) == depth:
        if data & 3 == 3 or data & LOWER and best >= beta or data & UPPER and best <= alpha:
            return best

    cdef Successor[MAX_ACTIONS] successors
    cdef int count = list_successors(t, s, successors), bounds = UPPER | LOWER, i
    assert 0 < count <= MAX_ACTIONS and 0 < depth < 256
    best = successors[0].value
    if depth > 1 and best < 1:
        best = -1
        for i in range(count):
            if best >= beta or successors[i].value < successors[0].value - MOVE_FILTER:
                break
            best = max(best, expectimax(t, &successors[i].after, s.turn, max(alpha, best), beta, depth))
        bounds = LOWER if best >= beta else UPPER if best <= alpha else bounds
    if not t.meter.out:
        assert -1 <= best <= 1
        data = <uint64_t>((best + 1) * (1ULL << VALUE_BITS - 2)) << 10 | depth << 2 | bounds
        atomic_store(&slot.check, position ^ data)
        atomic_store(&slot.data, data)
    return best


include "expectimax_task.pxi"
