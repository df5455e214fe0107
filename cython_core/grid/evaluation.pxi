# The network's way down, from the mover's side: a context for each block that matters now, from its outlook, its
# influence on its parent and the parent's context. A move is judged by its lines and by the contexts of its own block
# and of its target, and the position by the whole board, the allowed area and the moves there.

cdef enum:  # the value layer's inputs
    BOARD_PART = 0
    AREA_PART = 2 * HIDDEN
    LIKELY_PART = 3 * HIDDEN  # the moves' features, weighted by the policy
    TOTAL_PART = 4 * HIDDEN  # and added up

cdef struct Appraisal:
    int16_t[5 * HIDDEN] inputs
    int count
    move_t[MAX_WEIGHED] moves
    int16_t[MAX_WEIGHED] logits  # in UNITs
    int best

cdef struct Cached:  # in a tree search a position is valued first, and asked for its moves only at the next visit
    uint64_t key
    int16_t[MAX_TEAMS] by_seat
    int16_t[MAX_POOLED] logits  # an entry has only as many as a block has cells


cdef inline void finish_context(State* s, Context* context, int level, uint64_t index) noexcept nogil:
    cdef Net* net = s.judge.net
    cdef int16_t* biases
    cdef int i
    context.index, context.appraisal = index, s.judge.appraisals
    if s.shape.depth > 1:
        apply(net, FROM_TARGET, level, context.features, HIDDEN, HIDDEN, False, context.as_target)
    if level + 1 < s.shape.depth:
        apply(net, TO_CHILD, level, context.features, HIDDEN, HIDDEN, False, context.as_parent)
        biases = net.layers[LEAF_CONTEXT if level + 2 == s.shape.depth else BLOCK_CONTEXT].biases[level + 1]
        for i in range(0, HIDDEN, 16):
            shorts_store(
                context.as_parent + i, shorts_add_saturated(shorts_load(context.as_parent + i), shorts_load(biases + i))
            )


cdef void look_at_board(State* s, int16_t* board) noexcept nogil:
    """Begin an appraisal with the whole board's 2 * HIDDEN features, and its context."""
    cdef int16_t[MAX_TEAMS * SUMMARY] inputs
    cdef Floats[3] summary
    cdef int count = s.shape.teams * SUMMARY, seat, part
    catch_up(s, True)
    s.judge.appraisals += 1
    for seat in range(s.shape.teams):
        summarise(outlooks_of(s, MAX_LEVELS) + seat_team(s, seat), 3, summary)
        for part in range(3):
            store_inputs(inputs + seat * SUMMARY + part * CHANNELS, summary[part])
    apply(s.judge.net, BOARD_FIRST, 0, inputs, count, HIDDEN, True, board)
    apply(s.judge.net, BOARD_SECOND, 0, inputs, count, HIDDEN, True, board + HIDDEN)
    apply(s.judge.net, BOARD_CONTEXT, 0, board, 2 * HIDDEN, HIDDEN, True, s.judge.contexts.features)
    finish_context(s, s.judge.contexts, 0, 0)


cdef Context* context_of(State* s, int level, uint64_t index) noexcept nogil:
    """An undecided block's. It lasts until another block of that level is asked about."""
    cdef Context* context = s.judge.contexts + level * CONTEXTS_PER_LEVEL + index % CONTEXTS_PER_LEVEL
    if context.index == index and context.appraisal == s.judge.appraisals:
        return context
    cdef uint64_t above = index // s.shape.children if level > 1 else 0
    cdef Context* parent = context_of(s, level - 1, above) if level > 1 else s.judge.contexts
    cdef Outlook* outlooks = outlooks_at(s, level, index)
    cdef int16_t[MAX_TEAMS * SETTING] inputs
    cdef Floats[MAX_TEAMS] influence
    cdef int seat
    count_onward(s, level, index, outlooks, inputs + SUMMARY, SETTING)
    find_influence(s, level, index, index - above * s.shape.children, influence)
    for seat in range(s.shape.teams):
        memcpy(inputs + seat * SETTING, outlooks[seat_team(s, seat)].shown, sizeof(outlooks.shown))
        store_inputs(inputs + seat * SETTING + 2 * CHANNELS, squashed_potential(influence[seat_team(s, seat)]))
    layer_by_pairs(
        inputs, s.shape.teams * SETTING,
        s.judge.net.layers[LEAF_CONTEXT if level + 1 == s.shape.depth else BLOCK_CONTEXT].weights,
        parent.as_parent, HIDDEN, WEIGHT_SHIFT, 0, context.features,
    )
    finish_context(s, context, level, index)
    return context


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
    return s.judge.net.row_of_line[s.now.turn][line.team][line.marks]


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


