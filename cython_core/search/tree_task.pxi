# The tree search as Python sees it: a Searcher.

cdef enum:
    NODES_PER_DEPTH = 1000  # `depth N` means this many nodes times N squared


cdef class TreeSearch(BaseTask):
    """Values leaves by the game's evaluation, or if not `guided` by one random playout each."""

    cdef Buffer memory
    cdef Tree* trees
    cdef int tree_count, mover, team_count
    cdef bint guided
    cdef double standing  # the mover's estimate before any search

    def __init__(self, memory, bint guided=True):
        self.memory = Buffer(memory)
        self.guided = guided

    def clear(self):
        self.tree_count = 0

    cdef int divide_memory(self, int threads) except -1:
        cdef size_t least = sizeof(Tree) + MIN_RING * sizeof(Node)
        cdef int count = min(<size_t>threads, self.memory.size // least), i
        if count == 0:
            raise MemoryError
        if count == self.tree_count:
            return 0
        cdef size_t size = min((self.memory.size // count - sizeof(Tree)) // sizeof(Node), <size_t>MAX_RING)
        self.trees = <Tree*>self.memory.start
        self.tree_count = count
        memset(self.trees, 0, count * sizeof(Tree))
        for i in range(count):
            self.trees[i].ring = <Node*>(self.trees + count) + i * size
            self.trees[i].size = size
        return 0

    def advance(self, moves):
        cdef Tree* tree
        cdef Node* child
        if moves is None:
            return self.clear()
        for i in range(self.tree_count):
            tree = self.trees + <int>i
            for move in moves:
                child = find_child(tree, &tree.root, move)
                tree.root = child[0] if child != NULL else fresh_node(move, 0)

    def start(self, BasePosition position not None, Job job not None):
        cdef Root root
        cdef double[MAX_TEAMS] scores
        self.hire(position, job)
        self.divide_memory(job.threads)
        cdef State* s = &self.workers[0].state
        find_root(s, &root, job, &self.workers[0].meter)
        estimate(s, scores)
        self.mover = turn(s)
        self.team_count = teams(s)
        self.standing = scores[self.mover]
        for i in range(self.tree_count):
            plant(self.trees + <int>i, &root, s)

    def run(self, int thread):
        if thread >= self.tree_count:
            return
        cdef Tree* tree = self.trees + thread
        cdef State* s = &self.workers[thread].state
        cdef Meter* meter = &self.workers[thread].meter
        cdef double soft_time = self.job.soft_time
        cdef int multipv = self.job.multipv
        cdef uint64_t most = (<uint64_t>self.job.max_depth ** 2 * NODES_PER_DEPTH - 1) // self.tree_count
        cdef bint watch_clock = thread == 0 and soft_time < INFINITY
        with nogil:
            while not meter.out and meter.nodes <= most:
                if (tree.root.proven != PLAYING or meter.nodes % NODES_PER_CLOCK_CHECK == 0) and (
                    root_is_settled(tree, multipv)
                    or watch_clock and meter.nodes and choice_is_clear(tree, elapsed(meter) / soft_time)
                ):
                    finish(meter)
                    break
                descend(tree, s, meter, self.guided)
                spend_node(meter, 10)
            close_meter(meter)
            atomic_store(&tree.idle, 1)

    @property
    def depth(self):
        """The mean length of a descent."""
        return max(1, round(self.trees.depth_sum / <double>max(self.trees.descents, 1u)))

    def lines(self):
        # A tree may be read only by its own thread, or once that has left it.
        trees = [i for i in range(self.tree_count) if i == 0 or atomic_load(&self.trees[<int>i].idle)]
        ranked = sorted([self.pool(trees, i) for i in range(self.trees.root.count)], reverse=True)
        return [
            (value, mate, principal_variation(self.trees + <int>tree, -index))
            for _rank, index, value, mate, tree in ranked[:self.job.multipv]
        ]

    cdef tuple pool(self, list trees, int index):
        """One root move over all trees: its rank, minus its index, its value, its mate and the tree to quote."""
        cdef Node* child
        cdef double total = 0, visits = 0
        cdef int tree
        for tree in trees:
            child = children_of(self.trees + tree, &self.trees[tree].root) + index
            if child.proven == self.mover:
                return (2, -child.plies), -index, 1.0, child.plies + 1, tree
            if child.proven == DRAW:
                return self.rank_of_draw(), -index, child.mean, None, tree
            if child.proven != PLAYING:
                return (0, child.plies), -index, 0.0, -child.plies - 1, tree
            total += child.mean * child.visits
            visits += child.visits
        return (1, visits), -index, total / visits if visits else self.standing, None, 0

    cdef tuple rank_of_draw(self):
        """A proven draw comes before all unproven moves if it beats the most visited of them, else after."""
        cdef Node* children = children_of(self.trees, &self.trees.root)
        cdef Node* leader = NULL
        cdef int i
        for i in range(self.trees.root.count):
            if children[i].proven == PLAYING and (leader == NULL or children[i].visits > leader.visits):
                leader = children + i
        return 1, INFINITY if leader == NULL or leader.mean <= 1.0 / self.team_count else -1


cdef Node* find_child(Tree* tree, Node* node, move_t move) noexcept:
    cdef int i
    for i in range(node.count if has_children(tree, node) else 0):
        if children_of(tree, node)[i].move == move:
            return children_of(tree, node) + i
    return NULL


cdef list principal_variation(Tree* tree, int index):
    cdef Node* node = children_of(tree, &tree.root) + index
    cdef Node* children
    cdef Node* best
    cdef int i
    moves = [node.move]
    while has_children(tree, node):
        children = best = children_of(tree, node)
        for i in range(node.count):
            if node.proven == PLAYING and children[i].visits > best.visits:
                best = children + i
            elif node.proven != PLAYING and children[i].proven == node.proven and children[i].plies + 1 == node.plies:
                best = children + i
        if best.visits == 0:
            break
        node = best
        moves.append(node.move)
    return moves
