# The network's last layers. A move is judged by its lines and by the contexts of its own block and of its target, and
# the position by the whole board, the allowed area and the moves there.
#
# Needs accumulator.pxi, candidates.pxi, contexts.pxi, moves.pxi, network.pxi, rules.pxi, shape.pxi, siblings.pxi,
# store.pxi.

cdef enum:  # the value layer's inputs
    BOARD_PART = 0
    AREA_PART = 2 * HIDDEN
    LIKELY_PART = 3 * HIDDEN  # the moves' features, weighted by the policy
    TOTAL_PART = 4 * HIDDEN  # and added up

cdef struct Activations:
    int16_t[5 * HIDDEN] inputs
    int count
    move_t[MAX_WEIGHED] moves
    int16_t[MAX_WEIGHED] logits  # in UNITs
    int best

cdef struct CachedEvaluation:  # a tree search values a position first, and asks for its moves only at the next visit
    uint64_t key
    int16_t[MAX_TEAMS] by_seat
    int16_t[MAX_POOLED] logits  # an entry has only as many as a block has cells


cdef inline bint follow_path(State* s, move_t move, Path* path, bint afresh) noexcept nogil:
    """Make this the move's path. True if the move is in another block than the path's last one."""
    cdef int depth = s.shape.depth
    cdef uint64_t step = move - path.index[depth - 1] * s.shape.children
    if afresh or step >= s.shape.children:
        find_path(&s.shape, move, path)
        return True
    path.index[depth], path.step[depth] = move, step
    return False


cdef inline int row_of_line(State* s, move_t move, int32_t* others) noexcept nogil:
    cdef Line line = line_beside(s, s.shape.depth, move, others)
    return s.accumulator.net.row_of_line[s.now.turn][line.team][line.marks]


cdef inline Wide sum_rows_through(State* s, Path* path, Wide sums, bint* completes_line) noexcept nogil:
    """Add the rows of the lines through a move."""
    cdef Lines lines = lines_through(&s.shape, path.step[s.shape.depth], s.accumulator.scratch)
    cdef int row
    completes_line[0] = False
    while lines.first != lines.end:
        row = row_of_line(s, path.index[s.shape.depth], lines.first)
        completes_line[0] |= row == 0
        sums = wide_add_saturated(sums, wide_load(s.accumulator.net.move_rows[row]))
        lines.first += s.shape.length - 1
    return sums


cdef inline bint sends_back(State* s, Path* path, Area* target, bint completes_line) noexcept nogil:
    """Find a move's target before it is made. True if that is the move's own block, and the move leaves it open."""
    cdef int level = s.shape.depth - 1
    target[0] = target_of(s, path)
    if target.level != level or target.index != path.index[level]:
        return False
    if completes_line or block_at(s, level, target.index).decided + 1 == s.shape.children:
        target[0] = Area(level - 1, path.index[level - 1]) if s.shape.nearest else Area(0, 0)
        return False
    return True


