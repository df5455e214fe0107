# The game interface's rules: a board, and beside it the patterns that its key and its evaluation are made from.
#
# Needs board.pxi, network.pxi, tables.pxi.

cdef struct Undo:
    Board board
    uint16_t[10] patterns  # as x sees each block; [FREE] is DRAWN
    uint16_t[2] hopes  # the blocks that a team owns or may still win
    uint64_t sum  # of each block's pattern times the block's factor

cdef struct State:
    Accumulators accumulators  # first, where a worker's vectors lie on cache lines
    Undo now

cdef uint64_t[9] FACTORS = [mix(block + 1) | 1 for block in range(9)]


cdef inline void review_block(Undo* now, int block) noexcept nogil:
    assert now.board.marks[0][block] & now.board.marks[1][block] == 0
    cdef int description = describe(now.board.marks[0][block], now.board.marks[1][block])
    now.sum += <uint64_t>((description & PATTERN_MASK) - now.patterns[block]) * FACTORS[block]
    now.patterns[block] = description & PATTERN_MASK
    now.hopes[0] &= ~((~description >> PATTERN_BITS & 1) << block)
    now.hopes[1] &= ~((~description >> PATTERN_BITS + 1 & 1) << block)


cdef void set_up(Undo* now, int last_cell) noexcept:
    """Work out everything else from the marks, the turn and the tiebreak. `last_cell` may be FREE."""
    cdef Board* b = &now.board
    cdef int block
    b.open = now.hopes[0] = now.hopes[1] = ALL
    b.result = PLAYING
    now.patterns[FREE] = DRAWN
    for block in range(9):
        b.empty[block] = ALL ^ b.marks[0][block] ^ b.marks[1][block]
        if HAS_LINE[b.marks[0][block]] or HAS_LINE[b.marks[1][block]] or b.empty[block] == 0:
            decide_block(b, block, HAS_LINE[b.marks[1][block]])
        review_block(now, block)
    b.target = last_cell if b.open >> last_cell & 1 else FREE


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
    return s.now.board.turn


cdef inline bint is_chance(State* s) noexcept nogil:
    return False


cdef inline int result(State* s) noexcept nogil:
    return s.now.board.result


cdef inline uint64_t key(State* s) noexcept nogil:
    return key_from(s, s.now.sum)


cdef inline uint64_t key_from(State* s, uint64_t patterns) noexcept nogil:
    return mix(patterns + 4 * s.now.board.target + 2 * s.now.board.turn + s.now.board.by_count)


cdef inline int node_work(State* s) noexcept nogil:
    return 6


cdef inline uint64_t count_moves(State* s) noexcept nogil:
    return count_legal(&s.now.board)


cdef inline int list_moves(State* s, move_t first, move_t* out, int room) noexcept nogil:
    cdef int blocks = allowed_blocks(&s.now.board) if result(s) == PLAYING else 0, count = 0, block, cells
    while blocks:
        block = lowest(blocks)
        cells = s.now.board.empty[block]
        while cells and count < room:
            out[count] = 9 * block + lowest(cells)
            count += out[count] >= first
            cells &= cells - 1
        blocks &= blocks - 1
    return count


cdef inline bint is_legal(State* s, move_t move) noexcept nogil:
    return move < 81 and allowed_blocks(&s.now.board) >> move // 9 & s.now.board.empty[move // 9] >> move % 9 & 1


cdef inline void make(State* s, move_t move, Undo* undo) noexcept nogil:
    cdef int block = <uint8_t>move // 9
    undo[0] = s.now
    place(&s.now.board, block, move - 9 * block)
    review_block(&s.now, block)


cdef inline void unmake(State* s, move_t move, Undo* undo) noexcept nogil:
    s.now = undo[0]


cdef inline move_t random_move(State* s, uint64_t* rng) noexcept nogil:
    cdef int block, cell = draw_move(&s.now.board, rng, &block)
    return 9 * block + cell


cdef inline bint winning_move(State* s, move_t* out) noexcept nogil:
    return find_win(&s.now.board, out)


cdef inline bint may_win(State* s, int team) noexcept nogil:
    cdef int hopes = s.now.hopes[team]
    return HAS_LINE[hopes] or s.now.board.by_count and popcount(hopes) > popcount(s.now.board.won[team ^ 1])


cdef inline int playout(State* s, Meter* meter) noexcept nogil:
    cdef Board board = s.now.board
    cdef uint64_t rng = meter.rng
    cdef int block, cell
    while board.result == PLAYING:
        cell = draw_move(&board, &rng, &block)
        place(&board, block, cell)
    meter.rng = rng
    spend(meter, 50)
    return board.result
