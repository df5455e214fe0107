# Counting, listing and sampling the legal moves, and random games.
#
# Needs rules.pxi, shape.pxi, store.pxi.


cdef inline uint64_t open_cells(State* s, int level, uint64_t index) noexcept nogil:
    if result_at(s, level, index) != PLAYING:
        return 0
    return 1 if level == s.shape.depth else s.shape.span[level] - block_at(s, level, index).closed


cdef inline uint64_t count_moves(State* s) noexcept nogil:
    return open_cells(s, s.now.area.level, s.now.area.index)


cdef inline bint count_leaves(State* s, int depth, uint64_t* leaves) noexcept nogil:
    if depth == 1:
        leaves[0] = count_moves(s)
    return depth == 1


cdef int gather(State* s, int level, uint64_t index, move_t first, move_t* out, int room) noexcept nogil:
    cdef uint64_t corner = index * s.shape.span[level], child
    cdef uint64_t step = (first - corner) // s.shape.span[level + 1] if first > corner else 0
    cdef int count = 0
    while step < s.shape.children and count < room:
        child = index * s.shape.children + step
        if level + 1 == s.shape.depth:
            out[count] = child
            count += word_at(s, level + 1, child) == 0
        elif result_at(s, level + 1, child) == PLAYING:
            count += gather(s, level + 1, child, first, out + count, room - count)
        step += 1
    return count


cdef inline int list_moves(State* s, move_t first, move_t* out, int room) noexcept nogil:
    return gather(s, s.now.area.level, s.now.area.index, first, out, room) if s.now.result == PLAYING else 0


cdef inline bint is_legal(State* s, move_t move) noexcept nogil:
    cdef int level
    if s.shape.span[0] and move >= s.shape.span[0]:
        return False
    for level in range(s.shape.depth, s.now.area.level, -1):
        if result_at(s, level, move) != PLAYING:
            return False
        move //= s.shape.children
    return move == s.now.area.index


cdef inline move_t random_move(State* s, uint64_t* rng) noexcept nogil:
    """Draw cells of the area until one is open; where that would take longer, count down to a drawn open cell."""
    assert result(s) == PLAYING
    cdef int level = s.now.area.level
    cdef uint64_t index = s.now.area.index, span = s.shape.span[level], left = count_moves(s), cells
    cdef move_t move
    while span == 0 or <double>left * (s.shape.children // 4) >= span:
        move = index * span + (random_below(rng, span) if span else random_bits(rng))
        if word_at(s, s.shape.depth, move) == 0 and (level + 1 == s.shape.depth or is_legal(s, move)):
            return move
    left = random_below(rng, left)
    while level < s.shape.depth:
        level += 1
        index *= s.shape.children
        cells = open_cells(s, level, index)
        while left >= cells:
            left -= cells
            index += 1
            cells = open_cells(s, level, index)
    return index


cdef int play_at_random(State* s, uint64_t most, Meter* meter) noexcept nogil:
    cdef Moment now = s.now
    cdef size_t events = s.events.count, blocks = s.blocks.count
    cdef int work = s.shape.depth * s.shape.directions + s.shape.children // 256
    cdef uint64_t rng = random_bits(&meter.rng)
    cdef Path path
    s.tracking = False
    while s.now.result == PLAYING and most and not spend(meter, work):
        find_path(&s.shape, random_move(s, &rng), &path)
        place(s, &path, open_blocks(s, &path))
        most -= 1
    cdef int outcome = DRAW if s.now.result == PLAYING else s.now.result
    retract(s, events, blocks)
    s.now = now
    s.tracking = True
    return outcome


cdef inline int playout(State* s, Meter* meter) noexcept nogil:
    return play_at_random(s, MAX_PLAYOUT if s.words else MAX_SPARSE_PLAYOUT, meter)


cdef void random_games(State* s, uint64_t count, uint64_t* tally, Meter* meter) noexcept nogil:
    """A whole game touches most of the board, so even a large one is better off as an array."""
    if not ((s.words != NULL or make_dense(s)) and reserve_moves(s, 0, s.shape.span[0])):
        finish(meter)
    while count and not meter.out:
        tally[play_at_random(s, UINT64_MAX, meter)] += 1
        count -= 1