cdef void weigh_moves(State* s, Activations* activations, int16_t* kept) noexcept nogil:
    """Give each move its logit. `kept` takes each one's HIDDEN features, unless it is NULL."""
    cdef Net* net = s.accumulator.net
    cdef int leaves = s.shape.depth - 1, i
    cdef int16_t[HIDDEN] from_block, features
    cdef MoveFeatures[MAX_SIBLINGS] by_cell
    cdef int16_t* more
    cdef int16_t* out = features
    cdef Wide sums
    cdef Path path
    cdef Area target
    cdef uint64_t block, completing = 0
    cdef bint completes_line, has_all = is_worth_all(s, activations.count)
    path.index[leaves] = 0
    memset(from_block, 0, sizeof(from_block))
    for i in range(activations.count):
        if follow_path(s, activations.moves[i], &path, i == 0):
            block = path.index[leaves]
            find_targets(s, block)
            apply(net, FROM_BLOCK, leaves, context_of(s, leaves, block).features, HIDDEN, HIDDEN, False, from_block)
            if has_all:
                completing = sum_line_rows(s, block * s.shape.children, wide_load(from_block), by_cell)
        if has_all:
            sums, completes_line = wide_load(by_cell[path.step[leaves + 1]].of), completing >> path.step[leaves + 1] & 1
        else:
            sums = sum_rows_through(s, &path, wide_load(from_block), &completes_line)
        if leaves:
            more = net.move_rows[SAME_BLOCK if sends_back(s, &path, &target, completes_line) else DEAD_LINE]
            sums = wide_add_saturated(sums, wide_load(more))
            more = context_of(s, target.level, target.index).as_target
            sums = wide_add_saturated(sums, wide_load(more))
        if kept != NULL:
            out = kept + i * HIDDEN
        wide_store(out, wide_max(sums, wide_of(0)))
        activations.logits[i] = max(-32767, min(dot(out, net.policy, HIDDEN) >> WEIGHT_SHIFT, 32767))
    find_best(activations)


cdef inline void find_best(Activations* activations) noexcept nogil:
    cdef int16_t best = -32767
    cdef int i
    for i in range(activations.count):
        best = max(best, activations.logits[i])
    activations.best = best


cdef inline float odds_of(Activations* activations, int i) noexcept nogil:
    """Beside the likeliest move's, which are 1."""
    return fast_exp((activations.logits[i] - activations.best) / <float>UNIT)


cdef void pool_moves(State* s, Activations* activations) noexcept nogil:
    assert 0 < activations.count <= MAX_POOLED
    cdef int16_t[MAX_POOLED * HIDDEN] kept
    cdef float[MAX_POOLED] odds
    cdef float total = 0
    cdef Floats likely, plain, features
    cdef int part, i
    weigh_moves(s, activations, kept)
    for i in range(activations.count):
        odds[i] = odds_of(activations, i)
        total += odds[i]
    for part in range(0, HIDDEN, 8):
        likely = plain = floats_of(0)
        for i in range(activations.count):
            features = floats_from(ints_load_shorts(kept + i * HIDDEN + part))
            likely = floats_add(likely, floats_multiply(features, floats_of(odds[i])))
            plain = floats_add(plain, features)
        likely = floats_multiply(likely, floats_of(1 / total))
        plain = floats_multiply(plain, floats_of(0.25 / <float>UNIT))
        ints_store_shorts(activations.inputs + LIKELY_PART + part, ints_round(likely))
        store_inputs(activations.inputs + TOTAL_PART + part, squashed(plain))


