# Monte Carlo tree search that backs up proofs, for any number of teams, with or without chance.
#
# Each thread grows a tree of its own in a ring of nodes, and the roots' statistics are added up. New children
# overwrite the oldest; children that the search passes are first copied forward if they are past half their life.
# So a full tree forgets what was not visited for longest, and never pauses to collect.

cdef enum:
    NODES_PER_CLOCK_CHECK = 256
    MIN_RING = 8 * WIDTH  # a descent allocates under half a ring, or it would overwrite its own path
    MAX_RING = 1 << 29  # ages are taken modulo 2^32, and none exceeds three rings

cdef double EXPLORATION = 0.35  # with an evaluation
cdef double PLAYOUT_EXPLORATION = 0.7
cdef double FIRST_PLAY_PENALTY = 0.05

cdef struct Node:
    move_t move
    double mean  # score of the team that made the move; exact once proven
    uint32_t visits
    uint32_t first  # the ring's `head` when the children were stored
    float prior
    uint8_t count  # of children; 0 until expanded
    uint8_t complete
    int8_t proven  # the result under best play, or PLAYING
    uint8_t plies  # from here to that result

cdef struct Tree:
    Node root
    Node* ring
    uint32_t size
    uint32_t head  # nodes ever stored, modulo 2^32
    uint32_t slot  # where in the ring the next one goes
    uint64_t depth_sum, descents
    uint64_t idle  # set once its thread has finished with it
    char[128] gap


cdef inline bint has_children(Tree* tree, Node* node) noexcept nogil:
    return node.count != 0 and tree.head - node.first < tree.size - 2 * WIDTH


cdef inline Node* children_of(Tree* tree, Node* node) noexcept nogil:
    cdef uint32_t age = tree.head - node.first
    return tree.ring + (tree.slot - age if age <= tree.slot else tree.slot + tree.size - age)


cdef inline Node* store_children(Tree* tree, Node* node, int count) noexcept nogil:
    if tree.slot + count > tree.size:
        tree.head += tree.size - tree.slot
        tree.slot = 0
    node.first = tree.head
    node.count = count
    tree.head += count
    tree.slot += count
    return tree.ring + tree.slot - count


cdef Node* renew_children(Tree* tree, Node* node) noexcept nogil:
    cdef Node* old = children_of(tree, node)
    cdef Node* new = store_children(tree, node, node.count)
    cdef int i
    memmove(new, old, node.count * sizeof(Node))
    for i in range(node.count):
        if not has_children(tree, new + i):
            new[i].count = 0
    return new


cdef inline Node fresh_node(move_t move, float prior) noexcept nogil:
    return Node(move, 0.0, 0, 0, prior, 0, False, PLAYING, 0)


cdef inline void prove_node(Node* node, int outcome, int plies, int mover, int team_count) noexcept nogil:
    node.proven = outcome
    node.plies = min(plies, 255)
    node.mean = score_of(outcome, mover, team_count)


cdef void expand(Tree* tree, Node* node, State* s, Meter* meter, bint guided) noexcept nogil:
    cdef Choices choices
    cdef move_t[WIDTH] moves
    cdef Node* children
    cdef float total = 0
    cdef int i, count
    if is_chance(s) or not guided and count_moves(s) - 1 < WIDTH:
        count = list_moves(s, 0, moves, WIDTH)
        children = store_children(tree, node, count)
        for i in range(count):  # shuffled, because untried moves are taken in order
            children[i] = fresh_node(moves[i], 1.0 / count)
            swap_moves(children + i, children + random_below(&meter.rng, i + 1))
        node.complete = True
        spend(meter, count)
        return
    candidates(s, &choices, meter)
    children = store_children(tree, node, choices.count)
    for i in range(choices.count):
        total += choices.items[i].weight
    for i in range(choices.count):
        children[i] = fresh_node(choices.items[i].move, choices.items[i].weight / total)
    node.complete = choices.complete


cdef inline void swap_moves(Node* a, Node* b) noexcept nogil:
    a.move, b.move = b.move, a.move


cdef inline Node* select_guided(Node* node, Node* children, int mover) noexcept nogil:
    """PUCT. An untried move is taken to be a little worse than the tried ones are on average."""
    cdef float scale = EXPLORATION * sqrt(<float>node.visits + 1), urge, best_urge = -2, best_prior = -1
    cdef double total = 0, visits = 0
    cdef Node* best = children
    cdef Node* untried = NULL
    cdef Node* child
    cdef int i
    for i in range(node.count):
        child = children + i
        if child.proven != PLAYING and child.proven != DRAW and child.proven != mover:
            urge = -1
        elif child.visits == 0:
            if child.prior > best_prior:
                best_prior = child.prior
                untried = child
            continue
        else:
            total += child.mean * child.visits
            visits += child.visits
            urge = <float>child.mean + scale * child.prior / (<float>child.visits + 1)
        if urge > best_urge:
            best_urge = urge
            best = child
    if untried != NULL and (visits == 0 or total / visits - FIRST_PLAY_PENALTY + scale * best_prior > best_urge):
        return untried
    return best


cdef inline Node* select_plain(Node* node, Node* children, int mover) noexcept nogil:
    """UCB1: every move once, then the highest upper bound."""
    cdef float scale, urge, best_urge = -2
    cdef Node* best = children
    cdef Node* child
    cdef int i
    if children[node.count - 1].visits == 0:
        for i in range(node.count):
            if children[i].visits == 0:
                return children + i
    scale = PLAYOUT_EXPLORATION * sqrt(log(<double>node.visits + 1))
    for i in range(node.count):
        child = children + i
        urge = <float>child.mean + scale / <float>sqrt(<float>child.visits)
        if child.proven != PLAYING and child.proven != DRAW and child.proven != mover:
            urge = -1
        if urge > best_urge:
            best_urge = urge
            best = child
    return best


