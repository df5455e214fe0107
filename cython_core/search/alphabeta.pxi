# Principal variation search, for two teams that alternate. Threads search the same root and share the table (Lazy SMP).
#
# Depth is fractional: a forced move is free, a threat or an evasion is cheap, and any other move costs more the less
# the policy thinks of it. So forcing lines are followed far past the quiet ones. The network also tells how far off
# its evaluation is likely to be: where that volatility is high, moves cost less and margins are wider.
#
# Needs tt.pxi; and from the game `RANK_UNIT`, `State`, `Undo`, `evaluate`, `find_tactic`, `forcing_moves`, `is_legal`,
# `key`, `make`, `may_win`, `move_kind`, `node_work`, `result`, `turn`, `unmake`, `volatility`, `win_by_threats`.

include "parameters.pxi"
include "history.pxi"
include "movepick.pxi"

cdef enum:
    TT_DEPTH_UNIT = PLY // 4
    MAX_ATTACK_PLIES = 48  # of a game's `win_by_threats`
    MAX_SEARCH_PLY = MAX_PLY - MAX_ATTACK_PLIES
    MAX_TRIED = 32  # moves that a cutoff takes history from
    EXHAUSTIVE_DEPTH = MAX_PLY + DEPTH_SOLVED * TT_DEPTH_UNIT // PLY + 1  # plies; too deep for a heuristic entry
    MAX_VOLATILITY_EXTENSION = 3 * PLY // 4
    FULL_WINDOW = -1  # in place of a reduction

cdef struct SearchThread:
    State* s
    Meter* meter
    TranspositionTable* tt
    Parameters params
    int extension_limit  # the ply from which a single reply is no longer extended
    uint64_t soft_nodes  # the meter's count after which no iteration begins
    int root_margin  # the root's moves that are within this of the best get exact scores too
    bint finishes  # it goes on to prove a win that looks certain, and to shorten it
    int mate_plies  # if not 0, it looks only for a win in so many
    uint64_t attack_nodes  # that `look_for_long_attack` has spent
    History history
    uint16_t[MAX_PLY] path  # the `history_index` of each ply's move

cdef struct PV:
    int length
    move_t[MAX_PLY] moves

cdef struct Value:
    int score  # for the mover
    bint heuristic  # it rests on an evaluation, or on a move left out, so a deeper search may differ


