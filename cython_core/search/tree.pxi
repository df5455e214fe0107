# Monte Carlo tree search that backs up proofs, for any number of teams, with or without chance. Every team plays for
# its own expected score (max^n).
#
# Needs from the game `State`, `Undo`, `candidates`, `count_moves`, `expected_scores`, `is_chance`, `is_legal`,
# `list_moves`, `make`, `node_work`, `playout`, `result`, `teams`, `turn`, `unmake`, `update_accumulator`,
# `winning_move`.

include "tree_store.pxi"

# Values differ by thousandths early in a long game, and by tenths in a fight. So the search explores in units of the
# standard deviation of the values below a node.
cdef struct TreeParameters:
    float cpuct  # PUCT's constant, in standard deviations
    float fpu_reduction  # first-play urgency: how much worse than the tried moves an untried one is taken to be
    float min_stdev
    float inherited_visits  # the visits that the parent's variance counts for in a node's own
    float prior_flattening  # 0 to 1: the share of the priors that is their square root
    float regret_refund  # the share of what exploring has cost the mover that is not held against the moves above
    float recency  # a visit weighs in a mean as its number to this power, since later ones have seen deeper

PLAIN_TREE = dict(
    cpuct=2.3, fpu_reduction=0, min_stdev=0.003, inherited_visits=6, prior_flattening=0, regret_refund=0, recency=0
)
TREE_PARAMETERS = dict(PLAIN_TREE)  # with a network; a game's module may update this after the include

cdef enum:
    LONGEST_MEAN = 1 << 16  # visits; after that a mean forgets, since a float could not show a smaller step

cdef float ROOT_STDEV = 0.025
cdef double UCB1_EXPLORATION = 0.7

cdef struct Step:
    move_t move
    int mover
    bint chance
    Node* leader  # the most visited of the open moves, or a proven draw if that is better, or NULL
    Undo undo

cdef struct Simulation:
    Tree* tree
    TreeThread* thread
    State* s
    Meter* meter
    bint uses_network  # leaves are valued by the evaluation, and not by a random game
    TreeParameters params
    double[MAX_TEAMS] scores  # of the last leaf
    int made  # how many `steps` the state is past the root: the next simulation often begins as the last one did
    Step[MAX_PLY] steps


cdef inline void prove_node(Node* node, Proof proof, int mover, int team_count) noexcept nogil:
    node.proof = proof
    node.mean = score_of(proof.result, mover, team_count)


cdef Children list_shuffled(Simulation* sim, Node* out) noexcept nogil:
    """Shuffled, because untried moves are taken in order."""
    cdef move_t[WIDTH] moves
    cdef int count = list_moves(sim.s, 0, moves, WIDTH), other, i
    for i in range(count):
        other = random_below(&sim.meter.rng, i + 1)
        out[i] = fresh_node(moves[i], 1.0 / count)
        out[i].move, out[other].move = out[other].move, out[i].move
    spend(sim.meter, count)
    return Children(out, count, True)


cdef inline float flattened(TreeParameters* params, float odds) noexcept nogil:
    return odds + params.prior_flattening * (sqrtf(odds) - odds)


cdef Children list_by_prior(Simulation* sim, Node* out) noexcept nogil:
    cdef Choices choices
    cdef float[WIDTH] odds
    cdef int32_t[WIDTH] keys
    cdef float total = 0, most = 0
    cdef int place, i, j
    candidates(sim.s, False, &choices, sim.meter)
    assert 0 < choices.count <= WIDTH
    for i in range(choices.count):
        most = max(most, choices.items[i].weight)
    for i in range(choices.count):
        odds[i] = flattened(&sim.params, choices.items[i].weight / most)
        total += odds[i]
        keys[i] = <int32_t>(odds[i] * (1 << 22)) << 8 | WIDTH - i
    for i in range(choices.count):  # counting the keys above each one sorts them without a branch
        place = 0
        for j in range(choices.count):
            place += keys[j] > keys[i]
        out[place] = fresh_node(choices.items[i].move, odds[i] / total)
    return Children(out, choices.count, choices.complete)


cdef Children expand(Simulation* sim, Node* node) noexcept nogil:
    cdef Node[WIDTH] nodes
    if is_chance(sim.s) or not sim.uses_network and count_moves(sim.s) - 1 < WIDTH:
        return store_children(sim.tree, node, list_shuffled(sim, nodes))
    return store_children(sim.tree, node, list_by_prior(sim, nodes))


cdef inline bint has_winner(Node* child) noexcept nogil:
    """A move that wins is met only at a root that goes on for the sake of its other lines."""
    return child.proof.result != PLAYING and child.proof.result != DRAW


