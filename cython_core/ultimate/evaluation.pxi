# The game interface's search side: the network's value of a position, and its odds on each move.
#
# Needs board.pxi, network.pxi, state.pxi, tables.pxi.

cdef enum:
    SECOND_SHIFT = 8
    THIRD_SHIFT = 10
    VALUE_SHIFT = 18  # the value is a logit in these fractions
    POLICY_SHIFT = 16  # a move's odds are a power of two, in these fractions
    HINT_SHIFT = 12


cdef inline int line_threats(Board* b) noexcept nogil:
    return COMPLETING[b.won[b.turn]] & b.open | (COMPLETING[b.won[b.turn ^ 1]] & b.open) << 9


cdef inline int differences(const uint16_t* a, const uint16_t* b) noexcept nogil:
    """A bit for each of nine patterns. Seven more numbers are read past each array, which lies inside a struct."""
    return ~shorts_bits(shorts_equal(shorts_load(a), shorts_load(b))) & ALL


cdef inline void swap_row(int16_t* sums, const int8_t* gone, const int8_t* come) noexcept nogil:
    cdef Shorts change
    cdef int i
    for i in range(0, FIRST, 16):
        change = shorts_subtract(shorts_load_bytes(come + i), shorts_load_bytes(gone + i))
        shorts_store(sums + i, shorts_add(shorts_load(sums + i), change))


cdef inline void rectify(const int16_t* sums, const int16_t* wide, const int8_t* row, int16_t* out) noexcept nogil:
    cdef Shorts total
    cdef int i
    for i in range(0, FIRST, 16):
        total = shorts_add(shorts_add(shorts_load(sums + i), shorts_load(wide + i)), shorts_load_bytes(row + i))
        shorts_store(out + i, shorts_max(total, shorts_of(0)))


cdef void activate(State* s) noexcept nogil:
    """Update the mover's sums by the blocks that have changed since it was last asked, and finish the first layer."""
    cdef Accumulators* cache = &s.accumulators
    cdef Net* net = &cache.net
    cdef int team = turn(s), target = s.now.board.target, threats = line_threats(&s.now.board), at, sign, i
    cdef Accumulator* held = &cache.of_team[team]
    cdef int changed = differences(held.patterns, s.now.patterns)
    cdef int8_t* target_row = row_of(net, FREE, s.now.patterns[target] ^ team)
    cdef int8_t* gone
    cdef int16_t* threat_row
    prefetch(target_row)
    prefetch(target_row + CACHE_LINE)
    while changed:
        at = lowest(changed)
        gone = row_of(net, at, held.patterns[at] ^ team)
        swap_row(held.sums, gone, row_of(net, at, s.now.patterns[at] ^ team))
        changed &= changed - 1
    memcpy(held.patterns, s.now.patterns, sizeof(held.patterns))
    changed = threats ^ held.threats
    held.threats = threats
    while changed:
        at = lowest(changed)
        sign = 2 * (threats >> at & 1) - 1
        threat_row = net.weights.threats[at]
        for i in range(FIRST):
            held.sums[i] += sign * threat_row[i]
        changed &= changed - 1
    rectify(held.sums, net.weights.targets[target], target_row, cache.active)
    cache.position = key(s)


cdef int evaluate(State* s) noexcept nogil:
    cdef Weights* w = s.accumulators.net.weights
    cdef int16_t[SECOND] second
    cdef int16_t[THIRD] third
    activate(s)
    layer_by_rows(s.accumulators.active, FIRST, w.second[0], w.second_biases, SECOND, SECOND_SHIFT, 0, second)
    layer_by_rows(second, SECOND, w.third[0], w.third_biases, THIRD, THIRD_SHIFT, 0, third)
    cdef int score = <int64_t>(dot(third, w.value, THIRD) + w.value_bias[0]) * CP_SCALE >> VALUE_SHIFT
    return max(-MAX_EVALUATION, min(score, MAX_EVALUATION))


cdef inline void update_accumulator(State* s) noexcept nogil:
    pass


cdef inline void expected_scores(State* s, double* scores) noexcept nogil:
    scores[turn(s)] = expected_score(evaluate(s))
    scores[turn(s) ^ 1] = 1 - scores[turn(s)]


cdef inline float odds_of(State* s, int block, int cell) noexcept nogil:
    assert s.accumulators.position == key(s)
    cdef Net* net = &s.accumulators.net
    cdef int move = 9 * block + cell
    cdef int hints = net.hints[(s.now.patterns[block] ^ turn(s)) * HINTS + cell]
    hints += net.hints[(s.now.patterns[cell] ^ turn(s)) * HINTS + 9]
    cdef int power = dot(s.accumulators.active, net.weights.policy[move], FIRST) + net.weights.policy_biases[move]
    power = max(-60 * (1 << POLICY_SHIFT), min(power + hints * (1 << HINT_SHIFT), 60 << POLICY_SHIFT))
    cdef int32_t bits = (power + (127 << POLICY_SHIFT)) << 23 - POLICY_SHIFT  # straight lines between powers of two
    cdef float odds
    memcpy(&odds, &bits, sizeof(odds))
    return odds


cdef void candidates(State* s, Choices* out, Meter* meter) noexcept nogil:
    """Every move that does not lose at once, or else any one move."""
    cdef Board* b = &s.now.board
    cdef int blocks = allowed_blocks(b), danger = finishing_blocks(b, b.turn ^ 1), count = 0, block, cells
    if s.accumulators.position != key(s):
        activate(s)
    if b.by_count and popcount(b.open) == 1:  # closing the last block may lose sooner than any other move
        danger = 0
    while blocks:
        block = lowest(blocks)
        cells = safe_cells(b, block, danger)
        while cells:
            out.items[count] = Choice(9 * block + lowest(cells), odds_of(s, block, lowest(cells)))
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