cdef void weigh_moves(State* s, Appraisal* seen, int16_t* kept) noexcept nogil:
    """Give each move its logit. `kept` takes each one's HIDDEN features, unless it is NULL."""
    cdef Net* net = s.judge.net
    cdef int leaves = s.shape.depth - 1, row, i
    cdef int16_t[HIDDEN] from_block, features
    cdef int16_t* more
    cdef int16_t* out = features
    cdef Shorts low, high
    cdef Lines lines
    cdef Path path
    cdef Area target
    cdef bint completes_line
    path.index[leaves] = 0
    memset(from_block, 0, sizeof(from_block))
    for i in range(seen.count):
        if follow_path(s, seen.moves[i], &path, i == 0):
            more = context_of(s, leaves, path.index[leaves]).features
            apply(net, FROM_BLOCK, leaves, more, HIDDEN, HIDDEN, False, from_block)
        low, high = shorts_load(from_block), shorts_load(from_block + 16)
        lines = lines_through(&s.shape, path.step[leaves + 1], s.judge.scratch)
        completes_line = False
        while lines.first != lines.end:
            row = row_of_line(s, seen.moves[i], lines.first)
            completes_line |= row == 0
            low = shorts_add_saturated(low, shorts_load(net.move_rows[row]))
            high = shorts_add_saturated(high, shorts_load(net.move_rows[row] + 16))
            lines.first += s.shape.length - 1
        if leaves:
            more = net.move_rows[SAME_BLOCK if sends_back(s, &path, &target, completes_line) else DEAD_LINE]
            low, high = shorts_add_saturated(low, shorts_load(more)), shorts_add_saturated(high, shorts_load(more + 16))
            more = context_of(s, target.level, target.index).as_target
            low, high = shorts_add_saturated(low, shorts_load(more)), shorts_add_saturated(high, shorts_load(more + 16))
        if kept != NULL:
            out = kept + i * HIDDEN
        shorts_store(out, shorts_max(low, shorts_of(0)))
        shorts_store(out + 16, shorts_max(high, shorts_of(0)))
        seen.logits[i] = max(-32767, min(dot(out, net.policy, HIDDEN) >> WEIGHT_SHIFT, 32767))
    find_best(seen)


cdef inline void find_best(Appraisal* seen) noexcept nogil:
    cdef int16_t best = -32767
    cdef int i
    for i in range(seen.count):
        best = max(best, seen.logits[i])
    seen.best = best


cdef inline float odds_of(Appraisal* seen, int i) noexcept nogil:
    """Beside the likeliest move's, which are 1."""
    return fast_exp((seen.logits[i] - seen.best) / <float>UNIT)


cdef void pool_moves(State* s, Appraisal* seen) noexcept nogil:
    cdef int16_t[MAX_POOLED * HIDDEN] kept
    cdef float[MAX_POOLED] odds
    cdef float total = 0
    cdef Floats likely, plain, features
    cdef int part, i
    weigh_moves(s, seen, kept)
    for i in range(seen.count):
        odds[i] = odds_of(seen, i)
        total += odds[i]
    for part in range(0, HIDDEN, 8):
        likely = plain = floats_of(0)
        for i in range(seen.count):
            features = floats_from(ints_load_shorts(kept + i * HIDDEN + part))
            likely = floats_add(likely, floats_multiply(features, floats_of(odds[i])))
            plain = floats_add(plain, features)
        ints_store_shorts(seen.inputs + LIKELY_PART + part, ints_round(floats_multiply(likely, floats_of(1 / total))))
        store_inputs(seen.inputs + TOTAL_PART + part, squashed(floats_multiply(plain, floats_of(0.25 / <float>UNIT))))