cdef inline float ucb_of_decided(Node* child) noexcept nogil:
    """Below any other move's. A team that loses whatever it does tries all moves alike, and so favours no winner."""
    return 1 / (<float>child.visits + 1) - 3


cdef inline Node* select_puct(
    Simulation* sim, Node* node, Children children, Step* step, float stdev, bint in_order
) noexcept nogil:
    """PUCT. An untried move is taken to be a little worse than the tried ones are on average. A proven draw is taken
    only if no move is open: a visit to it would teach nothing, and starve the moves that may yet win."""
    cdef int i
    cdef float scale = sim.params.cpuct * stdev * sqrtf(node.visits) / PRIOR_UNIT, ucb, best_ucb = -4
    cdef float total = 0, visits = 0, most = 0, mean, count
    cdef Node* best = children.items
    cdef Node* untried = NULL
    cdef Node* draw = NULL
    cdef Node* child
    for i in range(children.count):
        child = children.items + i
        mean, count = child.mean, child.visits
        if count == 0:
            if untried == NULL or child.prior > untried.prior:
                untried = child
            if in_order:
                break
            continue
        if child.proof.result == PLAYING:
            if count > most:
                most, step.leader = count, child
            total += mean * count
            visits += count
            ucb = mean + scale * child.prior / (count + <float>1)
        elif child.proof.result == DRAW:
            draw, ucb = child, -1
        else:
            ucb = ucb_of_decided(child)
        if ucb > best_ucb:
            best_ucb, best = ucb, child
    if draw != NULL and (step.leader == NULL or draw.mean >= step.leader.mean):
        step.leader = draw
    if untried == NULL or visits == 0:
        return best if untried == NULL else untried
    ucb = total / visits - sim.params.fpu_reduction * stdev + scale * untried.prior
    return untried if ucb > best_ucb else best


cdef inline Node* select_ucb1(Node* node, Children children) noexcept nogil:
    """UCB1: every move once, then the highest upper bound. An untried move's is infinite, so the first loop is only a
    short cut."""
    cdef float scale, ucb, best_ucb = -4
    cdef Node* best = children.items
    cdef Node* child
    cdef int i
    if children.items[children.count - 1].visits == 0:
        for i in range(children.count):
            if children.items[i].visits == 0:
                return children.items + i
    scale = UCB1_EXPLORATION * sqrt(log(<double>node.visits + 1))
    for i in range(children.count):
        child = children.items + i
        ucb = <float>child.mean + scale / <float>sqrt(<float>child.visits)
        if has_winner(child):
            ucb = ucb_of_decided(child)
        if ucb > best_ucb:
            best_ucb, best = ucb, child
    return best


cdef Proof proof_from_children(Children children, int mover, bint chance) noexcept nogil:
    """The node's result if its children settle it. A team that loses either way may pick any winner."""
    assert children.count > 0
    cdef int outcome = children.items[0].proof.result, quickest_win = 256, longest = 0, i
    cdef bint unanimous = True, can_draw = False, unknown = not children.complete
    cdef Proof proof
    for i in range(children.count):
        proof = children.items[i].proof
        unknown |= proof.result == PLAYING
        can_draw |= proof.result == DRAW
        unanimous &= proof.result == outcome
        longest = max(longest, proof.plies)
        if proof.result == mover:
            quickest_win = min(quickest_win, proof.plies)
    if quickest_win < 256 and not chance:
        return Proof(mover, min(quickest_win + 1, 255))
    if unknown or not (unanimous or can_draw and not chance):
        return Proof(PLAYING, 0)
    return Proof(outcome if unanimous else DRAW, min(longest + 1, 255))


cdef inline void score_outcome(Simulation* sim, int outcome) noexcept nogil:
    cdef int team
    for team in range(teams(sim.s)):
        sim.scores[team] = score_of(outcome, team, teams(sim.s))


cdef inline Proof evaluate_leaf(Simulation* sim, Node* leaf) noexcept nogil:
    cdef State* s = sim.s
    cdef Proof proof = leaf.proof
    cdef move_t move
    if proof.result == PLAYING:
        proof = Proof(result(s), 0)
    if proof.result == PLAYING and winning_move(s, &move):
        proof = Proof(turn(s), 1)
    if proof.result == PLAYING and sim.uses_network:
        expected_scores(s, sim.scores)
    else:
        score_outcome(sim, playout(s, sim.meter) if proof.result == PLAYING else proof.result)
    return proof


cdef inline uint32_t count_visit(Node* node) noexcept nogil:
    cdef uint32_t visits = node.visits
    visits += visits < UINT32_MAX
    node.visits = visits
    return visits


