# Alpha-beta with iterative deepening, for two teams that alternate. Threads search the same root and share the table.

include "alphabeta_table.pxi"

cdef enum:
    HISTORY_SIZE = 4096
    HISTORY_LIMIT = 1024
    ONE = 256  # a ply of reduction, or a doubling of a move's weight
    FIRST_RANK = 1 << 20

cdef struct Style:  # how selective a game's search is; margins are in centipawns, and 0 turns an idea off
    int forcing_plies  # past the horizon
    int aspiration  # margin around the last iteration's score
    int history  # doublings of weight, in ONEs, for a move that always cuts
    int killer  # and for the one that last cut at this ply
    int base  # the reduction of every move but the first, in ONEs, to which are added:
    int late  # times log2(depth) times log2(the move's number)
    int unlikely  # times the doublings by which its weight trails the heaviest
    int behind  # for each 100 centipawns by which the evaluation trails alpha; needs `margin`
    int principal  # taken off on the principal variation
    int root_late  # as `late`, for the moves at the root, which get no other reduction
    int prune  # a move that is reduced this far past the horizon is left out
    int margin  # an evaluation above beta by this and `margin_step` a ply cuts at once
    int margin_step
    int lone  # 1: a move with no alternative costs no depth
    int dead  # 1: ask `may_win`, and hold a team that cannot to a draw

# A game's module may update this after the include.
STYLE = dict(
    forcing_plies=6, aspiration=30, history=400, killer=256, base=0, late=60, unlikely=0, behind=0, principal=200,
    root_late=0, prune=0, margin=0, margin_step=0, lone=0, dead=0,
)

cdef struct Thinker:
    State* s
    Meter* meter
    Table* table
    Style style
    int horizon  # the ply from which nothing is extended
    bint guessed  # the last search met a horizon or left a move out, so a deeper one may differ
    int16_t[2][HISTORY_SIZE] history
    uint16_t[MAX_PLY] killers

cdef struct Picker:
    Choices choices
    int[WIDTH] ranks  # log2 of the weights, in ONEs, with what the search has learnt
    int heaviest  # leaving aside the table's advice


cdef inline int doublings(float value) noexcept nogil:
    """log2 in ONEs, by straight lines between powers of two."""
    cdef int32_t bits
    memcpy(&bits, &value, sizeof(bits))
    return (bits >> 15) - 127 * ONE


cdef inline bint ends_at_once(Thinker* t, int ply, int* score) noexcept nogil:
    cdef State* s = t.s
    cdef move_t move
    if result(s) != PLAYING:
        score[0] = 0 if result(s) == DRAW else MATE - ply if result(s) == turn(s) else ply - MATE
        return True
    score[0] = MATE - ply - 1
    return winning_move(s, &move)


cdef inline bint outside_window(Thinker* t, int alpha, int beta, int* low, int* high) noexcept nogil:
    """Bound the score by which teams can still win. True if that settles the node, whose score is then `low`."""
    low[0] = -MATE if not t.style.dead or may_win(t.s, turn(t.s) ^ 1) else 0
    high[0] = MATE if not t.style.dead or may_win(t.s, turn(t.s)) else 0
    if high[0] <= alpha:
        low[0] = high[0]
    return low[0] >= beta or low[0] == high[0]


cdef int settle_down(Thinker* t, int alpha, int beta, int ply, int plies_left) noexcept nogil:
    """Past the horizon the mover may stand on the evaluation, or try a forcing move."""
    cdef move_t[WIDTH] moves
    cdef Undo undo
    cdef int best, low, high, i
    spend_node(t.meter, node_work(t.s))
    if ends_at_once(t, ply, &best):
        return best
    if outside_window(t, alpha, beta, &low, &high):
        return low
    t.guessed = True
    best = max(low, min(evaluate(t.s), high))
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


cdef inline void learn_from_cut(Thinker* t, Choice* tried, int cutter, int depth, int ply) noexcept nogil:
    cdef int bonus = min(16 * depth, 256), i
    t.killers[ply] = tag_of(tried[cutter].move)
    reward(t, tried[cutter].move, bonus)
    for i in range(cutter):
        reward(t, tried[i].move, -bonus)


cdef inline void order(Thinker* t, Picker* picker, uint16_t table_tag, int ply) noexcept nogil:
    cdef uint16_t tag
    cdef int rank, i
    candidates(t.s, &picker.choices, t.meter)
    picker.heaviest = -FIRST_RANK
    for i in range(picker.choices.count):
        tag = tag_of(picker.choices.items[i].move)
        rank = doublings(picker.choices.items[i].weight) + t.style.killer * (tag == t.killers[ply])
        rank += t.history[turn(t.s)][tag % HISTORY_SIZE] * t.style.history // HISTORY_LIMIT
        picker.heaviest = max(picker.heaviest, rank)
        picker.ranks[i] = FIRST_RANK if tag == table_tag else rank


cdef inline move_t pick(Picker* picker, int index) noexcept nogil:
    """Bring the best ranked of the moves from `index` on to that place."""
    cdef Choice* items = picker.choices.items
    cdef int best = 0, i
    for i in range(index, picker.choices.count):
        best = max(best, (picker.ranks[i] + FIRST_RANK) * (WIDTH + 1) + WIDTH - i)
    i = WIDTH - (best & WIDTH)
    items[index].move, items[i].move = items[i].move, items[index].move
    picker.ranks[index], picker.ranks[i] = picker.ranks[i], picker.ranks[index]
    return items[index].move


