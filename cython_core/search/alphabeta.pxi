# Alpha-beta with iterative deepening, for two teams that alternate. Threads search the same root and share the table.

cdef enum:
    MATE = 30000  # less the plies to it
    MATE_BOUND = MATE - MAX_PLY
    MAX_DEPTH = 120
    HISTORY_SIZE = 4096
    HISTORY_LIMIT = 1024
    FORCING_PLIES = 6
    ASPIRATION = 30
    UPPER = 1
    LOWER = 2
    EXACT = 3

cdef struct Entry:
    uint64_t check  # key ^ data, so that an entry torn by two threads matches no key
    uint64_t data  # from the low end: move tag 16 bits, score 16, depth 8, bound 2, search number 22

cdef struct Table:
    Entry* entries  # in pairs
    uint64_t pairs
    uint64_t search  # counts searches
    uint64_t oldest  # entries of earlier searches count as empty, which is how the table is cleared

cdef struct Thinker:
    State* s
    Meter* meter
    Table* table
    bint guessed  # this iteration met a horizon or a pruned move list, so a deeper one may differ
    int16_t[2][HISTORY_SIZE] history
    uint16_t[MAX_PLY] killers


cdef inline uint16_t tag_of(move_t move) noexcept nogil:
    """Never 0 on a small board. Tags only order moves, so a clash does no harm."""
    return <uint16_t>((move ^ move >> 16 ^ move >> 32 ^ move >> 48) + 1)


cdef inline uint64_t probe(Table* table, uint64_t position) noexcept nogil:
    """The position's entry, or 0."""
    cdef Entry* pair = table.entries + 2 * high_product(position, table.pairs)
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
    cdef Entry* entry = table.entries + 2 * high_product(position, table.pairs)
    cdef uint64_t data = atomic_load(&entry.data)
    if data >> 42 == table.search and <uint8_t>(data >> 32) > depth and atomic_load(&entry.check) ^ data != position:
        entry += 1
    data = tag | <uint64_t><uint16_t>score << 16 | <uint64_t>depth << 32 | <uint64_t>bound << 40 | table.search << 42
    atomic_store(&entry.check, position ^ data)
    atomic_store(&entry.data, data)


cdef inline int shift_mate(int score, int plies) noexcept nogil:
    """The table counts a mate from its own position, and the search from the root."""
    return score + plies if score >= MATE_BOUND else score - plies if score <= -MATE_BOUND else score


cdef inline bint ends_at_once(State* s, int ply, int* score) noexcept nogil:
    cdef move_t move
    if result(s) != PLAYING:
        score[0] = 0 if result(s) == DRAW else MATE - ply if result(s) == turn(s) else ply - MATE
        return True
    score[0] = MATE - ply - 1
    return winning_move(s, &move)


cdef int settle_down(Thinker* t, int alpha, int beta, int ply, int plies_left) noexcept nogil:
    """Past the horizon the mover may stand on the evaluation, or try a forcing move."""
    cdef move_t[WIDTH] moves
    cdef Undo undo
    cdef int best, i
    spend_node(t.meter, node_work(t.s))
    if ends_at_once(t.s, ply, &best):
        return best
    t.guessed = True
    best = evaluate(t.s)
    if best >= beta or plies_left == 0 or t.meter.out:
        return best
    for i in range(forcing_moves(t.s, moves)):
        make(t.s, moves[i], &undo)
        best = max(best, -settle_down(t, -beta, -max(alpha, best), ply + 1, plies_left - 1))
        unmake(t.s, moves[i], &undo)
        if best >= beta or t.meter.out:
            break
    return best


cdef inline void reward(Thinker* t, move_t move, int bonus) noexcept nogil:
    cdef int16_t* entry = &t.history[turn(t.s)][tag_of(move) % HISTORY_SIZE]
    entry[0] += bonus - entry[0] * abs(bonus) // HISTORY_LIMIT


cdef inline void order(Thinker* t, Choices* choices, uint16_t table_tag, int ply) noexcept nogil:
    cdef Choice* choice
    cdef uint16_t tag
    cdef int i
    for i in range(choices.count):
        choice = &choices.items[i]
        tag = tag_of(choice.move)
        choice.weight *= (HISTORY_LIMIT + 256 + t.history[turn(t.s)][tag % HISTORY_SIZE]) * (1 + (tag == t.killers[ply]))
        if tag == table_tag:
            choice.weight = INFINITY


cdef inline move_t pick(Choices* choices, int index) noexcept nogil:
    """Bring the heaviest of the moves from `index` on to that place."""
    cdef int best = index, i
    for i in range(index + 1, choices.count):
        if choices.items[i].weight > choices.items[best].weight:
            best = i
    choices.items[index], choices.items[best] = choices.items[best], choices.items[index]
    return choices.items[index].move


cdef int negamax(Thinker* t, int alpha, int beta, int depth, int ply) noexcept nogil:
    if depth <= 0:
        return settle_down(t, alpha, beta, ply, FORCING_PLIES)
    cdef State* s = t.s
    cdef int score, best = -MATE, first_alpha = alpha, reduction, bound, i
    if spend_node(t.meter, node_work(s)):
        return 0
    if ends_at_once(s, ply, &score):
        return score

    cdef uint64_t position = key(s), entry = probe(t.table, position)
    cdef uint16_t best_tag = <uint16_t>entry
    cdef bint on_pv = beta - alpha > 1
    if entry and not on_pv and <uint8_t>(entry >> 32) >= depth:
        score = shift_mate(<int16_t>(entry >> 16), -ply)
        if entry >> 40 & (LOWER if score >= beta else UPPER):
            t.guessed |= <uint8_t>(entry >> 32) < 255 and abs(score) < MATE_BOUND
            return score

    cdef Choices choices
    cdef Undo undo
    cdef move_t move
    cdef bint guessed_before = t.guessed
    candidates(s, &choices, t.meter)
    order(t, &choices, best_tag, ply)
    t.guessed = not choices.complete
    for i in range(choices.count):
        move = pick(&choices, i)
        make(s, move, &undo)
        score = alpha + 1
        if i > 0:
            reduction = 0 if depth < 3 or i < 2 else 1 + (i >= 6) + (i >= 16) + (depth >= 8 and i >= 4) - on_pv
            score = -negamax(t, -alpha - 1, -alpha, depth - 1 - reduction, ply + 1)
            if score > alpha and reduction > 0:
                score = -negamax(t, -alpha - 1, -alpha, depth - 1, ply + 1)
        if i == 0 or alpha < score < beta:
            score = -negamax(t, -beta, -alpha, depth - 1, ply + 1)
        unmake(s, move, &undo)
        if t.meter.out:
            return 0
        best = max(best, score)
        if score > alpha:
            alpha = score
            best_tag = tag_of(move)
        if score >= beta:
            t.killers[ply] = best_tag
            reward(t, move, min(16 * depth, 256))
            while i > 0:
                i -= 1
                reward(t, choices.items[i].move, -min(16 * depth, 256))
            break
    if best <= -MATE_BOUND and not choices.complete:
        best = -MAX_EVALUATION  # a move that was left out may hold
    bound = LOWER if best >= beta else UPPER if best <= first_alpha else EXACT
    remember(t.table, position, best_tag, shift_mate(best, ply), depth if t.guessed else 255, bound)
    t.guessed |= guessed_before
    return best


include "alphabeta_task.pxi"