cdef int proof_from_children(Node* node, Node* children, State* s, int* plies) noexcept nogil:
    """The node's result if its children settle it. A team that loses either way may pick any winner."""
    cdef int mover = turn(s), outcome = children[0].proven, quickest_win = 256, longest = 0, i
    cdef bint unanimous = True, can_draw = False, unknown = not node.complete
    for i in range(node.count):
        unknown |= children[i].proven == PLAYING
        can_draw |= children[i].proven == DRAW
        unanimous &= children[i].proven == outcome
        longest = max(longest, children[i].plies)
        if children[i].proven == mover:
            quickest_win = min(quickest_win, children[i].plies)
    if quickest_win < 256 and not is_chance(s):
        plies[0] = quickest_win + 1
        return mover
    plies[0] = longest + 1
    if unknown:
        return PLAYING
    if unanimous:
        return outcome
    return DRAW if can_draw and not is_chance(s) else PLAYING


cdef void descend(Tree* tree, State* s, Meter* meter, bint guided) noexcept nogil:
    """Walk to a leaf, value it, and carry the value and any proof back to the root."""
    cdef Node* path[MAX_PLY]
    cdef Undo[MAX_PLY] undos
    cdef double[MAX_TEAMS] scores
    cdef Node* node = &tree.root
    cdef Node* children
    cdef uint32_t first_head = tree.head
    cdef int ply = 0, plies = 0, outcome, mover, team
    cdef move_t move
    while ply == 0 or node.proven == PLAYING and node.visits > 0 and ply < MAX_PLY - 1:
        if tree.head - first_head > tree.size // 8:
            break
        if not has_children(tree, node):
            expand(tree, node, s, meter, guided)
        elif tree.head - node.first > tree.size // 2:
            renew_children(tree, node)
        children = children_of(tree, node)
        path[ply] = node
        spend(meter, node.count // 4 + node_work(s))
        if is_chance(s):
            node = children + random_below(&meter.rng, node.count)
        else:
            node = select_guided(node, children, turn(s)) if guided else select_plain(node, children, turn(s))
        make(s, node.move, &undos[ply])
        ply += 1
    tree.depth_sum += ply
    tree.descents += 1

    outcome, plies = node.proven, node.plies
    if outcome == PLAYING:
        outcome = result(s)
    if outcome == PLAYING and winning_move(s, &move):
        outcome, plies = turn(s), 1
    if outcome == PLAYING and guided:
        estimate(s, scores)
    else:
        mover = playout(s, meter) if outcome == PLAYING else outcome
        for team in range(teams(s)):
            scores[team] = score_of(mover, team, teams(s))

    while ply > 0:
        ply -= 1
        unmake(s, node.move, &undos[ply])
        node.visits += node.visits < UINT32_MAX
        if outcome == PLAYING:
            node.mean += (scores[turn(s)] - node.mean) / node.visits
        else:
            prove_node(node, outcome, plies, turn(s), teams(s))
            outcome = proof_from_children(path[ply], children_of(tree, path[ply]), s, &plies)
        node = path[ply]
    node.visits += node.visits < UINT32_MAX
    node.proven = outcome


cdef void plant(Tree* tree, Root* root, State* s) noexcept nogil:
    """Give the root exactly these moves as children, keeping what the tree knows of them."""
    cdef Node[WIDTH] kept
    cdef Node* children
    cdef RootMove* seen
    cdef float total = 0
    cdef int i, j, plies, count = tree.root.count if has_children(tree, &tree.root) else 0
    if count:
        memcpy(kept, children_of(tree, &tree.root), count * sizeof(Node))
    children = store_children(tree, &tree.root, root.count)
    tree.root.visits = 1
    tree.root.complete = root.complete
    tree.depth_sum = tree.descents = tree.idle = 0
    for i in range(root.count):
        total += root.moves[i].weight
    for i in range(root.count):
        seen = &root.moves[i]
        children[i] = fresh_node(seen.move, 0)
        for j in range(count):
            if kept[j].move == seen.move:
                children[i] = kept[j]
                children[i].count *= has_children(tree, kept + j)
        children[i].prior = seen.weight / total
        if seen.ending != PLAYING:
            prove_node(children + i, seen.ending, seen.plies - 1, turn(s), teams(s))
            children[i].visits = max(children[i].visits, 1u)
        tree.root.visits += min(children[i].visits, UINT32_MAX - tree.root.visits)
    tree.root.proven = proof_from_children(&tree.root, children, s, &plies)


cdef bint root_is_settled(Tree* tree, int multipv) noexcept nogil:
    cdef Node* children = children_of(tree, &tree.root)
    cdef int i
    if multipv == 1 and tree.root.proven != PLAYING:
        return True
    for i in range(tree.root.count):
        if children[i].proven == PLAYING:
            return False
    return True


cdef bint choice_is_clear(Tree* tree, double used) noexcept nogil:
    """Whether to stop, with `used` of the aimed-for time gone: early if the leader cannot be caught, and late while
    the most visited move is not also the best valued."""
    cdef Node* children = children_of(tree, &tree.root)
    cdef Node* leader = children
    cdef double second = 0
    cdef int i
    for i in range(1, tree.root.count):
        second = max(second, <double>min(children[i].visits, leader.visits))
        if children[i].visits > leader.visits:
            leader = children + i
    if used < 1:
        return tree.root.count == 1 or (leader.visits - second) * used > tree.descents * (1 - used)
    for i in range(tree.root.count):
        if children[i].mean > leader.mean and children[i].visits > leader.visits // 4:
            return used > 2
    return True


include "tree_task.pxi"