cdef inline CachedEvaluation* cache_entry(State* s, uint64_t position) noexcept nogil:
    cdef int logits = min(<int>s.shape.children + 3 & ~3, MAX_POOLED)
    cdef uint32_t size = sizeof(CachedEvaluation) - sizeof(int16_t) * (MAX_POOLED - logits)
    return <CachedEvaluation*>(s.accumulator.cache + high_product(position, CACHE_BYTES // size) * size)


cdef inline void find_last_layer(State* s, Activations* activations, int16_t* hidden) noexcept nogil:
    """A wider area than one block has too many moves to ask."""
    evaluate_board(s, activations.inputs + BOARD_PART)
    if in_one_block(s):
        activations.count = moves_to_weigh(s, activations.moves)
        pool_moves(s, activations)
    else:
        activations.count = 0
        memset(activations.inputs + LIKELY_PART, 0, 2 * HIDDEN * sizeof(int16_t))
    cdef Context* area = context_of(s, s.now.area.level, s.now.area.index)
    memcpy(activations.inputs + AREA_PART, area.features, sizeof(area.features))
    apply(s.accumulator.net, VALUE_IN, s.now.area.level, activations.inputs, 5 * HIDDEN, HIDDEN, True, hidden)


cdef int16_t* find_logits(State* s) noexcept nogil:
    """The logits of the teams' expected scores, in UNITs."""
    cdef Activations activations
    cdef int16_t[HIDDEN] hidden
    cdef int16_t[2 * CHANNELS] outputs
    cdef CachedEvaluation* entry = cache_entry(s, key(s))
    if entry.key == key(s) | 1:
        return entry.by_seat
    find_last_layer(s, &activations, hidden)
    apply(s.accumulator.net, VALUE_OUT, s.now.area.level, hidden, HIDDEN, 2 * CHANNELS, False, outputs)
    memcpy(entry.logits, activations.logits, activations.count * sizeof(int16_t))
    memcpy(entry.by_seat, outputs, sizeof(entry.by_seat))
    entry.key = key(s) | 1
    return entry.by_seat


cdef double draw_logit(State* s) noexcept nogil:
    cdef Layer* head = &s.accumulator.net.layers[<int>DRAW_OUT]
    cdef Activations activations
    cdef int16_t[HIDDEN] hidden
    find_last_layer(s, &activations, hidden)
    return ((dot(hidden, head.weights, HIDDEN) >> WEIGHT_SHIFT) + head.biases[s.now.area.level][0]) / <double>UNIT


cdef inline int evaluate(State* s) noexcept nogil:
    cdef int16_t* logits = find_logits(s)
    return max(-MAX_EVALUATION, min((logits[0] - logits[1]) * CP_SCALE // UNIT, MAX_EVALUATION))


cdef inline int volatility(State* s) noexcept nogil:
    return 0


cdef inline void update_accumulator(State* s) noexcept nogil:
    absorb_events(s, True)


cdef void expected_scores(State* s, double* scores) noexcept nogil:
    cdef int16_t* logits = find_logits(s)
    cdef double total = 0
    cdef int top = -32768, seat
    for seat in range(s.shape.teams):
        top = max(top, logits[seat])
    for seat in range(s.shape.teams):
        scores[seat_team(s, seat)] = fast_exp((logits[seat] - top) / <float>UNIT)
        total += scores[seat_team(s, seat)]
    for seat in range(s.shape.teams):
        scores[seat] /= total


cdef void candidates(State* s, bint widely, Choices* out, Meter* meter) noexcept nogil:
    """In a wide area, only the likeliest moves."""
    cdef Activations activations
    cdef int[RANKS] in_rank
    cdef int last = 0, room = MAX_CANDIDATES, rank, i
    activations.count = forced_blocks(s, activations.moves) if s.shape.depth == 1 and not widely else 0
    out.complete = activations.count > 0 or count_moves(s) - 1 < MAX_CANDIDATES
    cdef CachedEvaluation* entry = cache_entry(s, key(s))
    cdef bint is_cached = activations.count == 0 and in_one_block(s) and entry.key == key(s) | 1
    activations.count = activations.count or moves_to_weigh(s, activations.moves)
    if is_cached:
        memcpy(activations.logits, entry.logits, activations.count * sizeof(int16_t))
        find_best(&activations)
    else:
        evaluate_board(s, activations.inputs)
        weigh_moves(s, &activations, NULL)
    if activations.count > MAX_CANDIDATES:
        room = WIDE_CANDIDATES
        memset(in_rank, 0, sizeof(in_rank))
        for i in range(activations.count):
            in_rank[rank_of(&activations, i)] += 1
        while in_rank[last] < room:
            room -= in_rank[last]
            last += 1
    out.count = 0
    for i in range(activations.count):
        rank = rank_of(&activations, i) if activations.count > MAX_CANDIDATES else 0
        if rank < last or rank == last and room:
            room -= rank == last
            out.items[out.count] = Choice(activations.moves[i], odds_of(&activations, i))
            out.count += 1
    spend(meter, activations.count * line_work(s))


cdef inline int rank_of(Activations* activations, int i) noexcept nogil:
    """Eighths of a logit behind the likeliest move."""
    return min((activations.best - activations.logits[i]) * 8 // UNIT, RANKS - 1)


include "proving.pxi"
