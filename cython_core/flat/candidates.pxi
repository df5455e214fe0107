# Which moves are worth trying, in what order, and what a position is worth.
#
# Needs accumulator.pxi, board.pxi, network.pxi, patterns.pxi, rules.pxi, threats.pxi.

cdef enum:
    FEW_CELLS = 64  # with no more empty ones than this, all are candidates
    NEAR_ENOUGH = 2
    MAX_RANK = 1 << 17
    INDEX_BITS = CELL_BITS

cdef struct Moves:
    int count
    bint complete  # as in Choices
    int[MAX_CELLS] items  # cells; once ranked, rank << CELL_BITS | cell

include "../search/move_list.pxi"


cdef int evaluate(State* s) noexcept nogil:
    """The accumulator keeps the score, and the hidden layer from which moves are ranked."""
    cdef Frame* now = &s.accumulator.now
    cdef Layers* layers = &s.network.layers
    cdef int32_t[3 * FEATURES] pools
    update_accumulator(s)
    if now.evaluated_for == s.turn:
        return now.score
    memcpy(pools, now.pool.of, sizeof(Pool))
    if s.network.convolves:
        pool_regions(
            &layers.regional, s.accumulator.store.vectors + first_region(s.board), s.board.plane.region_count,
            pools + 2 * <int>FEATURES,
        )
    now.score = score_from(layers, s.turn, pools, 3 if s.network.convolves else 1, now.hidden)
    now.evaluated_for = s.turn
    return now.score


cdef double draw_logit(State* s) noexcept nogil:
    cdef double logit = s.network.layers.draw_bias
    cdef int bank, i
    evaluate(s)
    for bank in range(BANKS):
        for i in range(HIDDEN):
            logit += s.network.layers.banks[bank].to_draw.of[i] * s.accumulator.now.hidden[bank].of[i]
    return logit


cdef inline int volatility(State* s) noexcept nogil:
    cdef Layers* layers = &s.network.layers
    cdef int total = layers.volatility_bias, bank, i
    for bank in range(BANKS):
        for i in range(HIDDEN):
            total += <int>(layers.to_volatility[bank].of[i] * s.accumulator.now.hidden[bank].of[i])
    return total >> 4


cdef void list_near(State* s, Moves* moves) noexcept nogil:
    cdef uint32_t[64] nearness
    cdef Cells near
    cdef int word, i
    moves.count = 0
    if s.empties > FEW_CELLS:
        for word in range(s.board.words):
            for i in range(64):
                nearness[i] = (s.tally[0][64 * word + i] & NEARS) + (s.tally[1][64 * word + i] & NEARS)
            near.bits[word] = matches(nearness, -NEAR_ENOUGH)
        moves.count = list_legal(s, &near, moves.items)
    if moves.count == 0:
        near = s.empty
        moves.count = list_legal(s, &near, moves.items)
        moves.complete = True
    else:
        moves.complete = moves.count == s.empties


cdef inline void list_answers(State* s, Moves* moves) noexcept nogil:
    """To the other team's forks, or in Caro its fours; where there is none, one move that loses."""
    if s.board.rules.caro and summary(s, 1 - s.turn) & WINS:
        moves.count, moves.complete = max(answers_to_fours(s, moves.items), 1), True
        return
    moves.count, moves.complete = answers_to_forks(s, moves.items), True
    if moves.count == 0:
        moves.count, moves.items[0] = 1, legal_or_any(s, first_fork(s, 1 - s.turn))


cdef void list_candidates(State* s, Moves* moves) noexcept nogil:
    """At least one move: the only one that a four or a fork leaves, the answers to forks, or those near the marks."""
    cdef uint32_t own = summary(s, s.turn), other = summary(s, 1 - s.turn)
    moves.count, moves.complete = 1, True
    if own & WINS:
        moves.items[0] = first_cell(s, s.turn, WINS)
    elif other & WINS:
        moves.count = max(answers_to_fours(s, moves.items), 1)
    elif has_fork(s, s.turn, own):
        moves.items[0] = first_fork(s, s.turn)
    elif has_fork(s, 1 - s.turn, other):
        list_answers(s, moves)
    else:
        list_near(s, moves)


cdef inline void rank_moves(State* s, Moves* moves) noexcept nogil:
    evaluate(s)
    cdef Hidden* hidden = s.accumulator.now.hidden
    cdef Layers* layers = &s.network.layers
    cdef Features* vectors = s.accumulator.store.vectors
    cdef Wide own = rank_weights(layers, s.turn, 0, hidden), around = own
    cdef bint convolves = s.network.convolves
    cdef WideInts total
    cdef int cell, i
    if convolves:
        around = rank_weights(layers, s.turn, 1, hidden)
    for i in range(moves.count):
        cell = moves.items[i]
        total = wide_ints_add_products(wide_ints_of(0), clipped(vectors + cell, MAX_FEATURE), own)
        if convolves:
            total = wide_ints_add_products(total, clipped(spread_of(s.board, vectors, cell), MAX_SPREAD), around)
        moves.items[i] += max(min(wide_ints_total(total) >> RANK_SHIFT, <int>MAX_RANK), -MAX_RANK) * MAX_CELLS


cdef int centre(Board* board) noexcept nogil:
    cdef int cell = 0
    for _ in range(board.dimensions):
        cell = cell * board.side + board.side // 2
    return cell


cdef void list_first_moves(State* s, bint widely, Moves* moves) noexcept nogil:
    """The centre, or the cells around it. The network cannot tell those apart."""
    cdef Undo undo
    moves.count, moves.items[0] = 1, centre(s.board)
    if widely:
        make(s, centre(s.board), &undo)
        list_near(s, moves)
        unmake(s, centre(s.board), &undo)
    moves.complete = False


cdef void offer_ranked(Moves* moves, Choices* out, Meter* meter) noexcept nogil:
    """As many of the best as fit."""
    assert 0 < moves.count <= MAX_CELLS
    cdef int top = best_below(moves, INT32_MAX) >> CELL_BITS, item = INT32_MAX, i
    out.count = min(moves.count, <int>WIDTH)
    for i in range(out.count):
        item = best_below(moves, item) if moves.count > WIDTH else moves.items[i]
        out.items[i] = Choice(item & (MAX_CELLS - 1), exp(max((item >> CELL_BITS) - top, -20 * NAT) / <double>NAT))
    spend(meter, moves.count * (2 if moves.count <= WIDTH else 8))


cdef void candidates(State* s, bint widely, Choices* out, Meter* meter) noexcept nogil:
    cdef Moves moves
    if s.empties == s.board.cells > FEW_CELLS and s.board.side > s.board.rules.length:
        list_first_moves(s, widely, &moves)
    elif widely:
        list_near(s, &moves)
    else:
        list_candidates(s, &moves)
    rank_moves(s, &moves)
    offer_ranked(&moves, out, meter)
    out.complete = moves.complete and moves.count <= WIDTH


cdef void expected_scores(State* s, double* scores) noexcept nogil:
    scores[s.turn] = expected_score(evaluate(s))
    scores[1 - s.turn] = 1 - scores[s.turn]
