# Alpha-beta at the root: iterative deepening, aspiration windows, and MultiPV.
#
# Needs alphabeta.pxi, parameters.pxi, tt.pxi.

cdef enum:
    MAX_DEPTH = 120  # plies
    WIN_WITHOUT_LINE = MAX_EVALUATION + 1  # the time ran out between finding it and following it
    LOSS_WITHOUT_LINE = -WIN_WITHOUT_LINE

cdef struct RootMove:
    move_t move
    int score  # as of its last time among the best
    int latest  # from its last search, or -MATE if that only showed it to be further behind than `root_margin`
    int ceiling  # the loss that it is proven to be no better than; MATE until then
    int slot  # of its principal variation

cdef struct RootMoves:
    int count
    int depth  # of the last finished iteration
    bint complete
    PV* pvs  # by slot: the line after each move
    RootMove[WIDTH] moves  # best first; only the first `multipv` scores are exact


cdef Value search_root_move(
    SearchThread* t, move_t move, int move_count, int alpha, int beta, int depth, PV* pv
) noexcept nogil:
    """-MATE if the meter runs out before anything is known."""
    cdef Parameters* params = &t.params
    cdef int reduction = lateness(params.root_lmr_move_count, params.root_lmr_depth_move_count, move_count, depth * PLY)
    cdef int new_depth = (depth - 1) * PLY
    reduction = rounded_reduction(params, reduction, new_depth) if move_count else FULL_WINDOW
    cdef Value value = search_move(t, move, alpha, beta, new_depth, reduction, 0, pv)
    if t.meter.out:
        return Value(-MATE, True)
    if value.score >= max(beta, MATE_BOUND):  # a mate is claimed only with its line
        value = search_move(t, move, alpha, MATE, new_depth, FULL_WINDOW, 0, pv)
        if t.meter.out:
            pv.length, value.score = 0, WIN_WITHOUT_LINE
    return value


cdef Value search_root(SearchThread* t, RootMoves* root, int first, int alpha, int beta, int depth) noexcept nogil:
    """Search the moves from `first` on. One that beats `alpha` goes to that place at once, so it survives a stop."""
    cdef RootMove tried
    cdef PV pv
    cdef Value best = Value(-MATE, False), value
    cdef int least, i
    assert -MATE <= alpha < beta <= MATE and 0 <= first < root.count
    for i in range(first, root.count):
        tried = root.moves[i]
        least = alpha - t.root_margin if i > first and abs(alpha) < MAX_EVALUATION else alpha
        value = search_root_move(t, tried.move, i - first, least, beta, depth, &pv)
        tried.score = value.score
        if tried.score > -MATE_BOUND and tried.ceiling < MATE:  # the table has lost the proof
            tried.score = LOSS_WITHOUT_LINE
        elif tried.score <= -MATE_BOUND and tried.score < beta and not t.meter.out:
            tried.ceiling = root.moves[i].ceiling = tried.score
        tried.latest = root.moves[i].latest = tried.score if tried.score > least else -MATE
        best = Value(max(best.score, tried.score), best.heuristic or value.heuristic)
        if tried.score > alpha and not (tried.score == WIN_WITHOUT_LINE and root.moves[first].score >= MATE_BOUND):
            alpha = tried.score
            memmove(&root.moves[first + 1], &root.moves[first], (i - first) * sizeof(RootMove))
            root.moves[first] = tried
            if pv.length or alpha < beta:
                root.pvs[tried.slot] = pv
        if alpha >= beta or t.meter.out:
            break
    return best


cdef Value aspiration_search(SearchThread* t, RootMoves* root, int place, int depth) noexcept nogil:
    """Find the move for one place, in a window around its last score that widens until the score lies inside."""
    cdef int score = root.moves[place].score, delta = t.params.aspiration_delta if depth > 3 else 2 * MATE
    cdef int alpha = max(score - delta, -MATE), beta = min(score + delta, MATE)
    cdef bint heuristic = False
    cdef Value value
    while True:
        value = search_root(t, root, place, alpha, beta, depth)
        heuristic |= value.heuristic
        if t.meter.out or alpha < value.score < beta:
            return Value(value.score, heuristic)
        delta *= 3
        if value.score <= alpha:
            alpha = max(value.score - delta, -MATE)
        else:
            beta = min(value.score + delta, MATE)


cdef void iterative_deepening(
    SearchThread* t, RootMoves* root, int multipv, int max_depth, double soft_time
) noexcept nogil:
    cdef int depth, place, stability = 0
    cdef bint mates, heuristic
    cdef RootMove previous
    for depth in range(1 + t.meter.thread % 2, max_depth + 1):
        previous, mates, heuristic = root.moves[0], True, not root.complete
        t.extension_limit = min(2 * depth, MAX_DEPTH)
        for place in range(min(multipv, root.count)):
            heuristic |= aspiration_search(t, root, place, depth).heuristic
            if t.meter.out:
                return
            mates &= MATE - abs(root.moves[place].score) <= depth
        root.depth = depth
        stability += 1
        if root.moves[0].move != previous.move or root.moves[0].score <= previous.score - 40:
            stability = 0
        if t.meter.thread != 0:
            continue
        if mates or not heuristic or depth == max_depth or root.count == 1 and soft_time < INFINITY:
            return
        if t.meter.nodes >= t.soft_nodes:
            return
        # The next iteration takes about as long as all before it; a choice that has just changed deserves it more.
        if elapsed(t.meter) > soft_time * (1.1 if stability == 0 else 0.7 if stability < 4 else 0.5):
            return
        if elapsed(t.meter) > 0.01:
            announce(t.meter)
