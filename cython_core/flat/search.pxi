# Alpha-beta's node for games of threats. It shares the table and the root with search/alphabeta.pxi.
#
# Depth is spent, not counted: the block of a four is free, an answer to a three is cheap, and any other move costs
# more the less the network thinks of it. So lines of fours, then of threes, are followed far past the quiet ones.

cdef enum:
    PLY = 16  # depth is in sixteenths of an ordinary move
    TABLE_GRAIN = 4
    HISTORY_LIMIT = 1024
    NO_MOVE = -1

cdef struct Style:  # how selective the search is; depths are in sixteenths of a ply, and margins in centipawns
    int aspiration  # margin around the last iteration's score
    int four, answer, three  # the depth that it costs to make a four, to answer a three and to make one
    int history  # rank, in NATs' units, for a move that always cuts
    int reply  # and for the one that last refuted the other team's move
    int bonus, malus  # history for each ply of depth, for a move that cuts and one that does not
    int unlikely  # reduction for each NAT by which a move's rank trails the best
    int late  # and times the logarithm of its number
    int root_late  # as `late`, at the root
    int principal  # sixteenths of the reduction that hold on the principal variation
    int prune  # a move that is reduced to less than this depth is left out
    int overtime  # how far past the horizon a three is still answered
    int unknown  # depth taken from a deep node for which the table has no move
    int margin, threatened_margin, margin_step  # an evaluation above beta by a margin and a step a ply cuts at once
    int razor, razor_step  # and one as far below alpha gives up

STYLE = dict(
    aspiration=40, four=8, answer=3, three=13, history=84, reply=85, bonus=32, malus=16, unlikely=12, late=18,
    root_late=26, principal=16, prune=-15, overtime=25, unknown=8, margin=63, threatened_margin=313, margin_step=88,
    razor=296, razor_step=222,
)

cdef float[MAX_CELLS + 1] LOGS = [log(max(number, 1)) for number in range(MAX_CELLS + 1)]

cdef struct Thinker:
    State* s
    Meter* meter
    Table* table
    Style style
    bint guessed  # this iteration met a horizon or left moves out, so a deeper one may differ
    int16_t[2][MAX_CELLS] history
    int16_t[2][MAX_CELLS] replies  # 1 + the last move that refuted this one of the other team's
    int[MAX_PLY] path

cdef struct Visit:  # one node's search so far
    int alpha, beta, depth, ply
    int best, best_move, tried


cdef inline int follow(Thinker* t, int cell, int alpha, int beta, int depth, int reduction, int ply) noexcept nogil:
    """A move's score. With a `reduction` of 0 or more it must first beat `alpha` in a null window."""
    cdef Undo undo
    cdef int score = alpha + 1
    t.path[ply] = cell
    prefetch(pair_of(t.table, t.s.hash ^ mark_key(cell, t.s.turn)))
    make(t.s, cell, &undo)
    if reduction > 0:
        score = -think(t, -alpha - 1, -alpha, depth - reduction, ply + 1)
    if reduction >= 0 and score > alpha and beta > alpha + 1:
        score = -think(t, -alpha - 1, -alpha, depth, ply + 1)
    if score > alpha and (score < beta or beta == alpha + 1):
        score = -think(t, -beta, -alpha, depth, ply + 1)
    unmake(t.s, cell, &undo)
    return score


cdef int search_root_move(Thinker* t, move_t move, int index, int alpha, int beta, int depth) noexcept nogil:
    cdef int reduction = <int>(t.style.root_late * LOGS[index]) if index else -1
    return follow(t, move, alpha, beta, (depth - 1) * PLY, reduction, 0)


cdef inline void reward(Thinker* t, int cell, int bonus) noexcept nogil:
    cdef int16_t* entry = &t.history[t.s.turn][cell]
    entry[0] += bonus - entry[0] * abs(bonus) // HISTORY_LIMIT


cdef inline bint refutes(Thinker* t, Visit* v, int cell, int cost, int reduction) noexcept nogil:
    """Search one move; true if no other need be."""
    cdef int score = follow(t, cell, v.alpha, v.beta, v.depth - cost, reduction if v.tried else -1, v.ply)
    v.tried += 1
    v.best = max(v.best, score)
    if score > v.alpha:
        v.alpha, v.best_move = score, cell
    return score >= v.beta or t.meter.out


cdef inline int cost_of(Thinker* t, int cell, bint defending) noexcept nogil:
    cdef State* s = t.s
    return t.style.four if s.tally[s.turn][cell] & FOURS else t.style.answer if defending else t.style.three if (
        s.tally[s.turn][cell] & OPEN_THREES
    ) else PLY


