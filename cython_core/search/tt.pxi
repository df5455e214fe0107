# Alpha-beta's transposition table, which threads share without locks.
#
# Needs nothing.

cdef enum:
    MATE = 30000  # less the plies to it
    MATE_BOUND = MATE - MAX_PLY
    NO_EVAL = -MATE
    UPPER = 1
    LOWER = 2
    EXACT = 3
    DEPTH_SOLVED = 255  # the score rests on no evaluation, so it holds at any depth
    LAST_GENERATION = (1 << 16) - 1
    MAX_VOLATILITY = 7  # in steps of half a doubling; the least is -8
    DEPTH_PER_GENERATION = 12  # what an entry's age counts against its depth

cdef enum:  # what is known of the mover's wins by forcing moves
    UNTRIED
    NO_QUICK_ATTACK  # `win_by_threats` has found none
    NO_ATTACK

cdef struct TTEntry:
    uint16_t move16  # the best move, or 0
    int score  # a mate is counted from the entry's own position
    int depth
    int bound  # 0 if there is no score
    int static_eval
    int volatility
    int attacks
    uint64_t generation

cdef struct TTSlot:
    # Each word is read and written whole, in no particular order. So a reader may see one word of each of two entries,
    # on ARM even if they were written long apart; `check` then matches no key.
    uint64_t check  # `check_of`, and below that the evaluation
    uint64_t data

cdef struct TranspositionTable:
    TTSlot* slots  # two to a cluster
    uint64_t clusters
    uint64_t generation  # counts searches
    uint64_t oldest  # entries of earlier generations count as empty, which is how the table is cleared


cdef inline int volatility_steps(int volatility) noexcept nogil:
    """From doublings in 256ths to what an entry holds."""
    return max(-MAX_VOLATILITY - 1, min(volatility + 64 >> 7, <int>MAX_VOLATILITY))


cdef inline uint64_t packed(TTEntry e) noexcept nogil:
    assert 0 <= e.depth <= DEPTH_SOLVED and 0 <= e.bound <= EXACT and e.generation <= LAST_GENERATION
    cdef uint64_t high = e.depth | e.bound << 8 | e.attacks << 10 | (e.volatility & 15) << 12 | e.generation << 16
    return e.move16 | <uint64_t><uint16_t>e.score << 16 | high << 32


cdef inline TTEntry unpacked(uint64_t data, int16_t static_eval) noexcept nogil:
    return TTEntry(
        <uint16_t>data, <int16_t>(data >> 16), <uint8_t>(data >> 32), data >> 40 & 3, static_eval,
        <int8_t>(data >> 40) >> 4, data >> 42 & 3, data >> 48,
    )


cdef inline uint64_t check_of(uint64_t position, uint64_t data) noexcept nogil:
    """48 bits. The key's others are vouched for by the cluster's place."""
    return (position << 16 ^ data * 0x9E3779B97F4A7C15ULL) >> 16


cdef inline uint16_t move16_of(move_t move) noexcept nogil:
    """The move + 1 on a small board. It only orders moves, so a clash does no harm."""
    return <uint16_t>((move ^ move >> 16 ^ move >> 32 ^ move >> 48) + 1)


cdef inline TTSlot* cluster_of(TranspositionTable* tt, uint64_t position) noexcept nogil:
    return tt.slots + 2 * high_product(position, tt.clusters)


cdef inline TTEntry tt_probe(TranspositionTable* tt, uint64_t position) noexcept nogil:
    cdef TTSlot* cluster = cluster_of(tt, position)
    cdef uint64_t data, check
    cdef int i
    for i in range(2):
        data, check = atomic_load(&cluster[i].data), atomic_load(&cluster[i].check)
        if check >> 16 == check_of(position, data) and unpacked(data, 0).generation >= tt.oldest:
            return unpacked(data, <int16_t>check)
    return unpacked(0, NO_EVAL)


cdef inline int priority_of(TranspositionTable* tt, uint64_t data) noexcept nogil:
    cdef TTEntry entry = unpacked(data, 0)
    if entry.generation < tt.oldest:
        return INT32_MIN
    return entry.depth + (entry.bound != 0) - DEPTH_PER_GENERATION * <int>(tt.generation - entry.generation)


cdef inline void tt_store(TranspositionTable* tt, uint64_t position, TTEntry entry) noexcept nogil:
    """In place of the position's own entry, or else of the shallower or older one of the cluster."""
    cdef TTSlot* slot = cluster_of(tt, position)
    cdef uint64_t data = atomic_load(&slot.data), second = atomic_load(&slot[1].data)
    assert -MATE <= entry.score <= MATE and -MAX_EVALUATION <= entry.static_eval <= MAX_EVALUATION
    if atomic_load(&slot.check) >> 16 != check_of(position, data):
        slot += (
            atomic_load(&slot[1].check) >> 16 == check_of(position, second)
            or priority_of(tt, second) < priority_of(tt, data)
        )
    entry.generation = tt.generation
    data = packed(entry)
    atomic_store(&slot.check, check_of(position, data) << 16 | <uint16_t>entry.static_eval)
    atomic_store(&slot.data, data)


cdef inline bint proves_mate(TTEntry entry) noexcept nogil:
    """A win or a loss, which holds at any depth."""
    return entry.bound & (LOWER if entry.score >= MATE_BOUND else UPPER if entry.score <= -MATE_BOUND else 0)


cdef inline int score_to_tt(int score, int ply) noexcept nogil:
    """The table counts a mate from its own position, and the search from the root."""
    return score + ply if score >= MATE_BOUND else score - ply if score <= -MATE_BOUND else score


cdef inline int score_from_tt(int score, int ply) noexcept nogil:
    return score_to_tt(score, -ply)