cdef inline int reduction_of(Thinker* t, Picker* picker, int index, int depth, int deficit, bint on_pv) noexcept nogil:
    cdef Style* style = &t.style
    return (
        style.base + (style.late * doublings(depth) * doublings(index + 1) >> 16) - style.principal * on_pv
        + style.unlikely * (picker.heaviest - picker.ranks[index]) // ONE + style.behind * deficit // 100
    )


cdef inline int score_move(Thinker* t, move_t move, int alpha, int beta, int depth, int ply) noexcept nogil:
    """Search the position after a move, to this depth. `guessed` then tells of this search alone."""
    cdef Undo undo
    cdef int score
    t.guessed = False
    make(t.s, move, &undo)
    if depth > 0:
        score = negamax(t, -beta, -alpha, depth, ply + 1)
    else:
        score = settle_down(t, -beta, -alpha, ply + 1, t.style.forcing_plies)
    unmake(t.s, move, &undo)
    return -score


cdef inline int scout(Thinker* t, move_t move, int alpha, int beta, int depth, int reduction, int ply) noexcept nogil:
    """As `score_move`, for a move that is not expected to beat alpha: the cheapest search that shows that."""
    cdef int score = score_move(t, move, alpha, alpha + 1, depth - reduction, ply)
    if score > alpha and min(reduction, depth) > 0 and t.guessed:
        score = score_move(t, move, alpha, alpha + 1, depth, ply)
    if alpha < score < beta:
        score = score_move(t, move, alpha, beta, depth, ply)
    return score


cdef int try_all(Thinker* t, int standing, int alpha, int beta, int depth, int ply, uint16_t* best_tag) noexcept nogil:
    """Search a node's moves, `best_tag`'s first. Sets `guessed` by those that the score rests on."""
    cdef Picker picker
    cdef move_t move
    cdef bint on_pv = beta - alpha > 1, guessed, extended
    cdef int best = -MATE, score, reduction, i
    order(t, &picker, best_tag[0], ply)
    guessed = not picker.choices.complete
    for i in range(picker.choices.count):
        move = pick(&picker, i)
        if i == 0:
            extended = t.style.lone and picker.choices.count == 1 and ply < t.horizon
            score = score_move(t, move, alpha, beta, depth - 1 + extended, ply)
        else:
            reduction = reduction_of(t, &picker, i, depth, max(0, min(alpha - standing, 400)), on_pv)
            if t.style.prune and best > -MATE_BOUND and reduction - (depth - 1) * ONE >= t.style.prune:
                guessed = True
                break
            score = scout(t, move, alpha, beta, depth - 1, max(reduction, 0) // ONE, ply)
        if t.meter.out:
            return 0
        best = max(best, score)
        if score > alpha:
            alpha = score
            best_tag[0] = tag_of(move)
        if score >= beta:
            learn_from_cut(t, picker.choices.items, i, depth, ply)
            return score
        guessed |= t.guessed
    t.guessed = guessed
    if best <= -MATE_BOUND and not picker.choices.complete:
        return -MAX_EVALUATION  # a move that was left out may hold
    return best


cdef int negamax(Thinker* t, int alpha, int beta, int depth, int ply) noexcept nogil:
    cdef Style* style = &t.style
    cdef bint on_pv = beta - alpha > 1, may_cut = not on_pv and abs(beta) < MATE_BOUND
    cdef int score, low, high, standing = MATE
    cdef uint64_t position = key(t.s)
    prefetch(pair_of(t.table, position))
    if spend_node(t.meter, node_work(t.s)):
        return 0
    if ends_at_once(t, ply, &score):
        return score
    if outside_window(t, alpha, beta, &low, &high):
        return low
    if style.margin:  # before the table, whose entry is still on its way from memory
        standing = max(low, min(evaluate(t.s), high))
        if may_cut and standing - style.margin - style.margin_step * (depth - 1) >= beta:
            t.guessed = True
            return (standing + beta) // 2

    cdef uint64_t entry = probe(t.table, position)
    if entry and not on_pv and <uint8_t>(entry >> 32) >= depth:
        score = shift_mate(<int16_t>(entry >> 16), -ply)
        if entry >> 40 & (LOWER if score >= beta else UPPER):
            t.guessed |= <uint8_t>(entry >> 32) < TO_THE_END and abs(score) < MATE_BOUND
            return score

    cdef uint16_t best_tag = <uint16_t>entry
    score = try_all(t, standing, alpha, beta, depth, ply, &best_tag)
    if not t.meter.out:
        remember(
            t.table, position, best_tag, shift_mate(score, ply), depth if t.guessed else TO_THE_END,
            LOWER if score >= beta else UPPER if score <= alpha else EXACT,
        )
    return score


cdef int search_root_move(Thinker* t, move_t move, int index, int alpha, int beta, int depth) noexcept nogil:
    """The score of the root's move at this place in the order. `guessed` stays set for a whole iteration."""
    cdef bint guessed = t.guessed
    cdef int reduction = t.style.root_late * doublings(depth) * doublings(index + 1) >> 24
    t.horizon = min(2 * depth, MAX_DEPTH)
    cdef int score = scout(t, move, alpha, beta, depth - 1, reduction, 0) if index else (
        score_move(t, move, alpha, beta, depth - 1, 0)
    )
    t.guessed |= guessed
    return score


include "alphabeta_task.pxi"
