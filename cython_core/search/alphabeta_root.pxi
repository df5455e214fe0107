# Alpha-beta at the root: iterative deepening, aspiration windows, and MultiPV.
#
# Needs alphabeta.pxi, tt.pxi.

include "root_moves.pxi"
include "mates.pxi"

cdef enum:
    MAX_DEPTH = 120  # plies
    DEPTH_BESIDE_MATE = 6  # of the ordinary search that gives `go mate` a move where there is none
    MAX_REFUTATIONS = 16 * WIDTH  # in one iteration: a move that a full list drops may come back, and need another


cdef Value aspiration_search(SearchThread* t, RootMoves* root, int place, int depth) noexcept nogil:
    """Find the move for one place, in a window around its last score that widens until the score lies inside."""
    cdef int score = root.moves[place].score, delta = t.params.aspiration_delta if depth > 3 else 2 * MATE
    cdef int alpha = max(score - delta, -MATE), beta = min(score + delta, MATE)
    cdef bint heuristic = False
    cdef Value value
    while True:
        value = search_root(t, root, place, alpha, beta, depth)
        heuristic |= value.heuristic
        if t.meter.out or alpha < value.score < beta or alpha < value.score >= MATE_BOUND:
            return Value(value.score, heuristic)
        delta *= 3
        if value.score <= alpha:
            alpha = max(value.score - delta, -MATE)
        else:
            beta = min(value.score + delta, MATE)


cdef bint search_place(SearchThread* t, RootMoves* root, int place, int depth) noexcept nogil:
    """One iteration for one place. True if no deeper one could change it."""
    cdef RootMove* leader = root.moves + place
    cdef int won = t.params.won_score, ceiling
    cdef Value value = Value(leader.score, True)
    if leader.score < MATE_BOUND:
        value = aspiration_search(t, root, place, depth)
    if not t.finishes or t.meter.out:
        return not value.heuristic or MATE - abs(leader.score) <= depth or leader.score >= MATE_BOUND
    if won <= leader.score < MATE_BOUND:
        find_mate(t, root, place, MATE_BOUND - 1, depth)
    if leader.score >= MATE_BOUND:
        return not shorten_win(t, root, place, depth).heuristic
    for _ in range(MAX_REFUTATIONS):
        if leader.score > -won or t.meter.out:
            return not value.heuristic
        ceiling = leader.ceiling
        value = refute_leader(t, root, place, depth)
        if leader.ceiling == ceiling:
            return not value.heuristic and leader.score == ceiling and (place or root.rest_ceiling <= ceiling)
        value = search_root(t, root, place, -MATE, MATE, depth if leader.score > -MATE_BOUND else min(depth, 3))
    return False


cdef bint search_mate(SearchThread* t, RootMoves* root, int depth) noexcept nogil:
    """One iteration of `go mate`. True once there is one, or there is proven to be none."""
    cdef int floor = MATE - t.mate_plies - 1
    cdef Value value
    if depth <= DEPTH_BESIDE_MATE and root.moves.score < MATE_BOUND:
        aspiration_search(t, root, 0, depth)
    if root.moves.score <= floor and not t.meter.out:
        value = find_mate(t, root, 0, floor, depth)
        root.has_no_mate = value.score <= floor and not value.heuristic and not t.meter.out
    return root.moves.score > floor or root.has_no_mate


cdef void iterative_deepening(
    SearchThread* t, RootMoves* root, int multipv, int max_depth, double soft_time
) noexcept nogil:
    cdef int depth, place, stability = 0
    cdef bint is_final
    cdef RootMove previous
    for depth in range(1 + t.meter.thread % 2, max_depth + 1):
        previous, is_final = root.moves[0], True
        t.extension_limit = min(2 * depth, MAX_DEPTH)
        if t.finishes and root.moves.score < MATE_BOUND and depth > 1:
            look_for_long_attack(t, root)
        for place in range(1 if t.mate_plies else min(multipv, root.count)):
            is_final &= search_mate(t, root, depth) if t.mate_plies else search_place(t, root, place, depth)
            if t.meter.out:
                return
        root.depth = depth
        stability += 1
        if root.moves[0].move != previous.move or root.moves[0].score <= previous.score - 40:
            stability = 0
        if t.meter.thread != 0:
            continue
        if is_final or depth == max_depth or root.count == 1 and soft_time < INFINITY:
            return
        if t.meter.nodes >= t.soft_nodes:
            return
        # The next iteration takes about as long as all before it; a choice that has just changed deserves it more.
        if elapsed(t.meter) > soft_time * (1.1 if stability == 0 else 0.7 if stability < 4 else 0.5):
            return
        if elapsed(t.meter) > 0.01:
            announce(t.meter)