cdef inline void back_up_score(Node* node, float score, float recency) noexcept nogil:
    assert 0 <= score <= 1
    cdef float share = (<float>1 + recency) / (recency + max(1u, min(node.visits, <uint32_t>LONGEST_MEAN)))
    cdef float surprise = score - node.mean
    node.mean += share * surprise
    node.variance = (<float>1 - share) * (node.variance + share * surprise * surprise)


cdef inline void raise_score(Simulation* sim, int mover, double gain) noexcept nogil:
    """The other teams pay in proportion to what they have."""
    cdef double others = 1 - sim.scores[mover], left = max(others - gain, 0)
    cdef int team
    if others > 0:
        for team in range(teams(sim.s)):
            sim.scores[team] = 1 - left if team == mover else min(sim.scores[team] * left / others, 1)


cdef inline void refund_regret(Simulation* sim, Step* step, Node* taken) noexcept nogil:
    """The mover explored a move that is worse than its leader. A draw that it holds in hand stays whole."""
    if step.leader.proof.result == DRAW:
        score_outcome(sim, DRAW)
    else:
        raise_score(sim, step.mover, sim.params.regret_refund * (step.leader.mean - taken.mean))


cdef inline void back_to(Simulation* sim, int ply) noexcept nogil:
    while sim.made > ply:
        sim.made -= 1
        unmake(sim.s, sim.steps[sim.made].move, &sim.steps[sim.made].undo)


cdef inline void take_step(Simulation* sim, int ply, move_t move) noexcept nogil:
    if ply < sim.made:
        if sim.steps[ply].move == move:
            return
        back_to(sim, ply)
        if sim.uses_network:
            update_accumulator(sim.s)
    sim.steps[ply].move = move
    assert ply == sim.made < MAX_PLY and is_legal(sim.s, move)
    make(sim.s, move, &sim.steps[ply].undo)
    sim.made += 1


cdef void simulate(Simulation* sim, Node* forced) noexcept nogil:
    """Walk to a leaf, value it, and carry the value and any proof back. `forced` is the root's move to take, or NULL.
    The state is left at the leaf."""
    cdef Node* path[MAX_PLY]
    cdef Children[MAX_PLY] siblings
    cdef Node* node = &sim.tree.root
    cdef Children children = sim.tree.top
    cdef Step* step
    cdef float variance = ROOT_STDEV * ROOT_STDEV, earlier
    cdef int ply = 0, work = node_work(sim.s) // 4
    count_visit(node)
    while children.count:
        path[ply], siblings[ply], step = node, children, sim.steps + ply
        spend(sim.meter, children.count // 4 + work)
        if ply == sim.made:
            step.mover, step.chance = turn(sim.s), is_chance(sim.s)
        earlier = max(node.visits, 1u) - 1
        variance += (node.variance - variance) * earlier / (earlier + sim.params.inherited_visits)
        step.leader = NULL
        if ply == 0 and forced != NULL:
            node = forced
        elif step.chance:
            node = children.items + random_below(&sim.meter.rng, children.count)
        elif sim.uses_network and node.proof.result == PLAYING:  # else a won root, whose other wins no network ranks
            node = select_puct(sim, node, children, step, sqrtf(variance) + sim.params.min_stdev, ply > 0)
        else:
            node = select_ucb1(node, children)
        take_step(sim, ply, node.move)
        ply += 1
        if count_visit(node) == 1 or node.proof.result != PLAYING or ply == MAX_PLY - 1:
            break
        children = visit_children(sim.tree, node, sim.thread.since)
        if children.count == 0:
            back_to(sim, ply)
            children = children if is_decided(sim.s) else expand(sim, node)
    back_to(sim, ply)
    sim.thread.depth_sum += ply
    sim.thread.simulations += 1

    cdef Proof proof = evaluate_leaf(sim, node)
    while ply > 0:
        ply -= 1
        step = sim.steps + ply
        if proof.result != PLAYING:
            prove_node(node, proof, step.mover, teams(sim.s))
            proof = proof_from_children(siblings[ply], step.mover, step.chance)
        elif node.proof.result == PLAYING:
            back_up_score(node, sim.scores[step.mover], sim.params.recency)
        if step.leader != NULL and step.leader.mean > node.mean:
            refund_regret(sim, step, node)
        node = path[ply]
    back_up_score(node, sim.scores[sim.steps.mover], sim.params.recency)
    if proof.result != PLAYING:
        node.proof = proof


cdef inline bint is_decided(State* s) noexcept nogil:
    """Such a node has no children. A thread can reach it while the first to do so has yet to say that."""
    cdef move_t move
    return result(s) != PLAYING or winning_move(s, &move)


include "tree_task.pxi"
