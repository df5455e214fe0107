# What the root does about a game that is won or lost: it proves that, and then looks for the quickest win or the
# longest defence. Each question is a search with a null window at a mate's score.
#
# Needs alphabeta.pxi, parameters.pxi, root_moves.pxi, tt.pxi; and from the game `State`, `Undo`, `evaluate`,
# `find_tactic`, `forcing_moves`, `key`, `make`, `node_work`, `result`, `unmake`, `volatility`.

cdef enum:
    EXHAUSTIVE_AFTER = 8  # plies deeper than twice the mate's length, nothing is reduced or left out any more
    ATTACK_SHARE = 3
    MOST_ATTACK_NODES = 50000


cdef inline int depth_for_mate(SearchThread* t, int score, int depth) noexcept nogil:
    """The depth at which to ask about a mate with this score. The caller puts the thread's parameters back."""
    if depth < 2 * (MATE - abs(score)) + EXHAUSTIVE_AFTER:
        return depth
    turn_pruning_off(&t.params)
    return EXHAUSTIVE_DEPTH


cdef Value find_mate(SearchThread* t, RootMoves* root, int place, int above, int depth) noexcept nogil:
    """A win with a score above this one, for that place."""
    cdef Parameters params = t.params
    cdef Value value = search_root(t, root, place, above, above + 1, depth_for_mate(t, above, depth))
    t.params = params
    return value


cdef Value shorten_win(SearchThread* t, RootMoves* root, int place, int depth) noexcept nogil:
    cdef Value value = Value(MATE, False)
    cdef int known = 0
    while value.score > known and root.moves[place].score < MATE - 1 and not t.meter.out:
        known = root.moves[place].score
        value = find_mate(t, root, place, known, depth)
    return Value(root.moves[place].score, value.heuristic and root.moves[place].score < MATE - 1)


cdef Value refute_leader(SearchThread* t, RootMoves* root, int place, int depth) noexcept nogil:
    """Whether the move in that place loses, or loses sooner than is known; if so its ceiling comes down."""
    cdef RootMove* leader = root.moves + place
    cdef Parameters params = t.params
    cdef int below = min(leader.ceiling, 1 - MATE_BOUND)
    depth = depth_for_mate(t, below, depth)
    cdef Value value = search_move(t, leader.move, below - 1, below, (depth - 1) * PLY, 0, 0, NULL)
    t.params = params
    if value.score < below and not t.meter.out:
        leader.ceiling = value.score
    return value


cdef int long_attack(SearchThread* t, int ply, uint64_t last_node) noexcept nogil:
    """Plies to a win by moves that each leave one reply, or 0. Unlike `win_by_threats` it tries them all, and the table
    keeps what it finds either way."""
    cdef State* s = t.s
    cdef move_t[WIDTH] moves
    cdef Undo attack, block
    cdef Tactic tactic = find_tactic(s), reply
    cdef TTEntry entry = tt_probe(t.tt, key(s))
    cdef int plies = 0, i = 0
    if tactic.plies or proves_mate(entry) and entry.score > 0:
        return max(tactic.plies, 0) if tactic.plies else MATE - entry.score
    if not tactic.can_attack or entry.attacks == NO_ATTACK or ply + 4 >= MAX_SEARCH_PLY:
        return 0
    if t.meter.nodes >= last_node or spend_node(t.meter, node_work(s)):
        return 0
    moves[0] = tactic.move
    for i in range(1 if tactic.forced else forcing_moves(s, moves)):
        if t.meter.nodes >= last_node or spend(t.meter, node_work(s)):
            return 0
        make(s, moves[i], &attack)
        reply = find_tactic(s) if result(s) == PLAYING else Tactic(0, 0, False, False, 0, False)
        if reply.plies < 0:
            plies = 1 - reply.plies
        elif reply.forced:
            make(s, reply.move, &block)
            plies = long_attack(t, ply + 2, last_node) if result(s) == PLAYING else 0
            plies += 2 * (plies > 0)
            unmake(s, reply.move, &block)
        unmake(s, moves[i], &attack)
        if plies:
            entry = TTEntry(move16_of(moves[i]), MATE - plies, DEPTH_SOLVED, LOWER, NO_EVAL, 0, UNTRIED, 0)
            break
    if plies or t.meter.nodes < last_node and not t.meter.out:
        entry.static_eval, entry.attacks = evaluate(s), UNTRIED if plies else NO_ATTACK
        entry.volatility = volatility_steps(volatility(s))
        tt_store(t.tt, key(s), entry)
    return plies


cdef void look_for_long_attack(SearchThread* t, RootMoves* root) noexcept nogil:
    """With its share of the nodes so far."""
    cdef uint64_t before = t.meter.nodes, allowed = min(before // ATTACK_SHARE + 100, <uint64_t>MOST_ATTACK_NODES)
    cdef int plies = long_attack(t, 0, before + allowed - t.attack_nodes) if allowed > t.attack_nodes else 0
    t.attack_nodes += t.meter.nodes - before
    if plies:
        find_mate(t, root, 0, MATE_BOUND - 1, 2)