cdef inline Cached* cache_entry(State* s, uint64_t position) noexcept nogil:
    cdef int logits = min(<int>s.shape.children + 3 & ~3, MAX_POOLED)
    cdef uint32_t size = sizeof(Cached) - sizeof(int16_t) * (MAX_POOLED - logits)
    return <Cached*>(s.judge.cache + high_product(position, CACHE_BYTES // size) * size)


cdef int16_t* find_logits(State* s) noexcept nogil:
    """The logits of the teams' expected scores, in UNITs. A wider area than one block has too many moves to ask."""
    cdef Appraisal seen
    cdef int16_t[HIDDEN] hidden
    cdef int16_t[2 * CHANNELS] outputs
    cdef Cached* entry = cache_entry(s, key(s))
    if entry.key == key(s) | 1:
        return entry.by_seat
    look_at_board(s, seen.inputs + BOARD_PART)
    memcpy(seen.inputs + AREA_PART, context_of(s, s.now.area.level, s.now.area.index).features, sizeof(hidden))
    if in_one_block(s):
        seen.count = moves_to_weigh(s, seen.moves)
        pool_moves(s, &seen)
        memcpy(entry.logits, seen.logits, seen.count * sizeof(int16_t))
    else:
        memset(seen.inputs + LIKELY_PART, 0, 2 * sizeof(hidden))
    apply(s.judge.net, VALUE_IN, s.now.area.level, seen.inputs, 5 * HIDDEN, HIDDEN, True, hidden)
    apply(s.judge.net, VALUE_OUT, s.now.area.level, hidden, HIDDEN, 2 * CHANNELS, False, outputs)
    memcpy(entry.by_seat, outputs, sizeof(entry.by_seat))
    entry.key = key(s) | 1
    return entry.by_seat


cdef inline int evaluate(State* s) noexcept nogil:
    cdef int16_t* logits = find_logits(s)
    return max(-MAX_EVALUATION, min((logits[0] - logits[1]) * CP_SCALE // UNIT, MAX_EVALUATION))


cdef inline void branch_here(State* s) noexcept nogil:
    catch_up(s, True)


cdef void estimate(State* s, double* scores) noexcept nogil:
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


cdef void candidates(State* s, Choices* out, Meter* meter) noexcept nogil:
    """In a wide area, only the likeliest moves."""
    cdef Appraisal seen
    cdef int[RANKS] in_rank
    cdef int last = 0, room = MAX_CANDIDATES, rank, i
    seen.count = forced_blocks(s, seen.moves) if s.shape.depth == 1 else 0
    out.complete = seen.count > 0 or count_moves(s) - 1 < MAX_CANDIDATES
    cdef Cached* entry = cache_entry(s, key(s))
    cdef bint is_cached = seen.count == 0 and in_one_block(s) and entry.key == key(s) | 1
    seen.count = seen.count or moves_to_weigh(s, seen.moves)
    if is_cached:
        memcpy(seen.logits, entry.logits, seen.count * sizeof(int16_t))
        find_best(&seen)
    else:
        look_at_board(s, seen.inputs)
        weigh_moves(s, &seen, NULL)
    if seen.count > MAX_CANDIDATES:
        room = WIDE_CANDIDATES
        memset(in_rank, 0, sizeof(in_rank))
        for i in range(seen.count):
            in_rank[rank_of(&seen, i)] += 1
        while in_rank[last] < room:
            room -= in_rank[last]
            last += 1
    out.count = 0
    for i in range(seen.count):
        rank = rank_of(&seen, i) if seen.count > MAX_CANDIDATES else 0
        if rank < last or rank == last and room:
            room -= rank == last
            out.items[out.count] = Choice(seen.moves[i], odds_of(&seen, i))
            out.count += 1
    spend(meter, seen.count * line_work(s))


cdef inline int rank_of(Appraisal* seen, int i) noexcept nogil:
    """Eighths of a logit behind the likeliest move."""
    return min((seen.best - seen.logits[i]) * 8 // UNIT, RANKS - 1)


include "proving.pxi"
