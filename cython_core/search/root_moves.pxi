# One pass of alpha-beta over the root's moves.
#
# Needs alphabeta.pxi, movepick.pxi, parameters.pxi, position.pxi, tt.pxi.

cdef enum:
    WIN_WITHOUT_LINE = MAX_EVALUATION + 1  # the time ran out between finding it and following it
    LOSS_WITHOUT_LINE = -WIN_WITHOUT_LINE
    LINE_DEPTH = 2 * PLY  # is enough to follow a mate that the table has

cdef struct RootMove:
    move_t move
    int score  # as of its last time among the best
    int latest  # from its last search, or -MATE if that only showed it to be further behind than `root_margin`
    int ceiling  # the loss that it is proven to be no better than, which only falls; MATE until then
    int slot  # of its principal variation

cdef struct RootMoves:
    int count
    int depth  # of the last finished iteration
    int rest_ceiling  # as a move's, for all that are not listed
    bint has_no_mate  # of the length that was asked for
    PV* pvs  # by slot: the line after each move
    RootMove[WIDTH] moves  # best first; only the first `multipv` scores are exact


cdef Value search_root_move(
    SearchThread* t, move_t move, int move_count, int alpha, int beta, int depth, PV* pv
) noexcept nogil:
    """-MATE if the meter runs out before anything is known."""
    cdef Parameters* params = &t.params
    cdef int reduction = lateness(params.root_lmr_move_count, params.root_lmr_depth_move_count, move_count, depth * PLY)
    cdef int new_depth = (depth - 1) * PLY, line_depth = min(new_depth, <int>LINE_DEPTH)
    reduction = rounded_reduction(params, reduction, new_depth) if move_count or alpha + 1 == beta else FULL_WINDOW
    cdef Value value = search_move(t, move, alpha, beta, new_depth, reduction, 0, pv)
    if t.meter.out:
        return Value(-MATE, True)
    if value.score >= max(beta, MATE_BOUND):  # a mate is claimed only with its line
        alpha = max(alpha, MATE_BOUND - 1)
        value = search_move(t, move, alpha, MATE, line_depth, FULL_WINDOW, 0, pv)
        if value.score <= alpha:
            value = search_move(t, move, alpha, MATE, new_depth, FULL_WINDOW, 0, pv)
        if t.meter.out or value.score <= alpha:
            pv.length, value = 0, Value(WIN_WITHOUT_LINE, True)
    return value


cdef void promote(RootMoves* root, RootMove tried, int place, int first) noexcept nogil:
    memmove(&root.moves[first + 1], &root.moves[first], (place - first) * sizeof(RootMove))
    root.moves[first] = tried


cdef Value search_listed(SearchThread* t, RootMoves* root, int first, int alpha, int beta, int depth) noexcept nogil:
    cdef RootMove tried
    cdef PV pv
    cdef Value best = Value(-MATE, False), value
    cdef int least, i
    for i in range(first, root.count):
        tried = root.moves[i]
        least = alpha - t.root_margin if i > first and abs(alpha) < MAX_EVALUATION else alpha
        value = Value(tried.ceiling, False)
        if tried.ceiling > least:
            value = search_root_move(t, tried.move, i - first, least, beta, depth, &pv)
        if tried.ceiling < value.score <= -MATE_BOUND:  # this is a slower loss's line
            value = search_root_move(t, tried.move, 0, least, tried.ceiling + 1, depth, &pv)
        tried.score = value.score
        if tried.score > tried.ceiling:  # the table has lost the proof
            tried.score = LOSS_WITHOUT_LINE
        elif tried.score <= -MATE_BOUND and tried.score < beta and not t.meter.out:
            tried.ceiling = root.moves[i].ceiling = tried.score
        tried.latest = root.moves[i].latest = tried.score if tried.score > least else -MATE
        best = Value(max(best.score, tried.score), best.heuristic or value.heuristic)
        if root.moves[first].score < MATE_BOUND if tried.score == WIN_WITHOUT_LINE else tried.score > alpha:
            alpha = max(alpha, tried.score)
            promote(root, tried, i, first)
            if pv.length or alpha < beta:
                root.pvs[tried.slot] = pv
        if alpha >= beta or t.meter.out:
            break
    return best


cdef bint is_listed(RootMoves* root, move_t move) noexcept nogil:
    cdef int i
    for i in range(root.count):
        if root.moves[i].move == move:
            return True
    return False


cdef Value search_rest(SearchThread* t, RootMoves* root, int alpha, int beta, int depth) noexcept nogil:
    """The moves that are not listed. The first that beats `alpha` joins the list, at its head."""
    cdef Value best = Value(-MATE, False), value
    cdef RootMove last
    cdef Walk walk
    cdef PV pv
    cdef move_t move = 0
    begin_walk(t.s, &walk)
    while next_move(t.s, &walk, &move):
        if is_listed(root, move):
            continue
        value = search_root_move(t, move, WIDTH, alpha, beta, depth, &pv)
        if value.score > alpha:
            if root.count < WIDTH:
                root.moves[root.count].slot = root.count
                root.count += 1
            last = RootMove(move, value.score, value.score, MATE, root.moves[root.count - 1].slot)
            if value.score <= -MATE_BOUND and value.score < beta:
                last.ceiling = value.score
            promote(root, last, root.count - 1, 0)
            root.pvs[last.slot] = pv
            return Value(value.score, True)
        if t.meter.out:
            return Value(-MATE, True)
        best = Value(max(best.score, value.score), best.heuristic or value.heuristic)
    if best.score <= -MATE_BOUND:
        root.rest_ceiling = best.score
    return best


cdef Value search_root(SearchThread* t, RootMoves* root, int first, int alpha, int beta, int depth) noexcept nogil:
    """Search the moves from `first` on. One that beats `alpha` goes to that place at once, so it survives a stop.
    Those that are not listed are tried only for a mate's sake."""
    assert -MATE <= alpha < beta <= MATE and 0 <= first < root.count
    cdef Value best = search_listed(t, root, first, alpha, beta, depth), rest = Value(-MATE, True)
    cdef bint is_lost = alpha < best.score <= -MATE_BOUND
    alpha = max(alpha, best.score)
    if first or t.meter.out or alpha >= beta or root.rest_ceiling <= alpha:
        return best
    if (is_lost or alpha >= MAX_EVALUATION and depth >= EXHAUSTIVE_DEPTH) and t.finishes and can_try_all(t.s):
        rest = search_rest(t, root, alpha, beta, depth)
    return Value(max(best.score, rest.score), best.heuristic or rest.heuristic)
