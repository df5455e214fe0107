# The tree search at the root, and as Python sees it: a Searcher.

cdef enum:
    NODES_PER_DEPTH = 1000  # `depth N` means this many nodes times N squared
    NODES_PER_CLOCK_CHECK = 64


cdef void plant(Tree* tree, Root* root, State* s, Curiosity* curiosity) noexcept nogil:
    """Give the root exactly these moves as children, keeping what the tree knows of them."""
    cdef Node[WIDTH] kept
    cdef Node* child
    cdef RootMove* seen
    cdef float total = 0, most = 0
    cdef uint32_t leading = 0
    cdef int i, j, count = tree.top.count
    if count:
        memcpy(kept, tree.top.items, count * sizeof(Node))
    tree.top = Children(&tree.moves[0], root.count, root.complete)
    tree.root = fresh_node(0, 1)
    for i in range(root.count):
        most = max(most, root.moves[i].weight)
    for i in range(root.count):
        total += flattened(curiosity, root.moves[i].weight / most)
    for i in range(root.count):
        seen, child = &root.moves[i], tree.moves + i
        child[0] = fresh_node(seen.move, flattened(curiosity, seen.weight / most) / total)
        for j in range(count):
            if kept[j].move == seen.move:
                kept[j].prior = child.prior
                child[0] = kept[j]
        if seen.ending != PLAYING:
            prove_node(child, Proof(seen.ending, seen.plies - 1), turn(s), teams(s))
            child.visits = max(child.visits, 1u)
        tree.root.visits += min(child.visits, UINT32_MAX - tree.root.visits)
        if child.visits > leading:
            leading, tree.root.mean, tree.root.variance = child.visits, child.mean, child.variance
    tree.root.proof = proof_from_children(tree.top, turn(s), is_chance(s))


cdef bint root_is_settled(Tree* tree, int multipv) noexcept nogil:
    cdef int i
    if multipv == 1 and tree.root.proof.result != PLAYING:
        return True
    for i in range(tree.top.count):
        if tree.moves[i].proof.result == PLAYING:
            return False
    return True


cdef bint choice_is_clear(Tree* tree, double used) noexcept nogil:
    """Whether to stop, with `used` of the aimed-for time gone: early if the leader cannot be caught, and late while
    the most visited move is not also the best valued."""
    cdef Node* leader = tree.moves
    cdef double second = 0, descents = <double>tree.climbers.descents * tree.threads
    cdef int i
    for i in range(1, tree.top.count):
        second = max(second, <double>min(tree.moves[i].visits, leader.visits))
        if tree.moves[i].visits > leader.visits:
            leader = tree.moves + i
    if used < 1:
        return tree.top.count == 1 or (leader.visits - second) * used > descents * (1 - used)
    for i in range(tree.top.count):
        if tree.moves[i].mean > leader.mean and tree.moves[i].visits > leader.visits // 4:
            return used > 2
    return True