cdef bint search_moves(Thinker* t, Visit* v, Hidden* hidden, bint defending) noexcept nogil:
    """Returns whether no move that could matter was left out."""
    cdef State* s = t.s
    cdef Moves moves
    cdef int known = v.best_move, item = INT32_MAX, top, cell, cost, reduction, learnt, i
    cdef int reply = t.replies[s.turn][t.path[v.ply - 1]] - 1
    if known != NO_MOVE and refutes(t, v, known, cost_of(t, known, defending), 0):
        return True
    if defending:
        moves.count, moves.complete = answers_to_forks(s, moves.items), True
        v.best = max(v.best, v.ply + 4 - MATE)
    else:
        list_near(s, &moves)
    rank_moves(s, &moves, hidden)
    for i in range(moves.count):
        cell = moves.items[i] & (MAX_CELLS - 1)
        learnt = t.history[s.turn][cell] * t.style.history // HISTORY_LIMIT + (cell == reply) * t.style.reply
        moves.items[i] += learnt * MAX_CELLS
    top = take_best(&moves, INT32_MAX) >> CELL_BITS
    for i in range(moves.count):
        item = take_best(&moves, item)
        cell = item & (MAX_CELLS - 1)
        if cell == known:
            continue
        cost = cost_of(t, cell, defending)
        reduction = ((top - (item >> CELL_BITS)) * t.style.unlikely // NAT + <int>(t.style.late * LOGS[v.tried])) * (
            t.style.principal if v.beta > v.alpha + 1 else 16
        ) // 16
        if v.best > -MAX_EVALUATION and v.depth - reduction < t.style.prune:
            return False
        if refutes(t, v, cell, cost, min(reduction, max(v.depth - cost, 0))):
            return True
        reward(t, cell, -min(v.depth * t.style.malus // 16, 256))
    return moves.complete


cdef inline bint is_plain(Thinker* t, int standing, int beta, int depth, bint defending) noexcept nogil:
    """Whether the evaluation may stand for a null-window search."""
    cdef Style* style = &t.style
    cdef int margin = style.threatened_margin if defending else style.margin
    if standing < beta:
        return standing + style.razor + style.razor_step * max(depth, 0) // PLY < beta - 1
    return standing - margin - style.margin_step * max(depth, 0) // PLY >= beta


cdef int think(Thinker* t, int alpha, int beta, int depth, int ply) noexcept nogil:
    cdef State* s = t.s
    cdef bint hopeless, proven
    cdef int cell
    if spend_node(t.meter, node_work(s)) or s.result == DRAW:
        return 0
    if s.result != PLAYING:
        return ply - MATE
    cdef uint32_t own = summary(s, s.turn), other = summary(s, 1 - s.turn)
    if own & WINS:
        return MATE - ply - 1
    if ply >= MAX_PLY - 2 * MAX_FOURS - 8:
        t.guessed = True
        return evaluate(s)
    if other & WINS:
        cell = cell_to_block(s, &hopeless)
        return ply + 2 - MATE if hopeless else follow(t, cell, alpha, beta, depth, -1, ply)
    if own & FORKS:
        return MATE - ply - 3
    if alpha >= MATE - ply - 5:
        return MATE - ply - 5

    cdef bint on_pv = beta > alpha + 1, defending = other & FORKS != 0
    cdef uint64_t entry = probe(t.table, key(s))
    cdef int score = shift_mate(<int16_t>(entry >> 16), -ply), plies
    if entry and not on_pv and entry >> 40 & (LOWER if score >= beta else UPPER):
        proven = score >= MATE_BOUND if score >= beta else score <= -MATE_BOUND
        if proven or <uint8_t>(entry >> 32) >= min(depth // TABLE_GRAIN, <int>TO_THE_END):
            t.guessed |= <uint8_t>(entry >> 32) < TO_THE_END and abs(score) < MATE_BOUND
            return score

    cdef Hidden hidden
    cdef int standing = look(s, &hidden)
    if own & FOURS and not entry and (depth > 0 or standing < beta):
        plies = win_by_fours(s, t.meter, &cell)
        if plies:
            remember(t.table, key(s), tag_of(cell), MATE - plies, 0, LOWER)
            return MATE - ply - plies
    if depth <= (-t.style.overtime if defending else 0):
        t.guessed = True
        return standing
    if not on_pv and abs(beta) < MAX_EVALUATION and is_plain(t, standing, beta, depth, defending):
        t.guessed = True
        return standing

    cdef Visit v = Visit(alpha, beta, depth, ply, -MATE, <uint16_t>entry - 1, 0)
    if not is_legal(s, v.best_move):
        v.best_move = NO_MOVE
        if depth >= 4 * PLY:
            v.depth -= t.style.unknown
    cdef bint guessed_before = t.guessed
    t.guessed = False
    if not search_moves(t, &v, &hidden, defending):
        t.guessed = True
        v.best = max(v.best, -MAX_EVALUATION)  # a move that was left out may hold
    if t.meter.out:
        return 0
    if v.best >= beta:
        reward(t, v.best_move, min(depth * t.style.bonus // 16, 256))
        t.replies[s.turn][t.path[ply - 1]] = v.best_move + 1
    remember(
        t.table, key(s), v.best_move + 1, shift_mate(v.best, ply),
        min(max(depth, 0) // TABLE_GRAIN, TO_THE_END - 1) if t.guessed else TO_THE_END,
        LOWER if v.best >= beta else UPPER if v.best <= alpha else EXACT,
    )
    t.guessed |= guessed_before
    return v.best