cdef Value search(SearchThread* t, int alpha, int beta, int depth, int ply, PV* pv) noexcept nogil:
    """Fail-soft. `pv` is NULL off the principal variation; on it, it comes empty, and a mate's line ends in the win.
    There the first win that beats `alpha` will do: the root asks for a quicker one by raising that.
    Once the meter is out, the value means nothing."""
    cdef State* s = t.s
    cdef Parameters* params = &t.params
    cdef move_t move = 0
    cdef int score, margin
    assert -MATE <= alpha < beta <= MATE and 0 < ply < MAX_PLY
    assert pv != NULL or alpha + 1 == beta

    # Step 1. The end of the time, or of the game.
    if spend_node(t.meter, node_work(s)) or result(s) == DRAW:
        return Value(0, False)
    if result(s) != PLAYING:
        return Value(MATE - ply if result(s) == turn(s) else ply - MATE, False)

    # Step 2. What the game sees without a search: a win, a loss, or a forced move.
    cdef Tactic tactic = find_tactic(s)
    if tactic.plies:
        score = MATE - ply - tactic.plies if tactic.plies > 0 else ply - tactic.plies - MATE
        if pv == NULL or score <= alpha or ply >= MAX_SEARCH_PLY:
            return Value(score, False)
    elif ply >= MAX_SEARCH_PLY:
        return Value(evaluate(s), True)
    if tactic.plies or tactic.forced:
        return search_forced(t, tactic.move, alpha, beta, depth, ply, pv)

    # Step 3. Mate distance pruning, and draw bounds for a team that cannot win any more.
    cdef int low = -MATE if not params.draw_bounds or may_win(s, turn(s) ^ 1) else 0
    cdef int high = MATE - ply - tactic.least_plies if not params.draw_bounds or may_win(s, turn(s)) else 0
    if high <= alpha:
        return Value(high, False)
    if low >= beta or low == high:
        return Value(low, False)

    # Step 4. A cheap evaluation is made while the table's entry is on its way from memory, and a leaf needs no more.
    cdef int static_eval = NO_EVAL if params.lazy_eval else max(low, min(evaluate(s), high))
    cdef int swing = 0 if params.lazy_eval else volatility_steps(volatility(s))
    if static_eval != NO_EVAL and depth <= horizon(params, swing) and pv == NULL:
        return qsearch(t, static_eval, alpha, beta, min(depth, 0), ply, pv)

    # Step 5. Transposition table cutoffs. On the principal variation a mate is searched again, for its line.
    cdef TTEntry entry = tt_probe(t.tt, key(s))
    cdef bint tt_mate = proves_mate(entry)
    entry.score = score_from_tt(entry.score, ply)
    if pv == NULL and entry.bound & (LOWER if entry.score >= beta else UPPER):
        if tt_mate and (entry.score > 0) == (entry.score >= beta):
            return Value(entry.score, False)
        if entry.depth >= min(depth // TT_DEPTH_UNIT, <int>DEPTH_SOLVED):
            return Value(entry.score, entry.depth < DEPTH_SOLVED)
    if tt_mate:
        depth = max(depth, 2 * PLY)

    # Step 6. A lazy evaluation is made only if the table does not have it.
    cdef bint is_new = static_eval == entry.static_eval == NO_EVAL
    if static_eval == NO_EVAL:
        static_eval = max(low, min(evaluate(s), high)) if is_new else entry.static_eval
        swing = volatility_steps(volatility(s)) if is_new else entry.volatility
    entry.static_eval, entry.volatility = static_eval, swing

    # Step 7. Threat-space search: a win by forcing moves alone, if that is quick enough. The table notes where there
    # is none at all.
    cdef int most_plies = MATE - ply - max(alpha + 1, entry.score if tt_mate else 0)
    if tactic.can_attack and (pv != NULL or entry.attacks == UNTRIED and (depth > 0 or static_eval < beta)):
        score = win_by_threats(s, most_plies, t.meter, &move)
        if score:
            tt_store(t.tt, key(s), TTEntry(move16_of(move), MATE - score, 0, LOWER, static_eval, swing, UNTRIED, 0))
            if pv == NULL:
                return Value(MATE - ply - score, False)
            return Value(search_forced(t, move, alpha, beta, depth, ply, pv).score, True)
        if most_plies >= MAX_ATTACK_PLIES and entry.attacks == UNTRIED and not t.meter.out:
            entry.attacks, is_new = NO_QUICK_ATTACK, True
    if tactic.can_attack and MATE - ply - 5 <= alpha:
        return Value(MATE - ply - 5, False)
    if is_new and not entry.bound:
        tt_store(t.tt, key(s), entry)

    # Step 8. The horizon.
    if depth <= horizon(params, swing) - (params.evasion_depth if tactic.threatened else 0):
        return qsearch(t, static_eval, alpha, beta, min(depth, 0), ply, pv)

    # Step 9. Razoring and reverse futility pruning: the evaluation is too far from the window to be worth a search. A
    # window at a mate counts as one at a score that has as good as won.
    cdef int scale = exp2_fixed(params.margin_volatility * swing >> 1)
    if pv == NULL and params.razor_margin and alpha > -MAX_EVALUATION:
        margin = params.razor_margin + params.razor_margin_per_ply * max(depth, 0) // PLY
        if static_eval + (margin * scale >> 8) < (alpha if alpha < MAX_EVALUATION else params.mate_score):
            return Value(static_eval, True)
    if pv == NULL and params.rfp_margin and beta < MAX_EVALUATION:
        score = beta if beta > -MAX_EVALUATION else -params.mate_score
        margin = params.rfp_threatened_margin if tactic.threatened else params.rfp_margin
        margin += params.rfp_margin_per_ply * max(depth, 0) // PLY if margin else 0
        if margin and static_eval - (margin * scale >> 8) >= score:
            return Value(static_eval - params.rfp_blend * (static_eval - score) // 2, True)

    # Step 10. Internal iterative reduction: with no move from the table, this node is unlikely to matter. A volatile
    # one is likelier to.
    cdef int iir_depth = depth - (params.iir_reduction if entry.move16 == 0 and depth >= 4 * PLY else 0)
    iir_depth += min(params.volatility_extension * swing // 2, <int>MAX_VOLATILITY_EXTENSION)
    cdef int deficit_scale = exp2_fixed(-params.deficit_volatility * swing >> 1)

    # Step 11. Loop through the moves, until one cuts or none is left.
    cdef MovePicker picker
    cdef PV child_pv
    cdef uint16_t[MAX_TRIED] tried
    cdef Value best = Value(-MATE, False), value
    cdef int move_count = 0, old_alpha = alpha, new_depth, reduction
    cdef bint pruned = False
    open_picker(&picker, entry.move16, tactic.threatened, t.path[ply - 1])
    while pick_move(&picker, s, &t.history, params, t.meter, &move) or (
        needs_every_move(best.score, alpha) and pick_other_move(&picker, s, &move)
    ):

        # Step 12. Extensions.
        if params.one_reply_extension and has_one_reply(&picker) and ply < t.extension_limit:
            new_depth = iir_depth
        else:
            new_depth = iir_depth - PLY + extension_for(params, move_kind(s, move, tactic.threatened))

        # Step 13. Late move reductions, and late move pruning of what they take far past the horizon.
        reduction = FULL_WINDOW
        if move_count:
            reduction = (
                params.lmr_base + lateness(params.lmr_move_count, params.lmr_depth_move_count, move_count, iir_depth)
                + params.lmr_eval_deficit * max(0, min((alpha - static_eval) * deficit_scale >> 8, 400)) // 100
                + params.lmr_policy * rank_deficit(&picker) // RANK_UNIT
                - params.lmr_pv * (pv != NULL) - params.lmr_volatility * swing // 2
            )
            if params.lmp_depth and best.score > -MAX_EVALUATION and reduction - iir_depth >= params.lmp_depth:
                pruned = True
                break
            reduction = rounded_reduction(params, reduction, new_depth)

        # Step 14. Search the move.
        value = search_move(t, move, alpha, beta, new_depth, reduction, ply, &child_pv if pv != NULL else NULL)
        if t.meter.out:
            return Value(0, True)
        best = Value(max(best.score, value.score), value.heuristic or best.heuristic and value.score < beta)
        if value.score > alpha:
            alpha, entry.move16 = value.score, move16_of(move)
            update_pv(pv, move, &child_pv)

        # Step 15. Update the history; and after a move that loses, leave out those that lose as surely.
        if value.score >= beta or old_alpha < value.score >= MATE_BOUND:
            learn_cutoff(t, move, tried, min(move_count, <int>MAX_TRIED), iir_depth, ply)
            break
        tried[min(move_count, MAX_TRIED - 1)] = history_index(move)
        move_count += 1
        if params.history_miss_malus and picker.stage == PICK:
            update_history(&t.history, turn(s), history_index(move), -params.history_miss_malus, iir_depth)
        if best.score <= -MATE_BOUND and not tactic.threatened:
            best.score = max(best.score, narrow_picker(&picker, s, max(alpha, best.score), ply, t.meter))

    # Step 16. A move that was left out may hold, so no loss is proven without it.
    assert best.score > -MATE
    cdef bint is_cut = best.score >= beta or old_alpha < best.score >= MATE_BOUND
    if is_cut and best.score < beta:
        best.heuristic = True
    elif pruned or not (is_cut or has_picked_all(&picker)):
        best = Value(max(best.score, -MAX_EVALUATION), True)

    # Step 17. The table's mate outlasts a search that was too shallow to find it again. If its line is wanted, and the
    # table has lost a part of that, the search goes deeper; and failing that the mate is not claimed.
    if tt_mate and not (is_cut and best.score >= MATE_BOUND if entry.score > 0 else beta > best.score <= -MATE_BOUND):
        if old_alpha < entry.score < beta:
            pv.length = 0
            if depth < (MATE - abs(entry.score) - ply + 8) * PLY:
                return search(t, old_alpha, beta, depth + 2 * PLY, ply, pv)
            return Value(MAX_EVALUATION if entry.score > 0 else -MAX_EVALUATION, True)
        if entry.score > 0:
            return Value(max(entry.score, min(best.score, old_alpha)), best.heuristic)
        return Value(min(entry.score, max(best.score, beta)), best.heuristic)

    # Step 18. Store the result. A single reply is left out, since the table's move would be tried without extension.
    if params.one_reply_extension and has_one_reply(&picker):
        entry.move16 = 0
    entry.score = score_to_tt(best.score, ply)
    entry.depth = min(max(depth, 0) // TT_DEPTH_UNIT, DEPTH_SOLVED - 1) if best.heuristic else DEPTH_SOLVED
    entry.bound = LOWER if is_cut else UPPER if best.score <= max(old_alpha, -MATE_BOUND) else EXACT
    tt_store(t.tt, key(s), entry)
    return best


cdef inline int horizon(Parameters* params, int swing) noexcept nogil:
    """The depth at which a position with so many `volatility_steps` is a leaf."""
    return -params.horizon_volatility * swing // 2


cdef inline bint needs_every_move(int best, int alpha) noexcept nogil:
    """Whether a mate is at stake, which the moves that the game thinks not worth trying might change."""
    return alpha >= MAX_EVALUATION or max(best, alpha) < -MAX_EVALUATION


cdef inline Value qsearch(
    SearchThread* t, int stand_pat, int alpha, int beta, int depth, int ply, PV* pv
) noexcept nogil:
    """Past the horizon the mover may stand on the evaluation, or try a forcing move."""
    cdef move_t[WIDTH] moves
    cdef PV child_pv
    cdef int best = stand_pat, score, i
    if stand_pat >= beta or -depth >= t.params.qsearch_plies * PLY or t.meter.out:
        return Value(stand_pat, True)
    for i in range(forcing_moves(t.s, moves)):
        alpha = max(alpha, best)
        score = search_move(
            t, moves[i], alpha, beta, depth - PLY, FULL_WINDOW, ply, &child_pv if pv != NULL else NULL
        ).score
        if t.meter.out:
            break
        if score > best:
            best = score
            update_pv(pv, moves[i], &child_pv)
        if best >= beta:
            break
    return Value(best, True)


cdef inline Value search_move(
    SearchThread* t, move_t move, int alpha, int beta, int depth, int reduction, int ply, PV* pv
) noexcept nogil:
    """A move's value, and in `pv` the line after it. Unless `reduction` is FULL_WINDOW, the move is not expected to
    beat alpha: it gets a reduced search with a null window, and more only if it does."""
    cdef Undo undo
    cdef Value reply = Value(-alpha - 1, True)
    assert is_legal(t.s, move) and reduction >= FULL_WINDOW
    t.path[ply] = history_index(move)
    make(t.s, move, &undo)
    if depth > 0 or t.params.lazy_eval:
        prefetch(cluster_of(t.tt, key(t.s)))
    if reduction != FULL_WINDOW:
        reply = search(t, -alpha - 1, -alpha, depth - reduction, ply + 1, NULL)
        if -reply.score > alpha and reduction and reply.heuristic:
            reply = search(t, -alpha - 1, -alpha, depth, ply + 1, NULL)
    if pv != NULL:
        pv.length = 0
    if reduction == FULL_WINDOW or alpha < -reply.score < beta:
        reply = search(t, -beta, -alpha, depth, ply + 1, pv)
    unmake(t.s, move, &undo)
    return Value(-reply.score, reply.heuristic)


cdef Value search_forced(SearchThread* t, move_t move, int alpha, int beta, int depth, int ply, PV* pv) noexcept nogil:
    """For a node whose one move is known. It costs no depth."""
    cdef PV child_pv
    cdef Value value = search_move(t, move, alpha, beta, depth, FULL_WINDOW, ply, &child_pv if pv != NULL else NULL)
    update_pv(pv, move, &child_pv)
    return value


cdef inline void update_pv(PV* pv, move_t move, PV* child_pv) noexcept nogil:
    if pv != NULL:
        pv.length, pv.moves[0] = min(child_pv.length + 1, MAX_PLY), move
        memcpy(pv.moves + 1, child_pv.moves, (pv.length - 1) * sizeof(move_t))


cdef inline void learn_cutoff(
    SearchThread* t, move_t move, uint16_t* tried, int count, int depth, int ply
) noexcept nogil:
    cdef int team = turn(t.s), i
    update_history(&t.history, team, history_index(move), t.params.history_bonus, depth)
    t.history.countermoves[team][t.path[ply - 1]] = move16_of(move)
    for i in range(count if t.params.history_malus else 0):
        update_history(&t.history, team, tried[i], -t.params.history_malus, depth)


cdef inline int extension_for(Parameters* params, MoveKind kind) noexcept nogil:
    if kind == QUIET:
        return 0
    if kind == FORCING:
        return params.forcing_extension
    return params.evasion_extension if kind == EVASION else params.threat_extension


cdef inline int lateness(int by_count, int by_depth_and_count, int move_count, int depth) noexcept nogil:
    """The part of a reduction that grows with the number of moves tried."""
    cdef int deep = by_depth_and_count * log2_fixed(max(depth // PLY, 1)) * log2_fixed(move_count + 1) >> 16
    return deep + (by_count * log2_fixed(max(move_count, 1)) >> 8)


cdef inline int rounded_reduction(Parameters* params, int reduction, int depth) noexcept nogil:
    return max(0, min(reduction & -params.lmr_grain, depth))


include "alphabeta_root.pxi"
include "alphabeta_task.pxi"