cdef class TreeSearch(BaseTask):
    """Values leaves by the game's evaluation, or if not `guided` by one random playout each. `curiosity` overrides
    fields of the game's CURIOSITY, for tuning."""

    cdef Buffer memory
    cdef Tree* tree
    cdef Curiosity curiosity
    cdef int mover, team_count
    cdef bint guided
    cdef double standing  # the mover's estimate before any search

    def __init__(self, memory, bint guided=True, **curiosity):
        self.memory = Buffer(memory)
        self.guided = guided
        self.curiosity = CURIOSITY | curiosity
        if self.memory.size < sizeof(Tree) + (MIN_RING + WIDTH) * sizeof(Node):
            raise MemoryError
        self.tree = <Tree*>memset(self.memory.start, 0, sizeof(Tree))
        self.tree.ring = <Node*>(self.memory.start + (sizeof(Tree) | 63) + 1)
        self.tree.size = (self.memory.size - sizeof(Tree) - 64) // sizeof(Node) - WIDTH

    def clear(self):
        self.tree.top.count = self.tree.head = 0

    def advance(self, moves):
        cdef Tree* tree = self.tree
        if moves is None:
            return self.clear()
        for move in moves:
            tree.top = children_after(tree, move)

    @property
    def laps(self):
        """How often the ring has been filled since the tree was cleared."""
        return self.tree.head // self.tree.size

    cdef void open_tree(self, int threads) noexcept:
        cdef int thread
        self.tree.threads, self.tree.limit = min(threads, MAX_CLIMBERS), 0
        memset(self.tree.climbers, 0, self.tree.threads * sizeof(Climber))
        for thread in range(self.tree.threads):
            self.tree.climbers[thread].since = self.tree.head

    cdef void set_out(self, Descent* d, int thread) noexcept:
        d.tree, d.climber = self.tree, self.tree.climbers + thread
        d.s, d.meter = &self.workers[thread].state, &self.workers[thread].meter
        d.guided, d.curiosity, d.made = self.guided, self.curiosity, 0

    def start(self, BasePosition position not None, Job job not None):
        cdef Root root
        cdef double[MAX_TEAMS] scores
        self.make_workers(position, job)
        self.open_tree(job.threads)
        cdef State* s = &self.workers[0].state
        find_root(s, &root, job, &self.workers[0].meter)
        estimate(s, scores)
        self.mover = turn(s)
        self.team_count = teams(s)
        self.standing = scores[self.mover]
        plant(self.tree, &root, s, &self.curiosity)

    def run(self, int thread):
        cdef Tree* tree = self.tree
        cdef Descent d
        if thread >= tree.threads:
            return
        self.set_out(&d, thread)
        cdef Meter* meter = d.meter
        cdef double soft_time = self.job.soft_time
        cdef int multipv = self.job.multipv
        cdef uint64_t most = (<uint64_t>self.job.max_depth ** 2 * NODES_PER_DEPTH - 1) // tree.threads
        cdef bint watch_clock = thread == 0 and soft_time < INFINITY, due
        with nogil:
            while not meter.out:
                due = tree.root.proof.result != PLAYING or meter.nodes % NODES_PER_CLOCK_CHECK == 0
                if meter.nodes > most or due and (
                    root_is_settled(tree, multipv)
                    or watch_clock and meter.nodes and choice_is_clear(tree, elapsed(meter) / soft_time)
                ):
                    finish(meter)
                elif begin_descent(tree, d.climber):
                    descend(&d, NULL)
                    spend_node(meter, node_work(d.s))
                else:
                    yield_thread()
                    poll(meter)
            back_to(&d, 0)
            close_meter(meter)

    @property
    def depth(self):
        """The mean length of a descent."""
        return max(1, round(self.tree.climbers.depth_sum / <double>max(self.tree.climbers.descents, 1u)))

    def lines(self):
        ranked = sorted([self.ranked(i) for i in range(self.tree.top.count)], reverse=True)
        lines = [
            (value, mate, principal_variation(self.tree, -index))
            for _rank, index, value, mate in ranked[:self.job.multipv]
        ]
        return claimable(lines, self.tree.top.complete)

    cdef tuple ranked(self, int index):
        """One root move: its rank, minus its index, its value and its mate."""
        cdef Node child = self.tree.moves[index]
        if child.proof.result == self.mover:
            return (2, -child.proof.plies), -index, 1.0, child.proof.plies + 1
        if child.proof.result == DRAW:
            return self.rank_of_draw(), -index, 1.0 / self.team_count, None
        if child.proof.result != PLAYING:
            return (0, child.proof.plies), -index, 0.0, -child.proof.plies - 1
        return (1, child.visits, child.mean), -index, child.mean if child.visits else self.standing, None

    cdef tuple rank_of_draw(self):
        """A proven draw comes before all unproven moves if it beats the most visited of them, else after."""
        cdef Node* children = self.tree.moves
        cdef Node* leader = NULL
        cdef int i
        for i in range(self.tree.top.count):
            if children[i].proof.result == PLAYING and (leader == NULL or children[i].visits > leader.visits):
                leader = children + i
        return 1, INFINITY if leader == NULL or leader.mean <= 1.0 / self.team_count else -1


cdef Children children_after(Tree* tree, move_t move) noexcept:
    cdef int i
    for i in range(tree.top.count):
        if tree.top.items[i].move == move:
            return children_at(tree, tree.top.items[i].link, tree.head)
    return Children(NULL, 0, False)


cdef list principal_variation(Tree* tree, int index):
    """For thread 0, whose `since` keeps the others from overwriting what it reads."""
    cdef Node* node = tree.moves + index
    cdef Node* child
    cdef Node* best
    cdef Children children
    cdef int i
    moves = []
    while True:
        moves.append(node.move)
        children = children_at(tree, load_acquire(&node.link), tree.climbers.since)
        best = children.items
        for i in range(children.count):
            child = children.items + i
            if node.proof.result == PLAYING and child.visits > best.visits:
                best = child
            elif child.proof.result == node.proof.result != PLAYING and child.proof.plies + 1 == node.proof.plies:
                best = child
        if best == NULL or best.visits == 0:
            return moves
        node = best
