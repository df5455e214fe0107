# The game interface's search side: the network's value of a position, and its odds on each move.
#
# Needs board.pxi, network.pxi, state.pxi, tables.pxi.

cdef enum:
    SECOND_SHIFT = 8
    THIRD_SHIFT = 10
    THIRD_ONE = 1 << 8
    VALUE_SHIFT = 18  # the value is a logit in these fractions
    POLICY_SHIFT = 16  # a move's odds are a power of two, in these fractions
    HINT_SHIFT = 12


cdef inline int line_threats(Board* b) noexcept nogil:
    return COMPLETING[b.won[b.turn]] & b.open | (COMPLETING[b.won[b.turn ^ 1]] & b.open) << 9


cdef inline int differences(const uint16_t* a, const uint16_t* b) noexcept nogil:
    """A bit for each of nine patterns. Seven more numbers are read past each array, which lies inside a struct."""
    return ~shorts_bits(shorts_equal(shorts_load(a), shorts_load(b))) & ALL


cdef inline void activate(State* s, int width) noexcept nogil:
    """Update the mover's sums by the blocks that have changed since it was last asked, and finish the first layer."""
    cdef Accumulators* cache = &s.accumulators
    cdef Weights* w = cache.net.weights
    cdef int team = turn(s), target = s.now.board.target, threats = line_threats(&s.now.board), at, i
    cdef Accumulator* held = &cache.of_team[team]
    cdef int changed = differences(held.patterns, s.now.patterns)
    cdef int8_t* rows = cache.net.rows
    cdef int8_t* target_row = row_of(rows, width, FREE, s.now.patterns[target] ^ team)
    cdef int8_t* gone
    cdef int8_t* come
    cdef Wide[FIRST >> 5] sums
    cdef Wide more
    prefetch(target_row)
    prefetch(target_row + width - 1)
    for i in range(width // 32):
        sums[i] = wide_load(held.sums + 32 * i)
    while changed:
        at = lowest(changed)
        gone = row_of(rows, width, at, held.patterns[at] ^ team)
        come = row_of(rows, width, at, s.now.patterns[at] ^ team)
        for i in range(width // 32):
            sums[i] = wide_add(sums[i], wide_subtract(wide_load_bytes(come + 32 * i), wide_load_bytes(gone + 32 * i)))
        changed &= changed - 1
    memcpy(held.patterns, s.now.patterns, sizeof(held.patterns))
    changed = threats ^ held.threats
    held.threats = threats
    while changed:
        at = lowest(changed)
        for i in range(width // 32):
            more = wide_load(w.threats[at] + 32 * i)
            sums[i] = wide_add(sums[i], more) if threats >> at & 1 else wide_subtract(sums[i], more)
        changed &= changed - 1
    for i in range(width // 32):
        more = wide_add(wide_load(w.targets[target] + 32 * i), wide_load_bytes(target_row + 32 * i))
        wide_store(held.sums + 32 * i, sums[i])
        wide_store(cache.active + 32 * i, wide_max(wide_add(sums[i], more), wide_of(0)))
    cache.position = key(s)


cdef inline void run_layers(State* s, int16_t* third, int width) noexcept nogil:
    cdef Weights* w = s.accumulators.net.weights
    cdef int16_t[SECOND] second
    activate(s, width)
    layer_with_biases(s.accumulators.active, width, w.second[0], w.second_biases, SECOND, SECOND_SHIFT, 0, second)
    layer_with_biases(second, SECOND, w.third[0], w.third_biases, THIRD, THIRD_SHIFT, 0, third)


cdef int evaluate(State* s) noexcept nogil:
    cdef Net* net = &s.accumulators.net
    cdef int16_t* third = s.accumulators.third
    if net.width == NARROW:  # as a constant, the width lets the compiler unroll every loop
        run_layers(s, third, NARROW)
    else:
        run_layers(s, third, FIRST)
    cdef int64_t logit = dot(third, net.weights.value, THIRD) + net.weights.value_bias[0]
    return max(-MAX_EVALUATION, min(logit * CP_SCALE >> VALUE_SHIFT, MAX_EVALUATION))


cdef inline int volatility(State* s) noexcept nogil:
    cdef Heads* heads = s.accumulators.net.heads
    return <int64_t>dot(s.accumulators.third, heads.to_volatility, THIRD) + heads.volatility_bias >> VALUE_SHIFT - 8


cdef double draw_logit(State* s) noexcept nogil:
    cdef Heads* heads = s.accumulators.net.heads
    cdef double logit = heads.draw_bias
    cdef int i
    evaluate(s)
    for i in range(THIRD):
        logit += heads.to_draw[i] * s.accumulators.third[i] / <double>THIRD_ONE
    return logit


cdef inline void update_accumulator(State* s) noexcept nogil:
    pass


cdef inline void expected_scores(State* s, double* scores) noexcept nogil:
    scores[turn(s)] = expected_score(evaluate(s))
    scores[turn(s) ^ 1] = 1 - scores[turn(s)]


cdef inline float odds_of(State* s, int block, int cell, int width) noexcept nogil:
    assert s.accumulators.position == key(s)
    cdef Net* net = &s.accumulators.net
    cdef int move = 9 * block + cell
    cdef int hints = net.hints[(s.now.patterns[block] ^ turn(s)) * HINTS + cell]
    hints += net.hints[(s.now.patterns[cell] ^ turn(s)) * HINTS + 9]
    cdef int power = dot(s.accumulators.active, net.weights.policy[move], width) + net.weights.policy_biases[move]
    power = max(-60 * (1 << POLICY_SHIFT), min(power + hints * (1 << HINT_SHIFT), 60 << POLICY_SHIFT))
    cdef int32_t bits = (power + (127 << POLICY_SHIFT)) << 23 - POLICY_SHIFT  # straight lines between powers of two
    cdef float odds
    memcpy(&odds, &bits, sizeof(odds))
    return odds


cdef void candidates(State* s, bint widely, Choices* out, Meter* meter) noexcept nogil:
    if s.accumulators.net.width == NARROW:
        weigh_moves(s, out, NARROW)
    else:
        weigh_moves(s, out, FIRST)


cdef inline void weigh_moves(State* s, Choices* out, int width) noexcept nogil:
    """Every move that does not lose at once, or else any one move."""
    cdef Board* b = &s.now.board
    cdef int blocks = allowed_blocks(b), danger = finishing_blocks(b, b.turn ^ 1), count = 0, block, cells
    if s.accumulators.position != key(s):
        activate(s, width)
    if b.by_count and popcount(b.open) == 1:  # closing the last block may lose sooner than any other move
        danger = 0
    while blocks:
        block = lowest(blocks)
        cells = safe_cells(b, block, danger)
        while cells:
            out.items[count] = Choice(9 * block + lowest(cells), odds_of(s, block, lowest(cells), width))
            count += 1
            cells &= cells - 1
        blocks &= blocks - 1
    if count == 0:
        block = lowest(allowed_blocks(b))
        out.items[0] = Choice(9 * block + lowest(b.empty[block]), 1)
    out.count = max(count, 1)
    out.complete = True


cdef inline int forcing_moves(State* s, move_t* out) noexcept nogil:
    """The moves that win a block."""
    cdef Board* b = &s.now.board
    cdef int blocks = allowed_blocks(b), danger = finishing_blocks(b, b.turn ^ 1), count = 0, block, cells
    while blocks:
        block = lowest(blocks)
        cells = winning_cells(b, b.turn, block) & safe_cells(b, block, danger)
        while cells:
            out[count] = 9 * block + lowest(cells)
            count += 1
            cells &= cells - 1
        blocks &= blocks - 1
    return count
