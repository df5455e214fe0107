# Alpha-beta's transposition table, which threads share without locks.

cdef enum:
    MATE = 30000  # less the plies to it
    MATE_BOUND = MATE - MAX_PLY
    MAX_DEPTH = 120
    UPPER = 1
    LOWER = 2
    EXACT = 3
    TO_THE_END = 255  # as a depth: the score rests on no evaluation

cdef struct Entry:
    uint64_t check  # key ^ data, so that an entry torn by two threads matches no key
    uint64_t data  # from the low end: move tag 16 bits, score 16, depth 8, bound 2, search number 22

cdef struct Table:
    Entry* entries  # in pairs
    uint64_t pairs
    uint64_t search  # counts searches
    uint64_t oldest  # entries of earlier searches count as empty, which is how the table is cleared


cdef inline uint16_t tag_of(move_t move) noexcept nogil:
    """Never 0 on a small board. Tags only order moves, so a clash does no harm."""
    return <uint16_t>((move ^ move >> 16 ^ move >> 32 ^ move >> 48) + 1)


cdef inline Entry* pair_of(Table* table, uint64_t position) noexcept nogil:
    return table.entries + 2 * high_product(position, table.pairs)


cdef inline uint64_t probe(Table* table, uint64_t position) noexcept nogil:
    """The position's entry, or 0."""
    cdef Entry* pair = pair_of(table, position)
    cdef uint64_t data
    cdef int i
    for i in range(2):
        data = atomic_load(&pair[i].data)
        if atomic_load(&pair[i].check) ^ data == position and data >> 42 >= table.oldest:
            return data
    return 0


cdef inline void remember(
    Table* table, uint64_t position, uint16_t tag, int score, int depth, int bound
) noexcept nogil:
    """The first of a pair keeps this search's deepest entry; the second takes whatever else comes."""
    cdef Entry* entry = pair_of(table, position)
    cdef uint64_t data = atomic_load(&entry.data)
    if data >> 42 == table.search and <uint8_t>(data >> 32) > depth and atomic_load(&entry.check) ^ data != position:
        entry += 1
    data = tag | <uint64_t><uint16_t>score << 16 | <uint64_t>depth << 32 | <uint64_t>bound << 40 | table.search << 42
    atomic_store(&entry.check, position ^ data)
    atomic_store(&entry.data, data)


cdef inline int shift_mate(int score, int plies) noexcept nogil:
    """The table counts a mate from its own position, and the search from the root."""
    return score + plies if score >= MATE_BOUND else score - plies if score <= -MATE_BOUND else score
